//! Rules flattened into lists, so that matching can pause and resume.
//!
//! A case works on registers. Register 0 holds the call; each test and each built node adds one.

use rewriting::{Head, Program, Rule, SymbolId, TermId, Terms};
use rustc_hash::FxHashMap;

#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    cases_by_symbol: Vec<Vec<Case>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Case {
    /// The pattern below its root, from left to right.
    pub tests: Vec<Test>,
    pub right: Template,
}

/// Looks at one argument of the node in register `parent`.
#[derive(Debug, PartialEq, Eq)]
pub struct Test {
    pub parent: usize,
    pub argument: usize,
    pub demand: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// A variable's first occurrence.
    Anything,
    Head(SymbolId),
    /// A repeated variable, first bound in this register.
    SameResultAs(usize),
}

/// How to build a term: its nodes, each with the registers of its arguments.
#[derive(Debug, PartialEq, Eq)]
pub struct Template {
    pub nodes: Vec<(SymbolId, Vec<usize>)>,
    /// The register of the whole term.
    pub root: usize,
}

impl Code {
    pub fn compile(Program { system, terms }: &Program) -> Self {
        let cases = |symbol| {
            let rules = system.rules_for(symbol).iter();
            rules.map(|&rule| Case::compile(terms, system.rule(rule))).collect()
        };
        Self { cases_by_symbol: system.symbols().map(cases).collect() }
    }

    pub fn cases(&self, symbol: SymbolId) -> &[Case] {
        &self.cases_by_symbol[symbol.index()]
    }
}

impl Case {
    fn compile(terms: &Terms, rule: &Rule) -> Self {
        let below = |term, parent| {
            let arguments = terms.arguments(term).iter().enumerate().rev();
            arguments.map(move |(argument, &pattern)| (parent, argument, pattern))
        };
        let mut tests = Vec::new();
        let mut patterns = vec![rule.left];
        let mut first_registers = FxHashMap::default();
        let mut pending: Vec<_> = below(rule.left, 0).collect();
        while let Some((parent, argument, pattern)) = pending.pop() {
            let register = patterns.len();
            let demand = match terms.head(pattern) {
                Head::Symbol(symbol) => Demand::Head(symbol),
                Head::Variable(variable) => {
                    match *first_registers.entry(variable).or_insert(register) {
                        first if first == register => Demand::Anything,
                        first => Demand::SameResultAs(first),
                    }
                }
            };
            tests.push(Test { parent, argument, demand });
            patterns.push(pattern);
            pending.extend(below(pattern, register));
        }
        Self { tests, right: Template::new(terms, rule.right, &patterns) }
    }
}

impl Template {
    /// `patterns` has the subpattern that each register holds a match for.
    pub fn new(terms: &Terms, term: TermId, patterns: &[TermId]) -> Self {
        let variables = patterns.iter().enumerate().filter(|(_, p)| terms.symbol(**p).is_none());
        let mut registers: FxHashMap<_, _> = variables.map(|(index, &p)| (p, index)).collect();
        let mut nodes = Vec::new();
        for subterm in terms.subterms(term) {
            if let Some(symbol) = terms.symbol(subterm) {
                let arguments = terms.arguments(subterm).iter().map(|a| registers[a]).collect();
                registers.insert(subterm, patterns.len() + nodes.len());
                nodes.push((symbol, arguments));
            }
        }
        Self { nodes, root: registers[&term] }
    }
}
