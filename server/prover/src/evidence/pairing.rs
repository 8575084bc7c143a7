//! Which terms of one list agree with which terms of another, without trying every pair.

use std::collections::BTreeMap;

use rewriting::{Position, SymbolId, TermId, Terms};

use super::kernel::argument_pairs;

/// Below this many pairs, or past this depth, trying each pair is quicker than sorting them further.
const FEW_PAIRS: usize = 64;
const MAX_DEPTH: usize = 64;

/// Whether the terms have the same symbol wherever neither has a variable. Terms that unify do.
pub fn agree(terms: &Terms, left: TermId, right: TermId) -> bool {
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        match terms.symbol(left).zip(terms.symbol(right)) {
            Some((this, that)) if this != that => return false,
            Some(_) if left != right => pending.extend(argument_pairs(terms, left, right)),
            _ => {}
        }
    }
    true
}

/// All pairs of indices whose terms [`agree`].
///
/// Both lists are sorted into classes by the symbol at one position after another, and classes
/// with different symbols are never compared.
pub fn agreeing_pairs(terms: &Terms, lefts: &[TermId], rights: &[TermId]) -> Vec<(usize, usize)> {
    let all = |list: &[TermId]| (0..list.len()).collect::<Vec<_>>();
    let mut found = Vec::new();
    let mut pending = vec![(all(lefts), all(rights), vec![Position::new()])];
    while let Some((these, those, mut positions)) = pending.pop() {
        let is_worth_sorting = |position: &Position| {
            these.len() * those.len() > FEW_PAIRS && position.len() < MAX_DEPTH
        };
        let Some(position) = positions.pop().filter(is_worth_sorting) else {
            let pairs = these.iter().flat_map(|&this| those.iter().map(move |&that| (this, that)));
            found.extend(pairs.filter(|&(this, that)| agree(terms, lefts[this], rights[that])));
            continue;
        };
        let classify = |indices: &[usize], list: &[TermId]| {
            let mut classes: BTreeMap<Option<(SymbolId, usize)>, Vec<usize>> = BTreeMap::new();
            for &index in indices {
                let subterm = terms.at(list[index], &position);
                let class =
                    subterm.and_then(|t| Some((terms.symbol(t)?, terms.arguments(t).len())));
                classes.entry(class).or_default().push(index);
            }
            classes
        };
        let (mut left_classes, mut right_classes) =
            (classify(&these, lefts), classify(&those, rights));
        let open_lefts = left_classes.remove(&None).unwrap_or_default();
        let open_rights = right_classes.remove(&None).unwrap_or_default();
        pending.push((open_lefts, those, positions.clone()));
        pending.push((
            left_classes.values().flatten().copied().collect(),
            open_rights,
            positions.clone(),
        ));
        for (class, these) in left_classes {
            if let Some(((_, arity), those)) = class.zip(right_classes.remove(&class)) {
                let below = (0..arity).map(|argument| [&position[..], &[argument]].concat());
                pending.push((these, those, positions.iter().cloned().chain(below).collect()));
            }
        }
    }
    found
}
