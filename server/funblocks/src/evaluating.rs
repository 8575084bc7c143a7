//! How far Evaluate goes in each interface, and what it says when there is no result.

use analysis::{Limits, Refusal, Span, Stop};
use ropey::Rope;

pub const COMMAND_LINE: Limits = Limits { steps: 100_000_000, memory: 1 << 30 };
pub const EDITOR: Limits = Limits { steps: 20_000_000, memory: 512 << 20 };

const EXCERPT_CHARS: usize = 60;

pub fn describe_stop(stop: Stop, limits: Limits) -> String {
    match stop {
        Stop::StepLimit => {
            format!("there is no result after {} steps, so it may run forever", limits.steps)
        }
        Stop::MemoryLimit => format!(
            "it needs more than {} MiB of memory, so it may grow forever",
            limits.memory >> 20
        ),
        Stop::Cancelled => "it was stopped".into(),
    }
}

pub fn describe_refusal(text: &Rope, refusal: &Refusal) -> String {
    match refusal {
        Refusal::Broken(span) => {
            let line = text.byte_to_line(span.start) + 1;
            format!("the declaration on line {line}, `{}`, has an error", excerpt(text, *span))
        }
        Refusal::Invalid(errors) => {
            errors.iter().map(|error| error.full_text()).collect::<Vec<_>>().join("\n")
        }
    }
}

/// The start of a declaration's first line, without its comment.
pub fn excerpt(text: &Rope, span: Span) -> String {
    let declaration = text.byte_slice(span.range());
    let first_line: String = declaration
        .chars()
        .take_while(|c| !c.is_control() || *c == '\t')
        .take(EXCERPT_CHARS)
        .collect();
    let code = first_line.split("//").next().unwrap_or_default().trim_end();
    format!("{code}{}", if code.len() < declaration.len_bytes() { " …" } else { "" })
}
