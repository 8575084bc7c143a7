//! FunBlocks text to declarations with spans.
//!
//! [`outline`] cuts a file into declarations, and [`parse`] reads one of them. So a mistake stays
//! inside its declaration, and an edit makes only that declaration be read again.

mod ast;
mod cursor;
mod formatter;
mod grammar;
mod lexer;
mod outline;
mod salvage;
mod slips;
mod term_parser;

pub use ast::{
    Broken, Case, Constructor, Declaration, Identifier, Keyword, RuleDeclaration, SortExpression,
    SortPiece, Span, Start, SyntaxError, Term, TermNode, TypeDeclaration,
};
pub use cursor::{Cursor, Expected, OpenCall, as_name, cursor, words};
pub use formatter::{format, line_ending};
pub use grammar::parse;
pub use lexer::name_at;
pub use outline::{Chunk, Comment, Outline, outline};
