//! The incremental database between text and answers.
//!
//! The command line and the language server both hold a [`Workspace`] and ask it the same
//! questions. Each layer below uses only those above it in this list:
//!
//! 1. `source`: the text, cut into declarations whose meaning is kept apart from their position.
//! 2. `names` and `sorts`: what each name stands for, and whether each declaration fits.
//! 3. `functions` and `slice`: the rules of each function, and programs for the prover and engine.
//! 4. `proofs` and `evaluation`: what those find, put into words.
//! 5. `answers`: diagnostics, hovers, lenses and reports, with their positions.

mod answers;
mod code;
mod diagnostic;
mod evaluation;
mod functions;
mod groups;
mod names;
mod proofs;
mod slice;
mod sorts;
mod source;
mod wording;
mod workspace;

pub use engine::{Limits, Stop};
pub use rewriting::Cancellation;
pub use syntax::Span;

pub use crate::answers::{Answer, FunctionLens, Hover, Report, StartLens};
pub use crate::code::{Code, Severity};
pub use crate::diagnostic::{Diagnostic, Evidence, EvidenceStep, Label};
pub use crate::evaluation::{Evaluated, Evaluation, Refusal};
pub use crate::proofs::{Job, Outcome, Property};
pub use crate::source::{Document, MAX_FILE_BYTES};
pub use crate::workspace::{AllowComments, Workspace};

use salsa::Database as Db;
