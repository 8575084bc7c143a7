//! What editors and the command line ask for, with positions in the file.

mod allow;
mod gather;
mod hover;
mod lenses;
mod report;
mod summary;

pub use self::gather::{diagnostics, errors};
pub use self::hover::{Hover, hover};
pub use self::lenses::{FunctionLens, StartLens, function_lenses, start_lenses};
pub use self::report::{Answer, Report, report};
