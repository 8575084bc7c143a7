//! What holds at a place because of how a run got there. It is sought only where no measure was found
//! without it, among the conditions of the transitions, the signs of the components, and their order.

use std::collections::BTreeSet;

use arithmetic::{Answer, Formula, Linear, decide};
use rewriting::Budget;

use super::quantities;
use crate::evidence::Rejection;
use crate::evidence::termination::integers::{Components, Invariant, Place, Rank, Transition};

/// All that holds once one of the transitions `sources` has been taken. `None` if that is nothing new.
pub fn invariant_from(
    system: &[Transition],
    sources: &BTreeSet<usize>,
    components: &Components,
    budget: &mut Budget,
) -> Result<Option<Invariant>, Rejection> {
    let mut invariant: Invariant =
        system.iter().map(|own| (own.to, candidates(system, own.to, components))).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        // The sources come first, as the candidates contradict each other until those have been at them.
        for index in
            sources.iter().copied().chain((0..system.len()).filter(|own| !sources.contains(own)))
        {
            let transition = &system[index];
            let assumed = invariant
                .get(&transition.from)
                .into_iter()
                .flatten()
                .filter(|_| !sources.contains(&index));
            let premises =
                [transition.premises(), assumed.map(Formula::not_negative).collect()].concat();
            let sums =
                invariant.get_mut(&transition.to).expect("each place that is reached has an entry");
            has_changed |= keep_implied(transition, premises, sums, budget)?;
        }
    }
    for sums in invariant.values_mut() {
        sums.dedup_by(|weaker, stronger| weaker.terms() == stronger.terms());
    }
    for transition in system {
        for sum in invariant.get(&transition.from).into_iter().flatten() {
            if !transition.keeps_from_negative(sum, budget)? {
                return Ok(Some(invariant));
            }
        }
    }
    Ok(None)
}

/// For a system with one place: what may not hold at first, but holds for good once it does.
pub fn lasting_conditions(
    system: &[Transition],
    components: &Components,
    budget: &mut Budget,
) -> Result<Vec<Rank>, Rejection> {
    let (place, mut found) = (system[0].from, Vec::new());
    if system.iter().any(|own| own.from != place) {
        return Ok(found);
    }
    'candidates: for sum in candidates(system, place, components) {
        let mut is_new = [false; 2];
        for transition in system {
            let premises = [transition.premises(), vec![Formula::not_negative(&sum)]].concat();
            if keep_implied(transition, premises, &mut vec![sum.clone()], budget)? {
                continue 'candidates;
            }
            is_new[0] |= !transition.keeps_from_negative(&sum, budget)?;
            is_new[1] |= !transition.keeps_from_negative(&(-&sum).plus(-1), budget)?;
        }
        found.extend((is_new == [true; 2]).then(|| Rank::from([(place, sum)])));
    }
    Ok(found)
}

/// Sorted.
fn candidates(system: &[Transition], place: Place, components: &Components) -> Vec<Linear> {
    let quantities = quantities(components, place);
    let sides: Vec<_> =
        quantities.iter().map(|&own| Linear::unknown(own)).chain([Linear::default()]).collect();
    let differences = sides.iter().flat_map(|this| {
        sides.iter().filter(move |&that| that != this).map(move |that| this - that)
    });
    let mut sums: BTreeSet<_> =
        differences.flat_map(|own| [-1, 0, 1, 2].map(|offset| own.plus(offset))).collect();
    for transition in system {
        // A condition on the way in, as far as it is about what is passed on unchanged.
        let passed_as = |unknown| {
            quantities
                .iter()
                .copied()
                .find(|&own| transition.next[own as usize] == Linear::unknown(unknown))
        };
        for condition in &transition.conditions {
            let unknowns = || condition.terms().iter().map(|&(unknown, _)| unknown);
            if transition.to == place && unknowns().all(|own| passed_as(own).is_some()) {
                sums.insert(
                    condition
                        .substituted(|own| passed_as(own).map(Linear::unknown).unwrap_or_default()),
                );
            }
            if transition.from == place && unknowns().all(|own| quantities.contains(&own)) {
                sums.insert(condition.clone());
            }
        }
    }
    sums.into_iter().collect()
}

/// Keeps those of `sums` that are not negative after `transition`. Tells whether it dropped any.
fn keep_implied(
    transition: &Transition,
    mut premises: Vec<Formula>,
    sums: &mut Vec<Linear>,
    budget: &mut Budget,
) -> Result<bool, Rejection> {
    let count = sums.len();
    loop {
        budget.spend(20 * sums.len())?;
        premises.push(
            Formula::all(sums.iter().map(|own| Formula::not_negative(&transition.after(own))))
                .negated(),
        );
        match decide(&premises, budget)? {
            Answer::Impossible(_) => return Ok(sums.len() < count),
            Answer::Model(model) => {
                sums.retain(|own| !transition.after(own).value(&model).is_negative())
            }
            Answer::Undecided => sums.clear(),
        }
        premises.pop();
    }
}
