//! The search for a proof by arithmetic. On each system of transitions it tries what is cheap, and
//! what gives a measure that reads well, first.

mod callers;
mod components;
mod invariants;
mod ranks;
mod summaries;

use std::collections::BTreeSet;

use rewriting::{Budget, Operator};

pub use self::callers::prove_callers_safe;
use self::components::{choose_components, with_magnitudes};
use self::invariants::{invariant_from, lasting_conditions};
use self::ranks::{phases, rank_from_guards, rank_of};
use super::orders::Found;
use crate::evidence::Rejection;
use crate::evidence::termination::integers::{
    Components, IntegerProof, Kind, Place, Reasoning, Transition,
};
use crate::evidence::termination::{Framework, Problem};

/// A larger system is not made larger still.
const MAX_REFINED: usize = 24;
const MAX_SINGLE_SOURCES: usize = 4;
const MAX_PHASES: usize = 3;

type System = Vec<Transition>;

struct Attempt<'a, 'f> {
    framework: &'a mut Framework<'f>,
    components: &'a Components,
    reasoning: Vec<Reasoning>,
}

/// How often a system that no measure fits may still be made larger.
#[derive(Clone, Copy)]
struct Allowance {
    detours: usize,
    look_ahead: usize,
}

pub fn find_integer_proof(
    framework: &mut Framework,
    problem: &Problem,
    work: u64,
) -> Result<Found<IntegerProof>, Rejection> {
    let system = framework.system;
    if !system
        .symbols()
        .any(|id| system.symbol(id).operator().is_some_and(Operator::takes_integers))
    {
        return Ok(Found::None);
    }
    let held = framework.budget.hold_back_all_but(work);
    let found = search(framework, problem);
    framework.budget.release(held);
    match found {
        Err(Rejection::TooCostly) => {
            framework.budget.spend(1).map(|()| Found::NotYet).map_err(Rejection::from)
        }
        found => Ok(found?.map_or(Found::None, Found::Some)),
    }
}

fn search(framework: &mut Framework, problem: &Problem) -> Result<Option<IntegerProof>, Rejection> {
    let mut theory = framework.theory(problem, Default::default())?;
    let plain = choose_components(framework, problem.pairs(), &mut theory)?;
    let signless = with_magnitudes(framework, problem.pairs(), &plain);
    let mut systems = Vec::new();
    for components in [plain].into_iter().chain(signless) {
        systems.push((framework.transitions(problem.pairs(), &theory, &components)?, components));
    }
    // A measure without signs reads better than a detour does.
    let direct = (systems.len() > 1).then_some((Allowance::NONE, 1));
    for (allowance, too_many) in
        direct.into_iter().chain([(Allowance::FULL, problem.pairs().len())])
    {
        for (system, components) in &systems {
            let mut attempt = Attempt { framework, components, reasoning: Vec::new() };
            if attempt.solve_after(Reasoning::Cycles, system, allowance)?.len() < too_many {
                let (components, reasoning) = (components.clone(), attempt.reasoning);
                return Ok(Some(IntegerProof {
                    components,
                    summaries: theory.summaries,
                    reasoning,
                }));
            }
        }
    }
    Ok(None)
}

impl Allowance {
    const NONE: Self = Self { detours: 0, look_ahead: 0 };
    const FULL: Self = Self { detours: 2, look_ahead: 6 };
}

impl Attempt<'_, '_> {
    /// Gives the pairs that are left.
    fn solve_after(
        &mut self,
        step: Reasoning,
        system: &System,
        allowance: Allowance,
    ) -> Result<BTreeSet<usize>, Rejection> {
        let is_cyclic = matches!(step, Reasoning::Cycles);
        let left = step.apply(system, self.budget())?;
        self.reasoning.push(step);
        let mut unsolved = BTreeSet::new();
        for system in left.iter().rev() {
            unsolved.extend(if is_cyclic {
                self.solve(system, allowance)?
            } else {
                self.solve_after(Reasoning::Cycles, system, allowance)?
            });
        }
        Ok(unsolved)
    }

    /// Each transition of `system` lies on a cycle with each other.
    fn solve(
        &mut self,
        system: &System,
        allowance: Allowance,
    ) -> Result<BTreeSet<usize>, Rejection> {
        if let Some(step) = self.simplification(system)? {
            return self.solve_after(step, system, allowance);
        }
        if !self.solve_by_detour(system, allowance)? {
            self.reasoning.push(Reasoning::GiveUp);
            return Ok(system.iter().flat_map(|own| own.pairs.iter().copied()).collect());
        }
        Ok(BTreeSet::new())
    }

    /// A step that leaves less.
    fn simplification(&mut self, system: &System) -> Result<Option<Reasoning>, Rejection> {
        if let Some(place) = self.place_to_bypass(system) {
            return Ok(Some(Reasoning::Bypass(place)));
        }
        let (components, budget) = (self.components, &mut *self.framework.budget);
        if let Some(rank) = rank_from_guards(system, components, budget)? {
            return Ok(Some(Reasoning::Rank(rank)));
        }
        if let Some(rank) = rank_of(system, components, budget)? {
            return Ok(Some(Reasoning::Rank(rank)));
        }
        for count in 2..=MAX_PHASES {
            if let Some(ranks) = phases(system, count, components, budget)? {
                return Ok(Some(Reasoning::Phases(ranks)));
            }
        }
        Ok(None)
    }

    /// The places that nobody wrote go first, and then those that only branch on a truth value.
    fn place_to_bypass(&self, system: &System) -> Option<Place> {
        let count =
            |has: &dyn Fn(&Transition) -> bool| system.iter().filter(|own| has(own)).count();
        let is_worth_it = |place: &Place| {
            let (entries, exits) =
                (count(&|own| own.to == *place), count(&|own| own.from == *place));
            place.variant == 0
                && count(&|own| own.from == *place && own.to == *place) == 0
                && entries * exits <= (entries + exits).max(MAX_REFINED)
        };
        let interest = |place: &Place| {
            let branches = self
                .components
                .get(&place.symbol)
                .into_iter()
                .flatten()
                .any(|own| own.measure.kind == Kind::Truth);
            (!self.framework.is_waiting_call(place.symbol), !branches, std::cmp::Reverse(*place))
        };
        let has_variants = system.iter().any(|own| own.from.variant > 0);
        system
            .iter()
            .map(|own| own.from)
            .filter(|own| !has_variants && is_worth_it(own))
            .min_by_key(interest)
    }

    /// Steps that leave more count only if all of that is then solved.
    fn solve_by_detour(
        &mut self,
        system: &System,
        allowance: Allowance,
    ) -> Result<bool, Rejection> {
        if system.len() > MAX_REFINED {
            return Ok(false);
        }
        if let Some(detours) = allowance.detours.checked_sub(1) {
            let rest = Allowance { detours, look_ahead: 0 };
            for sources in likely_sources(system) {
                if let Some(invariant) =
                    invariant_from(system, &sources, self.components, self.framework.budget)?
                    && self.try_step(Reasoning::Invariant(invariant, sources), system, rest)?
                {
                    return Ok(true);
                }
            }
        }
        if let Some(look_ahead) = allowance.look_ahead.checked_sub(1) {
            let held = self.budget().hold_back(2);
            let is_solved =
                self.try_step(Reasoning::LookAhead, system, Allowance { detours: 0, look_ahead });
            self.budget().release(held);
            if is_solved == Ok(true) {
                return Ok(true);
            }
        }
        if let Some(detours) = allowance.detours.checked_sub(1) {
            for condition in lasting_conditions(system, self.components, self.framework.budget)? {
                if self.try_step(
                    Reasoning::OnceAndForAll(condition),
                    system,
                    Allowance { detours, look_ahead: 0 },
                )? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn try_step(
        &mut self,
        step: Reasoning,
        system: &System,
        allowance: Allowance,
    ) -> Result<bool, Rejection> {
        let length = self.reasoning.len();
        let outcome = self.solve_after(step, system, allowance).map(|unsolved| unsolved.is_empty());
        if outcome != Ok(true) {
            self.reasoning.truncate(length);
        }
        super::strategy::declined(outcome)
    }

    fn budget(&mut self) -> &mut Budget {
        self.framework.budget
    }
}

/// Sets of transitions that may make an invariant true: those that leave one place, or a single one.
fn likely_sources(system: &System) -> BTreeSet<BTreeSet<usize>> {
    let leaving = |place| {
        (0..system.len())
            .filter(|&own| system[own].from == place && system[own].to != place)
            .collect()
    };
    let single = (0..system.len())
        .filter(|_| (2..=MAX_SINGLE_SOURCES).contains(&system.len()))
        .map(|own| [own].into());
    system
        .iter()
        .map(|own| leaving(own.from))
        .chain(single)
        .filter(|own: &BTreeSet<_>| !own.is_empty())
        .collect()
}

/// The components of a place that a measure may add up, by their indices.
fn quantities(components: &Components, place: Place) -> Vec<u32> {
    let own = components.get(&place.symbol).into_iter().flatten();
    own.zip(0..)
        .filter(|(component, _)| component.measure.kind.is_quantity())
        .map(|(_, index)| index)
        .collect()
}
