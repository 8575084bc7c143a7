//! The protocol's messages. A handler changes the session before its first `await`, because the
//! next message may be handled from then on.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::Value;
use tower_lsp_server::LanguageServer;
use tower_lsp_server::gen_lsp_types::*;
use tower_lsp_server::jsonrpc::Result;

use super::positions::Encoding;
use super::session::{ClientAbilities, Shared};
use super::{commands, convert};

pub struct Handlers(pub Arc<Shared>);

impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = abilities(&params.capabilities);
        self.0.with_session(|session| session.abilities = abilities)?;
        Ok(InitializeResult {
            capabilities: capabilities(abilities.encoding),
            server_info: Some(ServerInfo {
                name: "funblocks".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let _ = self.0.with_session(|session| session.open(uri, version, &text));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { version, text_document_identifier: file } =
            params.text_document;
        let _ = self
            .0
            .with_session(|session| session.change(file.uri, version, params.content_changes));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let _ = self.0.with_session(|session| session.close(params.text_document.uri));
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } =
            params.text_document_position_params;
        self.0.with_session(|session| {
            let file = session.files.get(&text_document.uri)?;
            let positions = session.positions(file);
            let hover = session.workspace.hover(file.document, positions.offset(position))?;
            Some(convert::hover(positions, &hover, session.abilities.shows_markdown))
        })
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.0.with_session(|session| session.lenses(&params.text_document.uri))
    }

    async fn code_action(
        &self,
        params: CodeActionParams,
    ) -> Result<Option<Vec<CodeActionResponse>>> {
        // Evaluating is of no kind that an editor would ask for by name, as it does on saving.
        if params.context.only.is_some_and(|kinds| !kinds.is_empty()) {
            return Ok(Some(Vec::new()));
        }
        self.0.with_session(|session| {
            let action = |command: Command| match session.abilities.takes_action_literals {
                true => CodeAction {
                    title: command.title.clone(),
                    command: Some(command),
                    ..CodeAction::default()
                }
                .into(),
                false => command.into(),
            };
            Some(
                session
                    .actions(&params.text_document.uri, params.range)?
                    .into_iter()
                    .map(action)
                    .collect(),
            )
        })
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, &params.command, params.arguments.unwrap_or_default()).await
    }
}

fn abilities(client: &ClientCapabilities) -> ClientAbilities {
    let document = client.text_document.as_ref();
    let encodings =
        client.general.as_ref().and_then(|general| general.position_encodings.as_deref());
    let formats = document.and_then(|document| document.hover.as_ref()?.content_format.as_deref());
    let offers_utf8 = encodings.unwrap_or_default().contains(&PositionEncodingKind::UTF8);
    ClientAbilities {
        encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
        shows_markdown: formats.unwrap_or_default().contains(&MarkupKind::Markdown),
        refreshes_lenses: client
            .workspace
            .as_ref()
            .and_then(|workspace| workspace.code_lens.as_ref()?.refresh_support)
            == Some(true),
        takes_action_literals: document
            .and_then(|document| {
                document.code_action.as_ref()?.code_action_literal_support.as_ref()
            })
            .is_some(),
    }
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        ..TextDocumentSyncOptions::default()
    };
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions::default()),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL.map(String::from).to_vec(),
            ..ExecuteCommandOptions::default()
        }),
        ..ServerCapabilities::default()
    }
}
