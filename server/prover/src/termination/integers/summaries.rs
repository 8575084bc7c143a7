//! What recursive functions give. It assumes many bounds, and drops those that a case breaks until the
//! rest prove each other (Flanagan and Leino's Houdini).

use std::collections::BTreeSet;

use arithmetic::{Answer, Formula, Linear, Rational, decide, implies};
use rewriting::{SymbolId, System};

use super::components::take_in;
use crate::evidence::Rejection;
use crate::evidence::termination::Framework;
use crate::evidence::termination::integers::{CaseResult, Kind, Measure, Summary, Theory};

const MAX_SUMMARIES: usize = 12;
const MAX_NUMERALS: usize = 6;

type Key = (SymbolId, Measure);

/// Afterwards `theory` has a summary for each of `wanted`, though it may say nothing.
pub fn summarise(
    framework: &mut Framework,
    theory: &mut Theory,
    mut wanted: Vec<Key>,
) -> Result<(), Rejection> {
    let mut new = Vec::new();
    while let Some(key) = wanted.pop() {
        if theory.summaries.contains_key(&key) {
            continue;
        }
        theory.summaries.insert(key.clone(), Summary::default());
        if key.1.path.is_empty()
            && key.1.kind.is_quantity()
            && theory.summaries.len() <= MAX_SUMMARIES
        {
            while grow_components(framework, theory, &key, &mut wanted)? {}
            new.push(key);
        }
    }
    // Bounds that contradict each other would prove anything, so each side is found alone.
    let mut lower_bounds = Vec::new();
    for is_lower in [true, false] {
        for key in &new {
            let summary = theory.summaries.get_mut(key).expect("it was added");
            lower_bounds.extend((!is_lower).then(|| std::mem::take(&mut summary.lower)));
            let bounds = candidates(framework.system, key.1.kind, summary.components.len());
            match is_lower {
                // A stuck call has no constructors to count.
                true if key.1.kind == Kind::Size => {}
                true => summary.lower = bounds,
                false => summary.upper = bounds,
            }
        }
        while weaken(framework, theory, &new)? {}
    }
    for (key, lower) in new.iter().zip(lower_bounds) {
        let both = Summary { lower, ..theory.summaries[key].clone() };
        let summary = without_excess(framework, theory, key, both)?;
        theory.summaries.insert(key.clone(), summary);
    }
    // Some of what is left may have rested on a bound that has gone.
    while weaken(framework, theory, &new)? {}
    Ok(())
}

fn grow_components(
    framework: &mut Framework,
    theory: &mut Theory,
    key: &Key,
    wanted: &mut Vec<Key>,
) -> Result<bool, Rejection> {
    let (system, mut needed) = (framework.system, Vec::new());
    for &rule in system.rules_for(key.0) {
        let mut abstraction = framework.abstraction(theory);
        let (arguments, _) = abstraction.case_result(
            system.rule(rule),
            &theory.summaries[key].components,
            &key.1,
        )?;
        needed.extend(abstraction.components_used(&arguments).filter(|own| own.measure == key.1));
        wanted.append(&mut abstraction.unsummarised);
    }
    needed.sort();
    needed.dedup();
    Ok(take_in(&mut theory.summaries.get_mut(key).expect("it was added").components, needed))
}

/// Each argument, their sum and 0, with small offsets and with the program's numerals.
fn candidates(system: &System, kind: Kind, width: usize) -> Vec<Linear> {
    let mut bases: BTreeSet<_> = (0..width as u32).map(Linear::unknown).collect();
    bases.extend([Linear::default(), bases.iter().fold(Linear::default(), |sum, own| &sum + own)]);
    let mut offsets: BTreeSet<_> = (0..=2).map(Rational::from).collect();
    if kind == Kind::Integer {
        offsets.extend(
            system
                .symbols()
                .filter_map(|id| system.symbol(id).integer())
                .take(MAX_NUMERALS)
                .map(Rational::from),
        );
        offsets.extend(Vec::from_iter(offsets.iter().map(|own| -own)));
    }
    bases
        .iter()
        .flat_map(|base| offsets.iter().map(move |offset| base + &offset.clone().into()))
        .collect()
}

/// Drops the bounds that some case is seen to break. Tells whether there were any.
fn weaken(framework: &mut Framework, theory: &mut Theory, keys: &[Key]) -> Result<bool, Rejection> {
    let (system, mut has_changed) = (framework.system, false);
    for key in keys {
        for &rule in system.rules_for(key.0) {
            let mut summary = theory.summaries[key].clone();
            let (_, CaseResult { premises, result }) = framework.abstraction(theory).case_result(
                system.rule(rule),
                &summary.components,
                &key.1,
            )?;
            loop {
                let broken = summary.bounds(&result, Linear::unknown).negated();
                match decide(&[&premises[..], &[broken]].concat(), framework.budget)? {
                    Answer::Impossible(_) => break,
                    Answer::Undecided => {
                        summary = Summary { components: summary.components, ..Summary::default() }
                    }
                    Answer::Model(model) => {
                        summary.lower.retain(|bound| bound.value(&model) <= result.value(&model));
                        summary.upper.retain(|bound| bound.value(&model) >= result.value(&model));
                    }
                }
                has_changed = true;
            }
            theory.summaries.insert(key.clone(), summary);
        }
    }
    Ok(has_changed)
}

/// Without the bounds that leave no room for a stuck call, and those that others imply.
fn without_excess(
    framework: &mut Framework,
    theory: &Theory,
    key: &Key,
    Summary { components, mut lower, upper }: Summary,
) -> Result<Summary, Rejection> {
    lower.sort_by(|this, that| that.cmp(this));
    lower.dedup_by(|weaker, stronger| weaker.terms() == stronger.terms());
    let mut summary = Summary { components, lower, upper: Vec::new() };
    for bound in upper {
        let sizes: Vec<_> = (0..summary.components.len() as u32)
            .filter(|_| key.1.kind == Kind::Size)
            .map(|own| Formula::not_negative(&Linear::unknown(own)))
            .collect();
        let is_no_better =
            Formula::any(summary.upper.iter().map(|known| Formula::at_least(&bound, known)));
        if !implies(&sizes, &is_no_better, framework.budget)? {
            summary.upper.push(bound);
            if !framework.abstraction(theory).leaves_room(key.0, key.1.kind, &summary)? {
                summary.upper.pop();
            }
        }
    }
    Ok(summary)
}
