//! Lenses and code actions, and the commands that they run. Each takes a URI and a position.

use analysis::{Cancellation, Evaluation, Span, StartLens};
use serde_json::{Value, json};
use tower_lsp_server::gen_lsp_types::{CodeLens, Command, MessageType, Position, Range, Uri};
use tower_lsp_server::jsonrpc::{Error, Result};

use super::session::{OpenFile, Run, Session, Shared};
use crate::evaluating::{EDITOR, describe_refusal, describe_stop, excerpt};

const EVALUATE: &str = "funblocks.evaluate";
const STOP: &str = "funblocks.stopEvaluating";
const SHOW_VERDICTS: &str = "funblocks.showVerdicts";
pub const ALL: [&str; 3] = [EVALUATE, STOP, SHOW_VERDICTS];

/// How many bytes of a result go into a lens, a message and the command's reply.
const LENS_WIDTH: usize = 80;
const MESSAGE_WIDTH: usize = 2_000;
const REPLY_WIDTH: usize = 4 << 20;

impl Session {
    pub fn lenses(&self, uri: &Uri) -> Option<Vec<CodeLens>> {
        let file = self.files.get(uri)?;
        let positions = self.positions(file);
        let lens = |range: Range, title, name| CodeLens {
            range,
            command: Some(command(title, name, uri, range.start)),
            data: None,
        };
        let verdicts = self.workspace.function_lenses(file.document).iter();
        let mut lenses: Vec<_> = verdicts
            .map(|function| {
                lens(positions.range(function.span), function.title.clone(), SHOW_VERDICTS)
            })
            .collect();
        for start in self.workspace.start_lenses(file.document) {
            let (title, name) = start_command(file, &start);
            lenses.push(lens(positions.range(start.keyword), title, name));
        }
        lenses.sort_by_key(|lens| lens.range);
        Some(lenses)
    }

    /// For editors without lenses: the same commands, for the terms on the lines of `range`.
    pub fn actions(&self, uri: &Uri, range: Range) -> Option<Vec<Command>> {
        let file = self.files.get(uri)?;
        let positions = self.positions(file);
        let action = |start: StartLens| {
            let lines = positions.range(start.span);
            let (title, name) = start_command(file, &start);
            (lines.start.line <= range.end.line && range.start.line <= lines.end.line)
                .then(|| command(title, name, uri, lines.start))
        };
        Some(self.workspace.start_lenses(file.document).into_iter().filter_map(action).collect())
    }

    /// The `init` or `eval` at `position`, or why there is nothing to evaluate.
    fn evaluation_at(
        &self,
        uri: &Uri,
        position: Position,
    ) -> std::result::Result<(Span, Evaluation), String> {
        let file = self.files.get(uri).ok_or("the file is not open")?;
        let positions = self.positions(file);
        let offset = positions.offset(position);
        let found = self
            .workspace
            .evaluations(file.document)
            .into_iter()
            .rfind(|(span, _)| span.touches(offset));
        let (span, evaluation) = found.ok_or("there is no `init` or `eval` here")?;
        Ok((span, evaluation.map_err(|refusal| describe_refusal(positions.text, &refusal))?))
    }

    /// Replaces what is known of `evaluation`. A run that is going on then stops.
    fn set_run(&mut self, uri: &Uri, evaluation: &Evaluation, run: Option<Run>) {
        if let Some(file) = self.files.get_mut(uri) {
            file.runs.retain(|(other, _)| other != evaluation);
            file.runs.extend(run.map(|run| (evaluation.clone(), run)));
        }
    }
}

pub async fn execute(shared: &Shared, name: &str, arguments: Vec<Value>) -> Result<Option<Value>> {
    let (uri, position): (Uri, Position) = serde_json::from_value(Value::Array(arguments))
        .map_err(|_| Error::invalid_params("expected a document's URI and a position in it"))?;
    match name {
        EVALUATE => evaluate(shared, &uri, position).await,
        STOP => {
            shared.with_session(|session| {
                if let Ok((_, evaluation)) = session.evaluation_at(&uri, position) {
                    session.set_run(&uri, &evaluation, None);
                }
            })?;
            Ok(None)
        }
        SHOW_VERDICTS => show_verdicts(shared, &uri, position).await,
        _ => Err(Error::invalid_params(format!("there is no command `{name}`"))),
    }
}

/// Replies with the result as text, or with null if there is none.
async fn evaluate(shared: &Shared, uri: &Uri, position: Position) -> Result<Option<Value>> {
    let cancellation = Cancellation::default();
    let started = shared.with_session(|session| {
        let (span, evaluation) = session.evaluation_at(uri, position)?;
        session.set_run(uri, &evaluation, Some(Run::Going(cancellation.clone())));
        Ok::<_, String>((excerpt(session.positions(&session.files[uri]).text, span), evaluation))
    })?;
    let (subject, evaluation) = match started {
        Ok(started) => started,
        Err(reason) => {
            shared
                .client
                .show_message(MessageType::Warning, format!("Cannot evaluate: {reason}."))
                .await;
            return Ok(None);
        }
    };
    shared.refresh_lenses();
    let mut underway = Underway {
        shared,
        uri,
        evaluation: evaluation.clone(),
        cancellation: cancellation.clone(),
        title: None,
    };
    let run = move || {
        let result = evaluation.run(EDITOR, &cancellation)?;
        Ok([LENS_WIDTH, MESSAGE_WIDTH, REPLY_WIDTH].map(|width| result.display(width).to_string()))
    };
    let (kind, message, reply) =
        match tokio::task::spawn_blocking(run).await.map_err(|_| Error::internal_error())? {
            Ok([short, long, whole]) => {
                underway.title = Some(short);
                (MessageType::Info, format!("{subject} gives {long}"), Some(json!(whole)))
            }
            Err(stop) => (
                MessageType::Warning,
                format!("Gave up on {subject}: {}.", describe_stop(stop, EDITOR)),
                None,
            ),
        };
    drop(underway);
    shared.client.show_message(kind, message).await;
    Ok(reply)
}

/// Records the end of an evaluation when dropped, which is also how a cancelled request ends.
struct Underway<'a> {
    shared: &'a Shared,
    uri: &'a Uri,
    evaluation: Evaluation,
    cancellation: Cancellation,
    title: Option<String>,
}

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        // If it is cancelled already, its place has been cleared or taken by a newer run.
        if !self.cancellation.is_cancelled() {
            let ended = self.title.take().map(Run::Ended);
            let _ = self
                .shared
                .with_session(|session| session.set_run(self.uri, &self.evaluation, ended));
        }
        self.shared.refresh_lenses();
    }
}

async fn show_verdicts(shared: &Shared, uri: &Uri, position: Position) -> Result<Option<Value>> {
    let message = shared.with_session(|session| {
        let file = session.files.get(uri)?;
        let offset = session.positions(file).offset(position);
        let function = session
            .workspace
            .function_lenses(file.document)
            .iter()
            .find(|lens| lens.span.touches(offset))?;
        Some(format!("{}\n{}", function.name, function.details.join("\n")))
    })?;
    if let Some(message) = &message {
        shared.client.show_message(MessageType::Info, message).await;
    }
    Ok(message.map(Value::String))
}

/// The title and the name of the command.
fn start_command(file: &OpenFile, start: &StartLens) -> (String, &'static str) {
    let run =
        file.runs.iter().find(|(evaluation, _)| Some(evaluation) == start.evaluation.as_ref());
    match (run.map(|(_, run)| run), &start.preview) {
        (Some(Run::Going(_)), _) => ("Stop evaluating".into(), STOP),
        (Some(Run::Ended(result)), _) | (None, Some(result)) => {
            (format!("Evaluate: {result}"), EVALUATE)
        }
        (None, None) => ("Evaluate".into(), EVALUATE),
    }
}

fn command(title: String, name: &str, uri: &Uri, position: Position) -> Command {
    Command {
        title,
        tooltip: None,
        command: name.into(),
        arguments: Some(vec![json!(uri), json!(position)]),
    }
}
