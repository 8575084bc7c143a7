//! Linear ranking functions. By Farkas's lemma, a transition keeps a sum from being negative if that sum
//! is a combination of its conditions, so the coefficients of a rank are the solution of a linear program
//! (Podelski and Rybalchenko; Alias, Darte, Feautrier and Gonnord).

use std::collections::{BTreeMap, BTreeSet};

use arithmetic::{Formula, Linear, Rational, Simplex, Unknown};
use rewriting::Budget;

use super::quantities;
use crate::evidence::Rejection;
use crate::evidence::termination::integers::{
    Components, Kind, Place, Rank, Reasoning, Transition,
};

/// A sum over a transition's unknowns, whose coefficients are sums over the linear program's own. The key
/// `None` has the constant.
type Template = BTreeMap<Option<Unknown>, Linear>;

/// The unknown coefficient of each component, and that of the constant.
type Coefficients = Vec<(Option<Unknown>, Unknown)>;

#[derive(Clone, Default)]
struct Program {
    simplex: Simplex,
    unknown_count: Unknown,
    ranks: Vec<BTreeMap<Place, Coefficients>>,
}

/// What a guard keeps from being negative is the measure that its writer had in mind.
pub fn rank_from_guards(
    system: &[Transition],
    components: &Components,
    budget: &mut Budget,
) -> Result<Option<Rank>, Rejection> {
    let place = system[0].from;
    if system.iter().any(|own| own.from != place) {
        return Ok(None);
    }
    let quantities = quantities(components, place);
    let is_measure =
        |sum: &&Linear| sum.terms().iter().all(|(unknown, _)| quantities.contains(unknown));
    let mut best = None;
    // `$n != 0` keeps a magnitude above 0, but each transition has only one sign of it.
    let indices = components.get(&place.symbol).into_iter().flatten().zip(0..);
    let magnitudes = indices
        .filter(|(own, _)| own.measure.kind == Kind::Magnitude)
        .map(|(_, index)| Linear::unknown(index).plus(-1));
    let bounds =
        BTreeSet::from_iter(system.iter().flat_map(|own| &own.conditions).filter(is_measure));
    for sum in magnitudes.chain(bounds.into_iter().cloned()) {
        let rank = Rank::from([(place, sum)]);
        match Reasoning::Rank(rank.clone())
            .apply(system, budget)
            .map(|left| left.iter().map(Vec::len).sum())
        {
            Ok(0) => return Ok(Some(rank)),
            Ok(left) if left < best.as_ref().map_or(system.len(), |(least, _)| *least) => {
                best = Some((left, rank))
            }
            Err(Rejection::TooCostly) => return Err(Rejection::TooCostly),
            _ => {}
        }
    }
    Ok(best.map(|(_, rank)| rank))
}

/// One that no transition raises, and that ranks all of them or else one.
pub fn rank_of(
    system: &[Transition],
    components: &Components,
    budget: &mut Budget,
) -> Result<Option<Rank>, Rejection> {
    if let Some(mut ranks) = phases(system, 1, components, budget)? {
        return Ok(ranks.pop());
    }
    let mut shared = Program::new(system, 1, components);
    for transition in system {
        let fall = shared.fall(transition, 0, 0);
        shared.require(transition, fall, budget)?;
    }
    for transition in system.iter().filter(|_| system.len() > 1) {
        budget.spend(shared.simplex.cost())?;
        let mut program = shared.clone();
        program.require_ranked(transition, budget)?;
        if let Some(mut ranks) = program.solve(budget)? {
            return Ok(ranks.pop());
        }
    }
    Ok(None)
}

pub fn phases(
    system: &[Transition],
    count: usize,
    components: &Components,
    budget: &mut Budget,
) -> Result<Option<Vec<Rank>>, Rejection> {
    let mut program = Program::new(system, count, components);
    for transition in system {
        program.require_ranked(transition, budget)?;
    }
    program.solve(budget)
}

impl Program {
    fn new(system: &[Transition], count: usize, components: &Components) -> Self {
        let mut program = Self::default();
        for _ in 0..count {
            let mut coefficients = |place| {
                let keys = quantities(components, place).into_iter().map(Some).chain([None]);
                (place, keys.map(|key| (key, program.new_unknown())).collect())
            };
            let rank = BTreeSet::from_iter(system.iter().map(|own| own.from))
                .into_iter()
                .map(&mut coefficients)
                .collect();
            program.ranks.push(rank);
        }
        program
    }

    fn new_unknown(&mut self) -> Unknown {
        self.unknown_count += 1;
        self.unknown_count - 1
    }

    fn require_ranked(
        &mut self,
        transition: &Transition,
        budget: &mut Budget,
    ) -> Result<(), Rejection> {
        for phase in 0..self.ranks.len() {
            let mut fall = self.fall(transition, phase, 1);
            if let Some(earlier) = phase.checked_sub(1) {
                self.add_before(&mut fall, transition, earlier);
            }
            self.require(transition, fall, budget)?;
        }
        let mut last = Template::new();
        self.add_before(&mut last, transition, self.ranks.len() - 1);
        self.require(transition, last, budget)
    }

    /// By how much more than `least` a rank falls.
    fn fall(&self, transition: &Transition, phase: usize, least: i32) -> Template {
        let mut fall = Template::from([(None, (-least).into())]);
        self.add_before(&mut fall, transition, phase);
        for &(component, coefficient) in &self.ranks[phase][&transition.to] {
            let next = component.map_or(1.into(), |own| transition.next[own as usize].clone());
            subtract(&mut fall, &next, coefficient);
        }
        fall
    }

    fn add_before(&self, template: &mut Template, transition: &Transition, phase: usize) {
        for &(component, coefficient) in &self.ranks[phase][&transition.from] {
            subtract(template, &-&component.map_or(1.into(), Linear::unknown), coefficient);
        }
    }

    /// That `transition` keeps `sum` from being negative.
    fn require(
        &mut self,
        transition: &Transition,
        mut sum: Template,
        budget: &mut Budget,
    ) -> Result<(), Rejection> {
        for condition in &transition.conditions {
            // The two halves of an equation share one multiple, of either sign.
            let other_half = -condition;
            let is_equation = transition.conditions.binary_search(&other_half).is_ok();
            if is_equation && other_half < *condition {
                continue;
            }
            let multiple = self.new_unknown();
            if !is_equation {
                self.simplex.require_not_negative(&Linear::unknown(multiple));
            }
            subtract(&mut sum, condition, multiple);
        }
        for (unknown, rest) in &sum {
            budget.spend(20 * rest.cost())?;
            if unknown.is_some() {
                self.simplex.require_zero(rest)
            } else {
                self.simplex.require_not_negative(rest)
            }
        }
        Ok(())
    }

    /// With whole coefficients.
    fn solve(&mut self, budget: &mut Budget) -> Result<Option<Vec<Rank>>, Rejection> {
        let Ok(model) = self.simplex.solve(budget)? else { return Ok(None) };
        let value = |coefficient: Unknown| Linear::unknown(coefficient).value(&model);
        let coefficients = self.ranks.iter().flat_map(BTreeMap::values).flatten();
        let unit =
            coefficients.fold(Rational::ONE, |unit, &(_, own)| unit.common_measure(&value(own)));
        let sum = |own: &Coefficients| {
            let add = |sum: Linear, &(component, coefficient): &(Option<_>, _)| {
                sum.plus_times(
                    &(&value(coefficient) / &unit),
                    &component.map_or(1.into(), Linear::unknown),
                )
            };
            own.iter().fold(Linear::default(), add)
        };
        let mut ranks: Vec<Rank> = self
            .ranks
            .iter()
            .map(|rank| rank.iter().map(|(&place, own)| (place, sum(own))).collect())
            .collect();
        // `2x + 1` is not negative, and falls, just where `x` is and does.
        if let [rank] = &mut ranks[..]
            && rank.len() == 1
        {
            for sum in rank.values_mut() {
                if let Formula::Atom { sum: simpler, .. } = Formula::not_negative(sum) {
                    *sum = simpler;
                }
            }
        }
        Ok(Some(ranks))
    }
}

/// Takes `sum` times the unknown `multiple` off `template`.
fn subtract(template: &mut Template, sum: &Linear, multiple: Unknown) {
    let terms = sum.terms().iter().map(|(unknown, coefficient)| (Some(*unknown), coefficient));
    for (key, coefficient) in terms.chain([(None, &sum.constant)]) {
        let entry = template.entry(key).or_default();
        *entry = entry.plus_times(&-coefficient, &Linear::unknown(multiple));
    }
}
