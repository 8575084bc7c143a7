//! `funblocks explore`

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use analysis::{AllowComments, Exploration, Growth, Span, View};
use clap::Args;

use super::render::Renderer;
use super::{ProgramFile, Status, output, proving, saving};
use crate::evaluating::describe_refusal;
use crate::files::is_stdin;
use crate::page;
use crate::page::explorer::{self, DEFAULT_STATES, MARK};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramFile,
    /// A term without variables, in place of the file's `init` or first `eval`
    #[arg(allow_hyphen_values = true)]
    term: Option<String>,
    /// Start from the `eval` on this line, or from the loop or conflict that is reported on it
    #[arg(long, conflicts_with = "term")]
    line: Option<usize>,
    /// Where to write the page, or - for standard output [default: NAME.explore.html]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Stop at about this many states
    #[arg(long, value_name = "STATES", default_value_t = DEFAULT_STATES)]
    max_states: usize,
    /// Also open the page in a browser
    #[arg(long)]
    open: bool,
}

pub fn run(arguments: &Arguments) -> Status {
    let source = match arguments.program.read() {
        Ok(source) => source,
        Err(message) => return output::complain(message),
    };
    let mut workspace = output::last_workspace();
    let document = workspace.open(source.clone());
    output::print_error(Renderer::new(&source).render_all(&workspace.view(document).errors()));
    let found = from_start(workspace.view(document), arguments).unwrap_or_else(|| {
        let line = arguments.line.ok_or("it has no `init` and no `eval`. Name a term after it")?;
        proving::settle_all(&mut workspace, document);
        from_witness(workspace.view(document), line)
            .ok_or(format!("line {line} has no `init`, no `eval`, no loop and no conflict"))
    });
    let opening = match found {
        Ok(mut exploration) => exploration.open(arguments.max_states),
        Err(reason) => {
            output::complain(format!("cannot explore {}: {reason}", source.file_name(0)));
            return Status::Failure;
        }
    };
    // A page is for handing out, and the folders above a file are nobody else's business.
    let name = Path::new(source.file_name(0)).file_name().unwrap_or_default().to_string_lossy();
    let html = explorer::render(&name, &opening).html;
    let path = arguments.output.clone().unwrap_or_else(|| default_path(&arguments.program.file));
    if is_stdin(&path) {
        return output::print_verbatim(html);
    }
    if let Err(reason) = save(&Path::new(".").join(&path), &html) {
        return output::complain(format!("cannot write {}: {reason}", path.display()));
    }
    if arguments.open && !page::open(&path) {
        output::print_error("note: there is no browser to open it in\n");
    }
    output::print(|out| writeln!(out, "Wrote {}: {}.", path.display(), summary(&opening.growth)))
}

/// `None` if the file has no such term.
fn from_start(view: View, arguments: &Arguments) -> Option<Result<Exploration, String>> {
    let evaluation = match &arguments.term {
        Some(term) => view.evaluation_of(term),
        None => {
            let mut starts = view.evaluations();
            starts.retain(|&(span, _)| arguments.line.is_none_or(|line| is_on(view, span, line)));
            starts.into_iter().min_by_key(|&(span, _)| !view.is_init(span))?.1
        }
    };
    let exploration = evaluation.map(|evaluation| view.explore(&evaluation));
    Some(exploration.map_err(|refusal| describe_refusal(view.input(), &refusal)))
}

fn from_witness(view: View, line: usize) -> Option<Exploration> {
    let diagnostics = view.diagnostics(AllowComments::Ignore);
    let mut here = diagnostics.iter().filter(|diagnostic| is_on(view, diagnostic.place, line));
    here.find_map(|diagnostic| view.explore_witness(diagnostic))
}

fn is_on(view: View, span: Span, line: usize) -> bool {
    let [first, last] = [span.start, span.end].map(|end| view.input().line_and_column(end).0);
    view.input().file_at(span.start) == 0 && (first..=last).contains(&line)
}

fn default_path(program: &Path) -> PathBuf {
    match program.file_name().filter(|_| !is_stdin(program)) {
        Some(name) => Path::new(name).with_extension("explore.html"),
        None => "explore.html".into(),
    }
}

/// Replaces only a page that this command wrote.
fn save(path: &Path, html: &str) -> Result<(), String> {
    let saved = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => saving::create(path, html),
        Err(error) => Err(error),
        Ok(metadata) if metadata.is_file() && is_ours(path) => saving::replace(path, html),
        Ok(_) => {
            return Err("it was not written by `funblocks explore`, so it is left alone. Choose \
                        another path with `--output`"
                .into());
        }
    };
    saved.map_err(|error| error.to_string())
}

fn is_ours(path: &Path) -> bool {
    let mut start = [0; MARK.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MARK.as_bytes()
}

fn summary(growth: &Growth) -> String {
    let count = |number, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let found = format!(
        "{}, {}",
        count(growth.state_count(), "state"),
        count(growth.result_count(), "result")
    );
    match growth.open_count() {
        0 => found,
        open => format!("{found}, {open} not fully expanded"),
    }
}
