//! Which numbers describe a call: those that a pattern or a guard looks at, and those that flow into them.

use rewriting::Operator;

use super::summaries::summarise;
use crate::evidence::Rejection;
use crate::evidence::termination::integers::{Component, Components, Kind, Measure, Theory};
use crate::evidence::termination::{Framework, Pair};

/// How deep inside constructors an integer is still followed.
const MAX_PATH: usize = 2;
const MAX_COMPONENTS: usize = 24;

/// Adds to `theory` the summaries that they need.
pub fn choose_components(
    framework: &mut Framework,
    pairs: &[Pair],
    theory: &mut Theory,
) -> Result<Components, Rejection> {
    let mut components = Components::new();
    loop {
        let (mut has_grown, mut unsummarised) = (false, Vec::new());
        for pair in pairs {
            let symbol = framework.terms.symbol(pair.left).expect("a pair is between calls");
            let mut abstraction = framework.abstraction(theory);
            let needed = abstraction.components_needed(pair, &components)?;
            has_grown |= take_in(components.entry(symbol).or_default(), needed);
            unsummarised.append(&mut abstraction.unsummarised);
        }
        if !has_grown && unsummarised.is_empty() {
            return Ok(components);
        }
        summarise(framework, theory, unsummarised)?;
    }
}

/// Tells whether any was new.
pub fn take_in(components: &mut Vec<Component>, mut needed: Vec<Component>) -> bool {
    let is_wanted = |Measure { path, kind }: &Measure| {
        path.len() <= if matches!(kind, Kind::Integer | Kind::Truth) { MAX_PATH } else { 0 }
    };
    needed.retain(|own| is_wanted(&own.measure) && !components.contains(own));
    needed.sort();
    needed.truncate(MAX_COMPONENTS - components.len());
    components.extend(needed.iter().cloned());
    components.sort();
    !needed.is_empty()
}

/// A remainder or a quotient gets nearer to 0, from either side. `None` if the pairs have none.
pub fn with_magnitudes(
    framework: &Framework,
    pairs: &[Pair],
    components: &Components,
) -> Option<Components> {
    let (system, terms) = (framework.system, &*framework.terms);
    let symbols = pairs
        .iter()
        .flat_map(|pair| terms.occurrences(pair.right))
        .filter_map(|term| terms.symbol(term));
    let mut operators = symbols
        .filter(|own| own.index() < system.symbol_count())
        .filter_map(|own| system.symbol(own).operator());
    operators.find(|own| matches!(own, Operator::Divide | Operator::Remainder))?;
    let extend = |own: &Vec<Component>| {
        let integers = own.iter().filter(|component| component.measure == Kind::Integer.into());
        own.iter()
            .cloned()
            .chain(integers.map(|signed| Component { measure: Kind::Magnitude.into(), ..*signed }))
            .collect()
    };
    Some(components.iter().map(|(&symbol, own)| (symbol, extend(own))).collect())
}
