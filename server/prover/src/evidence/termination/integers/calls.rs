//! What a call comes to: its function's cases written out, or else a summary of them.

use std::collections::{BTreeMap, BTreeSet};

use arithmetic::{Formula, Linear, implies};
use rewriting::{Rule, SymbolId, System, Terms};

use super::abstraction::{Abstraction, Value};
use super::transitions::is_proper;
use super::{Component, Kind, Measure};
use crate::evidence::{Rejection, require};

const MAX_NESTED_CALLS: usize = 5;
const MAX_CASES: usize = 12;

/// Bounds on one measure of the result of each call that ends.
///
/// They are proved by induction on the call's computation, case by case. No lower bound exceeds an upper
/// one, so for a stuck call there is a number between them too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// The unknowns of the bounds.
    pub components: Vec<Component>,
    pub lower: Vec<Linear>,
    pub upper: Vec<Linear>,
}

pub type Summaries = BTreeMap<(SymbolId, Measure), Summary>;

/// One case of a function on any call, whose components are the first unknowns.
pub struct CaseResult {
    pub premises: Vec<Formula>,
    pub result: Linear,
}

impl Abstraction<'_> {
    /// `None` if nothing is known of it.
    pub(super) fn result_of_call(
        &mut self,
        function: SymbolId,
        arguments: &[Value],
        measure: &Measure,
    ) -> Result<Option<Linear>, Rejection> {
        let (system, theory) = (self.system, self.theory);
        // A constructor with cases may be part of a value, whose numbers are not ours to choose.
        if !theory.has_settled_arguments
            || system.entry(function).has_hidden_rules
            || system.symbol(function).builds_values()
        {
            return Ok(None);
        }
        if !theory.recursive.contains(&function) {
            let is_small = self.inlined.len() < MAX_NESTED_CALLS
                && system.rules_for(function).len() <= MAX_CASES;
            return if is_small {
                self.inline(function, arguments, measure).map(Some)
            } else {
                Ok(None)
            };
        }
        let Some(summary) = theory.summaries.get(&(function, measure.clone())) else {
            self.unsummarised.push((function, measure.clone()));
            return Ok(None);
        };
        let (numbers, result) =
            (self.components(arguments, &summary.components)?, self.any_number(measure.kind));
        self.definitions.facts.push(summary.bounds(&result, |own| numbers[own as usize].clone()));
        Ok(Some(result))
    }

    /// A stuck call measures as a case that seems to fit it. If there may be none, it measures 0.
    fn inline(
        &mut self,
        function: SymbolId,
        arguments: &[Value],
        measure: &Measure,
    ) -> Result<Linear, Rejection> {
        self.inlined.push(function);
        let (result, mut cases) = (self.any_number(measure.kind), Vec::new());
        for &rule in self.system.rules_for(function) {
            let (condition, right) = self.case(self.system.rule(rule), arguments)?;
            cases.push(Formula::all([
                condition,
                Formula::equal(&result, &self.number(right, measure)?),
            ]));
        }
        cases.extend(
            (!self.always_seems_to_fit(function)?).then(|| Formula::equal(&result, &0.into())),
        );
        self.definitions.facts.push(Formula::any(cases));
        self.inlined.pop();
        Ok(result)
    }

    fn always_seems_to_fit(&mut self, function: SymbolId) -> Result<bool, Rejection> {
        if let Some(&known) = self.theory.exhaustive.borrow().get(&function) {
            return Ok(known);
        }
        let system = self.system;
        let mut apart = Abstraction::new(system, self.terms, self.theory, self.budget);
        apart.inlined.clone_from(&self.inlined);
        // It must hold for each call, also one whose arguments make the guards say more.
        apart.has_only_integers = true;
        let arguments = apart.any_call(system.symbol(function).arity, &[])?;
        let conditions = system
            .rules_for(function)
            .iter()
            .map(|&rule| Ok(apart.case(system.rule(rule), &arguments)?.0));
        let some_case = Formula::any(conditions.collect::<Result<Vec<_>, Rejection>>()?);
        let is_exhaustive = implies(&apart.definitions.facts, &some_case, apart.budget)?;
        self.theory.exhaustive.borrow_mut().insert(function, is_exhaustive);
        Ok(is_exhaustive)
    }

    /// What holds if it applies, and its right side.
    fn case(&mut self, rule: &Rule, arguments: &[Value]) -> Result<(Formula, Value), Rejection> {
        let (mut condition, scope) =
            self.matching(self.terms.arguments(rule.left), arguments, |_| true)?;
        if let Some(guard) = rule.guard {
            let guard = self.value(guard, scope)?;
            let [_, holds] = self.conditions(guard)?;
            condition = Formula::all([condition, holds]);
        }
        Ok((condition, self.value(rule.right, scope)?))
    }

    /// As the first thing done. Gives the call's arguments too.
    pub fn case_result(
        &mut self,
        rule: &Rule,
        components: &[Component],
        measure: &Measure,
    ) -> Result<(Vec<Value>, CaseResult), Rejection> {
        let arguments = self.any_call(self.terms.arguments(rule.left).len(), components)?;
        let (condition, right) = self.case(rule, &arguments)?;
        let result = self.number(right, measure)?;
        Ok((
            arguments,
            CaseResult { premises: [&self.definitions.facts[..], &[condition]].concat(), result },
        ))
    }

    /// As the first thing done: whether some number of this kind lies within `summary` for every call.
    pub fn leaves_room(
        &mut self,
        function: SymbolId,
        kind: Kind,
        summary: &Summary,
    ) -> Result<bool, Rejection> {
        self.any_call(self.system.symbol(function).arity, &summary.components)?;
        let (least, most) = (
            matches!(kind, Kind::Size | Kind::Truth).then(|| 0.into()),
            (kind == Kind::Truth).then(|| 1.into()),
        );
        let below_all = |lower| {
            Formula::all(
                summary.upper.iter().chain(&most).map(|upper| Formula::at_least(upper, lower)),
            )
        };
        let has_room = Formula::all(summary.lower.iter().chain(&least).map(below_all));
        Ok(implies(&self.definitions.facts, &has_room, self.budget)?)
    }

    /// With all of the theory's summaries assumed for the calls that a case makes.
    pub(super) fn verify_summaries(&mut self) -> Result<(), Rejection> {
        let (system, terms, theory) = (self.system, self.terms, self.theory);
        for summary in theory.summaries.values() {
            let mut bounds = summary.lower.iter().chain(&summary.upper);
            require(
                bounds.all(|own| is_proper(own, summary.components.len())),
                Rejection::NotApplicable,
            )?;
        }
        for ((function, measure), summary) in &theory.summaries {
            require(theory.recursive.contains(function), Rejection::NotApplicable)?;
            let leaves_room = Abstraction::new(system, terms, theory, self.budget).leaves_room(
                *function,
                measure.kind,
                summary,
            )?;
            require(leaves_room, Rejection::NotApplicable)?;
            for &rule in system.rules_for(*function) {
                let mut own = Abstraction::new(system, terms, theory, self.budget);
                let (_, CaseResult { premises, result }) =
                    own.case_result(system.rule(rule), &summary.components, measure)?;
                require(
                    implies(&premises, &summary.bounds(&result, Linear::unknown), self.budget)?,
                    Rejection::MayGrow,
                )?;
            }
        }
        Ok(())
    }
}

impl Summary {
    pub fn bounds(&self, result: &Linear, component: impl Fn(u32) -> Linear) -> Formula {
        let lower = self
            .lower
            .iter()
            .map(|bound| Formula::at_least(result, &bound.substituted(&component)));
        let upper = self
            .upper
            .iter()
            .map(|bound| Formula::at_least(&bound.substituted(&component), result));
        Formula::all(lower.chain(upper))
    }
}

/// Functions of which every cycle of calls has one. Where there is a choice, they are not those that only
/// branch on a truth value, of which a summary could say little.
pub fn recursive_functions(system: &System, terms: &Terms) -> BTreeSet<SymbolId> {
    let rules = |function| system.rules_for(function).iter().map(|&rule| system.rule(rule));
    let callees = |function| {
        let subterms =
            rules(function).flat_map(Rule::computed_terms).flat_map(|term| terms.subterms(term));
        Vec::from_iter(subterms.filter_map(|term| terms.symbol(term)))
    };
    let is_truth =
        |&term| terms.symbol(term).zip(system.truth).is_some_and(|(own, both)| both.contains(&own));
    let mut roots: Vec<_> = system.symbols().collect();
    roots.sort_by_key(|&function| {
        rules(function).any(|rule| terms.arguments(rule.left).iter().any(is_truth))
    });
    // By symbol: whether it is still being visited, once it has been reached.
    let (mut recursive, mut is_open) = (BTreeSet::new(), vec![None; roots.len()]);
    let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, false)).collect();
    while let Some((function, is_left)) = pending.pop() {
        match is_open[function.index()] {
            _ if is_left => is_open[function.index()] = Some(false),
            Some(true) => recursive.extend([function]),
            Some(false) => {}
            None => {
                is_open[function.index()] = Some(true);
                pending.push((function, true));
                pending.extend(callees(function).into_iter().map(|callee| (callee, false)));
            }
        }
    }
    recursive
}
