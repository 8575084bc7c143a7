//! `funblocks check`

use std::path::{Path, PathBuf};

use analysis::{AllowComments, Diagnostic, Severity, Workspace};
use walkdir::{DirEntry, WalkDir};

use super::json::JsonDiagnostic;
use super::render::Renderer;
use super::source::Source;
use super::{CheckArguments, Format, Status, output};

pub fn run(arguments: &CheckArguments) -> Status {
    let mut status = Status::Success;
    let (mut json, mut severities, mut files) = (Vec::new(), Vec::new(), 0);
    for path in arguments.paths.iter().flat_map(|path| programs_in(path)) {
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
    let mut diagnostics = workspace.diagnostics(document, comments);
    for diagnostic in
        diagnostics.iter_mut().filter(|diagnostic| arguments.deny.contains(&diagnostic.code))
    {
        diagnostic.severity = Severity::Error;
    }
    diagnostics
}

/// The path itself or, for a folder, the programs below it that are not hidden.
fn programs_in(path: &Path) -> Vec<Result<PathBuf, String>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_program = |path: &PathBuf| {
        let has_ending =
            |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        (has_ending("fb") || has_ending("funblocks")) && !path.is_dir()
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible);
    let paths =
        entries.map(|entry| entry.map(DirEntry::into_path).map_err(|error| error.to_string()));
    let programs: Vec<_> = paths.filter(|path| path.as_ref().map_or(true, is_program)).collect();
    if programs.is_empty() {
        vec![Err(format!("{} has no .fb or .funblocks file", path.display()))]
    } else {
        programs
    }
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
