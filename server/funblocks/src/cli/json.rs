//! Diagnostics as JSON, for graders. `docs/command-line.md` describes the format.

use analysis::{Code, Diagnostic, Evidence, Input, Severity, Span};
use serde::Serialize;

#[derive(Serialize)]
pub struct JsonDiagnostic {
    #[serde(flatten)]
    range: Range,
    severity: Severity,
    code: Code,
    message: String,
    notes: Vec<String>,
    help: Option<String>,
    related: Vec<Related>,
    evidence: Option<Evidence<Range>>,
}

#[derive(Serialize)]
struct Related {
    #[serde(flatten)]
    range: Range,
    message: String,
}

#[derive(Serialize)]
pub struct Range {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl JsonDiagnostic {
    pub fn new(source: &Input, diagnostic: &Diagnostic) -> Self {
        let Diagnostic { code, severity, place, message, related, notes, help, evidence, .. } =
            diagnostic.placed(|span| Range::new(source, *span));
        let related = related
            .into_iter()
            .map(|label| Related { range: label.place, message: label.text })
            .collect();
        Self { range: place, severity, code, message, notes, help, related, evidence }
    }
}

impl Range {
    pub fn new(source: &Input, span: Span) -> Self {
        let ((line, column), (end_line, end_column)) =
            (source.line_and_column(span.start), source.line_and_column(span.end));
        let file = source.file_name(source.file_at(span.start)).to_owned();
        Self { file, line, column, end_line, end_column }
    }
}
