//! The nodes of an S-expression, written straight to their place. Reading a large file
//! is mostly this.

use syntax::{Identifier, NodeKind, Span, Term, TermNode};

use crate::read::scanner::Token;

pub struct Nodes {
    nodes: Vec<TermNode>,
    /// The indices of the calls that are not closed yet.
    calls: Vec<usize>,
}

impl Nodes {
    /// With room for the word or the parentheses that `tokens` start with.
    pub fn for_group(tokens: &[Token]) -> Self {
        let (mut depth, mut words) = (0, 0);
        for token in tokens {
            (depth, words) = (depth + token.nesting(), words + usize::from(token.is_word()));
            if depth <= 0 {
                break;
            }
        }
        Self { nodes: Vec::with_capacity(words), calls: Vec::new() }
    }

    /// The next argument of the open call. The subterm starts at `start`.
    #[inline(always)]
    pub fn add(&mut self, name: &str, name_span: Span, start: usize, is_call: bool) {
        let index = self.nodes.len();
        if let Some(&call) = self.calls.last() {
            self.nodes[call].arity += 1;
        }
        if is_call {
            self.calls.push(index);
        }
        let (head, span) = (Identifier::new(name, name_span), Span { start, end: name_span.end });
        self.nodes.push(TermNode { head, kind: NodeKind::Name, arity: 0, span, after: index + 1 });
    }

    pub fn is_in_call(&self) -> bool {
        !self.calls.is_empty()
    }

    #[inline]
    pub fn close_call(&mut self, end: usize) {
        if let Some(call) = self.calls.pop() {
            (self.nodes[call].span.end, self.nodes[call].after) = (end, self.nodes.len());
        }
    }

    pub fn finish(self) -> Term {
        Term(self.nodes)
    }
}
