//! How far Evaluate goes, and what it says when there is no result.

use analysis::{Input, Limits, MAX_INTEGER_BITS, Refusal, Span, Stop};

pub const DEFAULT_LIMITS: Limits = Limits { steps: None, memory: 1 << 30 };

/// For a run that is recorded. The steps in guards count too.
pub const RECORDING_LIMITS: Limits = Limits { steps: Some(4_000_000), ..DEFAULT_LIMITS };

/// Sharing lets a short run have a result that no disk could hold.
pub const MAX_RESULT_SYMBOLS: usize = 1_000_000_000;

pub const DIVISION_BY_ZERO: &str = "a division by zero has no result, so it stayed as it is";

const EXCERPT_CHARS: usize = 60;

pub fn describe_stop(stop: Stop, limits: Limits) -> String {
    match stop {
        Stop::StepLimit => {
            format!(
                "there is no result after {} steps, so it may run forever",
                limits.steps.unwrap_or_default()
            )
        }
        Stop::MemoryLimit => format!(
            "it needs more than {} MiB of memory, so it may grow forever",
            limits.memory >> 20
        ),
        Stop::NoMemory => "the system has no more memory to give".into(),
        Stop::IntegerLimit => format!("it needs a number of more than {MAX_INTEGER_BITS} bits"),
        Stop::FailedAssertion => "an assertion failed".into(),
        Stop::Cancelled => "it was stopped".into(),
    }
}

pub fn describe_refusal(input: &Input, refusal: &Refusal) -> String {
    let cite =
        |span: Span| format!("on {}, `{}`,", input.describe_line(span.start), excerpt(input, span));
    match refusal {
        Refusal::Broken(span) if span.range().is_empty() => "the file has an error".into(),
        Refusal::Broken(span) => format!("the declaration {} has an error", cite(*span)),
        Refusal::FreeVariable(span) => {
            format!("the rule {} has a variable that may stand for anything", cite(*span))
        }
        Refusal::Invalid(errors) => {
            errors.iter().map(|error| error.full_text()).collect::<Vec<_>>().join("\n")
        }
    }
}

/// The start of a declaration's first line, without its comment.
pub fn excerpt(input: &Input, span: Span) -> String {
    excerpt_of_width(input, span, EXCERPT_CHARS)
}

pub fn excerpt_of_width(input: &Input, span: Span, chars: usize) -> String {
    let declaration = input.text().byte_slice(span.range());
    let first_line: String =
        declaration.chars().take_while(|c| !c.is_control() || *c == '\t').take(chars).collect();
    let comment = input.format().comment_marker().and_then(|marker| first_line.find(marker));
    let code = first_line[..comment.unwrap_or(first_line.len())].trim_end();
    format!("{code}{}", if code.len() < declaration.len_bytes() { " …" } else { "" })
}
