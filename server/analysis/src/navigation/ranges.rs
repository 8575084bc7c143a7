//! What can be folded, and what a growing selection takes in.

use syntax::Span;

use super::occurrence_at;
use super::outline::{block_span, blocks};
use crate::Db;
use crate::source::{Document, layout, parse};

/// Editors get selections as a nested value, which must not be as deep as a term can be.
const MAX_SELECTIONS: usize = 50;

/// It may be within one line, which editors cannot fold.
#[derive(Debug, PartialEq)]
pub struct Fold {
    pub span: Span,
    pub is_comment: bool,
}

pub fn folds(db: &dyn Db, document: Document) -> Vec<Fold> {
    let layout = layout(db, document);
    let mut folds = Vec::new();
    for block in blocks(db, document) {
        let whole = layout.span(block[0]).to(layout.span(block[block.len() - 1]));
        let spans = block[1..].iter().map(|&item| layout.span(item));
        folds.extend([whole].into_iter().chain(spans).map(|span| Fold { span, is_comment: false }));
    }
    let content = &layout.text.content;
    let is_alone =
        |span: &Span| content[layout.line_around(span.start).start..span.start].trim().is_empty();
    let comments: Vec<_> =
        layout.text.outline.comments.iter().map(|comment| comment.span).filter(is_alone).collect();
    let is_next_line = |this: &Span, that: &Span| {
        matches!(&content[this.end..layout.line_around(that.start).start], "\n" | "\r\n" | "\r")
    };
    folds.extend(
        comments
            .chunk_by(is_next_line)
            .map(|run| Fold { span: run[0].to(run[run.len() - 1]), is_comment: true }),
    );
    folds.sort_by_key(|fold| fold.span.start);
    folds
}

pub fn selections(db: &dyn Db, document: Document, offset: usize) -> Vec<Span> {
    let layout = layout(db, document);
    let everything = Span { start: 0, end: layout.text.content.len() };
    let Some((item, inner)) = layout.item_at(offset) else { return vec![everything] };
    let name = occurrence_at(db, document, offset).map(|(_, occurrence)| occurrence.span);
    let least = name.unwrap_or(Span { start: inner, end: inner });
    let subterms = parse(db, item)
        .terms()
        .into_iter()
        .flat_map(|term| term.0.iter().rev())
        .map(|node| node.span);
    let around = subterms
        .filter(|span| span.start <= least.start && least.end <= span.end)
        .take(MAX_SELECTIONS);
    let within = name.into_iter().chain(around).map(|span| layout.locate(item, span));
    let mut spans: Vec<_> =
        within.chain([layout.span(item), block_span(db, item), everything]).collect();
    spans.dedup();
    spans
}
