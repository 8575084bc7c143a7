//! Small pieces of English that many messages share.

use std::fmt::Display;

use arithmetic::{Linear, Rational, Unknown};
use rewriting::{Name, Operator, Sort};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{NodeKind, Term};

/// `1 argument`, `2 arguments`, `no arguments`.
pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// For an index from 0.
pub fn ordinal(index: usize) -> String {
    let word = ["first", "second", "third", "fourth", "fifth"].get(index);
    let suffix = match ((index + 1) % 10, (index + 1) % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    word.map_or_else(|| format!("{}{suffix}", index + 1), |word| (*word).into())
}

/// `` `a`, `b` and `c` ``, cut short after `shown` items.
pub fn quoted_list(items: impl IntoIterator<Item = impl Display>, shown: usize) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    if items.len() > shown + 1 {
        let hidden = items.drain(shown..).count();
        items.push(format!("{hidden} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn written_case(pattern: &str, result: &str, guard: Option<&str>) -> String {
    let guard = guard.map(|guard| format!(" when {guard}")).unwrap_or_default();
    format!("case {pattern} => {result}{guard}")
}

/// The subterm at `index` on one line, with `…` for arguments if it is long.
pub fn excerpt(term: &Term, index: usize) -> String {
    const MAX_NODES: usize = 10;
    let node = &term.0[index];
    let is_long = node.after - index > MAX_NODES;
    let argument = |(place, argument): (usize, usize)| {
        let text = if is_long && term.0[argument].arity > 0 {
            "…".into()
        } else {
            excerpt(term, argument)
        };
        let operators = node.operator().zip(term.0[argument].operator());
        let is_enclosed =
            !is_long && operators.is_some_and(|(outer, inner)| outer.encloses(place, inner));
        if is_enclosed { format!("({text})") } else { text }
    };
    let arguments = || term.arguments(index).enumerate().map(argument).collect::<Vec<_>>();
    let name = &node.head.name;
    match (node.kind, node.arity) {
        (NodeKind::Variable, _) => format!("${name}"),
        (NodeKind::Name, 0) => name.to_string(),
        (NodeKind::Name, _) if is_long => format!("{name}(…)"),
        (NodeKind::Name, _) => format!("{name}({})", arguments().join(", ")),
        (NodeKind::Operator(Operator::Apply), _) if is_long => format!("${name}(…)"),
        (NodeKind::Operator(Operator::Apply), _) => {
            format!("${name}({})", arguments()[1..].join(", "))
        }
        (NodeKind::Operator(_), 1) => format!("{name}{}", arguments().concat()),
        (NodeKind::Operator(_), _) => arguments().join(&format!(" {name} ")),
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a Name>) -> Option<&'a Name> {
    const MAX_LENGTH: usize = 200;
    let lowercase = name.to_lowercase();
    let length = name.chars().count();
    let distance = |candidate: &'a Name| {
        let other_length = candidate.chars().count();
        let tolerance = length.max(other_length) / 3;
        if candidate == name || length.max(other_length) > MAX_LENGTH {
            return None;
        }
        let other = candidate.to_lowercase();
        // An abbreviation, such as `Nat` for `Natural`, counts as the largest slip allowed.
        let abbreviates = length.min(other_length) >= 3
            && (lowercase.starts_with(&other) || other.starts_with(&lowercase));
        let edits = (length.abs_diff(other_length) <= tolerance)
            .then(|| strsim::osa_distance(&lowercase, &other));
        let distance =
            edits.filter(|&edits| edits <= tolerance).or(abbreviates.then_some(tolerance + 1))?;
        Some((distance, candidate))
    };
    candidates.into_iter().filter_map(distance).min().map(|(_, candidate)| candidate)
}

/// Makes up names that are not taken: `n`, then `n2`, and so on.
#[derive(Default)]
pub struct FreshNames {
    taken: FxHashSet<Name>,
    last_numbers: FxHashMap<Name, usize>,
}

impl FreshNames {
    pub fn avoiding(taken: impl IntoIterator<Item = Name>) -> Self {
        Self { taken: taken.into_iter().collect(), last_numbers: FxHashMap::default() }
    }

    pub fn like(&mut self, stem: &str) -> Name {
        let number = self.last_numbers.entry(stem.into()).or_default();
        loop {
            *number += 1;
            let name: Name =
                if *number == 1 { stem.into() } else { format!("{stem}{number}").into() };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    /// A variable is named after its sort: `$n` for a `Nat`.
    pub fn for_sort(&mut self, sort: Option<&Sort>) -> Name {
        let initial = sort.and_then(|sort| {
            if sort.is_function() { Some('f') } else { sort.name()?.as_str().chars().next() }
        });
        self.like(
            &initial
                .filter(|initial| initial.is_alphabetic())
                .unwrap_or('x')
                .to_lowercase()
                .to_string(),
        )
    }
}

/// Such as `$to - 2 * $from - 1`: what is added comes before what is taken away.
pub fn written_sum(sum: &Linear, name: impl Fn(Unknown) -> String) -> String {
    let named =
        sum.terms().iter().map(|(unknown, coefficient)| (Some(name(*unknown)), coefficient));
    let has_constant = !sum.constant.is_zero() || sum.terms().is_empty();
    let mut parts: Vec<_> = named.chain(has_constant.then_some((None, &sum.constant))).collect();
    parts.sort_by_key(|(_, coefficient)| coefficient.is_negative());
    let part = |(index, (name, coefficient)): (usize, (Option<String>, &Rational))| {
        let sign =
            [["", "-"], [" + ", " - "]][index.min(1)][usize::from(coefficient.is_negative())];
        match name {
            None => format!("{sign}{}", coefficient.abs()),
            Some(name) if coefficient.abs() == Rational::ONE => format!("{sign}{name}"),
            Some(name) => format!("{sign}{} * {name}", coefficient.abs()),
        }
    };
    parts.into_iter().enumerate().map(part).collect()
}
