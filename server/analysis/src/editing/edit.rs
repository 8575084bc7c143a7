//! Edits, and the places where new lines go.

use syntax::Span;

use crate::Diagnostic;
use crate::source::{Item, Layout};

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// They do not overlap.
    pub edits: Vec<Edit>,
    /// What it mends, if anything.
    pub diagnostic: Option<Diagnostic>,
    /// It is very likely what was meant.
    pub is_preferred: bool,
}

impl Fix {
    pub(super) fn new(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self {
            title: title.into(),
            edits: edits.into_iter().collect(),
            diagnostic: None,
            is_preferred: false,
        }
    }
}

impl Edit {
    pub(super) fn insert(offset: usize, text: String) -> Self {
        Self { span: Span { start: offset, end: offset }, text }
    }
}

/// These take lines that end in `\n`, and write them with the file's own line ending.
impl<'db> Layout<'db> {
    pub(super) fn in_own_style(&self, text: &str) -> String {
        text.replace('\n', syntax::line_ending(&self.text.content))
    }

    /// A comment, above the line on which `item` starts.
    pub(super) fn comment_above(&self, item: Item<'db>, comment: &str) -> Edit {
        let line = self.line_around(self.span(item).start);
        let indent: String =
            self.text.content[line.range()].chars().take_while(|c| c.is_whitespace()).collect();
        Edit::insert(line.start, self.in_own_style(&format!("{indent}{comment}\n")))
    }

    /// A declaration, between `item` and the comments above it.
    pub(super) fn declare_before(&self, item: Item<'db>, declaration: &str) -> Edit {
        let start = self.span(item).start;
        let before = &self.text.content[self.line_around(start).start..start];
        let separator = if before.trim().is_empty() { format!("\n{before}") } else { "; ".into() };
        Edit::insert(start, self.in_own_style(&format!("{declaration}{separator}")))
    }

    /// Declarations, after `item` and any comment on its last line.
    pub(super) fn declare_after(&self, item: Item<'db>, declarations: &[String]) -> Edit {
        let end = self.span(item).end;
        let line_end = self.line_around(end).end;
        let next = self.items.get(self.index(item) + 1).map(|&next| self.span(next).start);
        let offset = if next.is_some_and(|start| start < line_end) { end } else { line_end };
        Edit::insert(offset, self.in_own_style(&format!("\n{}", declarations.join("\n"))))
    }
}
