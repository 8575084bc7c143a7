//! Terms, read with a stack of open parentheses in place of recursion.

use chumsky::prelude::*;

use crate::grammar::{Extra, Tokens};
use crate::lexer::{Kind, Token};
use crate::{Term, TermNode};

enum Parenthesis {
    Grouping,
    /// Holds the arguments of the node with this index.
    Call(usize),
}

pub fn term<'a>() -> impl Parser<'a, Tokens<'a>, Term, Extra<'a>> {
    custom(|input| {
        let mut builder = Builder::default();
        loop {
            let before = input.cursor();
            match builder.take(input.peek()) {
                Ok(true) => input.skip(),
                Ok(false) => return Ok(Term(builder.nodes)),
                Err(expected) => return Err(Rich::custom(input.span_since(&before), expected)),
            }
        }
    })
}

#[derive(Default)]
struct Builder {
    nodes: Vec<TermNode>,
    open: Vec<Parenthesis>,
    previous: Option<Kind>,
}

impl Builder {
    /// Whether `token` is part of the term, or else what was expected in its place.
    fn take(&mut self, token: Option<Token>) -> Result<bool, &'static str> {
        let is_after_term =
            matches!(self.previous, Some(Kind::Name | Kind::Variable | Kind::Close));
        let is_empty_call = self.previous == Some(Kind::Open)
            && matches!(self.open.last(), Some(Parenthesis::Call(_)));
        let kind = token.map(|token| token.kind);
        match (token.zip(kind), self.open.last()) {
            (Some((_, Kind::Open)), _) if self.previous == Some(Kind::Name) => {
                self.open.push(Parenthesis::Call(self.nodes.len() - 1));
            }
            (Some((_, Kind::Open)), _) if !is_after_term => self.open.push(Parenthesis::Grouping),
            (Some((token, Kind::Name | Kind::Variable)), _) if !is_after_term => self.push(token),
            (Some((_, Kind::Comma)), Some(&Parenthesis::Call(call))) if is_after_term => {
                self.nodes[call].arity += 1;
            }
            (Some((token, Kind::Close)), Some(_)) if is_after_term || is_empty_call => {
                if let Some(Parenthesis::Call(call)) = self.open.pop() {
                    let after = self.nodes.len();
                    let node = &mut self.nodes[call];
                    node.arity += usize::from(!is_empty_call);
                    (node.span, node.after) = (node.span.to(token.span()), after);
                }
            }
            _ if !is_after_term => return Err("a term"),
            (_, Some(Parenthesis::Call(_))) => return Err("`,` or `)`"),
            (_, Some(Parenthesis::Grouping)) => return Err("`)`"),
            (_, None) => return Ok(false),
        }
        self.previous = kind;
        Ok(true)
    }

    fn push(&mut self, token: Token) {
        self.nodes.push(TermNode {
            head: token.identifier(),
            is_variable: token.kind == Kind::Variable,
            arity: 0,
            span: token.span(),
            after: self.nodes.len() + 1,
        });
    }
}
