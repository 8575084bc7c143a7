//! Text in another format to declarations with spans.
//!
//! Each reader cuts the tokens of the one `scanner` into declarations, so that a mistake spoils
//! only one, and reads each with a `parser`. `names` then tells variables from symbols.

mod ari;
mod json;
mod lexicon;
mod names;
mod parser;
mod problems;
mod rec;
mod scanner;
mod tidy;
mod trs;

use rewriting::Dialect;
use syntax::{Declaration, Keyword, Span, Start};

use self::lexicon::Lexicon;
use self::parser::{Parser, broken};
use self::scanner::{Kind, Scanner};
use crate::Format;

/// A file with those that it includes.
pub struct Sources<'a> {
    /// Their texts one after another. Every span is an offset into this.
    pub text: &'a str,
    /// The main file first.
    pub files: &'a [SourceFile],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub span: Span,
    /// For each name that [`included_names`] gives for this file, the index of the file that it
    /// names, or else a clause that says why there is none.
    pub includes: Vec<(String, Result<usize, String>)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    /// In the order of reading, so an included file's stand where it is included. No two overlap.
    /// The spans within a declaration count from its start.
    pub declarations: Vec<(Span, Declaration)>,
    /// Those that run to the end of their line, with their marker.
    pub comments: Vec<Span>,
    pub problems: Vec<Problem>,
    pub dialect: Dialect,
}

/// What is wrong apart from a declaration that is [`Declaration::Broken`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The file's structure cannot be followed, so declarations may be missing.
    Syntax,
    /// A kind of problem that we do not handle. The reading has no declarations.
    Unsupported,
    /// An include is missing or includes itself. The reading has no declarations.
    Include,
    /// The file makes sense only where another includes it. The reading has no declarations.
    Fragment,
    /// The block editor saved a case with an empty slot. It is left out, as the editor does.
    UnfinishedCase,
}

/// `format` is not FunBlocks, which is read one declaration at a time.
pub fn read(format: Format, sources: &Sources) -> Reading {
    let Some(main) = sources.files.first() else { return Reading::default() };
    let outcome = match format {
        Format::FunBlocks => Ok(Reading::default()),
        Format::Rec => rec::read(sources),
        Format::Ari => ari::read(sources.text, main.span),
        Format::Trs | Format::Itrs => trs::read(format, sources.text, main.span),
        Format::Json => json::read(sources.text, main.span),
    };
    outcome.unwrap_or_else(|refusal| Reading { problems: vec![refusal], ..Reading::default() })
}

/// The names of the files that `text` includes, in order.
pub fn included_names(format: Format, text: &str) -> Vec<String> {
    if format == Format::Rec { rec::included_names(text) } else { Vec::new() }
}

/// A term from outside the file, as a [`Declaration::Start`] or a [`Declaration::Broken`].
pub fn read_term(format: Format, text: &str) -> Declaration {
    let lexicon = match format {
        Format::FunBlocks => return syntax::parse(text, false),
        Format::Json => Lexicon::Labels,
        _ => Lexicon::of(format),
    };
    let tokens: Vec<_> = Scanner::whole(lexicon, text).collect();
    let mut parser =
        Parser::new(lexicon, &tokens, "a term looks like `f(a, g(b))`").counting_from(0);
    let is_s_expression = format == Format::Ari && parser.is_at(Kind::Open);
    let term = if is_s_expression { ari::term(&mut parser) } else { parser.term() };
    match term.and_then(|term| parser.end("the end of the term").map(|()| term)) {
        Ok(term) => Declaration::Start(Start::new(Keyword::Eval, term)),
        Err(error) => broken(error, Some(Keyword::Eval), None),
    }
}

/// The same tokens, comments and line breaks, with tidy spaces. Text with errors stays as it is.
pub fn tidy(format: Format, text: &str) -> String {
    if format == Format::FunBlocks { text.into() } else { tidy::tidy(format, text) }
}
