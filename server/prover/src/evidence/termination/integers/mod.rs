//! Termination by arithmetic, after Fuhs, Giesl, Plücker, Schneider-Kamp and Falke, and after T2.
//!
//! Each call in a chain is described by numbers: the integers in its arguments, and the sizes of the
//! other data. Each pair is then a transition on those numbers. A pair that no endless run of the
//! transitions keeps going through is left out.
//!
//! This speaks of the chains that the program itself has, with its own guards and operators. The plain
//! rules that stand in for those allow more. So a problem stands for the program's own chains from here on,
//! whose arguments end in the program. Other methods need no more than that.
//!
//! An argument is measured by its result, so it must not change from one call to the next. That is so if
//! it has been computed, and if all overlaps join, as a term that ends then has one result (Newman).
//! Otherwise only the operands of a guard are known, as they are values. A term is then measured by one
//! of its results, and a result of what it becomes is one of its own.

mod abstraction;
mod callers;
mod calls;
mod measure;
mod transitions;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rewriting::{SymbolId, TermId};
use rustc_hash::FxHashMap;

pub use self::abstraction::{Abstraction, Value};
pub use self::callers::SafeCallers;
use self::calls::recursive_functions;
pub use self::calls::{CaseResult, Summaries, Summary};
pub use self::measure::{Component, Kind, Measure};
use self::transitions::Outline;
pub use self::transitions::{Invariant, Place, Rank, Reasoning, Transition};
use super::{Derived, Framework, Pair, Problem};
use crate::evidence::{Rejection, require};

/// By the symbol of a call in a chain.
pub type Components = BTreeMap<SymbolId, Vec<Component>>;

#[derive(Clone, Debug)]
pub struct IntegerProof {
    pub components: Components,
    pub summaries: Summaries,
    /// Each is for the last system that is still open.
    pub reasoning: Vec<Reasoning>,
}

/// What is taken to hold of the terms in one problem.
pub struct Theory {
    /// Each variable stands for a term with one result.
    has_settled_arguments: bool,
    /// For the symbol that waits in place of a `&&` or `||`: the truth value that decides it, and its right
    /// operand, which has the variables of its case.
    lazy_operations: FxHashMap<SymbolId, (bool, TermId)>,
    /// The symbols of the calls in a chain that wait for a test.
    waiting_calls: BTreeSet<SymbolId>,
    recursive: BTreeSet<SymbolId>,
    /// They are checked with the proof.
    pub summaries: Summaries,
    /// By function that is written out, whether some case seems to fit each call.
    exhaustive: RefCell<FxHashMap<SymbolId, bool>>,
}

impl Framework<'_> {
    pub fn theory(&mut self, problem: &Problem, summaries: Summaries) -> Result<Theory, Rejection> {
        let (system, terms, rules) = (self.system, &*self.terms, &problem.rules);
        require(
            rules.is_original && problem.pairs.iter().all(|pair| pair.generation == 0),
            Rejection::NotApplicable,
        )?;
        require(!system.rewrites_built_in_values(), Rejection::NotApplicable)?;
        self.budget.spend(rules.list().iter().map(|rule| terms.size(rule.right)).sum())?;
        let lazy_operation = |(index, derived): (usize, &Derived)| {
            let symbol = SymbolId((system.symbol_count() + index) as u32);
            let (Derived::Waiting { .. }, &[decided, passing]) = (derived, rules.of(symbol)) else {
                return None;
            };
            let deciding = terms.symbol(rules.list()[decided].right)? == system.truth?[1];
            Some((symbol, (deciding, rules.list()[passing].right)))
        };
        Ok(Theory {
            has_settled_arguments: problem.is_innermost() || system.is_locally_confluent,
            lazy_operations: self
                .vocabulary
                .derived()
                .iter()
                .enumerate()
                .filter_map(lazy_operation)
                .collect(),
            waiting_calls: problem
                .pairs
                .iter()
                .flat_map(|pair| [pair.left, pair.right])
                .filter_map(|side| terms.symbol(side))
                .filter(|&own| self.is_waiting_call(own))
                .collect(),
            recursive: recursive_functions(system, terms),
            summaries,
            exhaustive: RefCell::default(),
        })
    }

    pub fn is_waiting_call(&self, symbol: SymbolId) -> bool {
        matches!(self.derivation_of(symbol), Some(Derived::Call(called)) if self.derivation_of(called).is_some())
    }

    pub fn abstraction<'s>(&'s mut self, theory: &'s Theory) -> Abstraction<'s> {
        Abstraction::new(self.system, self.terms, theory, self.budget)
    }

    /// Those of each pair, by its index.
    pub fn transitions(
        &mut self,
        pairs: &[Pair],
        theory: &Theory,
        components: &Components,
    ) -> Result<Vec<Transition>, Rejection> {
        let mut system = Vec::new();
        for (index, pair) in pairs.iter().enumerate() {
            let mut abstraction = self.abstraction(theory);
            let (_, outline) = abstraction.outline(pair, index, components)?;
            system.extend(Transition::all_where(
                outline,
                &abstraction.definitions.facts,
                abstraction.budget,
            )?);
        }
        Ok(system)
    }

    pub(super) fn reason_about_integers(
        &mut self,
        problem: &Problem,
        proof: &IntegerProof,
    ) -> Result<Problem, Rejection> {
        let system = self.checked_transitions(problem, proof)?;
        let unsolved = self.follow(system, &proof.reasoning)?;
        Ok(problem.with_pairs(unsolved.into_iter().map(|index| problem.pairs[index]).collect()))
    }

    fn checked_transitions(
        &mut self,
        problem: &Problem,
        proof: &IntegerProof,
    ) -> Result<Vec<Transition>, Rejection> {
        let theory = self.theory(problem, proof.summaries.clone())?;
        self.abstraction(&theory).verify_summaries()?;
        self.transitions(&problem.pairs, &theory, &proof.components)
    }

    /// Gives the pairs of the systems that are left unsolved.
    fn follow(
        &mut self,
        system: Vec<Transition>,
        reasoning: &[Reasoning],
    ) -> Result<BTreeSet<usize>, Rejection> {
        let (mut open, mut unsolved) = (vec![system], Vec::new());
        for step in reasoning {
            let system = open.pop().ok_or(Rejection::NotApplicable)?;
            open.extend(step.apply(&system, self.budget)?);
            unsolved.extend(matches!(step, Reasoning::GiveUp).then_some(system));
        }
        Ok(open
            .into_iter()
            .chain(unsolved)
            .flatten()
            .flat_map(|transition| transition.pairs)
            .collect())
    }
}

impl Abstraction<'_> {
    /// What a pair asks about the components of its left side, given those of its right side.
    pub fn components_needed(
        &mut self,
        pair: &Pair,
        components: &Components,
    ) -> Result<Vec<Component>, Rejection> {
        let (arguments, _) = self.outline(pair, 0, components)?;
        Ok(self.components_used(&arguments).collect())
    }

    /// As the first thing done. What the left side must satisfy joins the facts.
    fn outline(
        &mut self,
        pair: &Pair,
        index: usize,
        components: &Components,
    ) -> Result<(Vec<Value>, Outline), Rejection> {
        let (system, terms) = (self.system, self.terms);
        let place = |side| {
            Ok::<_, Rejection>(Place {
                symbol: terms.symbol(side).ok_or(Rejection::NotApplicable)?,
                variant: 0,
            })
        };
        let (from, to) = (place(pair.left)?, place(pair.right)?);
        let [before, after] =
            [from, to].map(|own| components.get(&own.symbol).map_or(&[][..], Vec::as_slice));
        // Only a pair with a waiting call stands for just one case.
        let guard = pair
            .origin
            .filter(|_| {
                [from, to].iter().any(|own| self.theory.waiting_calls.contains(&own.symbol))
            })
            .and_then(|origin| system.rule(origin.rule).guard);
        let operands =
            guard.map(|guard| system.operand_variables(terms, guard)).unwrap_or_default();
        let has_settled_arguments = self.theory.has_settled_arguments;
        let is_settled = |variable| {
            has_settled_arguments
                || terms.variables(variable).iter().all(|own| operands.contains(own))
        };
        let arguments = self.any_call(terms.arguments(pair.left).len(), before)?;
        let (condition, scope) =
            self.matching(terms.arguments(pair.left), &arguments, is_settled)?;
        let passed = self.values(terms.arguments(pair.right), scope)?;
        let next = self.components(&passed, after)?;
        self.definitions.facts.push(condition);
        // The waiting call has lost the integers that the guard was tested on. In `.itrs` a guard is one test.
        let has_any_integer = |&guard: &TermId| {
            terms
                .occurrences(guard)
                .filter_map(|own| terms.symbol(own))
                .any(|own| self.is_any_integer(own))
        };
        if let Some(guard) = guard.filter(has_any_integer)
            && self.theory.waiting_calls.contains(&from.symbol)
        {
            let guard = self.value(guard, scope)?;
            let [_, holds] = self.conditions(guard)?;
            self.definitions.facts.push(holds);
        }
        let unknown_count = self.definitions.unknown_count();
        Ok((arguments, Outline { from, to, next, pair: index, width: before.len(), unknown_count }))
    }
}
