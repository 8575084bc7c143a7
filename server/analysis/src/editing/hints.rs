//! Inlay hints: the signature of a function that has no `rule`, and the result of each term.

use syntax::Span;

use super::Edit;
use super::assists::{inferred_function, signature_edit};
use crate::Db;
use crate::answers::start_lenses;
use crate::sorts::shown_signature;
use crate::source::{Document, layout};

/// More than any screen shows, for editors that ask about the whole file.
const MAX_SIGNATURES: usize = 2_000;

#[derive(Debug, PartialEq)]
pub struct InlayHint {
    pub offset: usize,
    pub label: String,
    pub kind: HintKind,
    /// Writes it into the file.
    pub edit: Option<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HintKind {
    Signature,
    Result,
}

pub fn inlay_hints(db: &dyn Db, document: Document, range: Span) -> Vec<InlayHint> {
    let layout = layout(db, document);
    let signatures = layout.items_touching(range).iter().filter_map(|&item| {
        let (function, first_case) =
            inferred_function(db, item).filter(|&(_, first_case)| first_case == item)?;
        // In an untyped file, each function would have a long hint that cannot be written down.
        let edit = signature_edit(db, function, first_case)?;
        Some(InlayHint {
            offset: layout.span(item).end,
            label: format!("// {} :: {}", function.name, shown_signature(db, document, function)?),
            kind: HintKind::Signature,
            edit: Some(edit),
        })
    });
    let results = start_lenses(db, document).into_iter().filter_map(|start| {
        let term = layout.text.content[start.keyword.end..start.span.end].trim();
        let result = start.preview.filter(|result| result != term)?;
        Some(InlayHint {
            offset: start.span.end,
            label: format!("⇒ {result}"),
            kind: HintKind::Result,
            edit: None,
        })
    });
    let mut hints: Vec<_> = signatures
        .take(MAX_SIGNATURES)
        .chain(results)
        .filter(|hint| range.touches(hint.offset))
        .collect();
    hints.sort_by_key(|hint| hint.offset);
    hints
}
