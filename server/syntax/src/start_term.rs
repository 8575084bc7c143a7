//! The term of an `init` or `eval`. A file may have megabytes of these, and evaluating them needs
//! only their names and arities. So a reader may leave the full nodes until they are asked for.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use crate::{Declaration, Term};

#[derive(Clone, Debug)]
pub struct StartTerm {
    full: OnceLock<Term>,
    packed: Option<PackedTerm>,
}

/// A term that has only names, all of them in NFC as they are written.
#[derive(Clone, Debug)]
pub struct PackedTerm {
    pub text: Arc<str>,
    /// In prefix order.
    pub nodes: Box<[PackedNode]>,
    /// Reads `text` in full.
    pub unpack: fn(&str) -> Term,
}

/// A twentieth of the size of a [`crate::TermNode`].
#[derive(Clone, Copy, Debug)]
pub struct PackedNode {
    /// The bytes of text between the name before and its own.
    pub gap: u16,
    pub name_length: u8,
    pub arity: u8,
}

impl Declaration {
    /// Asking for its [`Self::terms`] would unpack it.
    pub fn packed_term(&self) -> Option<&PackedTerm> {
        if let Self::Start(start) = self { start.term.packed.as_ref() } else { None }
    }
}

impl PackedTerm {
    /// Each node's name and arity.
    pub fn heads(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        let mut end = 0;
        self.nodes.iter().map(move |node| {
            let start = end + usize::from(node.gap);
            end = start + usize::from(node.name_length);
            (&self.text[start..end], node.arity.into())
        })
    }
}

impl From<Term> for StartTerm {
    fn from(term: Term) -> Self {
        Self { full: term.into(), packed: None }
    }
}

impl From<PackedTerm> for StartTerm {
    fn from(packed: PackedTerm) -> Self {
        Self { full: OnceLock::new(), packed: Some(packed) }
    }
}

impl Deref for StartTerm {
    type Target = Term;

    fn deref(&self) -> &Term {
        self.full.get_or_init(|| {
            let packed = self.packed.as_ref().expect("a term has at least one form");
            (packed.unpack)(&packed.text)
        })
    }
}

impl DerefMut for StartTerm {
    fn deref_mut(&mut self) -> &mut Term {
        // The packed form would not follow a change.
        if let Some(packed) = self.packed.take() {
            self.full.get_or_init(|| (packed.unpack)(&packed.text));
        }
        self.full.get_mut().expect("a term has at least one form")
    }
}

impl PartialEq for StartTerm {
    fn eq(&self, other: &Self) -> bool {
        match (&self.packed, &other.packed) {
            (Some(this), Some(that)) if this.text == that.text => true,
            _ => **self == **other,
        }
    }
}

impl Eq for StartTerm {}
