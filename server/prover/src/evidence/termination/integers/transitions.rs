//! Chains of calls as runs of a system of transitions on integers, and what may be done to such a system.
//!
//! Each operation leaves systems in one of which a tail of every endless run is still a run.

use std::collections::{BTreeMap, BTreeSet};

use arithmetic::{Formula, Linear, Unknown, implies, is_impossible};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rewriting::{Budget, SymbolId};

use crate::evidence::{Rejection, require};

const MAX_TRANSITIONS: usize = 200;

/// Where a run is. Variants of one symbol have the same components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub symbol: SymbolId,
    pub variant: usize,
}

/// The first unknowns are the components at `from`. The others may be any integers that fit.
#[derive(Clone, Debug)]
pub struct Transition {
    pub from: Place,
    pub to: Place,
    /// Sums that are not negative.
    pub conditions: Vec<Linear>,
    /// The components at `to`.
    pub next: Vec<Linear>,
    /// The indices of the pairs that it goes through.
    pub pairs: BTreeSet<usize>,
    pub width: usize,
    unknown_count: Unknown,
}

/// For each place, a sum of its components.
pub type Rank = BTreeMap<Place, Linear>;
/// For each place, sums of its components that are not negative.
pub type Invariant = BTreeMap<Place, Vec<Linear>>;

#[derive(Clone, Debug)]
pub enum Reasoning {
    /// Leaves the cycles of the graph of which transition can follow which.
    Cycles,
    /// Joins each transition into this place with each that leaves it.
    Bypass(Place),
    /// Gives each transition a place of its own to start from, so that a measure can tell what comes next.
    LookAhead,
    /// No transition raises it. Leaves those that do not both lower it and keep it from being negative.
    Rank(Rank),
    /// On each transition the first falls, each further one falls but for what the one before it adds, and
    /// the last is not negative (Leike and Heizmann's nested ranking). Leaves nothing.
    Phases(Vec<Rank>),
    /// Each transition keeps it, and those with these indices make it true. Leaves the system without
    /// those, and the whole system where it holds.
    Invariant(Invariant, BTreeSet<usize>),
    /// Each transition keeps it. Leaves the system where it never holds, and the one where it always does.
    OnceAndForAll(Rank),
    /// Leaves the system unsolved.
    GiveUp,
}

impl Transition {
    /// One for each way in which `formulas` can hold. `outline` has all but the conditions.
    pub(super) fn all_where(
        outline: Outline,
        formulas: &[Formula],
        budget: &mut Budget,
    ) -> Result<Vec<Self>, Rejection> {
        let Outline { from, to, next, pair, width, unknown_count } = outline;
        let (mut found, mut pending) = (Vec::new(), vec![Default::default()]);
        let (atoms, choices): &mut (Vec<Linear>, Vec<&[Formula]>) = &mut pending[0];
        formulas.iter().for_each(|formula| formula.spread(atoms, choices));
        while let Some((conditions, mut choices)) = pending.pop() {
            let own = Self {
                from,
                to,
                conditions,
                next: next.clone(),
                pairs: [pair].into(),
                width,
                unknown_count,
            };
            if !own.is_possible(budget)? {
                continue;
            }
            let Some(alternatives) = choices.pop() else {
                found.push(own.tidied());
                require(found.len() <= MAX_TRANSITIONS, Rejection::NotApplicable)?;
                continue;
            };
            for alternative in alternatives {
                let (mut atoms, mut choices) = (own.conditions.clone(), choices.clone());
                alternative.spread(&mut atoms, &mut choices);
                pending.push((atoms, choices));
            }
        }
        Ok(found)
    }

    pub fn premises(&self) -> Vec<Formula> {
        self.conditions.iter().map(Formula::not_negative).collect()
    }

    /// A sum of the components at `to`, in this transition's unknowns.
    pub fn after(&self, sum: &Linear) -> Linear {
        sum.substituted(|component| self.next[component as usize].clone())
    }

    pub fn keeps_from_negative(
        &self,
        sum: &Linear,
        budget: &mut Budget,
    ) -> Result<bool, Rejection> {
        let conclusion = Formula::not_negative(sum);
        Ok(conclusion == Formula::TRUE || implies(&self.premises(), &conclusion, budget)?)
    }

    /// `true` tells nothing.
    fn is_possible(&self, budget: &mut Budget) -> Result<bool, Rejection> {
        Ok(!is_impossible(&self.premises(), budget)?)
    }

    fn assuming(&self, sums: impl IntoIterator<Item = Linear>) -> Self {
        Self { conditions: self.conditions.iter().cloned().chain(sums).collect(), ..self.clone() }
            .tidied()
    }

    /// This and then `second`, unless that cannot happen.
    fn then(&self, second: &Self, budget: &mut Budget) -> Result<Option<Self>, Rejection> {
        if self.to != second.from {
            return Ok(None);
        }
        let image = |own: Unknown| {
            self.next.get(own as usize).cloned().unwrap_or_else(|| {
                Linear::unknown(self.unknown_count + own - second.width as Unknown)
            })
        };
        budget
            .spend(second.conditions.iter().chain(&second.next).map(|own| 4 * own.cost()).sum())?;
        let both = Self {
            to: second.to,
            next: second.next.iter().map(|own| own.substituted(image)).collect(),
            pairs: &self.pairs | &second.pairs,
            unknown_count: self.unknown_count + second.unknown_count - second.width as Unknown,
            ..self.assuming(second.conditions.iter().map(|own| own.substituted(image)))
        };
        Ok(both.is_possible(budget)?.then_some(both))
    }

    /// Of conditions that differ only in their constants, it keeps the strongest.
    fn tidied(mut self) -> Self {
        let tightened = |sum: &Linear| match Formula::not_negative(sum) {
            Formula::Atom { sum, .. } => Some(sum),
            constant => (constant == Formula::FALSE).then(|| sum.clone()),
        };
        self.conditions = self.conditions.iter().filter_map(tightened).collect();
        self.conditions.sort();
        self.conditions.dedup_by(|weaker, stronger| weaker.terms() == stronger.terms());
        self
    }
}

pub(super) struct Outline {
    pub from: Place,
    pub to: Place,
    pub next: Vec<Linear>,
    pub pair: usize,
    /// The number of components at `from`.
    pub width: usize,
    pub unknown_count: Unknown,
}

impl Reasoning {
    /// The systems that it leaves. None of them is empty.
    pub fn apply(
        &self,
        system: &[Transition],
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Transition>>, Rejection> {
        let mut left = match self {
            Self::Cycles => cycles(system, budget)?,
            Self::Bypass(place) => vec![bypass(system, *place, budget)?],
            Self::LookAhead => vec![look_ahead(system, budget)?],
            Self::Rank(rank) => vec![unranked(system, rank, budget)?],
            Self::Phases(ranks) => verify_phases(system, ranks, budget).map(|()| Vec::new())?,
            Self::Invariant(invariant, sources) => {
                let others =
                    system.iter().enumerate().filter(|(index, _)| !sources.contains(index));
                vec![
                    others.map(|(_, own)| own.clone()).collect(),
                    within(system, invariant, sources, budget)?,
                ]
            }
            Self::OnceAndForAll(rank) => {
                let invariant =
                    rank.iter().map(|(&place, sum)| (place, vec![sum.clone()])).collect();
                let without = |own: &Transition| {
                    let negated = |sum: &Linear| (-sum).plus(-1);
                    let [before, after] = ranks_around(own, rank)?;
                    Ok(own.assuming([negated(&before), negated(&after)]))
                };
                vec![
                    system.iter().map(without).collect::<Result<_, Rejection>>()?,
                    within(system, &invariant, &BTreeSet::new(), budget)?,
                ]
            }
            Self::GiveUp => Vec::new(),
        };
        left.retain(|own| !own.is_empty());
        require(left.iter().all(|own| own.len() <= MAX_TRANSITIONS), Rejection::NotApplicable)?;
        Ok(left)
    }
}

fn cycles(system: &[Transition], budget: &mut Budget) -> Result<Vec<Vec<Transition>>, Rejection> {
    let mut graph = DiGraphMap::<usize, (), rustc_hash::FxBuildHasher>::default();
    for (index, first) in system.iter().enumerate() {
        budget.spend(system.len())?;
        for (other, second) in system.iter().enumerate() {
            if first.then(second, budget)?.is_some() {
                graph.add_edge(index, other, ());
            }
        }
    }
    let groups = kosaraju_scc(&graph)
        .into_iter()
        .filter(|own| own.len() > 1 || graph.contains_edge(own[0], own[0]));
    Ok(groups
        .map(|group| {
            BTreeSet::from_iter(group).into_iter().map(|index| system[index].clone()).collect()
        })
        .collect())
}

fn bypass(
    system: &[Transition],
    place: Place,
    budget: &mut Budget,
) -> Result<Vec<Transition>, Rejection> {
    let mut joined = Vec::new();
    for first in system {
        require(first.from != place || first.to != place, Rejection::NotApplicable)?;
        joined.extend((first.from != place && first.to != place).then(|| first.clone()));
        for second in system.iter().filter(|_| first.to == place) {
            joined.extend(first.then(second, budget)?);
        }
    }
    Ok(joined)
}

fn look_ahead(system: &[Transition], budget: &mut Budget) -> Result<Vec<Transition>, Rejection> {
    let mut refined = Vec::new();
    for (index, first) in system.iter().enumerate() {
        for (other, second) in system.iter().enumerate() {
            let (from, to) =
                (Place { variant: index, ..first.from }, Place { variant: other, ..first.to });
            let only_first = |both| Transition {
                from,
                to,
                next: first.next.clone(),
                pairs: first.pairs.clone(),
                ..both
            };
            refined.extend(first.then(second, budget)?.map(only_first));
        }
    }
    Ok(refined)
}

/// Before and after `transition`, in its unknowns. Both are whole numbers.
fn ranks_around(transition: &Transition, rank: &Rank) -> Result<[Linear; 2], Rejection> {
    let at = |place, width: usize| {
        rank.get(place).filter(|own| is_proper(own, width)).ok_or(Rejection::Incomplete)
    };
    Ok([
        at(&transition.from, transition.width)?.clone(),
        transition.after(at(&transition.to, transition.next.len())?),
    ])
}

/// Whether it is a whole sum of so many components.
pub(super) fn is_proper(sum: &Linear, width: usize) -> bool {
    sum.unknown_bound() as usize <= width && sum.content().is_integer() && sum.constant.is_integer()
}

fn unranked(
    system: &[Transition],
    rank: &Rank,
    budget: &mut Budget,
) -> Result<Vec<Transition>, Rejection> {
    let mut left = Vec::new();
    for transition in system {
        let [before, after] = ranks_around(transition, rank)?;
        let fall = &before - &after;
        if !(transition.keeps_from_negative(&fall.plus(-1), budget)?
            && transition.keeps_from_negative(&before, budget)?)
        {
            require(transition.keeps_from_negative(&fall, budget)?, Rejection::MayGrow)?;
            left.push(transition.clone());
        }
    }
    Ok(left)
}

fn verify_phases(
    system: &[Transition],
    ranks: &[Rank],
    budget: &mut Budget,
) -> Result<(), Rejection> {
    require(!ranks.is_empty(), Rejection::Incomplete)?;
    for transition in system {
        let mut earlier = Linear::default();
        for rank in ranks {
            let [before, after] = ranks_around(transition, rank)?;
            require(
                transition
                    .keeps_from_negative(&(&(&before + &earlier) - &after).plus(-1), budget)?,
                Rejection::MayGrow,
            )?;
            earlier = before;
        }
        require(transition.keeps_from_negative(&earlier, budget)?, Rejection::MayGrow)?;
    }
    Ok(())
}

/// The system after one of `sources` has been taken, or once `invariant` holds.
pub(super) fn within(
    system: &[Transition],
    invariant: &Invariant,
    sources: &BTreeSet<usize>,
    budget: &mut Budget,
) -> Result<Vec<Transition>, Rejection> {
    let mut strengthened = Vec::new();
    for (index, transition) in system.iter().enumerate() {
        let at = |place, width| {
            let sums = invariant.get(place).map_or(&[][..], Vec::as_slice);
            require(sums.iter().all(|own| is_proper(own, width)), Rejection::Incomplete)
                .map(|()| sums)
        };
        let assumed = transition.assuming(at(&transition.from, transition.width)?.iter().cloned());
        let premise = if sources.contains(&index) { transition } else { &assumed };
        for sum in at(&transition.to, transition.next.len())? {
            require(
                premise.keeps_from_negative(&transition.after(sum), budget)?,
                Rejection::MayGrow,
            )?;
        }
        strengthened.push(assumed);
    }
    Ok(strengthened)
}
