//! The arena of terms. Equal terms are stored once, so equal ids mean equal terms.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Head {
    Variable(Variable),
    Symbol(SymbolId),
}

/// The arguments to follow from the root, each counted from 0.
pub type Position = Vec<usize>;

#[derive(Clone, Debug, Default)]
pub struct Terms {
    nodes: Vec<Node>,
    arguments: Vec<TermId>,
    table: HashTable<TermId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    head: Head,
    first_argument: u32,
    arity: u32,
    size: u32,
    variable_bound: u32,
}

impl Terms {
    pub fn variable(&mut self, variable: Variable) -> TermId {
        self.build(Head::Variable(variable), &[])
    }

    pub fn apply(&mut self, symbol: SymbolId, arguments: &[TermId]) -> TermId {
        self.build(Head::Symbol(symbol), arguments)
    }

    pub fn build(&mut self, head: Head, arguments: &[TermId]) -> TermId {
        let hash = FxBuildHasher.hash_one((head, arguments));
        let same = |&term: &TermId| self.head(term) == head && self.arguments(term) == arguments;
        if let Some(&term) = self.table.find(hash, same) {
            return term;
        }
        let mut node = Node {
            head,
            first_argument: self.arguments.len() as u32,
            arity: arguments.len() as u32,
            size: 1,
            variable_bound: if let Head::Variable(Variable(index)) = head { index + 1 } else { 0 },
        };
        for argument in arguments {
            let argument = &self.nodes[argument.index()];
            node.size = node.size.saturating_add(argument.size);
            node.variable_bound = node.variable_bound.max(argument.variable_bound);
        }
        let term = TermId(self.nodes.len() as u32);
        self.nodes.push(node);
        self.arguments.extend(arguments);
        let Self { nodes, arguments, table } = self;
        table.insert_unique(hash, term, |term| {
            let node = &nodes[term.index()];
            FxBuildHasher.hash_one((node.head, &arguments[node.arguments()]))
        });
        term
    }

    /// Builds a term from its heads in prefix order, each with its number of arguments.
    pub fn build_prefix(&mut self, nodes: &[(Head, usize)]) -> TermId {
        let mut built: Vec<TermId> = Vec::with_capacity(nodes.len());
        for &(head, arity) in nodes.iter().rev() {
            let first = built.len() - arity;
            built[first..].reverse();
            let term = self.build(head, &built[first..]);
            built.truncate(first);
            built.push(term);
        }
        built[0]
    }

    pub fn head(&self, term: TermId) -> Head {
        self.nodes[term.index()].head
    }

    /// `None` for a variable.
    pub fn symbol(&self, term: TermId) -> Option<SymbolId> {
        match self.head(term) {
            Head::Symbol(symbol) => Some(symbol),
            Head::Variable(_) => None,
        }
    }

    pub fn arguments(&self, term: TermId) -> &[TermId] {
        &self.arguments[self.nodes[term.index()].arguments()]
    }

    /// The number of nodes when written out, at most `u32::MAX`. Sharing can make it far larger
    /// than the arena, so charge it to a budget before walking a term as a tree.
    pub fn size(&self, term: TermId) -> usize {
        self.nodes[term.index()].size as usize
    }

    /// One more than the term's highest variable.
    pub fn variable_bound(&self, term: TermId) -> u32 {
        self.nodes[term.index()].variable_bound
    }

    pub fn is_closed(&self, term: TermId) -> bool {
        self.variable_bound(term) == 0
    }

    /// Every occurrence of a subterm, in prefix order, starting with the term itself.
    pub fn occurrences(&self, term: TermId) -> impl Iterator<Item = TermId> {
        let mut pending = vec![term];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(self.arguments(term).iter().rev());
            Some(term)
        })
    }

    /// Each different subterm once, after its arguments. The term itself is last.
    pub fn subterms(&self, term: TermId) -> Vec<TermId> {
        // Most terms are small, and growing step by step would cost more than walking them.
        let room = self.size(term).min(128);
        let mut found = Vec::with_capacity(room);
        let mut seen = FxHashSet::with_capacity_and_hasher(room, FxBuildHasher);
        let mut pending = Vec::with_capacity(room);
        pending.push((term, false));
        while let Some((term, arguments_done)) = pending.pop() {
            if arguments_done {
                found.push(term);
            } else if seen.insert(term) {
                pending.push((term, true));
                pending.extend(self.arguments(term).iter().rev().map(|&inner| (inner, false)));
            }
        }
        found
    }

    /// Calls `visit` on each occurrence in prefix order, until it gives an error.
    pub fn visit_positions<E>(
        &self,
        term: TermId,
        mut visit: impl FnMut(&[usize], TermId) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut position = Position::new();
        let mut pending = vec![(term, 0, None)];
        while let Some((term, depth, index)) = pending.pop() {
            position.truncate(depth);
            position.extend(index);
            visit(&position, term)?;
            let arguments = self.arguments(term).iter().enumerate().rev();
            pending.extend(arguments.map(|(index, &inner)| (inner, position.len(), Some(index))));
        }
        Ok(())
    }

    /// Where `subterm` first occurs in `term`.
    pub fn position_of(&self, term: TermId, subterm: TermId) -> Option<Position> {
        let stop_there = |position: &[usize], found| match found == subterm {
            true => Err(position.to_vec()),
            false => Ok(()),
        };
        self.visit_positions(term, stop_there).err()
    }

    /// In order of first occurrence.
    pub fn variables(&self, term: TermId) -> Vec<Variable> {
        let variable = |subterm| match self.head(subterm) {
            Head::Variable(variable) => Some(variable),
            Head::Symbol(_) => None,
        };
        self.subterms(term).into_iter().filter_map(variable).collect()
    }

    /// Whether no variable occurs twice.
    pub fn is_linear(&self, term: TermId) -> bool {
        let mut seen = FxHashSet::default();
        self.occurrences(term).all(|inner| self.symbol(inner).is_some() || seen.insert(inner))
    }

    pub fn at(&self, term: TermId, position: &[usize]) -> Option<TermId> {
        position.iter().try_fold(term, |term, &index| self.arguments(term).get(index).copied())
    }

    /// `position` must exist in `term`.
    pub fn replace(&mut self, term: TermId, position: &[usize], replacement: TermId) -> TermId {
        let mut spine = Vec::with_capacity(position.len());
        position.iter().fold(term, |parent, &index| {
            spine.push((parent, index));
            self.arguments(parent)[index]
        });
        let mut arguments = Vec::new();
        spine.into_iter().rev().fold(replacement, |inner, (parent, index)| {
            arguments.clear();
            arguments.extend(self.arguments(parent));
            arguments[index] = inner;
            self.build(self.head(parent), &arguments)
        })
    }
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes && self.arguments == other.arguments
    }
}

impl Eq for Terms {}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.nodes, &self.arguments).hash(state);
    }
}

impl Node {
    fn arguments(&self) -> std::ops::Range<usize> {
        self.first_argument as usize..(self.first_argument + self.arity) as usize
    }
}

impl TermId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Variable {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
