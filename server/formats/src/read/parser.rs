//! Reads the tokens of one declaration, and says what is wrong with them.

use syntax::{
    Broken, Declaration, Identifier, Keyword, Span, SyntaxError, Term, TermBuilder, TermToken,
};

use super::lexicon::{Lexicon, is_digits};
use super::problems::quoted;
use super::scanner::{Kind, Token};

/// Later stages keep something for each argument, which a few digits must not make endless.
const MAX_DECLARED_ARITY: usize = 100_000;

pub type Parsed<T> = Result<T, SyntaxError>;

pub struct Parser<'t> {
    lexicon: Lexicon,
    tokens: &'t [Token<'t>],
    position: usize,
    /// The offset that spans count from.
    origin: usize,
    /// For each error: how such a declaration looks.
    help: &'static str,
}

impl<'t> Parser<'t> {
    /// Spans count from the first token.
    pub fn new(lexicon: Lexicon, tokens: &'t [Token<'t>], help: &'static str) -> Self {
        let origin = tokens.first().map_or(0, |first| first.start);
        Self { lexicon, tokens, position: 0, origin, help }
    }

    pub fn counting_from(self, origin: usize) -> Self {
        Self { origin, ..self }
    }

    pub fn peek(&self) -> Option<&'t Token<'t>> {
        self.tokens.get(self.position)
    }

    pub fn remaining(&self) -> &'t [Token<'t>] {
        &self.tokens[self.position..]
    }

    pub fn is_at(&self, kind: Kind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    pub fn take(&mut self, kind: Kind) -> Option<&'t Token<'t>> {
        self.take_if(|token| token.kind == kind)
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<&'t Token<'t>> {
        let token = self.peek().filter(|token| is_wanted(token))?;
        self.position += 1;
        Some(token)
    }

    pub fn expect(&mut self, kind: Kind, expected: &str) -> Parsed<&'t Token<'t>> {
        self.take(kind).ok_or_else(|| self.unexpected(expected))
    }

    pub fn name(&mut self, expected: &str) -> Parsed<Identifier> {
        self.expect(Kind::Word, expected).map(|word| self.identifier(word))
    }

    /// All that stand side by side here.
    pub fn names(&mut self) -> Vec<Identifier> {
        std::iter::from_fn(|| self.take(Kind::Word).map(|word| self.identifier(word))).collect()
    }

    pub fn arity(&mut self) -> Parsed<usize> {
        let digits = self.take_if(|token| is_digits(token.text));
        let digits = digits.ok_or_else(|| self.unexpected("the number of arguments"))?;
        digits.text.parse().ok().filter(|&arity| arity <= MAX_DECLARED_ARITY).ok_or_else(|| {
            self.error(digits, format!("a symbol takes at most {MAX_DECLARED_ARITY} arguments"))
        })
    }

    pub fn arrow(&mut self) -> Parsed<()> {
        self.expect(Kind::Arrow, "`->`").map(drop).map_err(|error| {
            let is_slip = |token: &Token| matches!(token.text, "=>" | "-->" | "=" | "→" | "⇒");
            let correction = self.peek().is_some_and(is_slip).then(|| "->".into());
            SyntaxError { correction, ..error }
        })
    }

    /// In the notation `f(a, b)`. Every word is taken for a symbol.
    pub fn term(&mut self) -> Parsed<Term> {
        let mut builder = TermBuilder::default();
        loop {
            match builder.take(self.peek().and_then(|token| self.term_token(token))) {
                Ok(Some(term)) => return Ok(term),
                Ok(None) => self.position += 1,
                Err(expected) => return Err(self.unexpected(expected)),
            }
        }
    }

    #[inline]
    fn term_token(&self, token: &Token) -> Option<TermToken> {
        Some(match token.kind {
            Kind::Word => TermToken::Name(self.identifier(token)),
            Kind::Open => TermToken::Open(self.span(token)),
            Kind::Close => TermToken::Close(self.span(token)),
            Kind::Comma => TermToken::Comma,
            // REC's comparisons stand between terms, never within one.
            Kind::Operator(operator) if self.lexicon == Lexicon::Itrs => {
                TermToken::Operator(operator, self.span(token))
            }
            _ => return None,
        })
    }

    pub fn end(&self, expected: &str) -> Parsed<()> {
        if self.peek().is_some() { Err(self.unexpected(expected)) } else { Ok(()) }
    }

    #[inline]
    pub fn span(&self, token: &Token) -> Span {
        let start = token.start - self.origin;
        Span { start, end: start + token.text.len() }
    }

    #[inline]
    pub fn identifier(&self, word: &Token) -> Identifier {
        Identifier::new(self.lexicon.name(word.text), self.span(word))
    }

    /// The name at this index, read or not: what a broken declaration was probably about.
    pub fn name_at(&self, index: usize) -> Option<Identifier> {
        self.tokens.get(index).filter(|token| token.is_word()).map(|word| self.identifier(word))
    }

    pub fn error(&self, token: &Token, message: impl Into<String>) -> SyntaxError {
        syntax_error(self.span(token), message, self.help)
    }

    /// Blames the next token, or a parenthesis if that is the likelier mistake.
    pub fn unexpected(&self, expected: &str) -> SyntaxError {
        let read = &self.tokens[..self.position];
        let mut depth = 0;
        let unclosed = read.iter().rev().find(|token| {
            depth += token.nesting();
            depth > 0
        });
        let is_term_over = |found: &Token| matches!(found.kind, Kind::Arrow | Kind::Guard);
        match (unclosed, self.peek(), read.last()) {
            (Some(open), found, _) if found.is_none_or(is_term_over) => {
                self.error(open, "this `(` is never closed")
            }
            (None, Some(found), _) if found.kind == Kind::Close => {
                self.error(found, "this `)` closes nothing")
            }
            (_, Some(found), _) => {
                self.error(found, format!("expected {expected}, but found {}", quoted(found.text)))
            }
            (_, None, Some(last)) => {
                self.error(last, format!("expected {expected} after {}", quoted(last.text)))
            }
            (_, None, None) => syntax_error(Span::default(), "nothing is written", self.help),
        }
    }
}

pub fn syntax_error(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> SyntaxError {
    SyntaxError { span, message: message.into(), help: Some(help.into()), correction: None }
}

pub fn broken(
    error: SyntaxError,
    keyword: Option<Keyword>,
    name: Option<Identifier>,
) -> Declaration {
    Declaration::Broken(Broken {
        error,
        keyword,
        name,
        constructors: Vec::new(),
        readable_part: None,
    })
}
