//! Edits, and the places where new lines go.

use syntax::Span;

use crate::answers::errors;
use crate::source::{Item, Layout, layout};
use crate::{Db, Diagnostic, Document, Workspace};

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// In order, and not overlapping.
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

/// `edits` are in order, and do not overlap.
pub fn applied(text: &str, edits: &[Edit]) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for edit in edits {
        edited.extend([&text[copied..edit.span.start], &edit.text]);
        copied = edit.span.end;
    }
    edited + &text[copied..]
}

/// Whether the file would have more syntax or sort errors after `edits`. This checks all of it
/// afresh, so it is for edits that are rare and whose effect is hard to foresee.
pub fn adds_errors(db: &dyn Db, document: Document, edits: &[Edit]) -> bool {
    let mut trial = Workspace::default();
    let edited = trial.open(applied(&layout(db, document).text.content, edits).into());
    trial.view(edited).errors().len() > errors(db, document).len()
}

/// These take lines that end in `\n`, and write them with the file's own line ending.
impl<'db> Layout<'db> {
    pub(super) fn in_own_style(&self, text: &str) -> String {
        text.replace('\n', syntax::line_ending(&self.text.content))
    }

    /// A line break, and the indentation of the line on which `item` starts.
    pub(super) fn new_line_like(&self, item: Item<'db>) -> String {
        self.in_own_style(&format!("\n{}", self.indentation(item)))
    }

    /// Takes its line too, if nothing else is on it.
    pub(super) fn remove(&self, item: Item<'db>) -> Edit {
        let (span, content) = (self.span(item), &self.text.content);
        let lines = self.line_around(span.start).to(self.line_around(span.end));
        let line_break = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|ending| content[lines.end..].starts_with(ending));
        let is_alone = content[lines.range()].trim() == &content[span.range()];
        Edit {
            span: if is_alone {
                Span { end: lines.end + line_break.map_or(0, str::len), ..lines }
            } else {
                span
            },
            text: String::new(),
        }
    }

    fn indentation(&self, item: Item<'db>) -> &str {
        let line = &self.text.content[self.line_around(self.span(item).start).range()];
        &line[..line.len() - line.trim_start().len()]
    }

    /// A comment, above the line on which `item` starts.
    pub(super) fn comment_above(&self, item: Item<'db>, comment: &str) -> Edit {
        let line = self.line_around(self.span(item).start);
        Edit::insert(
            line.start,
            self.in_own_style(&format!("{}{comment}\n", self.indentation(item))),
        )
    }

    /// A declaration, between `item` and the comments above it.
    pub(super) fn declare_before(&self, item: Item<'db>, declaration: &str) -> Edit {
        let start = self.span(item).start;
        let before = &self.text.content[self.line_around(start).start..start];
        let separator =
            if before.trim().is_empty() { self.new_line_like(item) } else { "; ".into() };
        Edit::insert(start, format!("{declaration}{separator}"))
    }

    /// Declarations, after `item` and any comment on its last line.
    pub(super) fn declare_after(&self, item: Item<'db>, declarations: &[String]) -> Edit {
        let end = self.span(item).end;
        let line_end = self.line_around(end).end;
        let next = self.items.get(self.index(item) + 1).map(|&next| self.span(next).start);
        let offset = if next.is_some_and(|start| start < line_end) { end } else { line_end };
        Edit::insert(
            offset,
            declarations.iter().map(|declaration| self.new_line_like(item) + declaration).collect(),
        )
    }
}
