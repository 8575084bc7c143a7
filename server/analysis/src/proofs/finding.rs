//! What a prover found, in words, with places that do not depend on the layout of the file.

use std::sync::Arc;

use prover::evidence::Checker;
use rewriting::{Name, Position, Printer, Program, RuleId, Step, Symbol, TermId};

use crate::sorts::Lowered;
use crate::{Diagnostic, EvidenceStep};

/// How much of a term a message shows, and how much the evidence does.
const MESSAGE_WIDTH: usize = 100;
const EVIDENCE_WIDTH: usize = 2_000;
/// A longer run is shown by its first steps and its last.
const SHOWN_STEPS: usize = 6;

#[derive(Debug, PartialEq)]
pub struct Finding {
    pub diagnostic: Diagnostic<Place>,
    /// The functions whose cases are part of it.
    pub functions: Vec<Symbol>,
    /// Its place and first related place are equally to blame.
    pub is_symmetric: bool,
    /// The closed term that a loop starts from.
    pub loop_start: Option<Arc<Lowered>>,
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
}

impl Finding {
    /// It belongs to the functions of its place and its related places.
    pub fn new(diagnostic: Diagnostic<Place>) -> Self {
        let places = diagnostic.related.iter().map(|label| &label.place).chain([&diagnostic.place]);
        let mut functions: Vec<_> = places.map(|place| place.function.clone()).collect();
        functions.sort_unstable();
        functions.dedup();
        Self { diagnostic, functions, is_symmetric: false, loop_start: None, loop_path: Vec::new() }
    }
}

impl Place {
    pub fn left(program: &Program, rule: RuleId, position: Position) -> Self {
        Self::in_case(program, rule, |case| Part::Left(case, position))
    }

    pub fn right(program: &Program, rule: RuleId, position: Position) -> Self {
        Self::in_case(program, rule, |case| Part::Right(case, position))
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

/// Checked steps with the terms that they pass through.
pub struct Run<'a> {
    steps: Vec<&'a Step>,
    /// One more than there are steps.
    terms: Vec<TermId>,
    names: &'a [Name],
}

impl<'a> Run<'a> {
    pub fn new(
        program: &mut Program,
        start: TermId,
        steps: impl IntoIterator<Item = &'a Step>,
        names: &'a [Name],
    ) -> Self {
        let steps: Vec<_> = steps.into_iter().collect();
        let replayed =
            Checker::new(&program.system, &mut program.terms).replay(start, steps.iter().copied());
        Self { terms: replayed.expect("the checker has accepted these steps"), steps, names }
    }

    pub fn end(&self) -> TermId {
        self.terms[self.steps.len()]
    }

    /// `a → b → c`
    pub fn arrows(&self, program: &Program) -> String {
        let show = |&term: &TermId| show(program, term, self.names);
        let mut shown: Vec<_> = self.terms.iter().take(SHOWN_STEPS + 1).map(show).collect();
        if self.steps.len() > SHOWN_STEPS {
            shown.truncate(SHOWN_STEPS - 2);
            shown.extend([
                format!("({} more steps)", self.steps.len() - shown.len()),
                show(&self.end()),
            ]);
        }
        shown.join(" → ")
    }

    pub fn evidence(&self, program: &Program) -> Vec<EvidenceStep<Place>> {
        let step = |(step, &term): (&&Step, &TermId)| EvidenceStep {
            case: Place::left(program, step.rule, Position::new()),
            position: step.position.clone(),
            term: show_whole(program, term, self.names),
        };
        self.steps.iter().zip(&self.terms[1..]).map(step).collect()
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
