//! The graph of all steps from a term: any rule at any position, with equal states merged.
//!
//! `rewriter` finds the steps of one term, with `operators` and `guards`. `origin` says what each
//! step looks at and what it copies, which is all that a slice needs.

mod guards;
mod operators;
mod origin;
mod rewriter;

use std::collections::VecDeque;
use std::sync::Arc;

use rewriting::{Program, RuleId, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::origin::{Copied, Origin};
pub use self::rewriter::Rewrite;
use self::rewriter::{Rewriter, Standing};

/// A state with more symbols is not expanded.
pub const MAX_STATE_SIZE: usize = 2_000;
/// For one call of [`Graph::grow`], in nodes visited.
const WORK_PER_GROWTH: usize = 40_000_000;
/// The steps and the terms that they build, which are what takes memory: for one call of
/// [`Graph::grow`], and in all.
const BULK_PER_GROWTH: usize = 1_000_000;
const MAX_BULK: usize = 5_000_000;

/// States and edges are only ever added, and are named by their index. The start is state 0.
pub struct Graph {
    rewriter: Rewriter,
    states: Vec<State>,
    edges: Vec<Edge>,
    state_of: FxHashMap<TermId, usize>,
    bulk: usize,
}

pub struct State {
    pub term: TermId,
    pub status: Status,
    pub edges: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Unexpanded,
    /// It has steps, and all of them are edges.
    Expanded,
    Value,
    /// A result that is no value.
    Stuck,
    /// It may have more steps than it has edges: a guard or a number was too costly, or rules are
    /// hidden.
    Undecided,
    TooLarge,
}

pub struct Edge {
    pub source: usize,
    pub target: usize,
    /// The rewritten node of the source, counted in prefix order.
    pub at: usize,
    pub rewrite: Arc<Rewrite>,
    /// No step, but a look at the rule's guard, which is the target.
    pub is_guard: bool,
}

impl Graph {
    /// Variables in `start` stand for nothing in particular: they fit only variables.
    pub fn new(program: Program, start: TermId) -> Self {
        let (states, edges, state_of) = Default::default();
        let mut graph = Self { rewriter: Rewriter::new(program), states, edges, state_of, bulk: 0 };
        graph.add_state(start);
        graph
    }

    /// It has the numerals that were computed too.
    pub fn program(&self) -> &Program {
        &self.rewriter.program
    }

    pub fn states(&self) -> &[State] {
        &self.states
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Nothing more will be expanded.
    pub fn is_full(&self) -> bool {
        self.bulk >= MAX_BULK
    }

    /// Expands the states `from`, and goes on from them until there are about `more` new states.
    pub fn grow(&mut self, from: &[usize], more: usize) {
        let (states, work, bulk) = (self.states.len(), self.rewriter.work, self.bulk);
        let has_room = |graph: &Self, more: usize| {
            graph.states.len() - states < more
                && graph.rewriter.work - work < WORK_PER_GROWTH
                && graph.bulk - bulk < BULK_PER_GROWTH
        };
        for &state in from {
            if has_room(self, usize::MAX) {
                self.expand(state);
            }
        }
        // Going by breadth alone would seldom get as far as a result.
        let (mut next, mut seen) = (from.first().copied(), FxHashSet::default());
        while let Some(state) = next.filter(|_| has_room(self, more / 2)) {
            seen.insert(state);
            self.expand(state);
            next = self.targets(state).find(|target| !seen.contains(target));
        }
        let mut seen = FxHashSet::from_iter(from.iter().copied());
        let mut pending = VecDeque::from_iter(from.iter().copied());
        while let Some(state) = pending.pop_front().filter(|_| has_room(self, more)) {
            self.expand(state);
            pending.extend(self.targets(state).filter(|&target| seen.insert(target)));
        }
    }

    /// The edge for the step by `rule`, or by an operator, at `position`.
    pub fn step(
        &mut self,
        state: usize,
        position: &[usize],
        is_wanted: impl Fn(Option<RuleId>) -> bool,
    ) -> Option<usize> {
        self.expand(state);
        let at = self.node_at(state, position)?;
        self.states[state].edges.iter().copied().find(|&edge| {
            let edge = &self.edges[edge];
            edge.at == at && !edge.is_guard && is_wanted(edge.rewrite.rule)
        })
    }

    /// Adds an edge to the guard of `rule`, whose left side fits at `position`.
    pub fn look_at_guard(
        &mut self,
        state: usize,
        position: &[usize],
        rule: RuleId,
    ) -> Option<usize> {
        self.expand(state);
        let term = self.states[state].term;
        let rewrite = self.rewriter.look_at_guard(term, position, rule)?;
        let target = self.add_state(rewrite.reduct);
        Some(self.add_edge(Edge { source: state, target, at: 0, rewrite, is_guard: true }))
    }

    /// The node at `position`, counted in prefix order.
    pub fn node_at(&self, state: usize, position: &[usize]) -> Option<usize> {
        let terms = &self.program().terms;
        let descend = |(term, at): (TermId, usize), &index: &usize| {
            let (before, rest) = terms.arguments(term).split_at_checked(index)?;
            Some((
                *rest.first()?,
                at + 1 + before.iter().map(|&own| terms.size(own)).sum::<usize>(),
            ))
        };
        Some(position.iter().try_fold((self.states[state].term, 0), descend)?.1)
    }

    fn targets(&self, state: usize) -> impl Iterator<Item = usize> {
        self.states[state].edges.iter().map(|&edge| self.edges[edge].target)
    }

    fn expand(&mut self, source: usize) {
        let State { term, status, .. } = self.states[source];
        if status != Status::Unexpanded || self.is_full() {
            return;
        }
        self.rewriter.begin_state();
        let (steps, is_undecided) = self.rewriter.steps(term);
        self.states[source].status = match steps.is_empty() {
            _ if is_undecided => Status::Undecided,
            true if self.rewriter.standing(term) == Standing::Value => Status::Value,
            true => Status::Stuck,
            false => Status::Expanded,
        };
        for step in steps {
            self.bulk += 1 + step.depth;
            let target = self.add_state(step.target);
            self.add_edge(Edge {
                source,
                target,
                at: step.at,
                rewrite: step.rewrite,
                is_guard: false,
            });
        }
    }

    fn add_state(&mut self, term: TermId) -> usize {
        *self.state_of.entry(term).or_insert_with(|| {
            let is_too_large = self.rewriter.program.terms.size(term) > MAX_STATE_SIZE;
            let status = if is_too_large { Status::TooLarge } else { Status::Unexpanded };
            self.states.push(State { term, status, edges: Vec::new() });
            self.states.len() - 1
        })
    }

    fn add_edge(&mut self, edge: Edge) -> usize {
        self.states[edge.source].edges.push(self.edges.len());
        self.edges.push(edge);
        self.edges.len() - 1
    }
}
