//! Loops, found by unfolding calls forwards until one leads to an instance of itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rewriting::{OutOfBudget, PatternIndex, Step, Substitution, TermId};
use rustc_hash::FxHashSet;

use crate::evidence::{Checked, DependencyPair, Loop, Move};
use crate::search::Search;

/// What one more step costs in the order of search, in nodes of a term.
const STEP_COST: usize = 2;

/// `start` rewrites to a term that contains `call`.
struct Unfolding {
    start: TermId,
    call: TermId,
    /// The unfolding that this one extends by `edge`.
    parent: Option<usize>,
    edge: Edge,
    length: usize,
}

#[derive(Clone)]
enum Edge {
    /// A step at the root of the call, which goes on with the pair's call.
    Enter(DependencyPair),
    /// A step inside an argument.
    Compute(Step),
}

/// The unfoldings so far, with the unexplored ones queued smallest first.
#[derive(Default)]
struct Frontier {
    unfoldings: Vec<Unfolding>,
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    seen: FxHashSet<(TermId, TermId)>,
    lacks_example: bool,
}

impl Search<'_> {
    /// The error tells whether a loop was seen for which there is no example.
    pub(super) fn find_loop(&mut self, pairs: &[DependencyPair]) -> Result<Checked<Loop>, bool> {
        let mut frontier = Frontier::default();
        self.explore(pairs, &mut frontier).ok().flatten().ok_or(frontier.lacks_example)
    }

    fn explore(
        &mut self,
        pairs: &[DependencyPair],
        frontier: &mut Frontier,
    ) -> Result<Option<Checked<Loop>>, OutOfBudget> {
        let index =
            PatternIndex::new(self.terms, pairs.iter().map(|pair| (self.caller(pair), *pair)));
        let first = |pair: &DependencyPair| Unfolding {
            start: self.caller(pair),
            call: pair.call,
            parent: None,
            edge: Edge::Enter(*pair),
            length: 1,
        };
        let mut fresh: Vec<_> = pairs.iter().map(first).collect();
        loop {
            for unfolding in fresh {
                if let Some(found) = self.admit(unfolding, frontier)? {
                    return Ok(Some(found));
                }
            }
            let Some(Reverse((_, next))) = frontier.queue.pop() else { return Ok(None) };
            fresh = self.extensions(next, &frontier.unfoldings[next], &index)?;
        }
    }

    /// Queues an unfolding that is new, unless it is a loop already.
    fn admit(
        &mut self,
        mut unfolding: Unfolding,
        frontier: &mut Frontier,
    ) -> Result<Option<Checked<Loop>>, OutOfBudget> {
        let renumbering = Substitution::renumbering(self.terms, unfolding.start);
        let start = self.apply(&renumbering, unfolding.start)?;
        let call = self.apply(&renumbering, unfolding.call)?;
        if !frontier.seen.insert((start, call)) {
            return Ok(None);
        }
        let id = frontier.unfoldings.len();
        let cost = STEP_COST * unfolding.length + self.terms.size(start) + self.terms.size(call);
        (unfolding.start, unfolding.call) = (start, call);
        frontier.unfoldings.push(unfolding);

        let pattern = if Substitution::matching(self.terms, start, call).is_some() {
            start
        } else if let Some(unifier) = Substitution::unifying(self.terms, start, call) {
            self.apply(&unifier, start)?
        } else {
            frontier.queue.push(Reverse((cost, id)));
            return Ok(None);
        };
        // If this has no example then neither have its extensions, which are instances of it.
        let Some(closing) = self.closings(pattern, 1)?.into_iter().next() else {
            frontier.lacks_example = true;
            return Ok(None);
        };
        let example = self.apply(&closing, pattern)?;
        let moves = self.moves_of(id, &frontier.unfoldings);
        Ok(self.check(Loop { pattern, moves, example }))
    }

    /// Each way to narrow the call by one step.
    fn extensions(
        &mut self,
        id: usize,
        unfolding: &Unfolding,
        index: &PatternIndex<DependencyPair>,
    ) -> Result<Vec<Unfolding>, OutOfBudget> {
        let entries = index.candidates(self.terms, unfolding.call, self.budget)?;
        let mut moves: Vec<_> =
            entries.into_iter().map(|pair| (Edge::Enter(pair), unfolding.call)).collect();
        for (position, subterm) in self.defined_positions(unfolding.call)? {
            if let (false, Some(symbol)) = (position.is_empty(), self.terms.symbol(subterm)) {
                let step = |&rule| Step { position: position.clone(), rule };
                let rules = self.system.rules_for(symbol);
                self.budget.spend(rules.len() * position.len())?;
                moves.extend(rules.iter().map(|rule| (Edge::Compute(step(rule)), subterm)));
            }
        }
        let mut extensions = Vec::new();
        for (edge, redex) in moves {
            let (sides, position) = match &edge {
                Edge::Enter(pair) => ((self.caller(pair), pair.call), &[][..]),
                Edge::Compute(step) => {
                    let rule = self.system.rule(step.rule);
                    ((rule.left, rule.right), step.position.as_slice())
                }
            };
            let (left, right) = self.rename_apart(sides, unfolding.start)?;
            if let Some(unifier) = Substitution::unifying(self.terms, redex, left) {
                let call = self.terms.replace(unfolding.call, position, right);
                extensions.push(Unfolding {
                    start: self.apply(&unifier, unfolding.start)?,
                    call: self.apply(&unifier, call)?,
                    parent: Some(id),
                    edge,
                    length: unfolding.length + 1,
                });
            }
        }
        Ok(extensions)
    }

    fn moves_of(&self, id: usize, unfoldings: &[Unfolding]) -> Vec<Move> {
        let history: Vec<_> =
            std::iter::successors(Some(id), |&id| unfoldings[id].parent).collect();
        let as_move = |id: usize| match unfoldings[id].edge.clone() {
            Edge::Compute(step) => Move::Compute(step),
            Edge::Enter(DependencyPair { rule, call }) => {
                let call = self.terms.position_of(self.system.rule(rule).right, call);
                Move::Enter { rule, call: call.expect("a pair's call is in its rule") }
            }
        };
        history.into_iter().rev().map(as_move).collect()
    }
}
