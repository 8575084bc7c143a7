//! The declaration that is being typed: which call the cursor is in, and what sort fits there.

use rewriting::{Name, Symbol};
use syntax::{Cursor, Declaration, Expected, Keyword, OpenCall};

use crate::Db;
use crate::answers::symbol_doc_comment;
use crate::names::symbols_named;
use crate::sorts::shown_signature;
use crate::source::{Document, layout};

/// Stands where the cursor is. No program has a name of which this is the start.
pub const HOLE: &str = "_cursor_";

pub struct Unfinished<'db> {
    /// From the start of the declaration to the cursor.
    pub text: &'db str,
    /// Where `text` starts in the file.
    pub start: usize,
    pub cursor: Cursor,
}

#[derive(Debug, PartialEq)]
pub struct SignatureHelp {
    /// Such as `add :: Nat -> Nat => Nat`.
    pub label: String,
    /// The byte range of each argument's sort in the label.
    pub arguments: Vec<std::ops::Range<usize>>,
    /// It may be past the last one.
    pub active_argument: usize,
    pub doc_comment: Vec<String>,
}

pub fn signature_help(db: &dyn Db, document: Document, offset: usize) -> Option<SignatureHelp> {
    let unfinished = Unfinished::at(db, document, offset)?;
    let call = unfinished.cursor.open.iter().flatten().next_back()?;
    let symbol =
        callee(db, document, call)
            .or(symbols_named(db, document, call.function.name.clone()).last())?;
    let (name, signature) =
        (format!("{} :: ", symbol.name), shown_signature(db, document, symbol)?);
    let (sorts, _) = signature.split_once(" => ")?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, c) in sorts.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 && sorts[index..].starts_with(" -> ") {
            arguments.push(name.len() + start..name.len() + index);
            start = index + " -> ".len();
        }
    }
    arguments.push(name.len() + start..name.len() + sorts.len());
    Some(SignatureHelp {
        arguments,
        label: name + &signature,
        active_argument: call.argument,
        doc_comment: symbol_doc_comment(db, document, symbol),
    })
}

impl<'db> Unfinished<'db> {
    pub fn at(db: &'db dyn Db, document: Document, offset: usize) -> Option<Self> {
        let source = &layout(db, document).text;
        let chunks = &source.outline.chunks;
        let last = chunks[..chunks.partition_point(|chunk| chunk.span.start < offset)].last();
        let start = last.map_or(0, |chunk| chunk.span.start);
        let text = source.content.get(start..offset)?;
        Some(Self { text, start, cursor: syntax::cursor(text) })
    }

    /// The declaration so far, with the variable [`HOLE`] at the cursor, and more variables for
    /// whatever it still lacks.
    pub fn completed(&self, db: &dyn Db, document: Document) -> Declaration {
        let mut text = format!("{}${HOLE}", &self.text[..self.cursor.word_start]);
        for call in self.cursor.open.iter().rev() {
            let lacking = call
                .as_ref()
                .and_then(|call| Some(callee(db, document, call)?.arity - call.argument - 1));
            for _ in 0..lacking.unwrap_or(0) {
                text += &format!(", ${HOLE}{}", text.len());
            }
            text.push(')');
        }
        match (self.cursor.keyword, self.cursor.expected) {
            (Some(Keyword::Assert), Expected::Pattern) => {
                text += &format!("{{${HOLE}{}}}", text.len())
            }
            (Some(Keyword::Assert), _) => text.push('}'),
            (_, Expected::Pattern) => text += &format!(" => ${HOLE}{}", text.len()),
            _ => {}
        }
        syntax::parse(&text, false)
    }
}

pub fn is_made_up(variable: &Name) -> bool {
    variable.starts_with(HOLE)
}

/// A symbol of that name which has the argument that is being typed.
fn callee<'db>(db: &'db dyn Db, document: Document, call: &OpenCall) -> Option<&'db Symbol> {
    symbols_named(db, document, call.function.name.clone())
        .iter()
        .find(|symbol| symbol.arity > call.argument)
}
