//! Proof pages and whole-file verdicts: a command for any editor, and two requests of our own.

use analysis::{Answer, Property};
use serde::{Deserialize, Serialize};
use tower_lsp_server::gen_lsp_types::{Position, TextDocumentIdentifier, Uri};
use tower_lsp_server::jsonrpc::Result;

use super::session::{File, Shared};
use super::{pages, uri};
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

pub async fn show(shared: &Shared, uri: &Uri, position: Position) -> Result<Option<String>> {
    let page = shared.ask(uri, |file| Some(file.proof_page(Some(position))))?;
    let Some(page) = page else { return Ok(None) };
    Ok(pages::present(shared, &page, "Proof page").await)
}
