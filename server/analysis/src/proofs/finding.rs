//! What a prover found, in words, with places that do not depend on the layout of the file.

use prover::evidence::{Checker, Visit};
use rewriting::{Name, Position, Printer, Program, RuleId, Step, Symbol, SymbolKind, TermId};

use crate::{Diagnostic, EvidenceStep};

/// How much of a term a message shows, and how much the evidence does.
const MESSAGE_WIDTH: usize = 100;
const EVIDENCE_WIDTH: usize = 2_000;
/// A longer run is shown by its first steps and its last.
pub const SHOWN_STEPS: usize = 6;

#[derive(Debug, PartialEq)]
pub struct Finding {
    pub diagnostic: Diagnostic<Place>,
    /// The functions whose cases are part of it.
    pub functions: Vec<Symbol>,
    /// Its place and first related place are equally to blame.
    pub is_symmetric: bool,
    /// The functions that a loop calls in turn, with the first again at the end.
    pub loop_path: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub function: Symbol,
    pub part: Part,
}

/// A case is named by its index among the function's sorted cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Heading,
    Left(usize, Position),
    Right(usize, Position),
    Guard(usize, Position),
}

impl Finding {
    /// It belongs to the functions of its place and its related places.
    pub fn new(diagnostic: Diagnostic<Place>) -> Self {
        let places = diagnostic.related.iter().map(|label| &label.place).chain([&diagnostic.place]);
        let mut functions: Vec<_> = places.map(|place| place.function.clone()).collect();
        functions.sort_unstable();
        functions.dedup();
        Self { diagnostic, functions, is_symmetric: false, loop_path: Vec::new() }
    }
}

impl Place {
    pub fn left(program: &Program, rule: RuleId, position: Position) -> Self {
        Self::in_case(program, rule, |case| Part::Left(case, position))
    }

    /// On the right side, or in the guard.
    pub fn call(program: &Program, rule: RuleId, is_in_guard: bool, position: Position) -> Self {
        let part = if is_in_guard { Part::Guard } else { Part::Right };
        Self::in_case(program, rule, |case| part(case, position))
    }

    fn in_case(
        Program { system, terms }: &Program,
        rule: RuleId,
        part: impl FnOnce(usize) -> Part,
    ) -> Self {
        let function = terms.symbol(system.rule(rule).left).expect("a left side is no variable");
        let case = system.rules_for(function).partition_point(|&other| other < rule);
        Self { function: system.symbol(function).clone(), part: part(case) }
    }
}

/// The rules that apply function values stand nowhere in the file.
pub fn is_written(Program { system, terms }: &Program, rule: RuleId) -> bool {
    let is_made_up =
        |id| matches!(system.symbol(id).kind, SymbolKind::Operator(_) | SymbolKind::AnyInteger);
    !terms.symbol(system.rule(rule).left).is_none_or(is_made_up)
}

/// Checked steps with the terms that they pass through.
pub struct Run<'a> {
    pub start: TermId,
    pub visits: Vec<Visit>,
    pub names: &'a [Name],
}

impl<'a> Run<'a> {
    /// `steps` must have been checked.
    pub fn new(program: &mut Program, start: TermId, steps: &[Step], names: &'a [Name]) -> Self {
        let replayed = Checker::new(&program.system, &mut program.terms).replay(start, steps);
        let terms = replayed.expect("the checker has accepted these steps");
        Self::through(start, steps.iter().cloned().zip(terms.into_iter().skip(1)), names)
    }

    /// Takes each step with the term after it.
    pub fn through(
        start: TermId,
        steps: impl Iterator<Item = (Step, TermId)>,
        names: &'a [Name],
    ) -> Self {
        let visits = steps.map(|(step, term)| Visit { step, is_test: false, term });
        Self { start, visits: visits.collect(), names }
    }

    pub fn end(&self) -> TermId {
        self.visits.last().map_or(self.start, |last| last.term)
    }

    /// `a → b → c`, with `⇝` where a guard is looked at.
    pub fn arrows(&self, program: &Program) -> String {
        let arrow = |visit: &Visit| {
            format!(
                " {} {}",
                if visit.is_test { '⇝' } else { '→' },
                show(program, visit.term, self.names)
            )
        };
        // Applying a function value most often leaves a term that reads the same.
        let mut visits: Vec<_> = self.visits.iter().collect();
        visits.dedup_by(|next, last| {
            next.step.rule.is_some_and(|rule| !is_written(program, rule))
                && arrow(next) == arrow(last)
        });
        let mut shown: Vec<_> = visits.iter().take(SHOWN_STEPS).map(|visit| arrow(visit)).collect();
        if let Some(last) = visits.last().filter(|_| visits.len() > SHOWN_STEPS) {
            shown.truncate(SHOWN_STEPS - 3);
            shown.extend([
                format!(" → ({} more steps)", visits.len() - shown.len() - 1),
                arrow(last),
            ]);
        }
        show(program, self.start, self.names) + &shown.concat()
    }

    pub fn evidence(&self, program: &Program) -> Vec<EvidenceStep<Place>> {
        let step = |Visit { step, is_test, term }: &Visit| EvidenceStep {
            case: step
                .rule
                .filter(|&rule| is_written(program, rule))
                .map(|rule| Place::left(program, rule, Position::new())),
            position: step.position.clone(),
            term: show_whole(program, *term, self.names),
            guard: *is_test,
        };
        self.visits.iter().map(step).collect()
    }
}

/// For a message.
pub fn show(program: &Program, term: TermId, names: &[Name]) -> String {
    Printer::new(&program.system, &program.terms, term)
        .with_names(names)
        .shortened(MESSAGE_WIDTH)
        .to_string()
}

/// For evidence.
pub fn show_whole(program: &Program, term: TermId, names: &[Name]) -> String {
    Printer::new(&program.system, &program.terms, term)
        .with_names(names)
        .shortened(EVIDENCE_WIDTH)
        .to_string()
}
