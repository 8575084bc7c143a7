//! Loops, found by unfolding calls forwards until one leads to an instance of itself.
//!
//! This is the slowest of the searches, but it goes first: it alone computes with operators, and
//! it gives the examples that read best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rewriting::{OutOfBudget, PatternIndex, Step, Substitution, TermId};
use rustc_hash::FxHashSet;

use super::witness::{Edge, Witness};
use super::{Progress, Technique};
use crate::evidence::{Checked, DependencyPair, Loop};
use crate::search::Search;

/// What one more step costs in the order of search, in nodes of a term.
const STEP_COST: usize = 2;
/// A way round that guards bar may be part of a longer one that they allow, up to this length.
const MAX_BARRED_LENGTH: usize = 3;

/// `start` rewrites to a term that contains `call`.
struct Unfolding {
    start: TermId,
    call: TermId,
    /// The unfolding that this one extends by `edge`.
    parent: Option<usize>,
    edge: Edge,
    length: usize,
}

/// The unfoldings so far, with the unexplored ones queued smallest first.
pub struct Frontier {
    index: PatternIndex<DependencyPair>,
    /// Those that are yet to be admitted.
    fresh: Vec<Unfolding>,
    unfoldings: Vec<Unfolding>,
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    seen: FxHashSet<(TermId, TermId)>,
    pub lacks_example: bool,
}

impl Frontier {
    pub fn new(search: &Search, pairs: &[DependencyPair]) -> Self {
        let first = |pair: &DependencyPair| Unfolding {
            start: search.caller(pair),
            call: pair.call,
            parent: None,
            edge: Edge::Enter(*pair),
            length: 1,
        };
        let callers = pairs.iter().map(|pair| (search.caller(pair), *pair));
        Self {
            index: PatternIndex::new(search.terms, callers),
            fresh: pairs.iter().map(first).collect(),
            unfoldings: Vec::new(),
            queue: BinaryHeap::new(),
            seen: FxHashSet::default(),
            lacks_example: false,
        }
    }
}

impl Technique for Frontier {
    fn advance(&mut self, search: &mut Search) -> Result<Progress, OutOfBudget> {
        for unfolding in std::mem::take(&mut self.fresh) {
            if let Some(found) = search.admit(unfolding, self)? {
                return Ok(Progress::Found(found.into()));
            }
        }
        let Some(Reverse((_, next))) = self.queue.pop() else { return Ok(Progress::Exhausted) };
        self.fresh = search.extensions(next, &self.unfoldings[next], &self.index)?;
        Ok(Progress::Ongoing)
    }
}

impl Search<'_> {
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
        match self.witness(pattern, &way_to(id, &frontier.unfoldings))? {
            Witness::Found(found) => return Ok(Some(found)),
            // Then neither have its extensions, which are instances of it.
            Witness::NoExample => frontier.lacks_example = true,
            Witness::Barred if frontier.unfoldings[id].length < MAX_BARRED_LENGTH => {
                frontier.queue.push(Reverse((cost, id)));
            }
            Witness::Barred => {}
        }
        Ok(None)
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
        let extend = |start, call, edge| Unfolding {
            start,
            call,
            parent: Some(id),
            edge,
            length: unfolding.length + 1,
        };
        let mut extensions = Vec::new();
        for (position, subterm) in self.defined_positions(unfolding.call)? {
            if self.system.operator(self.terms, subterm).is_some() {
                let step = Step { position, rule: None };
                let call = self.take_step(unfolding.call, &step)?;
                extensions
                    .extend(call.map(|call| extend(unfolding.start, call, Edge::Compute(step))));
            } else if let (false, Some(symbol)) = (position.is_empty(), self.terms.symbol(subterm))
            {
                let step = |&rule| Step::new(position.clone(), rule);
                let rules = self.system.rules_for(symbol);
                self.budget.spend(rules.len() * position.len())?;
                moves.extend(rules.iter().map(|rule| (Edge::Compute(step(rule)), subterm)));
            }
        }
        for (edge, redex) in moves {
            let (sides, position) = match &edge {
                Edge::Enter(pair) => ((self.caller(pair), pair.call), &[][..]),
                Edge::Compute(step) => {
                    let rule = self.system.rule(step.rule.expect("only rules narrow"));
                    ((rule.left, rule.right), step.position.as_slice())
                }
            };
            let (left, right) = self.rename_apart(sides, unfolding.start)?;
            if let Some(unifier) = Substitution::unifying(self.terms, redex, left) {
                let call = self.terms.replace(unfolding.call, position, right);
                let start = self.apply(&unifier, unfolding.start)?;
                extensions.push(extend(start, self.apply(&unifier, call)?, edge));
            }
        }
        Ok(extensions)
    }
}

fn way_to(id: usize, unfoldings: &[Unfolding]) -> Vec<Edge> {
    let history = std::iter::successors(Some(id), |&id| unfoldings[id].parent);
    let mut way: Vec<_> = history.map(|id| unfoldings[id].edge.clone()).collect();
    way.reverse();
    way
}
