//! Slips in one function's arithmetic: guards that never hold, and divisions by zero.

use rewriting::{
    BigInt, Budget, Operator, OutOfBudget, Program, RuleId, SymbolId, System, TermId, Terms,
};

use crate::evidence::{Checked, Division, Fact, ImpossibleGuard, ZeroDivisor};
use crate::instances::{SITUATIONS, extending};
use crate::search::Search;

/// For one function. Each costs a search.
const MAX_DIVISIONS: usize = 16;

/// Only among the guards that calculate or compare by size. It needs no other function's cases.
pub fn impossible_guards(
    program: &mut Program,
    function: SymbolId,
    budget: &mut Budget,
) -> Vec<Checked<ImpossibleGuard>> {
    let mut search = Search::new(program, budget);
    let mut found = Vec::new();
    for &rule in search.system.rules_for(function) {
        let (system, terms) = (search.system, &*search.terms);
        let parts = system.rule(rule).guard.into_iter().flat_map(|guard| terms.occurrences(guard));
        if !parts.filter_map(|part| system.operator(terms, part)).any(Operator::takes_integers) {
            continue;
        }
        match search.ask(|checker| checker.check(ImpossibleGuard { rule })) {
            Ok(checked) => found.extend(checked),
            Err(OutOfBudget) => break,
        }
    }
    found
}

/// The first few whose divisor is not a numeral other than 0.
pub fn open_divisions(Program { system, terms }: &Program, function: SymbolId) -> Vec<Division> {
    let mut found = Vec::new();
    let is_safe = |divisor| {
        let symbol = terms.symbol(divisor).map(|id| system.symbol(id));
        symbol.is_some_and(|own| own.is_numeral() && own.name != "0")
    };
    for &rule in system.rules_for(function) {
        let guard = system.rule(rule).guard.map(|guard| (true, guard));
        for (is_in_guard, side) in guard.into_iter().chain([(false, system.rule(rule).right)]) {
            let has_room = terms.visit_positions(side, |position, part| {
                let divides = matches!(
                    system.operator(terms, part),
                    Some(Operator::Divide | Operator::Remainder)
                );
                if divides && !is_safe(terms.arguments(part)[1]) {
                    found.push(Division { rule, is_in_guard, position: position.to_vec() });
                }
                if found.len() < MAX_DIVISIONS { Ok(()) } else { Err(()) }
            });
            if has_room.is_err() {
                return found;
            }
        }
    }
    found
}

/// At most one for each divisor in a case, as one guard mends all its uses.
pub fn zero_divisors(
    program: &mut Program,
    function: SymbolId,
    budget: &mut Budget,
) -> Vec<Checked<ZeroDivisor>> {
    let divisions = open_divisions(program, function);
    extending(program, function, budget, |search, extended| {
        let Some(extended) = extended else { return Vec::new() };
        let (mut found, mut blamed) = (Vec::new(), Vec::<(RuleId, TermId)>::new());
        for (index, division) in divisions.iter().enumerate() {
            let (operands @ [_, divisor], conditions) =
                way_to_operands(search.system, search.terms, division);
            if blamed.contains(&(division.rule, divisor)) {
                continue;
            }
            let example = search.with_share(divisions.len() - index, |search| {
                search.zero_divisor(extended, division, operands, &conditions)
            });
            if let Ok(Some(example)) = example {
                blamed.push((division.rule, divisor));
                found.push(example);
            }
        }
        found
    })
}

/// The divisor as it is written.
pub fn divisor(Program { system, terms }: &Program, division: &Division) -> TermId {
    way_to_operands(system, terms, division).0[1]
}

/// The dividend and the divisor, and what must give which truth value before they are computed.
fn way_to_operands(
    system: &System,
    terms: &Terms,
    division: &Division,
) -> ([TermId; 2], Vec<(TermId, bool)>) {
    let rule = system.rule(division.rule);
    let (mut term, mut conditions) = match rule.guard {
        Some(guard) if division.is_in_guard => (guard, Vec::new()),
        guard => (rule.right, Vec::from_iter(guard.map(|guard| (guard, true)))),
    };
    for &index in &division.position {
        if index >= system.active_arguments(terms, term).len() {
            let deciding = system.operator(terms, term).and_then(Operator::deciding_truth);
            conditions.extend(deciding.map(|truth| (terms.arguments(term)[0], !truth)));
        }
        term = terms.arguments(term)[index];
    }
    ([0, 1].map(|index| terms.arguments(term)[index]), conditions)
}

impl Search<'_> {
    fn zero_divisor(
        &mut self,
        extended: &mut System,
        division: &Division,
        [dividend, divisor]: [TermId; 2],
        conditions: &[(TermId, bool)],
    ) -> Result<Option<Checked<ZeroDivisor>>, OutOfBudget> {
        let Some(zero) = self.numeral(extended, &BigInt::ZERO) else { return Ok(None) };
        let left = self.system.rule(division.rule).left;
        for mut facts in self.ask(|checker| checker.situations(conditions, SITUATIONS))? {
            // The second makes integers of the variables in the dividend.
            facts.extend([Fact::Same(divisor, zero, true), Fact::Same(dividend, dividend, true)]);
            let found = self.find_instance(extended, left, &facts, |search, closing| {
                let call = search.apply(closing, left)?;
                search.ask(|checker| {
                    checker.check(ZeroDivisor { division: division.clone(), call }).ok()
                })
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
