//! Rules flattened into lists, so that matching can pause and resume.
//!
//! A case works on registers. Register 0 holds the call; each test and each built node adds one.

use rewriting::{BigInt, Dialect, Head, Operator, Program, RuleId, SymbolId, TermId, Terms};
use rustc_hash::FxHashMap;

use crate::Assertion;

#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    symbols: Vec<Behaviour>,
    /// Empty if the program does no arithmetic.
    numerals: FxHashMap<BigInt, SymbolId>,
    truth: Option<[SymbolId; 2]>,
    pub dialect: Dialect,
    pub has_checks: bool,
    /// How far below its root the deepest pattern reaches, and at least 1.
    pub pattern_depth: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub cases: Vec<Case>,
    /// The assertions about each term that starts with it, and about each call that is computed.
    pub state_checks: Vec<Check>,
    pub call_checks: Vec<Check>,
    pub operator: Option<Operator>,
    pub builds_values: bool,
    integer: Option<BigInt>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Case {
    /// The pattern below its root from left to right, and then the guard.
    pub tests: Vec<Test>,
    pub right: Template,
    pub rule: RuleId,
    /// The register of each variable.
    pub variables: Vec<usize>,
}

/// An assertion. The registers of `pattern` are followed by one for the result, and those of `result`.
#[derive(Debug, PartialEq, Eq)]
pub struct Check {
    pub assertion: usize,
    pub pattern: Vec<Test>,
    pub precondition: Option<Template>,
    /// What the result itself must meet, and the tests below it.
    pub result: Option<(Demand, Vec<Test>)>,
    pub condition: Option<Template>,
    pub variables: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Test {
    /// Looks at one argument of the node in register `parent`.
    Argument {
        parent: usize,
        argument: usize,
        demand: Demand,
    },
    /// The result of what is in this register is a value.
    IsValue(usize),
    BuildGuard(Template),
    /// What is in this register becomes `true`.
    Holds(usize),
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

/// For variables and the subterms built so far.
type Registers = FxHashMap<TermId, usize>;

/// Turns patterns into tests, and keeps track of the registers.
struct Patterns<'a> {
    terms: &'a Terms,
    registers: Registers,
    variables: Vec<usize>,
    next_register: usize,
}

impl Code {
    pub fn compile(program: &Program, assertions: &[Assertion]) -> Self {
        let system = &program.system;
        let operator = |id| system.symbol(id).operator().filter(|&own| own != Operator::Apply);
        let calculates = system.dialect.is_integer_rewriting
            || system.symbols().filter_map(operator).any(Operator::takes_integers);
        let behaviour = |id| {
            let cases = system.rules_for(id).iter();
            Behaviour {
                cases: cases.map(|&rule| Case::compile(program, rule)).collect(),
                state_checks: Vec::new(),
                call_checks: Vec::new(),
                operator: operator(id),
                builds_values: system.symbol(id).builds_values(),
                integer: calculates.then(|| system.symbol(id).integer()).flatten(),
            }
        };
        let mut symbols: Vec<_> = system.symbols().map(behaviour).collect();
        for (index, assertion) in assertions.iter().enumerate() {
            let head = program.terms.symbol(assertion.pattern).expect("a pattern is no variable");
            let Behaviour { state_checks, call_checks, .. } = &mut symbols[head.index()];
            let checks = if assertion.result.is_some() { call_checks } else { state_checks };
            checks.push(Check::compile(&program.terms, assertion, index));
        }
        let cases = symbols.iter().flat_map(|own| &own.cases);
        let pattern_depth = cases.map(Case::pattern_depth).fold(1, usize::max);
        let numeral = |(own, id): (&Behaviour, _)| Some((own.integer.clone()?, id));
        Self {
            numerals: symbols.iter().zip(system.symbols()).filter_map(numeral).collect(),
            symbols,
            truth: system.truth,
            dialect: system.dialect,
            has_checks: !assertions.is_empty(),
            pattern_depth,
        }
    }

    pub fn behaviour(&self, symbol: SymbolId) -> &Behaviour {
        &self.symbols[symbol.index()]
    }

    pub fn integer(&self, symbol: SymbolId) -> Option<&BigInt> {
        self.symbols.get(symbol.index())?.integer.as_ref()
    }

    pub fn numeral(&self, value: &BigInt) -> Option<SymbolId> {
        self.numerals.get(value).copied()
    }

    pub fn truth_of(&self, symbol: SymbolId) -> Option<bool> {
        Some(self.truth?.iter().position(|&own| own == symbol)? == 1)
    }

    pub fn symbol_of_truth(&self, truth: bool) -> SymbolId {
        self.truth.expect("a program with an operator has truth values")[usize::from(truth)]
    }
}

impl Behaviour {
    /// No step applies at a term that starts with it.
    pub fn is_inert(&self) -> bool {
        self.cases.is_empty() && self.operator.is_none()
    }
}

impl Case {
    fn compile(Program { system, terms }: &Program, id: RuleId) -> Self {
        let (rule, mut patterns) = (system.rule(id), Patterns::new(terms));
        let mut tests = patterns.below(rule.left, 0);
        let Patterns { registers, variables, .. } = patterns;
        if let Some(guard) = rule.guard {
            let operands = system.operand_variables(terms, guard);
            tests
                .extend(operands.iter().map(|variable| Test::IsValue(variables[variable.index()])));
            let register = tests.len() + 1;
            let template = Template::new(terms, guard, registers.clone(), register);
            tests.extend([Test::BuildGuard(template), Test::Holds(register)]);
        }
        let right = Template::new(terms, rule.right, registers, tests.len() + 1);
        Self { right, tests, rule: id, variables }
    }

    /// The register that has its guard, as that was built.
    pub fn guard_register(&self) -> Option<usize> {
        if let Some(&Test::Holds(register)) = self.tests.last() { Some(register) } else { None }
    }

    fn pattern_depth(&self) -> usize {
        let mut depths = vec![0];
        for test in &self.tests {
            if let Test::Argument { parent, .. } = *test {
                depths.push(depths[parent] + 1);
            }
        }
        depths.into_iter().fold(0, usize::max)
    }
}

impl Check {
    fn compile(terms: &Terms, assertion: &Assertion, index: usize) -> Self {
        let template = |term, known: &Patterns| {
            Template::new(terms, term, known.registers.clone(), known.next_register)
        };
        let mut patterns = Patterns::new(terms);
        let pattern = patterns.below(assertion.pattern, 0);
        let precondition = assertion.precondition.map(|term| template(term, &patterns));
        let result = assertion.result.map(|term| {
            let register = patterns.next_register;
            (patterns.demand(term), patterns.below(term, register))
        });
        let condition = assertion.condition.map(|term| template(term, &patterns));
        Self {
            assertion: index,
            pattern,
            precondition,
            result,
            condition,
            variables: patterns.variables,
        }
    }
}

impl<'a> Patterns<'a> {
    fn new(terms: &'a Terms) -> Self {
        Self { terms, registers: Registers::default(), variables: Vec::new(), next_register: 1 }
    }

    /// For the arguments of `pattern`, whose root is in `register`.
    fn below(&mut self, pattern: TermId, register: usize) -> Vec<Test> {
        let terms = self.terms;
        let arguments = |term, parent| {
            let arguments = terms.arguments(term).iter().enumerate().rev();
            arguments.map(move |(argument, &pattern)| (parent, argument, pattern))
        };
        let (mut tests, mut pending) = (Vec::new(), Vec::from_iter(arguments(pattern, register)));
        while let Some((parent, argument, pattern)) = pending.pop() {
            pending.extend(arguments(pattern, self.next_register));
            tests.push(Test::Argument { parent, argument, demand: self.demand(pattern) });
        }
        tests
    }

    /// For the root of `pattern`, which takes the next register.
    fn demand(&mut self, pattern: TermId) -> Demand {
        let register = self.next_register;
        self.next_register += 1;
        match self.terms.head(pattern) {
            Head::Symbol(symbol) => Demand::Head(symbol),
            Head::Variable(_) if let Some(&first) = self.registers.get(&pattern) => {
                Demand::SameResultAs(first)
            }
            Head::Variable(variable) => {
                self.registers.insert(pattern, register);
                self.variables.resize(self.variables.len().max(variable.index() + 1), 0);
                self.variables[variable.index()] = register;
                Demand::Anything
            }
        }
    }
}

impl Template {
    /// `registers` has the term's variables. Its nodes go into the registers from `first_free` on.
    pub fn new(terms: &Terms, term: TermId, mut registers: Registers, first_free: usize) -> Self {
        let mut nodes = Vec::new();
        for subterm in terms.subterms(term) {
            if let Some(symbol) = terms.symbol(subterm) {
                let arguments = terms.arguments(subterm).iter().map(|a| registers[a]).collect();
                registers.insert(subterm, first_free + nodes.len());
                nodes.push((symbol, arguments));
            }
        }
        Self { nodes, root: registers[&term] }
    }

    /// With a node for each occurrence, so that equal parts can be told apart. Variable `i` is in
    /// register `i`.
    pub fn unshared(terms: &Terms, term: TermId) -> Self {
        let first_free = terms.variable_bound(term) as usize;
        let (mut nodes, mut built) = (Vec::new(), Vec::new());
        for subterm in Vec::from_iter(terms.occurrences(term)).into_iter().rev() {
            let register = match terms.head(subterm) {
                Head::Variable(variable) => variable.index(),
                Head::Symbol(symbol) => {
                    let first = built.len() - terms.arguments(subterm).len();
                    nodes.push((symbol, built.drain(first..).rev().collect()));
                    first_free + nodes.len() - 1
                }
            };
            built.push(register);
        }
        Self { nodes, root: built[0] }
    }
}
