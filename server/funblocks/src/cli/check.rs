//! `funblocks check`

use analysis::{AllowComments, Diagnostic, Severity, Workspace};

use super::json::JsonDiagnostic;
use super::render::Renderer;
use super::{CheckArguments, Format, Status, output};
use crate::files::{Source, programs_at};

pub fn run(arguments: &CheckArguments) -> Status {
    let mut status = Status::Success;
    let (mut json, mut severities, mut files) = (Vec::new(), Vec::new(), 0);
    for path in arguments.paths.iter().flat_map(|path| programs_at(path)) {
        let source = match path.and_then(|path| Source::read(&path)) {
            Ok(source) => source,
            Err(message) => {
                status = output::complain(message);
                continue;
            }
        };
        let diagnostics = diagnose(&source, arguments);
        files += 1;
        severities.extend(diagnostics.iter().map(|diagnostic| diagnostic.severity));
        match arguments.format {
            Format::Json => json.extend(
                diagnostics.iter().map(|diagnostic| JsonDiagnostic::new(&source, diagnostic)),
            ),
            Format::Text => {
                let text = Renderer::new(&source).render_all(&diagnostics);
                status = status.max(output::print(|out| out.write_all(text.as_bytes())));
            }
        }
    }
    let written = output::print(|out| match arguments.format {
        Format::Json => serde_json::to_writer_pretty(&mut *out, &json)
            .map_err(Into::into)
            .and_then(|()| writeln!(out)),
        Format::Text if files == 0 => Ok(()),
        Format::Text => writeln!(out, "{}", summary(files, &severities)),
    });
    let found =
        if severities.contains(&Severity::Error) { Status::Failure } else { Status::Success };
    status.max(written).max(found)
}

fn diagnose(source: &Source, arguments: &CheckArguments) -> Vec<Diagnostic> {
    let mut workspace = Workspace::default();
    let document = workspace.open(source.text.clone());
    workspace.settle(document, None);
    let comments = if arguments.no_allow { AllowComments::Ignore } else { AllowComments::Obey };
    let mut diagnostics = workspace.view(document).diagnostics(comments);
    for diagnostic in
        diagnostics.iter_mut().filter(|diagnostic| arguments.deny.contains(&diagnostic.code))
    {
        diagnostic.severity = Severity::Error;
    }
    diagnostics
}

fn summary(files: usize, severities: &[Severity]) -> String {
    let counted = |number: usize, noun: &str| {
        format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
    };
    let kinds = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Information, "open question"),
        (Severity::Hint, "hint"),
    ];
    let tally = |(severity, noun)| match severities.iter().filter(|&&own| own == severity).count() {
        0 => None,
        number => Some(counted(number, noun)),
    };
    let tallies: Vec<_> = kinds.into_iter().filter_map(tally).collect();
    format!(
        "Checked {}: {}.",
        counted(files, "file"),
        if tallies.is_empty() { "no problems".into() } else { tallies.join(", ") }
    )
}
