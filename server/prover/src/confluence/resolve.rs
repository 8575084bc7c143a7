//! Whether the two ways from a critical pair meet again, or never can.

use rewriting::{OutOfBudget, Substitution, System, TermId};

use super::critical_pairs::CriticalPair;
use crate::evidence::confluence::Valley;
use crate::evidence::{Checked, Fact, Fork, Join};
use crate::instances::SITUATIONS;
use crate::reach::ANY_STEP;
use crate::reduction::{Reduction, Strategy};
use crate::search::Search;

/// Each round allows more steps on each side, more terms in the search for a meeting point, and
/// more closed instances. So an easy answer never waits for a hard search.
const ROUNDS: [(usize, usize, usize); 3] = [(24, 24, 8), (200, 300, 64), (4_000, 2_000, 400)];

/// On each side, for the numbers that the solver suggests.
const STEPS_ON_NUMBERS: usize = 200;

pub enum Resolution {
    Joined(Join),
    Forked(Checked<Fork>),
    Undecided,
}

enum Race {
    Met(Valley),
    Parted(Valley),
    Unclear,
}

impl Search<'_> {
    /// With `extended`, the solver's numbers are tried first.
    pub(super) fn resolve(
        &mut self,
        pair: &CriticalPair,
        extended: Option<&mut System>,
    ) -> Result<Resolution, OutOfBudget> {
        if let Some(extended) = extended
            && let Ok(Some(fork)) = self.with_share(2, |own| own.fork_on_numbers(pair, extended))
        {
            return Ok(Resolution::Forked(fork));
        }
        let mut open_fork = None;
        let found = self.resolve_in_rounds(pair, &mut open_fork);
        match (found, open_fork) {
            (Ok(Resolution::Undecided) | Err(OutOfBudget), Some(fork)) => {
                Ok(Resolution::Forked(fork))
            }
            (found, _) => found,
        }
    }

    /// A fork from the peak itself, variables and all, goes to `open_fork` while a closed one is sought.
    fn resolve_in_rounds(
        &mut self,
        pair: &CriticalPair,
        open_fork: &mut Option<Checked<Fork>>,
    ) -> Result<Resolution, OutOfBudget> {
        let sides = [pair.outer_reduct, pair.inner_reduct];
        let joined = |[after_outer, after_inner]: Valley| {
            Resolution::Joined(Join { overlap: pair.overlap.clone(), after_outer, after_inner })
        };
        for (max_steps, max_terms, instances) in ROUNDS {
            if let Some(ways) = self.join_under_guards(pair, max_steps, max_terms)? {
                return Ok(joined(ways));
            }
            let race = self.race(sides, max_steps)?;
            if let Race::Met(ways) = race {
                return Ok(joined(ways));
            }
            if let Some(ways) = self.meeting_point(sides, max_terms, ANY_STEP)? {
                return Ok(joined(ways));
            }
            if let (Race::Parted(ways), None) = (race, &open_fork)
                && self.both_apply(pair, pair.peak)?
            {
                *open_fork = self.check(fork(pair, pair.peak, ways));
            }
            for closing in self.closings(pair.peak, instances)? {
                if let Some(fork) = self.closed_fork(pair, &closing, max_steps)? {
                    return Ok(Resolution::Forked(fork));
                }
            }
        }
        Ok(Resolution::Undecided)
    }

    /// Seeks numbers for which both guards hold, and for which the results differ if they are sums.
    fn fork_on_numbers(
        &mut self,
        pair: &CriticalPair,
        extended: &mut System,
    ) -> Result<Option<Checked<Fork>>, OutOfBudget> {
        let situations = self.ask(|checker| {
            let (_, guards) = checker.critical_pair(&pair.overlap, pair.peak).ok()?;
            let conditions: Vec<_> = guards.into_iter().map(|guard| (guard, true)).collect();
            Some(checker.situations(&conditions, SITUATIONS))
        })?;
        for mut facts in situations.unwrap_or_default() {
            facts.push(Fact::Same(pair.outer_reduct, pair.inner_reduct, false));
            let found = self.find_instance(extended, pair.peak, &facts, |search, closing| {
                search.closed_fork(pair, closing, STEPS_ON_NUMBERS)
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn closed_fork(
        &mut self,
        pair: &CriticalPair,
        closing: &Substitution,
        max_steps: usize,
    ) -> Result<Option<Checked<Fork>>, OutOfBudget> {
        let start = self.apply(closing, pair.peak)?;
        if !self.both_apply(pair, start)? {
            return Ok(None);
        }
        let sides =
            [self.apply(closing, pair.outer_reduct)?, self.apply(closing, pair.inner_reduct)?];
        let Race::Parted(ways) = self.race(sides, max_steps)? else { return Ok(None) };
        Ok(self.check(fork(pair, start, ways)))
    }

    /// Also takes the steps that are possible wherever both guards hold.
    fn join_under_guards(
        &mut self,
        pair: &CriticalPair,
        max_steps: usize,
        max_terms: usize,
    ) -> Result<Option<Valley>, OutOfBudget> {
        if !pair.overlap.has_guard(self.system) {
            return Ok(None);
        }
        let guarded = self.ask(|checker| {
            let (peak, assumed) = checker.guarded_peak(&pair.overlap, pair.peak).ok()?;
            Some((checker.critical_pair(&pair.overlap, peak).ok()?.0, assumed))
        })?;
        let Some((sides, assumed)) = guarded else { return Ok(None) };
        let mut search = Search::over(self.system, self.terms, self.budget);
        search.assumed = Some(&assumed);
        search.join(sides, max_steps, max_terms)
    }

    /// By computing both sides, or else by trying all steps.
    pub(super) fn join(
        &mut self,
        sides: [TermId; 2],
        max_steps: usize,
        max_terms: usize,
    ) -> Result<Option<Valley>, OutOfBudget> {
        if let Some(ways) = self.meeting_point(sides, max_terms, ANY_STEP)? {
            return Ok(Some(ways));
        }
        let [left, right] =
            [self.far_end(sides[0], max_steps)?, self.far_end(sides[1], max_steps)?];
        Ok((left.end == right.end).then_some([left.steps, right.steps]))
    }

    /// Whether the guards of both cases hold for this instance of the peak.
    fn both_apply(&mut self, pair: &CriticalPair, start: TermId) -> Result<bool, OutOfBudget> {
        for step in pair.overlap.steps() {
            let has_guard = step.rule.is_some_and(|rule| self.system.rule(rule).guard.is_some());
            if has_guard && self.take_step(start, &step)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Rewrites both sides as far as `max_steps` allows, and compares where they end.
    fn race(&mut self, sides: [TermId; 2], max_steps: usize) -> Result<Race, OutOfBudget> {
        let [left, right] =
            [self.far_end(sides[0], max_steps)?, self.far_end(sides[1], max_steps)?];
        if left.end == right.end {
            return Ok(Race::Met([left.steps, right.steps]));
        }
        // A side that does not end is best shown only as far as the first visible difference.
        let mut shown = 0;
        loop {
            let mut ends = Vec::new();
            for (side, reduction) in sides.into_iter().zip([&left, &right]) {
                ends.push(match reduction.is_finished {
                    true => reduction.clone(),
                    false => self.reduce(side, Strategy::Outermost, shown)?,
                });
            }
            if self.never_meet(ends[0].end, ends[1].end)? {
                return Ok(Race::Parted([ends.remove(0).steps, ends.remove(0).steps]));
            }
            if shown >= max_steps || (left.is_finished && right.is_finished) {
                return Ok(Race::Unclear);
            }
            shown = (2 * shown + 1).min(max_steps);
        }
    }

    fn far_end(&mut self, term: TermId, max_steps: usize) -> Result<Reduction, OutOfBudget> {
        let eager = self.reduce(term, Strategy::Innermost, max_steps)?;
        if eager.is_finished {
            Ok(eager)
        } else {
            self.reduce(term, Strategy::Outermost, max_steps)
        }
    }
}

/// `ways` go on from the two sides of `pair`.
fn fork(pair: &CriticalPair, start: TermId, mut ways: Valley) -> Fork {
    ways.iter_mut().zip(pair.overlap.steps()).for_each(|(way, first)| way.insert(0, first));
    Fork { start, ways, futures: None }
}
