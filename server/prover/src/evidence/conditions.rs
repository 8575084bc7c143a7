//! The logic of guards: whether they exclude each other, and whether together they cover everything.
//!
//! A guard is read as a formula over *subjects*: the terms that it tests, such as `leq($x, $y)`.
//! Each subject has at most one result, provided that the functions in it are confluent, which
//! [`super::combine`] sees to. So it is enough to try each result that the guards can tell apart.
//! A choice of results is a *situation*. One that arithmetic rules out is dropped. Beyond that,
//! subjects are taken to be independent, which only adds situations that cannot occur.

use rewriting::{Operator, Rule, SortName, SymbolId, SymbolKind, TermId};
use rustc_hash::FxHashMap;

use super::Checker;
use super::facts::{Arithmetic, Fact};
use super::kernel::{Bindings, argument_pairs, matching, substitute};
use super::operators::Reaction;
use super::pairing::agree;

/// A larger guard is not looked into. This bounds the recursion here.
pub(super) const MAX_GUARD_SIZE: usize = 400;
const MAX_UNFOLDING_STEPS: usize = 24;
const MAX_SUBJECTS: usize = 200;
const MAX_WORK: usize = 200_000;
/// With fewer facts, a situation is finished sooner than arithmetic could rule it out halfway.
const FACTS_WORTH_PRUNING: usize = 4;

/// Whether all is well in a situation that could not be ruled out.
type Excuse<'e, 'a> = dyn FnMut(&mut Checker<'a>, &[Fact], &mut Arithmetic) -> bool + 'e;

enum Formula {
    Constant(bool),
    /// The subject is `true`. If it is no truth value, the formula is stuck.
    Holds(Subject),
    /// The subject is this value.
    Is(Subject, TermId),
    Not(Box<Formula>),
    /// `&&` or `||`, by the left operand that decides it.
    Lazy(bool, Box<Formula>, Box<Formula>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Term(TermId),
    Less(TermId, TermId),
    Same(TermId, TermId),
}

/// A subject's result. `None` is any value that no guard mentions.
type Outcome = Option<TermId>;

/// A search for outcomes under which some formulas are, or are not, all true.
struct Trial {
    /// False, then true.
    truth: [TermId; 2],
    outcomes: FxHashMap<Subject, Vec<Outcome>>,
    chosen: FxHashMap<Subject, Outcome>,
    /// What has been chosen, in order.
    facts: Vec<Fact>,
    arithmetic: Arithmetic,
    work: usize,
}

impl<'a> Checker<'a> {
    /// Whether no instance makes all of `guards` true.
    pub fn exclude_each_other(&mut self, guards: &[TermId]) -> bool {
        let conditions: Vec<_> = guards.iter().map(|&guard| (guard, true)).collect();
        self.wherever(&conditions, &mut |_, _, _| false)
    }

    /// Whether some case fits each instance of `call` on values, provided that what the guards
    /// test has a value.
    pub fn guards_cover(&mut self, function: SymbolId, call: TermId) -> bool {
        self.wherever_no_case_fits(function, call, &mut |_, _, _| false)
    }

    /// For a search: the first few situations in which each condition may give its truth value.
    pub fn situations(&mut self, conditions: &[(TermId, bool)], limit: usize) -> Vec<Vec<Fact>> {
        let mut found = Vec::new();
        self.wherever(conditions, &mut listing(&mut found, limit));
        found
    }

    /// For a search: the first few in which no case may fit `call`, and whether that is all of them.
    pub fn uncovered_situations(
        &mut self,
        function: SymbolId,
        call: TermId,
        limit: usize,
    ) -> (Vec<Vec<Fact>>, bool) {
        let mut found = Vec::new();
        let is_all = self.wherever_no_case_fits(function, call, &mut listing(&mut found, limit));
        (found, is_all)
    }

    /// Whether `excuse` accepts each situation in which all conditions give their truth values. Its
    /// facts are those that the conditions work out on their way there.
    pub(super) fn wherever(
        &mut self,
        conditions: &[(TermId, bool)],
        excuse: &mut Excuse<'_, 'a>,
    ) -> bool {
        let formula = |&(term, truth): &(_, bool)| self.formula(term, true).negated_if(!truth);
        let formulas: Vec<_> = conditions.iter().map(formula).collect();
        self.trial(&formulas, false)
            .is_some_and(|mut trial| trial.always_has(&formulas, false, self, excuse))
    }

    fn wherever_no_case_fits(
        &mut self,
        function: SymbolId,
        call: TermId,
        excuse: &mut Excuse<'_, 'a>,
    ) -> bool {
        let system = self.system;
        let rules = system.rules_for(function).iter().map(|&rule| system.rule(rule));
        let formulas: Vec<_> = rules.filter_map(|rule| self.when_it_fits(rule, call)).collect();
        self.trial(&formulas, true)
            .is_some_and(|mut trial| trial.always_has(&formulas, true, self, excuse))
    }

    /// A repeated variable, or a value in place of one of the call's variables, is a condition too.
    fn when_it_fits(&mut self, rule: &Rule, call: TermId) -> Option<Formula> {
        (self.terms.size(rule.left) <= MAX_GUARD_SIZE).then_some(())?;
        let (mut bindings, mut equations) = (Bindings::default(), Vec::new());
        let mut pending = vec![(rule.left, call)];
        while let Some((pattern, term)) = pending.pop() {
            match (self.terms.symbol(pattern), self.terms.symbol(term)) {
                (None, _) => equations.push((*bindings.entry(pattern).or_insert(term), term)),
                (_, None) if self.is_value(pattern) == Some(true) => {
                    equations.push((term, pattern))
                }
                (this, that) if this == that => {
                    pending.extend(argument_pairs(self.terms, pattern, term));
                }
                _ => return None,
            }
        }
        let mut formula = match rule.guard.map(|guard| substitute(self.terms, guard, &bindings)) {
            Some(guard) => self.formula(guard, true),
            None => Formula::Constant(true),
        };
        for (left, right) in equations.into_iter().filter(|(left, right)| left != right) {
            formula = Formula::Lazy(false, self.equation(left, right).into(), formula.into());
        }
        Some(formula)
    }

    fn formula(&mut self, guard: TermId, may_unfold: bool) -> Formula {
        if let Some(truth) = self.truth_of(guard) {
            return Formula::Constant(truth);
        }
        let is_small = self.terms.size(guard) <= MAX_GUARD_SIZE;
        let operator = self.system.operator(self.terms, guard).filter(|_| is_small);
        match (operator, self.terms.arguments(guard)) {
            (Some(Operator::Not), &[only]) => self.formula(only, may_unfold).negated_if(true),
            (Some(operator @ (Operator::And | Operator::Or)), &[left, right]) => {
                let [left, right] = [left, right].map(|side| self.formula(side, may_unfold).into());
                Formula::Lazy(operator == Operator::Or, left, right)
            }
            _ if may_unfold && is_small => {
                let unfolded = self.unfold(guard);
                self.formula(unfolded, false)
            }
            (Some(operator @ (Operator::Equal | Operator::Unequal)), &[left, right]) => {
                self.equation(left, right).negated_if(operator == Operator::Unequal)
            }
            (Some(operator @ (Operator::Less | Operator::AtLeast)), &[left, right]) => {
                Formula::Holds(Subject::Less(left, right)).negated_if(operator != Operator::Less)
            }
            (Some(operator @ (Operator::Greater | Operator::AtMost)), &[left, right]) => {
                Formula::Holds(Subject::Less(right, left)).negated_if(operator != Operator::Greater)
            }
            _ => Formula::Holds(Subject::Term(guard)),
        }
    }

    fn equation(&mut self, left: TermId, right: TermId) -> Formula {
        let [this, that] = [left, right].map(|side| self.fixed_top(side));
        if left == right || !agree(self.terms, this, that) {
            return Formula::Constant(left == right);
        }
        for (subject, value) in [(left, right), (right, left)] {
            // `&&` and `||` hand on whatever their right operand is, truth value or not.
            let gives_truth = self.system.operator(self.terms, subject).is_some_and(|operator| {
                !operator.gives_integer() && operator.deciding_truth().is_none()
            });
            match self.truth_of(value) {
                Some(truth) if gives_truth => {
                    return self.formula(subject, false).negated_if(!truth);
                }
                _ if self.is_value(value) == Some(true) => {
                    return Formula::Is(Subject::Term(subject), value);
                }
                _ => {}
            }
        }
        Formula::Holds(Subject::Same(left.min(right), left.max(right)))
    }

    /// Takes a few steps, outermost first, so that `isZero(succ($n))` is seen to be `false`. Cases
    /// with guards are left alone: the argument for confluence builds on those without.
    fn unfold(&mut self, mut term: TermId) -> TermId {
        for _ in 0..MAX_UNFOLDING_STEPS {
            self.guards.work_done += self.terms.size(term);
            let mut subterms = self.active_subterms(term).into_iter();
            let next = subterms.find_map(|(position, subterm)| {
                let reduct = self.plain_step(subterm)?;
                Some(self.terms.replace(term, &position, reduct))
            });
            match next.filter(|&next| self.terms.size(next) <= MAX_GUARD_SIZE) {
                Some(next) => term = next,
                None => break,
            }
        }
        term
    }

    fn plain_step(&mut self, term: TermId) -> Option<TermId> {
        if let Reaction::Gives(reduct) = self.operate(term) {
            return Some(reduct);
        }
        let rules = self.system.rules_for(self.terms.symbol(term)?).iter();
        let mut plain =
            rules.map(|&rule| self.system.rule(rule)).filter(|rule| rule.guard.is_none());
        let (rule, bindings) =
            plain.find_map(|rule| Some((rule, matching(self.terms, rule.left, term)?)))?;
        Some(substitute(self.terms, rule.right, &bindings))
    }

    /// With `only_declared`, a subject has no other values than the constructors of its type.
    fn trial(&mut self, formulas: &[Formula], only_declared: bool) -> Option<Trial> {
        let truth = [self.truth_term(false)?, self.truth_term(true)?];
        let mut outcomes: FxHashMap<Subject, Vec<Outcome>> = FxHashMap::default();
        let mut pending: Vec<_> = formulas.iter().collect();
        while let Some(formula) = pending.pop() {
            match formula {
                Formula::Constant(_) => {}
                Formula::Holds(subject) => {
                    outcomes.entry(*subject).or_default().extend(truth.map(Some))
                }
                Formula::Is(subject, value) => {
                    outcomes.entry(*subject).or_default().push(Some(*value))
                }
                Formula::Not(inner) => pending.push(inner),
                Formula::Lazy(_, left, right) => pending.extend([&**left, right]),
            }
        }
        for (subject, values) in &mut outcomes {
            values.sort_unstable();
            values.dedup();
            let is_whole =
                truth.iter().all(|&own| values.contains(&Some(own))) || self.is_whole_type(values);
            let has_other = !only_declared || !is_whole || self.is_undeclared(*subject);
            values.extend(has_other.then_some(None));
        }
        let (chosen, facts, arithmetic) = Default::default();
        (outcomes.len() <= MAX_SUBJECTS).then_some(Trial {
            truth,
            outcomes,
            chosen,
            facts,
            arithmetic,
            work: 0,
        })
    }

    /// Such a subject is a value of its own, and none of a declared type.
    fn is_undeclared(&self, subject: Subject) -> bool {
        let Subject::Term(term) = subject else { return false };
        self.terms
            .symbol(term)
            .is_some_and(|head| self.system.symbol(head).kind == SymbolKind::Undeclared)
    }

    /// Whether these are all the values of a type whose constructors are constants.
    fn is_whole_type(&self, values: &[Outcome]) -> bool {
        let heads: Vec<_> = values.iter().filter_map(|&value| self.terms.symbol(value?)).collect();
        let SymbolKind::Constructor(sort) = &self.system.symbol(heads[0]).kind else {
            return false;
        };
        let is_listed =
            |symbol: &SymbolId| self.system.symbol(*symbol).arity == 0 && heads.contains(symbol);
        let constructors = self.system.constructors(&SortName::Declared(sort.clone()));
        constructors.is_some_and(|all| all.iter().all(is_listed))
    }
}

/// Accepts situations until `found` has `limit` of them.
fn listing<'a>(
    found: &mut Vec<Vec<Fact>>,
    limit: usize,
) -> impl FnMut(&mut Checker<'a>, &[Fact], &mut Arithmetic) -> bool {
    move |_, facts, arithmetic| {
        found.push(facts.to_vec());
        found.len() < limit && !arithmetic.is_used_up()
    }
}

impl Formula {
    fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(self.into()) } else { self }
    }
}

impl Trial {
    /// Whether, in each situation that `excuse` does not accept, one of `formulas` is true if
    /// `wanted`, or is not true if not.
    fn always_has<'a>(
        &mut self,
        formulas: &[Formula],
        wanted: bool,
        checker: &mut Checker<'a>,
        excuse: &mut Excuse<'_, 'a>,
    ) -> bool {
        let mut unchosen = None;
        for formula in formulas {
            match self.value(formula) {
                Ok(value) if (value == Some(true)) == wanted => return true,
                Ok(_) => {}
                Err(subject) => unchosen = unchosen.or(Some(subject)),
            }
        }
        // Where all formulas are true, each test was worked out. Where none is, one may be stuck.
        let is_due = unchosen.is_none() || (wanted && self.facts.len() >= FACTS_WORTH_PRUNING);
        if is_due && checker.contradict(&self.facts, !wanted, &mut self.arithmetic) {
            return true;
        }
        let Some(subject) = unchosen else {
            return excuse(checker, &self.facts, &mut self.arithmetic);
        };
        let known = self.facts.len();
        let holds = self.work < MAX_WORK
            && self.outcomes[&subject].clone().into_iter().all(|outcome| {
                self.choose(subject, outcome);
                let holds = self.always_has(formulas, wanted, checker, excuse);
                self.facts.truncate(known);
                holds
            });
        self.chosen.remove(&subject);
        holds
    }

    fn choose(&mut self, subject: Subject, outcome: Outcome) {
        self.chosen.insert(subject, outcome);
        match (subject, self.truth_in(outcome), outcome) {
            (Subject::Less(left, right), Some(truth), _) => {
                self.facts.push(Fact::Less(left, right, truth));
            }
            (Subject::Same(left, right), Some(truth), _) => {
                self.facts.push(Fact::Same(left, right, truth));
            }
            (Subject::Term(term), Some(truth), _) => self.facts.push(Fact::Gives(term, truth)),
            (Subject::Term(term), _, Some(value)) => self.facts.push(Fact::Same(term, value, true)),
            (Subject::Term(term), _, None) => {
                let mentioned = self.outcomes[&subject].iter().flatten();
                self.facts.extend(mentioned.map(|&value| Fact::Same(term, value, false)));
            }
            _ => {}
        }
    }

    fn truth_in(&self, outcome: Outcome) -> Option<bool> {
        self.truth.iter().position(|&own| Some(own) == outcome).map(|index| index == 1)
    }

    /// `None` if it is stuck. The error is a subject whose outcome is needed, and not chosen yet.
    fn value(&mut self, formula: &Formula) -> Result<Option<bool>, Subject> {
        self.work += 1;
        let outcome = |subject: &Subject| self.chosen.get(subject).copied().ok_or(*subject);
        Ok(match formula {
            Formula::Constant(truth) => Some(*truth),
            Formula::Holds(subject) => self.truth_in(outcome(subject)?),
            Formula::Is(subject, value) => Some(outcome(subject)? == Some(*value)),
            Formula::Not(inner) => self.value(inner)?.map(|truth| !truth),
            Formula::Lazy(deciding, left, right) => match self.value(left)? {
                Some(truth) if truth != *deciding => self.value(right)?,
                decided_or_stuck => decided_or_stuck,
            },
        })
    }
}
