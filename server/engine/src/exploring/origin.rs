//! What a step looks at, and where the parts of its outcome come from. Nodes are counted in prefix
//! order, from the root of the redex or of the reduct.

use std::ops::Range;

use rewriting::{Head, RuleId, TermId, Terms, Variable};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The step is possible whatever is in place of the redex's other nodes.
    pub inspected: Vec<Range<usize>>,
    /// The reduct's other nodes are made by the step.
    pub copies: Vec<Copied>,
    /// Those that it took to make its guard true.
    pub guard_rules: Vec<RuleId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copied {
    pub from: usize,
    pub to: usize,
    pub size: usize,
}

/// A term with variables, and what it is with terms in their place.
#[derive(Clone, Copy)]
pub struct Instance {
    pub pattern: TermId,
    pub term: TermId,
}

/// A node of a pattern, with what it stands for in an instance.
pub struct Place {
    pub variable: Option<Variable>,
    pub term: TermId,
    pub nodes: Range<usize>,
}

impl Origin {
    /// Of a step that looks at the first `size` nodes, and copies nothing.
    pub fn inspecting(size: usize) -> Self {
        Self { inspected: Vec::from_iter(Some(0..size)), ..Self::default() }
    }

    /// Of a step from `left` to `right`, which have the same bindings.
    pub fn between(terms: &Terms, left: Instance, right: Instance) -> Self {
        let left = left.places(terms);
        let mut bindings = vec![Vec::new(); left.len()];
        for place in &left {
            if let Some(variable) = place.variable {
                bindings[variable.index()].push(place.nodes.start);
            }
        }
        // A repeated variable compares all of what it stands for.
        let is_inspected =
            |place: &&Place| place.variable.is_none_or(|own| bindings[own.index()].len() > 1);
        let copy = |place: Place| {
            let from = bindings[place.variable?.index()][0];
            Some(Copied { from, to: place.nodes.start, size: place.nodes.len() })
        };
        let mut origin = Self {
            copies: right.places(terms).into_iter().filter_map(copy).collect(),
            ..Self::default()
        };
        origin.inspect(left.iter().filter(is_inspected).map(|place| place.nodes.clone()));
        origin
    }

    /// Looks at these nodes, which are in order, in place of those so far.
    pub fn inspect(&mut self, nodes: impl Iterator<Item = Range<usize>>) {
        self.inspected.clear();
        for next in nodes {
            match self.inspected.last_mut() {
                Some(last) if last.end == next.start => last.end = next.end,
                _ => self.inspected.push(next),
            }
        }
    }

    /// Which nodes of a redex of this size it takes to get the `needed` nodes of the reduct.
    pub fn needs(&self, redex_size: usize, needed: &[bool]) -> Vec<bool> {
        let mut needs = vec![false; redex_size];
        if needed[0] {
            self.inspected.iter().for_each(|nodes| needs[nodes.clone()].fill(true));
            for &Copied { from, to, size } in &self.copies {
                (0..size).for_each(|offset| needs[from + offset] |= needed[to + offset]);
            }
        }
        needs
    }
}

impl Instance {
    /// In prefix order.
    pub fn places(self, terms: &Terms) -> Vec<Place> {
        let (mut places, mut at) = (Vec::new(), 0);
        let mut pending = vec![(self.pattern, self.term)];
        while let Some((pattern, term)) = pending.pop() {
            let (variable, size) = match terms.head(pattern) {
                Head::Variable(variable) => (Some(variable), terms.size(term)),
                Head::Symbol(_) => (None, 1),
            };
            places.push(Place { variable, term, nodes: at..at + size });
            at += size;
            let arguments = terms.arguments(pattern).iter().zip(terms.arguments(term));
            pending.extend(arguments.rev().map(|(&pattern, &term)| (pattern, term)));
        }
        places
    }
}
