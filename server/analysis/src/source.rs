//! A document and its declarations. Only [`Layout`] knows where in the file each one is.

use ropey::Rope;
use rustc_hash::FxHashMap;
use syntax::{Declaration, Outline, Span};

use crate::Db;
use crate::proofs::{Effort, Settled};

/// A larger file is refused, and not read.
pub const MAX_FILE_BYTES: usize = 32 << 20;

#[salsa::input(debug)]
pub struct Document {
    pub(crate) text: Rope,
    /// The outcomes of the costly proofs, which run outside the database.
    pub(crate) settled: Settled,
    pub(crate) effort: Effort,
}

/// One declaration. Its identity is its text, so it outlives every edit around it.
#[salsa::tracked(debug)]
pub struct Item<'db> {
    #[returns(copy)]
    pub document: Document,
    #[returns(deref)]
    pub text: String,
    #[returns(copy)]
    lacks_separator: bool,
}

#[derive(Default, PartialEq, salsa::SalsaValue)]
pub struct Layout<'db> {
    pub text: Text,
    /// One for each chunk of the outline.
    pub items: Vec<Item<'db>>,
    indices: FxHashMap<Item<'db>, usize>,
}

#[derive(Default, PartialEq, salsa::SalsaValue)]
pub struct Text {
    pub content: String,
    pub outline: Outline,
}

#[salsa::tracked]
pub fn layout(db: &dyn Db, document: Document) -> Layout<'_> {
    if is_too_large(db, document) {
        return Layout::default();
    }
    let content = String::from(document.text(db));
    let outline = syntax::outline(&content);
    let item = |chunk: &syntax::Chunk| {
        Item::new(db, document, content[chunk.span.range()].to_owned(), chunk.lacks_separator)
    };
    let items: Vec<_> = outline.chunks.iter().map(item).collect();
    Layout {
        indices: items.iter().copied().zip(0..).collect(),
        items,
        text: Text { content, outline },
    }
}

/// The declarations in order. Unlike the layout, this stays the same when they only move.
#[salsa::tracked(returns(deref))]
pub fn items(db: &dyn Db, document: Document) -> Vec<Item<'_>> {
    layout(db, document).items.clone()
}

#[salsa::tracked]
pub fn parse<'db>(db: &'db dyn Db, item: Item<'db>) -> Declaration {
    syntax::parse(item.text(db), item.lacks_separator(db))
}

/// A declaration that is not in the document, but is read as if it were.
#[salsa::tracked(returns(copy))]
pub fn guest_item(db: &dyn Db, document: Document, text: String) -> Item<'_> {
    Item::new(db, document, text, false)
}

pub fn is_too_large(db: &dyn Db, document: Document) -> bool {
    document.text(db).len_bytes() > MAX_FILE_BYTES
}

impl<'db> Layout<'db> {
    pub fn index(&self, item: Item<'db>) -> usize {
        self.indices[&item]
    }

    pub fn items_touching(&self, range: Span) -> &[Item<'db>] {
        let chunks = &self.text.outline.chunks;
        let first = chunks.partition_point(|chunk| chunk.span.end < range.start);
        &self.items[first..chunks.partition_point(|chunk| chunk.span.start <= range.end)]
    }

    pub fn span(&self, item: Item<'db>) -> Span {
        self.text.outline.chunks[self.index(item)].span
    }

    /// Of a declaration that starts with one. All have the same length.
    pub fn keyword(&self, item: Item<'db>) -> Span {
        self.locate(item, Span { start: 0, end: "case".len() })
    }

    /// From a span within `item` to the same span within the file.
    pub fn locate(&self, item: Item<'db>, span: Span) -> Span {
        span.shifted(self.span(item).start)
    }

    /// The declaration at `offset`, and the same offset within it.
    pub fn item_at(&self, offset: usize) -> Option<(Item<'db>, usize)> {
        let chunks = &self.text.outline.chunks;
        let index = chunks.partition_point(|chunk| chunk.span.start <= offset).checked_sub(1)?;
        let span = chunks[index].span;
        span.touches(offset).then(|| (self.items[index], offset - span.start))
    }

    /// Where the line that has `offset` starts, and where it ends, before its line break.
    pub fn line_around(&self, offset: usize) -> Span {
        let (before, after) = self.text.content.split_at(offset);
        let start = before.rfind(['\n', '\r']).map_or(
            if before.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 },
            |index| index + 1,
        );
        Span { start, end: offset + after.find(['\n', '\r']).unwrap_or(after.len()) }
    }

    /// Indices into the outline's comments.
    pub fn comments_above(&self, item: Item<'db>) -> std::ops::Range<usize> {
        self.text.outline.chunks[self.index(item)].comments_above.clone()
    }

    /// Without its slashes and the space around it.
    pub fn comment(&self, index: usize) -> &str {
        self.text.content[self.text.outline.comments[index].span.range()]
            .trim_start_matches('/')
            .trim()
    }
}
