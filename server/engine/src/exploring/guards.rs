//! Whether some steps take a guard to `true`, and which parts of the call they need.
//!
//! To try every order of steps would take too long on any guard that is false. But a step that no
//! other step competes with can be taken first without losing a way to `true` (parallel moves), so
//! the search branches only where there is no such step.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use rewriting::{Program, RuleId, Substitution, SymbolId, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::{Instance, Origin};
use super::rewriter::{Attempt, Rewriter, Standing, Step};

/// In nodes visited: for one guard with all that it asks for in turn, and for all of one state.
const WORK_PER_GUARD: usize = 1_000_000;
const WORK_PER_STATE: usize = 5_000_000;
/// How deeply guards may ask for other guards.
const MAX_NESTING: usize = 100;

#[derive(Default)]
pub struct Guards {
    nesting: usize,
    /// The readings of [`Rewriter::work`] at which to give up.
    end_of_guard: usize,
    end_of_state: usize,
    /// The symbols that some pattern has below its root.
    looked_for: FxHashSet<SymbolId>,
    /// What [`Rewriter::is_independent`] has answered.
    independent: FxHashMap<RuleId, bool>,
}

/// What it takes to get to `true`.
pub struct Needs {
    /// For each node of the term.
    pub nodes: Vec<bool>,
    pub rules: BTreeSet<RuleId>,
}

/// For each term that a search has reached, the term and the step before it.
type Ways = FxHashMap<TermId, Option<(TermId, Step)>>;

impl Guards {
    pub fn new(Program { system, terms }: &Program) -> Self {
        let nested = system.rules().iter().flat_map(|rule| terms.occurrences(rule.left).skip(1));
        let looked_for = nested.filter_map(|term| terms.symbol(term)).collect();
        Self { looked_for, ..Self::default() }
    }

    pub fn is_within_one(&self) -> bool {
        self.nesting > 0
    }
}

impl Rewriter {
    pub fn begin_state(&mut self) {
        self.guards.end_of_state = self.work + WORK_PER_STATE;
    }

    /// If the guard holds, which nodes of the call it and the pattern need.
    pub fn test(&mut self, left: Instance, guard: Instance) -> Attempt<Needs> {
        if !self.guards.is_within_one() {
            self.guards.end_of_guard = self.guards.end_of_state.min(self.work + WORK_PER_GUARD);
        }
        if self.guards.nesting == MAX_NESTING || !self.can_afford(left.term) {
            return Attempt::Undecided;
        }
        self.guards.nesting += 1;
        let outcome = self.test_within(left, guard);
        self.guards.nesting -= 1;
        if !self.guards.is_within_one() {
            self.forget_provisional();
        }
        outcome
    }

    fn test_within(&mut self, left: Instance, guard: Instance) -> Attempt<Needs> {
        let Program { system, terms } = &self.program;
        let variables = system.operand_variables(terms, guard.pattern);
        let mut operands = left.places(terms);
        operands.retain(|place| place.variable.is_some_and(|own| variables.contains(&own)));
        match operands.iter().map(|place| self.standing(place.term)).max() {
            None | Some(Standing::Value) => {}
            Some(Standing::Undecided) => return Attempt::Undecided,
            Some(Standing::Stuck | Standing::Reducible) => return Attempt::Fails,
        }
        match self.search(guard.term) {
            Attempt::Gives(Needs { nodes, rules }) => {
                let terms = &self.program.terms;
                let mut nodes =
                    Origin::between(terms, left, guard).needs(terms.size(left.term), &nodes);
                operands.into_iter().for_each(|place| nodes[place.nodes].fill(true));
                Attempt::Gives(Needs { nodes, rules })
            }
            failure => failure,
        }
    }

    /// If `start` can become `true`, which of its nodes that needs.
    fn search(&mut self, start: TermId) -> Attempt<Needs> {
        let (mut ways, mut pending) = (Ways::from_iter([(start, None)]), VecDeque::from([start]));
        let mut is_undecided = false;
        while let Some(term) = pending.pop_front() {
            if self.truth_of(term) == Some(true) {
                return Attempt::Gives(self.needs_on_the_way(&ways, term));
            }
            if !self.can_afford(term) {
                return Attempt::Undecided;
            }
            if !self.is_call(term) {
                continue;
            }
            // Going round in a circle must not keep the other steps from their turn.
            let steps = match self.free_step(term).filter(|own| !ways.contains_key(&own.target)) {
                Some(step) => vec![step],
                None => {
                    let (steps, may_be_more) = self.steps(term);
                    is_undecided |= may_be_more;
                    steps
                }
            };
            for step in steps {
                if let Entry::Vacant(entry) = ways.entry(step.target) {
                    pending.push_back(step.target);
                    entry.insert(Some((term, step)));
                }
            }
        }
        if is_undecided { Attempt::Undecided } else { Attempt::Fails }
    }

    fn needs_on_the_way(&self, ways: &Ways, mut term: TermId) -> Needs {
        let (terms, mut nodes, mut rules) = (&self.program.terms, vec![true], BTreeSet::new());
        while let Some((before, Step { at, rewrite, .. })) = &ways[&term] {
            if nodes[*at] {
                rules.extend(rewrite.rule.iter().chain(&rewrite.origin.guard_rules));
            }
            let reduct = *at..at + terms.size(rewrite.reduct);
            let needs = rewrite.origin.needs(terms.size(rewrite.redex), &nodes[reduct.clone()]);
            nodes.splice(reduct, needs);
            term = *before;
        }
        Needs { nodes, rules }
    }

    /// A step that no other competes with. The outermost is the likeliest to be needed, and one
    /// within a constructor, as in the rest of a stream, the least likely.
    fn free_step(&mut self, term: TermId) -> Option<Step> {
        let sites = self.sites(term);
        let (likely, unlikely): (Vec<_>, Vec<_>) = (0..sites.len())
            .filter(|&site| self.is_call(sites[site].term))
            .partition(|&site| sites[site].is_within_calls);
        likely.into_iter().chain(unlikely).find_map(|site| {
            let redex = sites[site].term;
            let rewrites = self.rewrites(redex);
            let [rewrite] = &rewrites.known[..] else { return None };
            let is_free = !rewrites.is_undecided
                && !self.guards.looked_for.contains(&self.program.terms.symbol(redex)?)
                && (rewrite.rule.is_some_and(|rule| self.is_independent(rule))
                    || self.standing_of_arguments(redex) <= Standing::Stuck);
            is_free.then(|| self.step(&sites, site, rewrite))
        })
    }

    /// Whether, once the rule fits, no steps in the arguments change that or let another fit.
    fn is_independent(&mut self, id: RuleId) -> bool {
        let Program { system, terms } = &mut self.program;
        *self.guards.independent.entry(id).or_insert_with(|| {
            let rule = system.rule(id);
            let symbols: Vec<_> =
                terms.occurrences(rule.left).filter_map(|term| terms.symbol(term)).collect();
            let rivals = system.rules_for(symbols[0]).iter().filter(|&&other| other != id);
            self.work += system.rules_for(symbols[0]).len() * terms.size(rule.left);
            rule.guard.is_none()
                && terms.is_linear(rule.left)
                && !symbols[1..].iter().any(|&symbol| system.is_defined(symbol))
                && rivals.map(|&other| system.rule(other).left).all(|other| {
                    let apart =
                        Substitution::shifting(terms, other, terms.variable_bound(rule.left));
                    let other = apart.apply(terms, other);
                    Substitution::unifying(terms, rule.left, other).is_none()
                })
        })
    }

    /// Pays for walking `term` as a tree, if the guard has that much work left.
    fn can_afford(&mut self, term: TermId) -> bool {
        let after = self.work.saturating_add(self.program.terms.size(term));
        self.work = after.min(self.guards.end_of_guard).max(self.work);
        after < self.guards.end_of_guard
    }
}
