//! Loops, found by narrowing both ends of a chain of calls until the end repeats the start
//! (Payet; Giesl, Thiemann and Schneider-Kamp).
//!
//! An *unfolding* is a start, and a call that the start leads to. Narrowing the call with a rule
//! adds a step at the end. Narrowing the start with a rule read backwards adds one in front.

mod demand;
mod flat;
mod plan;
mod repetition;
mod rules;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::BuildHasher;

use rewriting::{OutOfBudget, RuleId, Step, TermId};
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::demand::Demand;
use self::flat::{Bench, Label, MAX_CELLS};
use self::plan::Direction;
pub use self::plan::Plan;
use self::repetition::RepetitionTest;
use self::rules::{Arrow, Origin, Rules};
use super::witness::{Edge, Witness};
use super::{Progress, Technique};
use crate::evidence::DependencyPair;
use crate::search::Search;

/// These two keep one search below about 60 MB.
const MAX_UNFOLDINGS: usize = 450_000;
const MAX_LABELS: usize = 8_000_000;
/// Cells are this much cheaper to visit than nodes in the arena.
const CELLS_PER_UNIT: usize = 5;
/// Hashing and queueing an unfolding, in cells visited.
const ADMISSION_WORK: usize = 20;

struct Unfolding {
    /// Where it is spelled in the list of labels.
    labels: std::ops::Range<u32>,
    cost_of_steps: u32,
    link: Link,
}

/// How an unfolding was made.
#[derive(Clone, Copy)]
struct Link {
    parent: Option<u32>,
    direction: Direction,
    origin: u32,
    /// The parent's cell that was narrowed.
    cell: u32,
}

pub struct Unfolder {
    plan: Plan,
    bench: Bench,
    /// Where on the bench the unfolding being worked on is.
    start: usize,
    origins: Vec<Origin>,
    /// These two are indexed by direction.
    rules: [Rules; 2],
    pairs: [Rules; 2],
    demand: Demand,
    test: RepetitionTest,
    spelling: Vec<Label>,
    labels: Vec<Label>,
    unfoldings: Vec<Unfolding>,
    /// The unfoldings from here on are yet to be tested and queued.
    first_untested: usize,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// Only hashes: a collision can lose a loop, but never make one.
    seen: FxHashSet<u64>,
}

impl Unfolder {
    pub fn new(
        search: &mut Search,
        pairs: &[DependencyPair],
        plan: Plan,
    ) -> Result<Self, OutOfBudget> {
        let mut unfolder = Self {
            plan,
            bench: Bench::new(search.system),
            start: 0,
            origins: Vec::new(),
            rules: Default::default(),
            pairs: Default::default(),
            demand: Demand::default(),
            test: RepetitionTest::default(),
            spelling: Vec::new(),
            labels: Vec::new(),
            unfoldings: Vec::new(),
            first_untested: 0,
            queue: BinaryHeap::new(),
            seen: FxHashSet::default(),
        };
        for (rule, id) in search.system.rules().iter().zip(0..) {
            unfolder.add_arrows(search, Origin::Rule(RuleId(id)), [rule.left, rule.right])?;
        }
        for pair in pairs {
            unfolder.add_arrows(search, Origin::Pair(*pair), [search.caller(pair), pair.call])?;
        }
        unfolder.start = unfolder.bench.cell_count();
        for Arrow { source, target, origin } in unfolder.pairs[0].at(None).collect::<Vec<_>>() {
            let link = Link { parent: None, direction: Direction::Forward, origin, cell: 0 };
            unfolder.admit(&[(source, unfolder.bench.end(target))], link);
        }
        Ok(unfolder)
    }

    fn add_arrows(
        &mut self,
        search: &mut Search,
        origin: Origin,
        sides: [TermId; 2],
    ) -> Result<(), OutOfBudget> {
        let size = search.terms.size(sides[0]) + search.terms.size(sides[1]);
        if size > MAX_CELLS {
            return Ok(());
        }
        let [left, right] = sides.map(|side| self.bench.import(search.terms, side));
        let index = if let Origin::Rule(_) = origin { &mut self.rules } else { &mut self.pairs };
        for (rules, (source, target)) in index.iter_mut().zip([(left, right), (right, left)]) {
            rules.add(&self.bench, Arrow { source, target, origin: self.origins.len() as u32 });
        }
        self.origins.push(origin);
        search.budget.spend(size / 2)
    }

    /// Keeps the unfolding that `ranges` of the bench spell, if it is new.
    fn admit(&mut self, ranges: &[(usize, usize)], link: Link) {
        self.bench.work += ADMISSION_WORK;
        if self.bench.spell(ranges, &mut self.spelling)
            && self.seen.insert(FxBuildHasher.hash_one(&self.spelling))
        {
            let first = self.labels.len() as u32;
            self.labels.extend(&self.spelling);
            let cost_of_steps = self.plan.cost_of_step(self.demand.steps.len())
                + link.parent.map_or(0, |id| self.unfoldings[id as usize].cost_of_steps);
            let labels = first..self.labels.len() as u32;
            self.unfoldings.push(Unfolding { labels, cost_of_steps, link });
        }
    }

    fn load(&mut self, id: u32) {
        self.bench.load(self.start, self.unfoldings[id as usize].spelling(&self.labels));
    }

    /// Adds the extensions of the loaded unfolding at one end. False if it can never go on there.
    fn extend(&mut self, id: u32, direction: Direction) -> bool {
        let Self { bench, demand, plan, start, .. } = self;
        let (start, call, end) = (*start, bench.end(*start), bench.cell_count());
        let (root, other) =
            if direction == Direction::Forward { (call, start) } else { (start, call) };
        let (rules, pairs) = (&self.rules[direction as usize], &self.pairs[direction as usize]);
        demand.begin(bench, rules, root);
        let is_leading = direction == plan.direction;
        if is_leading && !demand.ask_for(bench, root, pairs.at(bench.symbol(root))) {
            return false;
        }
        if is_leading && !plan.is_guided {
            demand.demand_all_below(bench, root);
        } else if bench.label(root) == bench.label(other) {
            demand.approach(bench, root, other);
        }
        demand.finish(bench, rules, plan.narrows_variables);
        for index in 0..self.demand.steps.len() {
            let (cell, Arrow { source, target, origin }) = self.demand.steps[index];
            if self.bench.unify(cell, source) {
                let (new, after) = (self.bench.end(target), self.bench.end(cell));
                let link = Link { parent: Some(id), direction, origin, cell: cell as u32 };
                self.admit(&[(start, cell), (target, new), (after, end)], link);
            }
            self.bench.unbind();
        }
        true
    }

    /// The steps from the start of an unfolding to its call.
    fn way(&mut self, id: u32) -> Vec<Edge> {
        let link = |id: u32| self.unfoldings[id as usize].link;
        let links: Vec<_> =
            std::iter::successors(Some(link(id)), |last| last.parent.map(link)).collect();
        let mut way = VecDeque::new();
        for Link { parent, direction, origin, cell } in links.into_iter().rev() {
            let edge = match self.origins[origin as usize] {
                Origin::Pair(pair) => Edge::Enter(pair),
                Origin::Rule(rule) => {
                    self.load(parent.expect("an unfolding starts with a pair"));
                    let call = self.bench.end(self.start);
                    let root = if direction == Direction::Forward { call } else { self.start };
                    Edge::Compute(Step::new(self.bench.position(root, cell as usize), rule))
                }
            };
            match direction {
                Direction::Forward => way.push_back(edge),
                Direction::Backward => way.push_front(edge),
            }
        }
        way.into()
    }

    /// The start of the unfolding that was made `index`th, if there is one yet.
    pub fn start_of(&mut self, search: &mut Search, index: usize) -> Option<TermId> {
        let spelling = self.unfoldings.get(index)?.spelling(&self.labels);
        self.bench.load(self.start, spelling);
        Some(self.bench.export(search.terms, &spelling[..self.bench.end(self.start) - self.start]))
    }
}

impl Unfolding {
    fn spelling<'a>(&self, labels: &'a [Label]) -> &'a [Label] {
        &labels[self.labels.start as usize..self.labels.end as usize]
    }
}

impl Technique for Unfolder {
    fn advance(&mut self, search: &mut Search) -> Result<Progress, OutOfBudget> {
        search.budget.spend(1 + std::mem::take(&mut self.bench.work) / CELLS_PER_UNIT)?;
        if let Some(unfolding) = self.unfoldings.get(self.first_untested) {
            let (id, spelling) = (self.first_untested as u32, unfolding.spelling(&self.labels));
            self.first_untested += 1;
            self.bench.load(self.start, spelling);
            let start_size = self.bench.end(self.start) - self.start;
            match self.test.repeating_instance(&mut self.bench, self.start, spelling) {
                Some(pattern) => {
                    let pattern = self.bench.export(search.terms, pattern);
                    if let Witness::Found(found) = search.witness(pattern, &self.way(id))? {
                        return Ok(Progress::Found(found.into()));
                    }
                }
                None => {
                    let cost = self.plan.cost_of_terms(start_size, spelling.len() - start_size);
                    self.queue.push(Reverse((cost + unfolding.cost_of_steps, id)));
                }
            }
            return Ok(Progress::Ongoing);
        }
        let has_room = self.unfoldings.len() < MAX_UNFOLDINGS && self.labels.len() < MAX_LABELS;
        let Some(Reverse((_, id))) = self.queue.pop().filter(|_| has_room) else {
            return Ok(Progress::Exhausted);
        };
        self.load(id);
        if self.extend(id, self.plan.direction) && self.plan.mends_other_end {
            self.extend(id, self.plan.direction.opposite());
        }
        Ok(Progress::Ongoing)
    }
}
