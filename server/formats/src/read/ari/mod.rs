//! ARI, the s-expressions of the termination and confluence competitions.

mod forms;
mod nodes;
mod refusals;

use syntax::{Arity, Case, Declaration, Keyword, Span, Term};

use self::forms::Forms;
use self::nodes::Nodes;
use super::lexicon::{Lexicon, is_digits};
use super::names::Names;
use super::parser::{Parsed, Parser, broken};
use super::scanner::{Kind, Token, span_of};
use super::{Problem, Reading};
use crate::Format;

const FORMAT_HELP: &str = "start the file with `(format TRS)`";
const SYMBOL_HELP: &str = "a symbol is declared as in `(fun add 2)`";
const RULE_HELP: &str = "a rule looks like `(rule (add (s x) y) (s (add x y)))`";
const FORM_HELP: &str = "after `(format TRS)`, write only `(fun NAME ARITY)` and `(rule LEFT RIGHT)`; `;` starts a comment";

pub fn read(text: &str, file: Span) -> Result<Reading, Problem> {
    let (mut reading, mut names) = (Reading::default(), Names::new(Format::Ari));
    let (mut forms, mut has_format) = (Forms::new(text, file), false);
    while let Some(form) = forms.next(&names) {
        refusals::check(form)?;
        let declaration = match keyword(form) {
            Some("format") => {
                has_format = true;
                reading.problems.extend(check_format(form));
                continue;
            }
            Some("fun") => symbol(form, &mut names),
            Some("rule") => rule(form),
            // A misspelt `fun`, by its shape. Declaring the name spares its uses an error each.
            _ if matches!(form, [_, _, _, arity, _] if is_digits(arity.text)) => {
                symbol(form, &mut names)
            }
            _ => {
                has_format |= form.iter().any(|token| token.text == "TRS");
                unknown(form)
            }
        };
        reading.declarations.push((span_of(form), declaration));
    }
    if !has_format {
        let span = reading.declarations.first().map_or(Span { end: file.start, ..file }, |it| it.0);
        reading.problems.push(Problem::syntax(span, "`(format …)` is missing", FORMAT_HELP));
    }
    names.resolve(&mut reading.declarations);
    Ok(Reading { comments: forms.into_comments(), ..reading })
}

/// An s-expression. Every word is taken for a symbol.
pub fn term(parser: &mut Parser) -> Parsed<Term> {
    let mut nodes = Nodes::for_group(parser.remaining());
    loop {
        if nodes.is_in_call()
            && let Some(close) = parser.take(Kind::Close)
        {
            nodes.close_call(parser.span(close).end);
        } else {
            let open = parser.take(Kind::Open);
            let Some(word) = parser.take(Kind::Word) else {
                return Err(parser.unexpected(if open.is_some() { "a symbol" } else { "a term" }));
            };
            let start = parser.span(open.unwrap_or(word)).start;
            nodes.add(Lexicon::Ari.name(word.text), parser.span(word), start, open.is_some());
        }
        if !nodes.is_in_call() {
            return Ok(nodes.finish());
        }
    }
}

fn keyword<'a>(form: &[Token<'a>]) -> Option<&'a str> {
    match form {
        [open, word, ..] if open.kind == Kind::Open && word.is_word() => Some(word.text),
        _ => None,
    }
}

/// Reads `(keyword`, then what `body` reads, then `)`.
fn enclosed<T>(
    parser: &mut Parser,
    keyword: &str,
    body: impl FnOnce(&mut Parser) -> Parsed<T>,
) -> Parsed<T> {
    parser.expect(Kind::Open, "`(`")?;
    if parser.take_if(|token| token.text == keyword).is_none() {
        return Err(parser.unexpected(&format!("`{keyword}`")));
    }
    let content = body(parser)?;
    parser.expect(Kind::Close, "`)`")?;
    parser.end("the next `(fun …)` or `(rule …)`").map(|()| content)
}

fn check_format(form: &[Token]) -> Option<Problem> {
    let mut parser = Parser::new(Lexicon::Ari, form, FORMAT_HELP).counting_from(0);
    let error = enclosed(&mut parser, "format", |parser| parser.name("`TRS`")).err()?;
    Some(Problem::syntax(error.span, error.message, FORMAT_HELP))
}

fn symbol(form: &[Token], names: &mut Names) -> Declaration {
    let mut parser = Parser::new(Lexicon::Ari, form, SYMBOL_HELP);
    let read = enclosed(&mut parser, "fun", |parser| {
        Ok(Arity { name: parser.name("a name")?, arity: parser.arity()? })
    });
    names.declare_symbol(parser.name_at(2), read)
}

fn rule(form: &[Token]) -> Declaration {
    let mut parser = Parser::new(Lexicon::Ari, form, RULE_HELP);
    let read = enclosed(&mut parser, "rule", |parser| {
        let left = term(parser)?;
        if let [arrow, next, ..] = parser.remaining()
            && arrow.text == "->"
            && next.kind != Kind::Close
        {
            return Err(parser.error(arrow, "a rule has no `->` between its sides"));
        }
        Ok(Case { left, right: term(parser)?, guard: None })
    });
    read.map_or_else(
        |error| broken(error, Some(Keyword::Case), parser.name_at(2).or_else(|| parser.name_at(3))),
        Declaration::Case,
    )
}

fn unknown(form: &[Token]) -> Declaration {
    let mut parser = Parser::new(Lexicon::Ari, form, FORM_HELP);
    let expected = if parser.take(Kind::Open).is_some() { "`fun` or `rule`" } else { "`(`" };
    broken(parser.unexpected(expected), None, None)
}
