//! Knuth-Bendix completion: new rules that close each critical pair, until none is left.
//!
//! The termination prover says which way an equation may point. Where both are possible, the
//! smaller outcome is followed first (Wehrman, Stump and Westbrook). Nothing here is trusted: the
//! result counts only once it is proved terminating and its overlaps joined.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rewriting::{Budget, OutOfBudget, Program, Rule, RuleId, SymbolId, SymbolKind, System, TermId};
use rustc_hash::FxHashSet;

use crate::reduction::Strategy;
use crate::search::Search;

/// For deciding whether one more rule may point one way.
const WORK_PER_DIRECTION: u64 = 600_000;
const MAX_EQUATION_SIZE: usize = 100;
/// A completion that gets this far is most likely endless.
const MAX_NEW_RULES: usize = 60;

/// The program is terminating and confluent with these changes, and makes the same terms equal.
#[derive(Clone, Default)]
pub struct Completion {
    pub removed: Vec<RuleId>,
    pub added: Vec<Rule>,
}

pub enum Obstacle {
    /// These would have to be equal, and both are made of constructors.
    DifferentValues(Equation),
    /// Neither direction of this is a rule that keeps the program terminating.
    NoDirection(Equation),
    /// The cases as they are were not shown to terminate.
    MayNotEnd,
    /// An overlap of guarded cases stays open, or some cases are not known.
    Undecided,
    OutOfBudget,
}

pub type Equation = [TermId; 2];

#[derive(Clone, Default)]
struct Stage {
    changes: Completion,
    /// The sides of the rules that were dropped, which must stay equal.
    dropped: Vec<Equation>,
    /// Between results, smallest first.
    open: Vec<Equation>,
}

pub fn complete(program: &mut Program, budget: &mut Budget) -> Result<Completion, Obstacle> {
    Search::new(program, budget).complete()
}

impl From<OutOfBudget> for Obstacle {
    fn from(_: OutOfBudget) -> Self {
        Self::OutOfBudget
    }
}

impl Search<'_> {
    fn complete(&mut self) -> Result<Completion, Obstacle> {
        if self.has_built_in_with_cases() {
            return Err(Obstacle::MayNotEnd);
        }
        let mut first = Stage::default();
        let system = self.system_at(&first);
        self.with_share(2, |search| search.prove_termination(system)).ok_or(Obstacle::MayNotEnd)?;
        self.deduce(&mut first)?;
        let is_value = |id: SymbolId| self.system.symbol(id).builds_values();
        if let Some(&values) = first.open.iter().find(|sides| self.has_only(&sides[..], is_value)) {
            return Err(Obstacle::DifferentValues(values));
        }
        let constructors = self.constructors();
        let (mut stages, mut queue) = (vec![first], BinaryHeap::from([Reverse((0, 0))]));
        let mut obstacle = Obstacle::OutOfBudget;
        while let Some(Reverse((_, index))) = queue.pop() {
            let stage = std::mem::take(&mut stages[index]);
            let is_clash =
                |sides: &&Equation| self.has_only(&sides[..], |id| constructors.contains(&id));
            if let Some(&values) = stage.open.iter().find(is_clash) {
                return Err(Obstacle::DifferentValues(values));
            }
            let Some(&smallest) = stage.open.first() else {
                return self
                    .is_complete(&stage)
                    .then_some(stage.changes)
                    .ok_or(Obstacle::Undecided);
            };
            let next = self.next_stages(&stage, &constructors)?;
            if next.is_empty() {
                obstacle = Obstacle::NoDirection(smallest);
            }
            for stage in next.into_iter().filter(|own| own.changes.added.len() <= MAX_NEW_RULES) {
                let sides =
                    stage.changes.added.iter().flat_map(Rule::terms).chain(stage.open.concat());
                queue.push(Reverse((
                    sides.map(|side| self.terms.size(side)).sum::<usize>(),
                    stages.len(),
                )));
                stages.push(stage);
            }
        }
        Err(obstacle)
    }

    /// Operators make and use numerals and truth values unseen, so no proof covers their cases.
    fn has_built_in_with_cases(&self) -> bool {
        let Some(truth) = self.system.truth else { return false };
        let mut defined = self.system.symbols().filter(|&id| !self.system.rules_for(id).is_empty());
        defined.any(|id| truth.contains(&id) || self.system.symbol(id).is_numeral())
    }

    /// The symbols that values are made of, and that must get no rule. An undeclared name that
    /// takes arguments, as `inv` in the laws of a group, is a function whose cases are yet to be
    /// found, unless the program treats it as data: a right side builds it, a pattern that repeats
    /// no variable takes it apart, or a guard or an operator may ask whether it is a value.
    fn constructors(&self) -> FxHashSet<SymbolId> {
        let rules = self.system.rules().iter();
        let patterns = rules.clone().map(|rule| rule.left).filter(|&own| self.terms.is_linear(own));
        let sides = patterns.chain(rules.map(|rule| rule.right));
        let subterms = sides.flat_map(|side| self.terms.subterms(side));
        let data: FxHashSet<_> = subterms.filter_map(|term| self.terms.symbol(term)).collect();
        let is_constructor = |id: &SymbolId| {
            let symbol = self.system.symbol(*id);
            let is_open = symbol.kind == SymbolKind::Undeclared
                && symbol.arity > 0
                && !data.contains(id)
                && self.system.truth.is_none();
            (symbol.builds_values() && !is_open) || symbol.is_partial()
        };
        self.system.symbols().filter(is_constructor).collect()
    }

    /// One for each way in which the smallest equation that can be a rule can point.
    fn next_stages(
        &mut self,
        stage: &Stage,
        constructors: &FxHashSet<SymbolId>,
    ) -> Result<Vec<Stage>, OutOfBudget> {
        let mut next = Vec::new();
        for &[this, that] in &stage.open {
            for (left, right) in [(this, that), (that, this)] {
                if !self.can_be_rule(left, right, constructors) {
                    continue;
                }
                let mut stage = self.with_rule(stage, left, right)?;
                let system = self.system_at(&stage);
                if self
                    .within(WORK_PER_DIRECTION, |search| Ok(search.prove_termination(system)))?
                    .is_some()
                {
                    self.deduce(&mut stage)?;
                    next.push(stage);
                }
                self.budget.spend(1)?;
            }
            if !next.is_empty() {
                break;
            }
        }
        Ok(next)
    }

    fn can_be_rule(&self, left: TermId, right: TermId, constructors: &FxHashSet<SymbolId>) -> bool {
        let (system, bound) = (self.system, self.terms.variables(left));
        let may_have_cases = |id| !constructors.contains(&id) || !system.rules_for(id).is_empty();
        self.terms.size(left) + self.terms.size(right) <= MAX_EQUATION_SIZE
            && self.terms.symbol(left).is_some_and(may_have_cases)
            && !self.has_only(&[left], |id| constructors.contains(&id))
            && self.has_only(&[left], |id| {
                system.symbol(id).operator().is_none() && !system.symbol(id).is_partial()
            })
            && self.terms.variables(right).iter().all(|variable| bound.contains(variable))
    }

    /// Drops the rules whose left side the new one rewrites, and the new ones whose right side it does.
    fn with_rule(
        &mut self,
        stage: &Stage,
        left: TermId,
        right: TermId,
    ) -> Result<Stage, OutOfBudget> {
        let (mut stage, new) = (stage.clone(), Rule::derived(self.terms, left, right));
        self.budget.spend(8 * (self.system.rules().len() + stage.changes.added.len()))?;
        let is_rewritten = |term| {
            self.terms
                .occurrences(term)
                .any(|part| rewriting::Substitution::matching(self.terms, new.left, part).is_some())
        };
        let Stage { changes, dropped, .. } = &mut stage;
        for id in self.system.rule_ids() {
            let rule = self.system.rule(id);
            if rule.guard.is_none() && !changes.removed.contains(&id) && is_rewritten(rule.left) {
                changes.removed.push(id);
                dropped.push([rule.left, rule.right]);
            }
        }
        let outdated = changes.added.extract_if(.., |rule| rule.terms().any(is_rewritten));
        dropped.extend(outdated.map(|rule| [rule.left, rule.right]));
        changes.added.push(new);
        Ok(stage)
    }

    /// Works out the open equations of a stage whose rules terminate.
    fn deduce(&mut self, stage: &mut Stage) -> Result<(), OutOfBudget> {
        let system = self.system_at(stage);
        let mut search = Search::over(&system, self.terms, self.budget);
        let mut equations = stage.dropped.clone();
        for function in system.symbols().filter(|&id| !system.rules_for(id).is_empty()) {
            let listing = search.critical_pairs(function);
            listing.is_complete.then_some(()).ok_or(OutOfBudget)?;
            let plain = listing.pairs.iter().filter(|pair| !pair.overlap.has_guard(&system));
            equations.extend(plain.map(|pair| [pair.outer_reduct, pair.inner_reduct]));
        }
        stage.open.clear();
        for [this, that] in equations {
            let this = search.reduce(this, Strategy::Innermost, usize::MAX)?.end;
            let that = search.reduce(that, Strategy::Innermost, usize::MAX)?.end;
            stage.open.extend((this != that).then_some([this, that]));
        }
        stage.open.sort_by_key(|&[this, that]| {
            self.terms.size(this).saturating_add(self.terms.size(that))
        });
        Ok(())
    }

    /// Of a stage that is known to terminate.
    fn is_complete(&mut self, stage: &Stage) -> bool {
        let system = self.system_at(stage);
        let is_lazy =
            |id| system.symbol(id).operator().is_some_and(|own| own.deciding_truth().is_some());
        let repeats_variable = system.rules().iter().any(|rule| !self.terms.is_linear(rule.left));
        let mut search = Search::over(&system, self.terms, self.budget);
        let mut functions = system.symbols().filter(|&id| !system.rules_for(id).is_empty());
        !(repeats_variable && system.symbols().any(is_lazy))
            && functions.all(|function| {
                search
                    .examine(function, |search, pair, _| search.resolve(pair, None))
                    .proof
                    .is_some()
            })
    }

    fn system_at(&self, Stage { changes, .. }: &Stage) -> System {
        let kept = self.system.rule_ids().filter(|id| !changes.removed.contains(id));
        let rules = kept.map(|id| self.system.rule(id)).chain(&changes.added);
        self.system.with_rules(self.terms, rules.cloned())
    }

    /// Whether each symbol in these terms `is_wanted`.
    fn has_only(&self, terms: &[TermId], is_wanted: impl Fn(SymbolId) -> bool) -> bool {
        let subterms = terms.iter().flat_map(|&term| self.terms.subterms(term));
        subterms.filter_map(|term| self.terms.symbol(term)).all(is_wanted)
    }
}
