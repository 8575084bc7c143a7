//! Finding one's way in a file: what each name refers to, the outline, and who calls whom.

mod calls;
mod names;
mod outline;
mod ranges;

pub use self::calls::{Call, caller_at, function_around, incoming_calls, outgoing_calls};
pub use self::names::{
    Kind, Mention, Occurrence, Role, Target, definition, mentions, occurrence_at, occurrences,
    occurrences_of, references,
};
pub use self::outline::{Entry, entries};
pub use self::ranges::{Fold, folds, selections};
