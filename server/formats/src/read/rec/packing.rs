//! Terms to evaluate in their packed form. Reading a large file is mostly this.

use syntax::{PackedNode, PackedTerm, Term};

use crate::read::lexicon::Lexicon;
use crate::read::parser::Parser;
use crate::read::scanner::{Kind, Scanner, Token};

/// If `tokens`, whose text is `text`, are one term of names and calls only, and its parts are small
/// enough to pack. Anything else, and every error, is left to the [`Parser`].
pub fn pack(tokens: &[Token], text: &str) -> Option<PackedTerm> {
    let mut end_of_last_name = tokens.first().filter(|_| text.is_ascii())?.start;
    // Each word but the first comes after a `(` or a `,`.
    let mut nodes = Vec::with_capacity(tokens.len().div_ceil(2));
    // The indices of the calls that are not closed yet.
    let mut calls = Vec::with_capacity(16);
    let mut rest = tokens.iter();
    loop {
        let word = rest.next().filter(|token| token.is_word())?;
        let gap = (word.start - end_of_last_name).try_into().ok()?;
        let name_length = word.text.len().try_into().ok()?;
        end_of_last_name = word.span().end;
        let mut next = rest.next().map(|token| token.kind);
        let is_call = next == Some(Kind::Open);
        nodes.push(PackedNode { gap, name_length, arity: is_call.into() });
        if is_call {
            calls.push(nodes.len() - 1);
            continue;
        }
        while next == Some(Kind::Close) {
            calls.pop()?;
            next = rest.next().map(|token| token.kind);
        }
        match (calls.last(), next) {
            (Some(&call), Some(Kind::Comma)) => {
                nodes[call].arity = nodes[call].arity.checked_add(1)?
            }
            (None, None) => {
                return Some(PackedTerm { text: text.into(), nodes: nodes.into(), unpack });
            }
            _ => return None,
        }
    }
}

fn unpack(text: &str) -> Term {
    let tokens: Vec<_> = Scanner::whole(Lexicon::Rec, text).collect();
    Parser::new(Lexicon::Rec, &tokens, "").term().expect("what was packed is a term")
}
