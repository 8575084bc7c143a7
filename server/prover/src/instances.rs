//! Closed instances of a term in which some facts about integers hold, with numbers near to 0.
//!
//! A system has only the numerals that it lists. So these searches work on an *extended* copy, to
//! which they add the numerals that they need. What they find has its meaning in that copy.

use arithmetic::{Formula, Inexact, Linear, Rational, small_model};
use rewriting::{
    BigInt, Budget, Computed, Head, Operator, OutOfBudget, Program, SortName, Substitution,
    SymbolId, System, TermId, Variable,
};

use crate::evidence::{Fact, Numbers};
use crate::search::Search;

/// The facts do not tell all that matters, so the first numbers may not do.
const MODELS: usize = 3;
const CLOSINGS_PER_MODEL: usize = 6;
/// How often a model may be wrong about a product or a quotient.
const MAX_CORRECTIONS: usize = 24;
/// Each round gets one calculation further, at least.
const MAX_NUMERAL_ROUNDS: usize = 32;

/// The ways for guards to come out that are looked at, in one search for an example.
pub const SITUATIONS: usize = 12;

/// Runs `task` with an extended system, if the cases of `function` have integers, and keeps that.
pub fn extending<T>(
    program: &mut Program,
    function: SymbolId,
    budget: &mut Budget,
    task: impl FnOnce(&mut Search, Option<&mut System>) -> T,
) -> T {
    let Program { system, terms } = &*program;
    let parts = system.rules_for(function).iter().flat_map(|&rule| system.rule(rule).terms());
    let heads = parts.flat_map(|part| terms.subterms(part)).filter_map(|own| terms.symbol(own));
    let has_integers = system.truth.is_some()
        && heads
            .map(|head| system.symbol(head))
            .any(|head| head.is_numeral() || head.operator().is_some_and(Operator::takes_integers));
    let mut extended = has_integers.then(|| system.clone());
    let found = task(&mut Search::new(program, budget), extended.as_mut());
    if let Some(extended) = extended {
        program.system = extended;
    }
    found
}

impl Search<'_> {
    /// The first that `test` makes of an instance of `term`. It gets the closing substitution.
    pub fn find_instance<T>(
        &mut self,
        extended: &mut System,
        term: TermId,
        facts: &[Fact],
        test: impl Fn(&mut Search, &Substitution) -> Result<Option<T>, OutOfBudget>,
    ) -> Result<Option<T>, OutOfBudget> {
        let mut numbers = Numbers::default();
        let readings =
            facts.iter().filter_map(|fact| fact.read(extended, self.terms, &mut numbers));
        let mut formulas: Vec<_> = readings.flat_map(|own| [own.holds, own.is_defined]).collect();
        let unknowns = self.integer_variables(term, &numbers)?;
        let shown: Vec<_> = unknowns.iter().map(|(_, unknown)| unknown.clone()).collect();
        formulas.append(&mut numbers.definitions.facts);
        for _ in 0..MODELS {
            let inexact = &numbers.definitions.inexact;
            let Some(model) = exact_model(&mut formulas, &shown, inexact, self.budget)? else {
                break;
            };
            let values: Vec<_> = shown.iter().map(|unknown| unknown.value(&model)).collect();
            let is_other = |(unknown, value): (_, &Rational)| {
                Formula::equal(unknown, &value.clone().into()).negated()
            };
            formulas.push(Formula::any(shown.iter().zip(&values).map(is_other)));
            let numerals = unknowns.iter().zip(&values).map(|((variable, _), value)| {
                Some((*variable, self.numeral(extended, &value.to_integer())?))
            });
            let Some(mut bindings) = numerals.collect::<Option<Vec<_>>>() else { continue };
            bindings.extend(facts.iter().filter_map(|&fact| self.fixed_data(extended, fact)));
            let chosen: Substitution = bindings.iter().copied().collect();
            let rest = self.apply(&chosen, term)?;
            let closings = Search::over(extended, self.terms, self.budget)
                .closings(rest, CLOSINGS_PER_MODEL)?;
            for closing in closings {
                let values = self.terms.variables(term).into_iter().map(|variable| {
                    let own = self.terms.variable(variable);
                    let own = chosen.apply(self.terms, own);
                    (variable, closing.apply(self.terms, own))
                });
                let closing: Substitution = values.collect();
                if let Some(found) = self.adding_numerals(extended, |own| test(own, &closing))? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// `None` where the program gives these digits another meaning, or cases.
    pub fn numeral(&mut self, extended: &mut System, value: &BigInt) -> Option<TermId> {
        let digits = value.to_string();
        let is_taken = |id| {
            let symbol = extended.symbol(id);
            symbol.name == digits && (!symbol.is_numeral() || extended.is_defined(id))
        };
        (!extended.symbols().any(is_taken)).then(|| self.terms.apply(extended.numeral(value), &[]))
    }

    /// The variable that `fact` says is some value other than an integer, with that value.
    pub fn fixed_data(&mut self, system: &System, fact: Fact) -> Option<(Variable, TermId)> {
        let (subject, value) = match fact {
            Fact::Same(subject, value, true) => (subject, value),
            Fact::Gives(subject, truth) => {
                (subject, self.terms.apply(system.truth?[usize::from(truth)], &[]))
            }
            _ => return None,
        };
        let Head::Variable(variable) = self.terms.head(subject) else { return None };
        let is_data = |part| self.terms.symbol(part).is_some_and(|own| !system.is_defined(own));
        let is_fixed = self.terms.occurrences(value).all(is_data)
            && !fact.is_about_integers(system, self.terms);
        is_fixed.then_some((variable, value))
    }

    /// Those of `term` that `numbers` has read and that may be integers, each with its unknown.
    pub fn integer_variables(
        &mut self,
        term: TermId,
        numbers: &Numbers,
    ) -> Result<Vec<(Variable, Linear)>, OutOfBudget> {
        let mut found = Vec::new();
        for (variable, sort) in self.variable_sorts(term)?.unwrap_or_default() {
            let own = self.terms.variable(variable);
            let unknown = numbers.operands.iter().find(|&&(operand, _)| operand == own);
            if sort.is_none_or(|sort| sort.name().is_none_or(|name| *name == SortName::Int)) {
                found.extend(unknown.map(|(_, unknown)| (variable, unknown.clone())));
            }
        }
        Ok(found)
    }

    /// Runs `task` again for as long as it fails for want of a numeral.
    fn adding_numerals<T>(
        &mut self,
        extended: &mut System,
        task: impl Fn(&mut Search) -> Result<Option<T>, OutOfBudget>,
    ) -> Result<Option<T>, OutOfBudget> {
        for _ in 0..MAX_NUMERAL_ROUNDS {
            let mut search = Search::over(extended, self.terms, self.budget);
            let (found, lacking) = (task(&mut search)?, search.lacking_numerals);
            if found.is_some() || lacking.is_empty() {
                return Ok(found);
            }
            for value in &lacking {
                self.budget.spend(extended.symbol_count())?;
                extended.numeral(value);
            }
        }
        Ok(None)
    }
}

/// A small model that is right about products and quotients too. What it learns goes to `formulas`.
fn exact_model(
    formulas: &mut Vec<Formula>,
    shown: &[Linear],
    inexact: &[Inexact],
    budget: &mut Budget,
) -> Result<Option<Vec<Rational>>, OutOfBudget> {
    for _ in 0..MAX_CORRECTIONS {
        let Some(model) = small_model(formulas, shown, budget)? else { break };
        let known = formulas.len();
        let corrections = inexact.iter().flat_map(|own| corrections(own, &model));
        formulas.extend(corrections.filter(|correction| !correction.holds(&model)));
        if formulas.len() == known {
            return Ok(Some(model));
        }
    }
    Ok(None)
}

/// What `operation` gives at the operands that `model` has.
fn corrections(operation: &Inexact, model: &[Rational]) -> Vec<Formula> {
    let Inexact { operator, operands, result } = operation;
    let values = operands.each_ref().map(|operand| operand.value(model));
    let [this, that] =
        [0, 1].map(|side| Formula::equal(&operands[side], &values[side].clone().into()).negated());
    let gives = |value: Linear| Formula::equal(result, &value);
    if *operator == Operator::Multiply {
        return vec![
            Formula::any([this, gives(operands[1].times(&values[0]))]),
            Formula::any([that, gives(operands[0].times(&values[1]))]),
        ];
    }
    match operator.compute(&[&values[0].to_integer(), &values[1].to_integer()]) {
        Some(Computed::Integer(value)) => vec![Formula::any([this, that, gives(value.into())])],
        _ => Vec::new(),
    }
}
