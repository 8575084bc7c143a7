//! A termination proof in full: each method, with the calls that it deals with.

use prover::evidence::TerminationProof;
use prover::evidence::termination::{
    Derived, Framework, Method, Pair, Problem, SizeChangeGraph, Stage, Start, Transformation,
};
use rewriting::{
    Budget, Name, Printer, Program, RuleId, Symbol, SymbolEntry, SymbolId, SymbolKind, System,
    TermId,
};

use super::{MAX_LINES, Paragraph};
use crate::wording::{count, ordinal};

const TERM_WIDTH: usize = 160;

/// Puts a proof's own terms into words.
pub struct Narrator<'a> {
    pub framework: Framework<'a>,
    /// The program's symbols, and names for those that the proof made up.
    pub names: System,
}

pub fn termination(program: &mut Program, proof: &TerminationProof) -> Vec<Paragraph> {
    let mut budget = Budget::new(u64::MAX, Default::default());
    let names = with_derived_symbols(&program.system, proof);
    let mut framework =
        Framework::new(&program.system, &mut program.terms, &mut budget, proof.vocabulary.clone());
    let stages = proof.replay(&mut framework).expect("the checker has accepted this proof");
    let Some(first) = stages.first() else {
        return vec![Paragraph::new(
            "No case makes a recursive call, so there is no chain of calls that could go on forever.",
            [],
        )];
    };
    let mut narrator = Narrator { framework, names };
    let mut paragraphs = narrator.opening(proof, &first.problem);
    paragraphs.extend(stages.iter().take(MAX_LINES).flat_map(|stage| narrator.stage(stage, proof)));
    paragraphs.push(match stages.len().saturating_sub(MAX_LINES) {
        0 => Paragraph::new("No call is left that could repeat forever.", []),
        more => Paragraph::new(
            format!("After {} of these kinds, no call is left.", count(more, "more step")),
            [],
        ),
    });
    paragraphs
}

fn with_derived_symbols(system: &System, proof: &TerminationProof) -> System {
    // Only a measure treats a call in a chain differently from one in an argument.
    let has_measure = proof
        .methods
        .iter()
        .any(|method| matches!(method, Method::Reduction(_) | Method::BoundedIncrease(_)));
    let mut names = system.clone();
    for derived in proof.vocabulary.derived() {
        let name = |id: SymbolId| {
            Some(names.symbol(id))
                .filter(|own| own.operator().is_none())
                .map_or("apply", |own| &own.name)
        };
        let name = match *derived {
            Derived::Call(function) => {
                format!("{}{}", name(function), if has_measure { "♯" } else { "" })
            }
            Derived::Waiting { function, rule, index } => {
                let case = system.rules_for(function).partition_point(|&other| other < rule) + 1;
                format!("{}?{case}{}", name(function), "′".repeat(index - 1))
            }
            Derived::Applied(head, applications) => format!("{}·{applications}", name(head)),
            Derived::Thaw => "⟨thaw⟩".into(),
            Derived::OtherNumber => "⟨number⟩".into(),
            Derived::Tuple(_) => String::new(),
        };
        let symbol = Symbol::new(name, 0, SymbolKind::Fresh);
        names.add_symbol(SymbolEntry { symbol, signature: None, has_hidden_rules: false });
    }
    names
}

impl Narrator<'_> {
    pub fn name(&self, symbol: SymbolId) -> &str {
        &self.names.symbol(symbol).name
    }

    /// The variables of a pair keep their names until it is transformed.
    pub fn rule_of(&self, pair: &Pair) -> Option<RuleId> {
        pair.origin.filter(|_| pair.generation == 0).map(|origin| origin.rule)
    }

    pub fn variable_names(&self, rule: Option<RuleId>) -> &[Name] {
        rule.map_or(&[], |rule| &self.names.rule(rule).variable_names)
    }

    pub fn term(&self, term: TermId, rule: Option<RuleId>) -> String {
        Printer::new(&self.names, self.framework.terms, term)
            .with_names(self.variable_names(rule))
            .shortened(TERM_WIDTH)
            .to_string()
    }

    pub fn call(&self, pair: &Pair) -> String {
        let [left, right] = [pair.left, pair.right].map(|side| self.term(side, self.rule_of(pair)));
        format!("{left} ⇝ {right}")
    }

    fn opening(&self, proof: &TerminationProof, problem: &Problem) -> Vec<Paragraph> {
        let mut paragraphs = Vec::new();
        let rules = |is_wanted: &dyn Fn(Option<Derived>) -> bool| {
            let is_about = |side| {
                is_wanted(
                    self.framework
                        .terms
                        .symbol(side)
                        .and_then(|symbol| self.framework.derivation_of(symbol)),
                )
            };
            let wanted = problem
                .rules()
                .list()
                .iter()
                .filter(|rule| is_about(rule.left) || is_about(rule.right));
            wanted
                .map(|rule| {
                    format!(
                        "{} → {}",
                        self.term(rule.left, rule.origin),
                        self.term(rule.right, rule.origin)
                    )
                })
                .collect::<Vec<_>>()
        };
        if let Start::Uncurried(application) = proof.start {
            let text = format!(
                "`{}` is read as application: `f·2` is `f` applied twice (uncurrying). If the rules end when written so, they end as they are.",
                self.name(application)
            );
            paragraphs.push(Paragraph::new(text, rules(&|_| true)));
        }
        if let Start::Decoded(encoding) = proof.start {
            let frozen = self.framework.system.symbols().flat_map(|symbol| {
                let own =
                    [encoding.active, encoding.mark, encoding.proper, encoding.ok, encoding.top];
                let arguments =
                    0..if own.contains(&symbol) { 0 } else { self.names.symbol(symbol).arity };
                let frozen =
                    arguments.filter(move |&index| problem.rules().is_frozen(symbol, index));
                frozen.map(move |index| {
                    format!("the {} argument of {}", ordinal(index), self.name(symbol))
                })
            });
            let text = format!(
                "The rules for `{}` and its helpers only spell out how these rules are used (a context-sensitive system). If these end, so do they.",
                self.name(encoding.top)
            );
            paragraphs.push(Paragraph::new(text, rules(&|_| true)));
            paragraphs.push(Paragraph::new("No step happens in these places. `⟨thaw⟩` looks for the calls in a term that leaves one.", frozen));
        }
        let waiting = rules(&|derived| matches!(derived, Some(Derived::Waiting { .. })));
        if !waiting.is_empty() {
            paragraphs.push(Paragraph::new(
                "A guard, `&&` or `||` becomes a helper that waits for its last argument to be computed (unravelling). \
                 These plain rules can take every step that the program can.",
                waiting,
            ));
        }
        let text = "An endless run would need an endless chain of these recursive calls (the dependency pairs).";
        paragraphs.push(Paragraph::new(text, problem.pairs().iter().map(|pair| self.call(pair))));
        paragraphs
    }

    fn stage(&mut self, stage: &Stage, proof: &TerminationProof) -> Vec<Paragraph> {
        let Stage { problem, method, results } = stage;
        let paragraph = match method {
            Method::Reduction(order) => return self.reduction(stage, order),
            Method::BoundedIncrease(ranking) => return self.bounded_increase(stage, ranking),
            Method::Integers(own) => return self.integers(stage, own, proof),
            Method::Graph if results.is_empty() => Paragraph::new(
                "None of these calls can lead back to itself (the dependency graph).",
                problem.pairs().iter().map(|pair| self.call(pair)),
            ),
            Method::Graph => Paragraph::new(
                "Not every call can follow every other (the dependency graph). An endless chain would stay within one of these groups, which are dealt with in turn.",
                results
                    .iter()
                    .rev()
                    .zip(1..)
                    .flat_map(|(cycle, group)| cycle.pairs().iter().map(move |pair| (group, pair)))
                    .map(|(group, pair)| format!("{group}.  {}", self.call(pair))),
            ),
            Method::Subterm { arguments } => {
                let terms = &*self.framework.terms;
                let chosen = |call| {
                    terms.symbol(call).map(|function| terms.arguments(call)[arguments[&function]])
                };
                let comparison = |pair: &Pair| {
                    let (before, after) = (chosen(pair.left)?, chosen(pair.right)?);
                    let sign = if before == after { "=" } else { ">" };
                    let [before, after] =
                        [before, after].map(|term| self.term(term, self.rule_of(pair)));
                    Some(format!("{}    because {before} {sign} {after}", self.call(pair)))
                };
                let watched = arguments.iter().take(MAX_LINES).map(|(&function, &index)| {
                    format!("the {} argument of `{}`", ordinal(index), self.name(function))
                });
                let text = format!(
                    "Watch {} (the subterm criterion). Each call passes on all of it (=) or a part of it (>). \
                     A term has only so many parts, so the calls marked > cannot happen forever, and are set aside.",
                    watched.collect::<Vec<_>>().join(" and ")
                );
                Paragraph::new(text, problem.pairs().iter().filter_map(comparison))
            }
            Method::SizeChange { closure } => {
                let describe = |graph: &SizeChangeGraph| {
                    let arcs = graph.arcs.iter().map(|(&(from, to), &shrinks)| {
                        format!("#{} {} #{}", from + 1, if shrinks { ">" } else { "≥" }, to + 1)
                    });
                    format!(
                        "{} ⇝ … ⇝ {}:  {}",
                        self.name(graph.from),
                        self.name(graph.to),
                        arcs.collect::<Vec<_>>().join(", ")
                    )
                };
                Paragraph::new(
                    "These are all the ways in which a sequence of calls can hand on its arguments (the size-change principle). \
                     `#1 > #2` says that the last call's second argument is a part of the first call's first. \
                     Each way that can repeat unchanged makes some argument smaller than itself, so no chain is endless.",
                    closure.iter().map(describe),
                )
            }
            Method::Innermost => Paragraph::new(
                "Wherever cases overlap, both choices meet again, so it does not matter when an argument is computed. \
                 From here on, each call's arguments are taken to be computed first (innermost rewriting).",
                [],
            ),
            Method::Transform(index, how) => {
                let new = results
                    .iter()
                    .flat_map(|result| result.pairs())
                    .filter(|pair| !problem.pairs().contains(pair));
                let mut lines: Vec<_> = new.map(|pair| self.call(pair)).collect();
                lines.extend(lines.is_empty().then(|| "(none, or none that is new)".into()));
                let why = match how {
                    Transformation::Narrow(_) => {
                        "needs a step in its arguments before another call can follow. There is one call for each such step (narrowing)"
                    }
                    Transformation::Rewrite(_) => {
                        "has a step in its arguments that will be taken in any case. Take it now (rewriting)"
                    }
                    Transformation::Instantiate => {
                        "can only come after certain calls, which leaves these instances (instantiation)"
                    }
                    Transformation::InstantiateForwards => {
                        "can only be followed by certain calls, which leaves these instances (forward instantiation)"
                    }
                };
                Paragraph::new(format!("`{}` {why}.", self.call(&problem.pairs()[*index])), lines)
            }
        };
        vec![paragraph]
    }
}
