//! Proof pages and whole-file verdicts: a command for any editor, and two requests of our own.

use analysis::{Answer, Property};
use serde::{Deserialize, Serialize};
use tower_lsp_server::gen_lsp_types::{
    MessageType, Position, ShowDocumentParams, TextDocumentIdentifier, Uri,
};
use tower_lsp_server::jsonrpc::Result;

use super::session::{File, Shared};
use super::uri;
use crate::page::{self, Page};

pub const PROOF_REQUEST: &str = "funblocks/proof";
pub const VERDICTS_REQUEST: &str = "funblocks/verdicts";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProofParams {
    pub text_document: TextDocumentIdentifier,
    pub position: Option<Position>,
}

#[derive(Serialize)]
pub struct Verdicts {
    termination: &'static str,
    confluence: &'static str,
}

impl File<'_> {
    pub fn verdicts(&self) -> Verdicts {
        let [termination, confluence] =
            [Property::Termination, Property::Confluence].map(|property| {
                let report = self.view.report(property);
                match report.answer {
                    Answer::Yes => "yes",
                    Answer::No => "no",
                    Answer::Maybe if report.is_pending => "checking",
                    Answer::Maybe => "maybe",
                }
            });
        Verdicts { termination, confluence }
    }

    pub fn proof_page(&self, position: Option<Position>) -> Page {
        let offset = position.map(|position| self.offset(position));
        page::render(
            &uri::file_name(self.uri),
            &self.view.proof_page(offset, &[Property::Termination, Property::Confluence]),
        )
    }
}

/// Writes the page to a file, has it opened, and gives its path.
pub async fn show(shared: &Shared, uri: &Uri, position: Position) -> Result<Option<String>> {
    let found = shared
        .ask(uri, |file| Some((file.proof_page(Some(position)), file.abilities.shows_documents)))?;
    let Some((page, editor_opens_it)) = found else { return Ok(None) };
    let path = match page::save(&page) {
        Ok(path) => path,
        Err(error) => {
            shared
                .client
                .show_message(MessageType::Error, format!("Cannot write the proof page: {error}."))
                .await;
            return Ok(None);
        }
    };
    shared.client.show_message(MessageType::Info, format!("Proof page: {}", path.display())).await;
    if editor_opens_it {
        let document = ShowDocumentParams {
            uri: uri::from_path(&path),
            external: Some(true),
            take_focus: None,
            selection: None,
        };
        let client = shared.client.clone();
        tokio::spawn(async move { client.show_document(document).await });
    } else {
        page::open(&path);
    }
    Ok(Some(path.display().to_string()))
}
