//! The server's state: the open files, and what is running for them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use analysis::{Cancellation, Document, Evaluation, Job, Span, View, Workspace};
use ropey::Rope;
use rustc_hash::FxHashMap;
use tokio::sync::Notify;
use tower_lsp_server::gen_lsp_types::{
    Position, Range, TextDocumentContentChangeEvent as Change, Uri,
};
use tower_lsp_server::{Client, jsonrpc};

use super::capabilities::ClientAbilities;
use super::positions::Positions;
use super::settings::Settings;

pub struct Shared {
    pub client: Client,
    pub has_stale_files: Notify,
    pub has_jobs: Notify,
    pub has_started_proving: Notify,
    pub is_shut_down: AtomicBool,
    session: Mutex<Session>,
}

#[derive(Default)]
pub struct Session {
    pub workspace: Workspace,
    pub abilities: ClientAbilities,
    pub settings: Settings,
    pub folders: Vec<PathBuf>,
    pub files: FxHashMap<Uri, OpenFile>,
    /// The files whose diagnostics must be published again, closed ones too.
    pub stale: Vec<Uri>,
    /// The costly proofs to run, the most urgent last.
    pub queue: Vec<(Uri, Job)>,
    pub running: Option<(Uri, Job, Cancellation)>,
}

/// An open file, with all that is needed to answer a request about it.
pub struct File<'a> {
    pub uri: &'a Uri,
    pub state: &'a OpenFile,
    pub view: View<'a>,
    pub positions: Positions<'a>,
    pub abilities: ClientAbilities,
    pub settings: Settings,
}

pub struct OpenFile {
    pub document: Document,
    pub version: i32,
    /// The evaluations that the user asked for, for as long as their program stays the same.
    pub runs: Vec<(Evaluation, Run)>,
}

pub enum Run {
    Going(Cancellation),
    /// What its lens shows.
    Ended(String),
}

impl Shared {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            has_stale_files: Notify::new(),
            has_jobs: Notify::new(),
            has_started_proving: Notify::new(),
            is_shut_down: AtomicBool::new(false),
            session: Mutex::default(),
        }
    }

    /// A panic becomes an error reply, so that one fault does not end the server.
    pub fn with_session<T>(&self, action: impl FnOnce(&mut Session) -> T) -> jsonrpc::Result<T> {
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let result = catch_unwind(AssertUnwindSafe(|| action(&mut session)));
        if !session.stale.is_empty() {
            self.has_stale_files.notify_one();
        }
        result.map_err(|_| jsonrpc::Error::internal_error())
    }

    /// `None` if the file is not open.
    pub fn ask<T>(
        &self,
        uri: &Uri,
        question: impl FnOnce(&File) -> Option<T>,
    ) -> jsonrpc::Result<Option<T>> {
        self.with_session(|session| question(&session.file(uri)?))
    }

    pub fn abilities(&self) -> ClientAbilities {
        self.with_session(|session| session.abilities).unwrap_or_default()
    }

    /// Editors ask for lenses after an edit by themselves, but not after work in the background.
    pub fn refresh_lenses(&self) {
        if self.abilities().refreshes_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    pub fn apply_settings(&self, settings: Settings) {
        if self.with_session(|session| session.apply_settings(settings)) == Ok(true) {
            self.refresh_lenses();
            if self.abilities().refreshes_hints {
                let client = self.client.clone();
                tokio::spawn(async move { client.inlay_hint_refresh().await });
            }
        }
    }
}

impl Session {
    pub fn open(&mut self, uri: Uri, version: i32, text: &str) {
        self.close(uri.clone());
        let document = self.workspace.open(Rope::from_str(text));
        self.workspace.set_effort(document, self.settings.effort);
        self.files.insert(uri, OpenFile { document, version, runs: Vec::new() });
    }

    pub fn change(&mut self, uri: Uri, version: i32, changes: Vec<Change>) {
        let Some(file) = self.files.get_mut(&uri) else { return };
        let mut text = self.workspace.text(file.document).clone();
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    text = Rope::from_str(&whole.text)
                }
                Change::TextDocumentContentChangePartial(part) => {
                    let span = Positions { text: &text, encoding: self.abilities.encoding }
                        .span(part.range);
                    let start = text.byte_to_char(span.start);
                    text.remove(start..text.byte_to_char(span.end));
                    text.insert(start, &part.text);
                }
            }
        }
        file.version = version;
        self.workspace.set_text(file.document, text);
        if !file.runs.is_empty() {
            let current = self.workspace.view(file.document).evaluations();
            file.runs.retain(|(run, _)| {
                current.iter().any(|(_, evaluation)| evaluation.as_ref() == Ok(run))
            });
        }
        self.mark_stale(uri);
    }

    pub fn close(&mut self, uri: Uri) {
        if let Some(file) = self.files.remove(&uri) {
            self.workspace.close(file.document);
        }
        self.mark_stale(uri);
    }

    pub fn mark_stale(&mut self, uri: Uri) {
        if !self.stale.contains(&uri) {
            self.stale.push(uri);
        }
    }

    pub fn file<'a>(&'a self, uri: &'a Uri) -> Option<File<'a>> {
        let state = self.files.get(uri)?;
        let view = self.workspace.view(state.document);
        let positions = Positions { text: view.text(), encoding: self.abilities.encoding };
        Some(File {
            uri,
            state,
            view,
            positions,
            abilities: self.abilities,
            settings: self.settings,
        })
    }

    /// Whether they differ from the last ones.
    fn apply_settings(&mut self, settings: Settings) -> bool {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.effort != settings.effort {
            for (uri, document) in self
                .files
                .iter()
                .map(|(uri, file)| (uri.clone(), file.document))
                .collect::<Vec<_>>()
            {
                self.workspace.set_effort(document, settings.effort);
                self.mark_stale(uri);
            }
        }
        old != settings
    }
}

impl File<'_> {
    pub fn offset(&self, position: Position) -> usize {
        self.positions.offset(position)
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions.range(span)
    }
}

/// Nobody can see the result of a run that is forgotten, so it stops.
impl Drop for Run {
    fn drop(&mut self) {
        if let Self::Going(cancellation) = self {
            cancellation.cancel();
        }
    }
}
