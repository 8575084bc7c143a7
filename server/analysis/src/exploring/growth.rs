//! What is new in the graph, as the explorer's page reads it. The page's `data.d.ts` has the same
//! shapes. Each list continues the one from the time before, and things are named by their index.

use std::sync::Arc;

use engine::exploring::{Graph, Rewrite, Status};
use rewriting::{Head, Name, Operator, Precedence, Printer, Program, RuleId, SymbolKind, TermId};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Growth {
    symbols: Vec<Symbol>,
    /// A symbol, and then the arguments, which come earlier in the list.
    terms: Vec<Vec<usize>>,
    rewrites: Vec<ToldRewrite>,
    /// The term of each.
    states: Vec<usize>,
    /// Of the states that are no longer simply unexpanded.
    statuses: Vec<(usize, &'static str)>,
    /// Source, target, the rewritten node of the source, and the rewrite.
    edges: Vec<[usize; 4]>,
    is_full: bool,
}

#[derive(Serialize)]
struct Symbol {
    name: String,
    kind: &'static str,
    /// Of an operator. The higher, the tighter it binds.
    #[serde(skip_serializing_if = "Option::is_none")]
    precedence: Option<u8>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ToldRewrite {
    rule: Option<usize>,
    redex: usize,
    reduct: usize,
    /// Start and end.
    inspected: Vec<[usize; 2]>,
    /// From, to and size.
    copies: Vec<[usize; 3]>,
    guard_rules: Vec<usize>,
    is_guard: bool,
}

/// What the page has so far, and by which index.
#[derive(Default)]
pub struct Told {
    variable_names: Vec<Name>,
    symbols: FxHashMap<Head, usize>,
    terms: FxHashMap<TermId, usize>,
    /// By address, which stays the same as long as the graph has the edge.
    rewrites: FxHashMap<usize, usize>,
    statuses: Vec<Status>,
    edges: usize,
}

impl Growth {
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Of a first growth: the states that may have steps which it lacks.
    pub fn open_count(&self) -> usize {
        let is_settled = |(_, status): &&(_, &str)| ["expanded", "value", "stuck"].contains(status);
        self.states.len() - self.statuses.iter().filter(is_settled).count()
    }

    pub fn result_count(&self) -> usize {
        self.statuses.iter().filter(|(_, status)| ["value", "stuck"].contains(status)).count()
    }
}

impl Told {
    pub fn with_variables(variable_names: Vec<Name>) -> Self {
        Self { variable_names, ..Self::default() }
    }

    pub fn catch_up(&mut self, graph: &Graph) -> Growth {
        let mut growth = Growth { is_full: graph.is_full(), ..Growth::default() };
        let program = graph.program();
        for (index, state) in graph.states().iter().enumerate() {
            if index == self.statuses.len() {
                let term = self.term(program, state.term, &mut growth);
                growth.states.push(term);
                self.statuses.push(Status::Unexpanded);
            }
            if std::mem::replace(&mut self.statuses[index], state.status) != state.status {
                growth.statuses.push((index, status_name(state.status)));
            }
        }
        for edge in &graph.edges()[self.edges..] {
            let rewrite = self.rewrite(program, &edge.rewrite, edge.is_guard, &mut growth);
            growth.edges.push([edge.source, edge.target, edge.at, rewrite]);
        }
        self.edges = graph.edges().len();
        growth
    }

    fn rewrite(
        &mut self,
        program: &Program,
        rewrite: &Arc<Rewrite>,
        is_guard: bool,
        growth: &mut Growth,
    ) -> usize {
        let next = self.rewrites.len();
        let index = *self.rewrites.entry(Arc::as_ptr(rewrite).addr()).or_insert(next);
        if index == next {
            let origin = &rewrite.origin;
            let told = ToldRewrite {
                rule: rewrite.rule.map(RuleId::index),
                redex: self.term(program, rewrite.redex, growth),
                reduct: self.term(program, rewrite.reduct, growth),
                inspected: origin.inspected.iter().map(|own| [own.start, own.end]).collect(),
                copies: origin.copies.iter().map(|own| [own.from, own.to, own.size]).collect(),
                guard_rules: origin.guard_rules.iter().map(|rule| rule.index()).collect(),
                is_guard,
            };
            growth.rewrites.push(told);
        }
        index
    }

    fn term(&mut self, program: &Program, term: TermId, growth: &mut Growth) -> usize {
        let mut pending = vec![(term, false)];
        while let Some((next, arguments_done)) = pending.pop() {
            let arguments = program.terms.arguments(next);
            if arguments_done {
                let symbol = self.symbol(program, next, growth);
                let arguments = arguments.iter().map(|argument| self.terms[argument]);
                growth.terms.push(std::iter::once(symbol).chain(arguments).collect());
                self.terms.insert(next, self.terms.len());
            } else if !self.terms.contains_key(&next) {
                pending.push((next, true));
                pending.extend(arguments.iter().map(|&argument| (argument, false)));
            }
        }
        self.terms[&term]
    }

    fn symbol(&mut self, program: &Program, term: TermId, growth: &mut Growth) -> usize {
        let next = self.symbols.len();
        *self.symbols.entry(program.terms.head(term)).or_insert_with(|| {
            growth.symbols.push(describe_head(program, term, &self.variable_names));
            next
        })
    }
}

fn describe_head(Program { system, terms }: &Program, term: TermId, names: &[Name]) -> Symbol {
    let Some(symbol) = terms.symbol(term).map(|id| system.symbol(id)) else {
        let name = Printer::new(system, terms, term).with_names(names).to_string();
        return Symbol { name, kind: "variable", precedence: None };
    };
    let precedence = symbol.operator().map(Operator::precedence);
    let kind = match (&symbol.kind, precedence) {
        (_, Some(Precedence::Call)) => "apply",
        (_, Some(Precedence::Prefix)) => "prefix",
        (_, Some(_)) => "infix",
        (SymbolKind::Function | SymbolKind::Partial(_), _) => "function",
        (SymbolKind::Numeral, _) => "numeral",
        _ => "constructor",
    };
    Symbol { name: symbol.name.to_string(), kind, precedence: precedence.map(|own| own as u8) }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Unexpanded => "unexpanded",
        Status::Expanded => "expanded",
        Status::Value => "value",
        Status::Stuck => "stuck",
        Status::Undecided => "undecided",
        Status::TooLarge => "too-large",
    }
}
