//! A question with the program that it is about, and the budgets for answering it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rewriting::{Budget, Cancellation, Program, SymbolId};
use rustc_hash::FxBuildHasher;

use super::{Finding, confluence, coverage, termination};

/// Work allowed: so much for any program, and so much more for each node of its rules.
const KEYSTROKE_BUDGET: (u64, u64) = (10_000, 20);
const FULL_BUDGET: (u64, u64) = (2_000_000, 200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Termination,
    Confluence,
}

/// A proof attempt that is too costly for a keystroke. It needs no database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    hash: u64,
    task: Arc<(Question, Program)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub(crate) proof: Option<Proof>,
    pub(crate) findings: Vec<Finding>,
    /// Only a repeated variable keeps two of the function's cases apart.
    pub(crate) has_near_miss: bool,
}

/// Stands for evidence that the checker accepted.
#[derive(Debug, PartialEq)]
pub struct Proof {
    /// A clause that says why, such as "it is not recursive".
    pub reason: String,
    /// Of overlaps: each gives the same term both ways at once.
    pub is_trivial: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Termination(Vec<SymbolId>),
    Overlaps(SymbolId),
    Coverage(SymbolId),
}

#[derive(Clone, PartialEq)]
pub enum Effort {
    /// Only the proofs that need no other function's cases.
    OwnCases,
    Keystroke,
}

impl Job {
    pub(super) fn new(question: Question, program: Program) -> Self {
        let task = Arc::new((question, program));
        Self { hash: FxBuildHasher.hash_one(&task), task }
    }

    pub(crate) fn bears_on(&self, property: Property) -> bool {
        match self.task.0 {
            Question::Termination(_) => true,
            Question::Overlaps(_) => property == Property::Confluence,
            Question::Coverage(_) => false,
        }
    }

    /// `None` if it was cancelled.
    pub fn run(&self, cancellation: &Cancellation) -> Option<Outcome> {
        let (question, program) = &*self.task;
        let mut budget = budget(FULL_BUDGET, program, cancellation.clone());
        let outcome = question.settle(&mut program.clone(), &mut budget);
        (!cancellation.is_cancelled()).then_some(outcome)
    }
}

impl Hash for Job {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Question {
    /// `None` if more effort might give another answer.
    pub fn answer(&self, mut program: Program, effort: Effort) -> Option<Outcome> {
        let mut budget = budget(KEYSTROKE_BUDGET, &program, Cancellation::default());
        match (self, effort) {
            (Self::Termination(group), Effort::OwnCases) => {
                let found = prover::termination::prove(&mut program, group, &mut budget);
                found.unresolved.is_empty().then(|| termination::describe(&mut program, &found))
            }
            (Self::Overlaps(function), Effort::OwnCases) => {
                let found = prover::confluence::prove(&mut program, *function, &mut budget);
                (!found.is_open()).then(|| confluence::describe(&mut program, *function, &found))
            }
            _ => Some(self.settle(&mut program, &mut budget)).filter(|_| !budget.was_cut_short()),
        }
    }

    fn settle(&self, program: &mut Program, budget: &mut Budget) -> Outcome {
        match *self {
            Self::Termination(ref group) => {
                let found = prover::termination::settle(program, group, budget);
                termination::describe(program, &found)
            }
            Self::Overlaps(function) => {
                let found = prover::confluence::settle(program, function, budget);
                confluence::describe(program, function, &found)
            }
            Self::Coverage(function) => {
                let found = prover::coverage::settle(program, function, budget);
                coverage::describe(program, function, &found)
            }
        }
    }
}

fn budget((base, per_node): (u64, u64), program: &Program, cancellation: Cancellation) -> Budget {
    Budget::new(base + per_node * program.size() as u64, cancellation)
}
