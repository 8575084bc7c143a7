//! A proof by arithmetic, with its measures in the names that the program uses.

use std::collections::BTreeSet;

use arithmetic::Linear;
use prover::evidence::TerminationProof;
use prover::evidence::termination::integers::{
    Component, IntegerProof, Kind, Place, Rank, Reasoning,
};
use prover::evidence::termination::{Derived, Method, Stage};
use rewriting::{Head, Program, RuleId, SymbolId, System, Terms};

use super::Paragraph;
use super::termination::Narrator;
use crate::wording::{ordinal, written_sum};

/// How many measures a hover names.
const MAX_NAMED: usize = 3;

struct Names<'a> {
    system: &'a System,
    terms: &'a Terms,
    derived: &'a [Derived],
    group: &'a [SymbolId],
    proof: &'a IntegerProof,
}

/// A clause that says why it ends. `None` if the proof does no arithmetic.
pub fn integer_reason(
    Program { system, terms }: &Program,
    proof: &TerminationProof,
) -> Option<String> {
    let mut clauses: Vec<String> = Vec::new();
    let parts = proof
        .methods
        .iter()
        .filter_map(|method| if let Method::Integers(own) = method { Some(own) } else { None });
    for part in parts.clone() {
        let names = Names {
            system,
            terms,
            derived: proof.vocabulary.derived(),
            group: &proof.group,
            proof: part,
        };
        for clause in part.reasoning.iter().filter_map(|step| names.falling(step)) {
            clauses.extend(Some(clause).filter(|own| !clauses.contains(own)));
        }
    }
    parts.clone().next()?;
    let has_other_measure = proof.methods.iter().any(|own| {
        matches!(own, Method::Subterm { .. } | Method::SizeChange { .. } | Method::Reduction(_))
    });
    clauses
        .extend(has_other_measure.then(|| "another measure of its arguments gets smaller".into()));
    Some(match clauses.len() {
        0 => "its conditions keep a recursive call from leading back to itself forever".into(),
        1..=MAX_NAMED => clauses.join(", or else "),
        _ => {
            "on each call one of several measures of its arguments falls, and none can fall forever"
                .into()
        }
    })
}

impl Narrator<'_> {
    pub fn integers(
        &self,
        stage: &Stage,
        proof: &IntegerProof,
        whole: &TerminationProof,
    ) -> Vec<Paragraph> {
        let names = Names {
            system: self.framework.system,
            terms: self.framework.terms,
            derived: whole.vocabulary.derived(),
            group: &whole.group,
            proof,
        };
        let mut bounds = Vec::new();
        for ((function, measure), summary) in &proof.summaries {
            let result = measured(measure.kind, &format!("{}(…)", self.name(*function)));
            for (sign, bound) in summary
                .lower
                .iter()
                .map(|own| ("≥", own))
                .chain(summary.upper.iter().map(|own| ("≤", own)))
            {
                bounds.push(format!(
                    "{result} {sign} {}",
                    names.sum(*function, &summary.components, bound)
                ));
            }
        }
        let mut paragraphs = vec![Paragraph::new(
            "Describe each call by its integers and by the sizes of its other data. A size counts the constructors that have arguments.",
            [],
        )];
        paragraphs.extend((!bounds.is_empty()).then(|| {
            Paragraph::new(
                "These hold of what functions give, as each case keeps them if the calls in it do.",
                bounds,
            )
        }));
        paragraphs.extend(proof.reasoning.iter().filter_map(|step| self.reasoning(&names, step)));
        let is_left = |pair| stage.results.iter().any(|result| result.pairs().contains(pair));
        let removed = stage.problem.pairs().iter().filter(|&pair| !is_left(pair));
        paragraphs.push(Paragraph::new(
            "What cannot follow itself, by the conditions on the numbers, is left out at each turn. So these calls cannot happen forever, and are set aside.",
            removed.map(|pair| self.call(pair)),
        ));
        paragraphs
    }

    fn reasoning(&self, names: &Names, step: &Reasoning) -> Option<Paragraph> {
        let line = |symbol, sum: &Linear, relation| {
            format!("in {}:  {}{relation}", self.name(symbol), names.at_call(symbol, sum))
        };
        let lines = |rank: &Rank, relation| {
            Vec::from_iter(rank.iter().map(|(place, sum)| line(place.symbol, sum, relation)))
        };
        Some(match step {
            Reasoning::Cycles | Reasoning::GiveUp => return None,
            Reasoning::Bypass(place) if self.framework.is_waiting_call(place.symbol) => {
                return None;
            }
            Reasoning::Bypass(place) => Paragraph::new(
                format!(
                    "Take each call of `{}` together with the call that it makes (chaining).",
                    self.name(place.symbol)
                ),
                [],
            ),
            Reasoning::LookAhead => {
                Paragraph::new("Tell calls apart by the case that they will take next.", [])
            }
            Reasoning::Rank(rank) => Paragraph::new(
                "No call raises this measure (a ranking function). A call that lowers it while it is not negative can happen only so often.",
                lines(rank, ""),
            ),
            Reasoning::Phases(ranks) => Paragraph::new(
                "Each call lowers the first of these measures. Once one is negative, each call lowers the next. The last is never negative (a multiphase ranking function).",
                ranks.iter().flat_map(|rank| lines(rank, "")),
            ),
            Reasoning::Invariant(invariant, _) => Paragraph::new(
                "Some calls make this true, and all keep it so (an invariant). So either those calls stop, or it holds from then on. Both are dealt with.",
                invariant.iter().flat_map(|(place, sums)| {
                    sums.iter().map(|sum| line(place.symbol, sum, " ≥ 0"))
                }),
            ),
            Reasoning::OnceAndForAll(condition) => Paragraph::new(
                "Once this holds, each call keeps it so. So it never holds, or it does from some call on. Both are dealt with.",
                lines(condition, " ≥ 0"),
            ),
        })
    }
}

impl Names<'_> {
    /// Such as "`$to - $from` falls and stays above 0".
    fn falling(&self, step: &Reasoning) -> Option<String> {
        let ranks = match step {
            Reasoning::Rank(rank) => std::slice::from_ref(rank),
            Reasoning::Phases(ranks) => ranks,
            _ => return None,
        };
        let clause = |(index, rank): (usize, &Rank)| {
            let varying = rank.iter().filter(|(_, sum)| sum.as_constant().is_none());
            let measure = |(place, sum): (&Place, &Linear)| {
                let owner =
                    format!(" in `{}`", self.system.symbol(self.function_of(place.symbol)).name);
                let sum_of = self.at_call(place.symbol, &sum.without_constant());
                (
                    format!("`{sum_of}`{}", if self.group.len() > 1 { &owner } else { "" }),
                    -&sum.plus(1).constant,
                )
            };
            let sums = BTreeSet::from_iter(varying.map(measure));
            let (sum, bound) = sums.first()?;
            Some(match () {
                _ if sums.iter().any(|(other, _)| other != sum) => {
                    "a measure that depends on the case falls".into()
                }
                _ if index + 1 < ranks.len() => format!("{sum} falls"),
                _ if *bound == (-1).into() => format!("{sum} falls and is never negative"),
                _ => format!("{sum} falls and stays above {bound}"),
            })
        };
        let clauses: Vec<_> = ranks.iter().enumerate().filter_map(clause).collect();
        (!clauses.is_empty()).then(|| clauses.join(", and in the end "))
    }

    /// A sum of the components of a call in a chain.
    fn at_call(&self, symbol: SymbolId, sum: &Linear) -> String {
        self.sum(
            self.function_of(symbol),
            self.proof.components.get(&symbol).map_or(&[], Vec::as_slice),
            sum,
        )
    }

    fn function_of(&self, symbol: SymbolId) -> SymbolId {
        let derivation =
            |own: SymbolId| self.derived.get(own.index().checked_sub(self.system.symbol_count())?);
        let origin = |&own: &SymbolId| match derivation(own)? {
            Derived::Call(function) | Derived::Waiting { function, .. } => Some(*function),
            _ => None,
        };
        std::iter::successors(Some(symbol), origin).last().unwrap_or(symbol)
    }

    fn sum(&self, function: SymbolId, components: &[Component], sum: &Linear) -> String {
        written_sum(sum, |unknown| self.component(function, &components[unknown as usize]))
    }

    /// By the variable that a case has there, if one does. Recursive cases go first.
    fn component(&self, function: SymbolId, Component { argument, measure }: &Component) -> String {
        let variable = |&rule| {
            let rule = self.system.rule(rule);
            let step = |term, &(constructor, index): &(_, usize)| {
                (self.terms.symbol(term) == Some(constructor))
                    .then(|| self.terms.arguments(term)[index])
            };
            let part = measure
                .path
                .iter()
                .try_fold(*self.terms.arguments(rule.left).get(*argument)?, step)?;
            let Head::Variable(variable) = self.terms.head(part) else { return None };
            Some(format!("${}", rule.variable_names[variable.index()]))
        };
        let unnamed = || {
            format!(
                "{}{} argument",
                if measure.path.is_empty() { "" } else { "part of " },
                ordinal(*argument)
            )
        };
        let is_recursive = |&rule: &RuleId| {
            let parts =
                self.system.rule(rule).computed_terms().flat_map(|own| self.terms.occurrences(own));
            parts.filter_map(|own| self.terms.symbol(own)).any(|own| self.group.contains(&own))
        };
        let mut rules = self.system.rules_for(function).to_vec();
        rules.sort_by_cached_key(|rule| !is_recursive(rule));
        measured(measure.kind, &rules.iter().find_map(variable).unwrap_or_else(unnamed))
    }
}

fn measured(kind: Kind, subject: &str) -> String {
    match kind {
        Kind::Magnitude => format!("|{subject}|"),
        Kind::Size => format!("size({subject})"),
        Kind::Integer | Kind::Truth | Kind::Constructor => subject.into(),
    }
}
