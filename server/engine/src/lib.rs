//! Evaluation, as the language reference defines it: lazy, with sharing, cases from top to bottom.
//!
//! This evaluator is plain on purpose. It is the definition that faster ones are held against.

mod code;
mod heap;
mod machine;

use rewriting::{Cancellation, Program, TermId, Terms};

use crate::code::{Code, Template};
use crate::machine::Machine;

/// A program's rules, ready to run.
#[derive(Debug, PartialEq, Eq)]
pub struct Evaluator {
    code: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub steps: u64,
    /// In bytes.
    pub memory: usize,
}

/// Why an evaluation gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    StepLimit,
    MemoryLimit,
    Cancelled,
}

/// A term that no rule rewrites, in an arena of its own.
#[derive(Debug)]
pub struct Reached {
    pub terms: Terms,
    pub result: TermId,
}

impl Evaluator {
    pub fn new(program: &Program) -> Self {
        Self { code: Code::compile(program) }
    }

    /// `start` is closed, and uses only the program's symbols.
    pub fn evaluate(
        &self,
        terms: &Terms,
        start: TermId,
        limits: Limits,
        cancellation: &Cancellation,
    ) -> Result<Reached, Stop> {
        Machine::new(&self.code, limits, cancellation).run(&Template::new(terms, start, &[]))
    }
}
