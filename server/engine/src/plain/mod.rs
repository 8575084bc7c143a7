//! Evaluation, as the language reference defines it: lazy, with sharing, cases from top to bottom.
//!
//! This evaluator is plain on purpose. It is the definition that the fast one is held against. It
//! alone checks assertions, follows other strategies, and keeps a journal of its steps.

mod checks;
mod code;
mod heap;
mod journal;
mod machine;
mod monitor;
mod operators;
mod outermost;

pub use self::checks::{Breach, Extent};
pub use self::code::{Case, Code, Demand, Template, Test};
pub use self::heap::{Heap, NodeId};
pub use self::journal::{Journal, Maker, StepRecord};
pub use self::machine::Machine;
