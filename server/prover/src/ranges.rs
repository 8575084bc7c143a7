//! The integers that a function's guards leave out: an example of each range, and a case for it.

use arithmetic::{Answer, Formula, decide, implies};
use rewriting::{
    Head, Operator, OutOfBudget, Sort, Substitution, Symbol, SymbolEntry, SymbolId, System, TermId,
};

use crate::evidence::{Checked, Fact, Numbers, StuckCall};
use crate::instances::SITUATIONS;
use crate::search::Search;

/// A longer guard is no help to read.
const MAX_TESTS: usize = 8;

/// The left side and the guard of a case that overlaps no other.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub pattern: TermId,
    pub guard: Option<TermId>,
}

#[derive(Default)]
pub struct MissingRanges {
    pub found: Vec<(Checked<StuckCall>, Option<Range>)>,
    /// With a case for each range, no instance is left out.
    pub is_all: bool,
}

impl Search<'_> {
    /// Among the instances of `call`.
    pub fn missing_ranges(
        &mut self,
        extended: &mut System,
        call: TermId,
    ) -> Result<MissingRanges, OutOfBudget> {
        let function = self.terms.symbol(call).expect("a region is a call");
        let (situations, is_all) =
            self.ask(|checker| checker.uncovered_situations(function, call, SITUATIONS))?;
        if !situations.iter().flatten().any(|fact| fact.is_about_integers(self.system, self.terms))
        {
            return Ok(MissingRanges::default());
        }
        let mut missing = MissingRanges { found: Vec::new(), is_all };
        let mut cases = self.cases(function);
        for facts in situations {
            let example = self.find_instance(extended, call, &facts, |search, closing| {
                let instance = search.apply(closing, call)?;
                search.stuck_call(instance)
            })?;
            let is_new = |own: &Checked<StuckCall>| {
                missing.found.iter().all(|(other, _)| other.call != own.call)
            };
            let Some(example) = example.filter(is_new) else {
                missing.is_all = false;
                continue;
            };
            let mut range = self.range(extended, call, facts)?;
            if let Some(new) = range
                && !Search::over(extended, self.terms, self.budget).is_apart(new, &cases)?
            {
                range = None;
            }
            cases.extend(range);
            missing.is_all &= range.is_some();
            missing.found.push((example, range));
        }
        Ok(missing)
    }

    fn cases(&self, function: SymbolId) -> Vec<Range> {
        let rules = self.system.rules_for(function).iter().map(|&rule| self.system.rule(rule));
        rules.map(|rule| Range { pattern: rule.left, guard: rule.guard }).collect()
    }

    /// A variable that can be only one value gives way to it, and no test follows from the others.
    fn range(
        &mut self,
        extended: &mut System,
        call: TermId,
        mut facts: Vec<Fact>,
    ) -> Result<Option<Range>, OutOfBudget> {
        let mut bindings = Vec::new();
        facts.retain(|&fact| {
            self.fixed_data(extended, fact).map(|own| bindings.push(own)).is_none()
        });
        let mut numbers = Numbers::default();
        let read = |fact: &Fact| Some(fact.read(extended, self.terms, &mut numbers)?.holds);
        let mut readings: Vec<_> = facts.iter().map(read).collect();
        let mut known = std::mem::take(&mut numbers.definitions.facts);
        let all: Vec<_> = readings.iter().flatten().chain(&known).cloned().collect();
        let Answer::Model(model) = decide(&all, self.budget)? else { return Ok(None) };
        for (variable, unknown) in self.integer_variables(call, &numbers)? {
            let value = unknown.value(&model);
            let is_fixed = Formula::equal(&unknown, &value.clone().into());
            if implies(&all, &is_fixed, self.budget)?
                && let Some(numeral) = self.numeral(extended, &value.to_integer())
            {
                bindings.push((variable, numeral));
                known.push(is_fixed);
            }
        }
        for index in (0..facts.len()).rev() {
            let Some(own) = readings[index].take() else { continue };
            let others: Vec<_> = readings.iter().flatten().chain(&known).cloned().collect();
            if implies(&others, &own, self.budget)? {
                facts.remove(index);
            } else {
                readings[index] = Some(own);
            }
        }
        // No guard can compare the functions that a repeated variable does.
        let mut sorts = self.variable_sorts(call)?.unwrap_or_default();
        sorts.retain(|(_, sort)| sort.as_ref().is_some_and(Sort::is_function));
        let mut sides = facts.iter().flat_map(|fact| fact.terms());
        let has_function = sides
            .any(|side| sorts.iter().any(|&(own, _)| self.terms.head(side) == Head::Variable(own)));
        if has_function || facts.len() > MAX_TESTS {
            return Ok(None);
        }
        let tests: Vec<_> = facts.into_iter().map(|fact| self.written(extended, fact)).collect();
        let guard = tests
            .into_iter()
            .reduce(|all, next| self.operation(extended, Operator::And, &[all, next]));
        let fixed: Substitution = bindings.into_iter().collect();
        let guard = guard.map(|guard| fixed.apply(self.terms, guard));
        Ok(Some(Range { pattern: self.apply(&fixed, call)?, guard }))
    }

    /// As one would write it: `$n > 10`, and not `10 < $n`.
    fn written(&mut self, extended: &mut System, fact: Fact) -> TermId {
        let [left, right] = fact.terms();
        let is_turned = self.terms.is_closed(left);
        let operator = match fact {
            Fact::Gives(term, true) => return term,
            Fact::Gives(term, false) => return self.operation(extended, Operator::Not, &[term]),
            Fact::Less(.., true) if is_turned => Operator::Greater,
            Fact::Less(.., true) => Operator::Less,
            Fact::Less(.., false) if is_turned => Operator::AtMost,
            Fact::Less(.., false) => Operator::AtLeast,
            Fact::Same(.., true) => Operator::Equal,
            Fact::Same(.., false) => Operator::Unequal,
        };
        self.operation(extended, operator, &if is_turned { [right, left] } else { [left, right] })
    }

    fn operation(
        &mut self,
        extended: &mut System,
        operator: Operator,
        operands: &[TermId],
    ) -> TermId {
        let symbol = Symbol::of_operator(operator, operands.len());
        let known = extended.symbols().find(|&id| *extended.symbol(id) == symbol);
        let id = known.unwrap_or_else(|| {
            extended.add_symbol(SymbolEntry { symbol, signature: None, has_hidden_rules: false })
        });
        self.terms.apply(id, operands)
    }

    /// Whether the checker finds that no call fits both `new` and one of `cases`.
    fn is_apart(&mut self, new: Range, cases: &[Range]) -> Result<bool, OutOfBudget> {
        for case in cases {
            let (pattern, guard) =
                self.rename_apart((case.pattern, case.guard.unwrap_or(case.pattern)), new.pattern)?;
            let Some(unifier) = Substitution::unifying(self.terms, new.pattern, pattern) else {
                continue;
            };
            let guards = new.guard.into_iter().chain(case.guard.map(|_| guard));
            let guards: Vec<_> = guards.map(|guard| unifier.apply(self.terms, guard)).collect();
            if !self.ask(|checker| checker.exclude_each_other(&guards))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
