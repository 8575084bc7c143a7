//! The formatter. It changes only the space between tokens, and keeps the author's line breaks.

use rewriting::Operator;

use crate::lexer::{Kind, Token, is_space, tokens};
use crate::{Chunk, Declaration, Keyword, outline, parse};

const INDENT: usize = 2;

/// A declaration with a syntax error is left exactly as it is.
pub fn format(text: &str) -> String {
    let formatted = Layout::new(text).write_all();
    // Next to a mistake, indentation helps to decide where a declaration ends.
    if structure(&formatted) == structure(text) { formatted } else { text.to_owned() }
}

/// The one that ends the first line that has text. Formatting drops the blank lines before that.
pub fn line_ending(text: &str) -> &'static str {
    let text = text.trim_start_matches(is_space);
    match text.find(['\n', '\r']).map(|start| &text[start..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

struct Layout<'a> {
    source: &'a str,
    line_ending: &'static str,
    output: String,
    line_start: usize,
    line_indent: usize,
    /// For each open parenthesis or brace, the indentation of its line.
    open: Vec<usize>,
    /// Where a `|` that starts a line goes: under the second colon of `::`.
    bar_column: usize,
}

impl<'a> Layout<'a> {
    fn new(source: &'a str) -> Self {
        let output: String = source.chars().take(1).filter(|&c| c == '\u{feff}').collect();
        let line_start = output.len();
        Self {
            source,
            line_ending: line_ending(source),
            output,
            line_start,
            line_indent: 0,
            open: Vec::new(),
            bar_column: 0,
        }
    }

    fn write_all(mut self) -> String {
        let tokens = tokens(self.source);
        let mut rest = tokens.as_slice();
        for chunk in outline(self.source).chunks {
            let (between, from_here) =
                rest.split_at(rest.partition_point(|token| token.start < chunk.span.start));
            let (own, after) =
                from_here.split_at(from_here.partition_point(|token| token.start < chunk.span.end));
            self.write_between(between);
            let text = &self.source[chunk.span.range()];
            match parse(text, chunk.lacks_separator) {
                Declaration::Broken(_) => self.write_broken(&own[0], text),
                declaration => self.write_declaration(own, declaration.keyword()),
            }
            rest = after;
        }
        self.write_between(rest);
        if !tokens.is_empty() {
            self.output.push_str(self.line_ending);
        }
        self.output
    }

    /// Comments and semicolons.
    fn write_between(&mut self, tokens: &[Token]) {
        for token in tokens {
            self.write(token, token.kind == Kind::Comment, 0);
        }
    }

    fn write_broken(&mut self, first: &Token, text: &str) {
        let indent = usize::from(!first.is_flush_left && first.keyword().is_none()) * INDENT;
        self.write(&Token { text, ..*first }, true, indent);
        let last_break = self.output[self.line_start..].rfind(['\n', '\r']);
        self.line_start += last_break.map_or(0, |offset| offset + 1);
    }

    fn write_declaration(&mut self, tokens: &[Token], keyword: Option<Keyword>) {
        let has_sorts = keyword.is_some_and(Keyword::has_sorts);
        self.write(&tokens[0], true, 0);
        for (index, pair) in tokens.windows(2).enumerate() {
            let (previous, token) = (&pair[0], &pair[1]);
            let is_spaced = match (previous.kind, token.kind) {
                (_, Kind::Comment) => true,
                (Kind::Open, _) | (_, Kind::Close | Kind::Comma) => false,
                (Kind::Name | Kind::Variable, Kind::Open) => has_sorts || index == 0,
                (Kind::Operator(Operator::Not), _) => false,
                // Closed up, `- 7` would be a numeral and `- -$x` no operator.
                (Kind::Operator(Operator::Negate), _) => {
                    token.text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                }
                _ => true,
            };
            let indent = match token.kind {
                Kind::Bar => self.bar_column,
                Kind::Close | Kind::CloseBrace => self.open.pop().unwrap_or(0),
                _ => self.open.last().unwrap_or(&0) + INDENT,
            };
            self.write(token, is_spaced, indent);
            match token.kind {
                Kind::Open | Kind::OpenBrace => self.open.push(self.line_indent),
                Kind::DoubleColon if keyword == Some(Keyword::Type) => {
                    self.bar_column = self.output[self.line_start..].chars().count() - 1;
                }
                _ => {}
            }
        }
    }

    /// On a new line with `indent` if that is where the token was, with at most one blank line before.
    fn write(&mut self, token: &Token, is_spaced: bool, indent: usize) {
        const MAX_INDENT: usize = 80;
        let is_first = self.output.len() == self.line_start;
        if token.starts_line() {
            let breaks = if is_first { 0 } else { token.breaks_before.min(2) };
            self.output.extend((0..breaks).map(|_| self.line_ending));
            (self.line_start, self.line_indent) = (self.output.len(), indent.min(MAX_INDENT));
            self.output.extend(std::iter::repeat_n(' ', self.line_indent));
        } else if is_spaced {
            self.output.push(' ');
        }
        self.output.push_str(token.text.trim_end());
    }
}

/// Each declaration's tokens, and what else decides how it is read.
fn structure(text: &str) -> Vec<(Vec<&str>, bool, usize)> {
    let describe = |chunk: Chunk| {
        let tokens =
            tokens(&text[chunk.span.range()]).into_iter().map(|token| token.text.trim_end());
        (tokens.collect(), chunk.lacks_separator, chunk.comments_above.len())
    };
    outline(text).chunks.into_iter().map(describe).collect()
}
