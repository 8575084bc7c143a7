//! Loops on integers. Ways round the calls are tried shortest first, and for each that leads back to its
//! start, `sets` looks for integers that keep taking it.

mod sets;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use arithmetic::{Formula, is_impossible};
use rewriting::{Head, Operator, OutOfBudget, Substitution, System, TermId, Terms, Variable};

use self::sets::{Cycle, Set};
use super::{Endless, Progress, Technique};
use crate::evidence::{Argument, DependencyPair, Halt, Recurrence, Round, SymbolicRun};
use crate::search::Search;

/// In one round.
const MAX_CALLS: usize = 12;
const MAX_CHOICES: usize = 16;
/// How many variables may be added to a left side by taking its data apart.
const MAX_NEW_VARIABLES: usize = 8;
/// For a variable that must be a value, and may be no integer.
const TRIED_VALUES: usize = 8;
/// In one set, and of the cases that it should keep clear of.
const MAX_ROUNDS: usize = 6;
/// For the sets of one choice of rounds.
const WORK_PER_CYCLE: u64 = 400_000;

pub struct RecurrenceSearch<'a> {
    pairs: &'a [DependencyPair],
    queue: VecDeque<Guess>,
    /// By family, the rounds that pass it only once and that no set keeps taking alone.
    simple_rounds: BTreeMap<TermId, (Family, Vec<Round>)>,
}

#[derive(Clone)]
struct Family {
    call: TermId,
    /// By variable.
    is_integer: Vec<bool>,
}

#[derive(Clone)]
struct Guess {
    family: Family,
    round: Round,
    /// The round is to end with its last call.
    is_whole: bool,
}

pub fn computes_with_integers(system: &System) -> bool {
    system.symbols().any(|id| system.symbol(id).operator().is_some_and(Operator::takes_integers))
}

impl<'a> RecurrenceSearch<'a> {
    pub fn new(search: &Search, pairs: &'a [DependencyPair]) -> Self {
        let first = |pair: &DependencyPair| {
            let call = search.caller(pair);
            let mut is_integer = vec![false; search.terms.variable_bound(call) as usize];
            let computed = search.system.rule(pair.rule).computed_terms();
            for term in computed.flat_map(|term| search.terms.subterms(term)) {
                if search.system.operator(search.terms, term).is_some_and(Operator::takes_integers)
                {
                    for &operand in search.terms.arguments(term) {
                        if let Head::Variable(own) = search.terms.head(operand)
                            && let Some(is_integer) = is_integer.get_mut(own.index())
                        {
                            *is_integer = true;
                        }
                    }
                }
            }
            let round = Round { calls: vec![*pair], choices: Vec::new() };
            Guess { family: Family { call, is_integer }, round, is_whole: false }
        };
        Self { pairs, queue: pairs.iter().map(first).collect(), simple_rounds: BTreeMap::new() }
    }

    /// Takes `guess` on from `last`, its last call.
    fn extend(
        &mut self,
        search: &mut Search,
        guess: Guess,
        last: TermId,
    ) -> Result<(), OutOfBudget> {
        search.budget.spend(self.pairs.len())?;
        let head = search.terms.head(last);
        for pair in self.pairs.iter().filter(|_| guess.round.calls.len() < MAX_CALLS) {
            if search.terms.head(search.caller(pair)) == head {
                search.budget.spend(guess.round.calls.len() + guess.round.choices.len())?;
                let mut longer = guess.clone();
                longer.round.calls.push(*pair);
                self.queue.push_back(longer);
            }
        }
        if head == search.terms.head(guess.family.call) {
            self.queue.push_front(Guess { is_whole: true, ..guess });
        }
        Ok(())
    }

    /// Queues each way to give `guess` what it lacks.
    fn refine(&mut self, search: &mut Search, guess: Guess, halt: Halt) -> Result<(), OutOfBudget> {
        let Guess { family, round, is_whole } = &guess;
        let with = |family| Guess { family, round: round.clone(), is_whole: *is_whole };
        let (variable, parts) = match halt {
            Halt::NeedsCase(symbol) if round.choices.len() < MAX_CHOICES => {
                for &rule in search.system.rules_for(symbol) {
                    search.budget.spend(round.calls.len() + round.choices.len())?;
                    let mut longer = guess.clone();
                    longer.round.choices.push(rule);
                    self.queue.push_back(longer);
                }
                return Ok(());
            }
            Halt::NeedsCase(_) | Halt::Barred => return Ok(()),
            Halt::NeedsInteger(variable) => (variable, Vec::new()),
            Halt::NeedsValue(variable) => (variable, search.values_for(family, variable)?),
            Halt::NeedsConstructor(variable, symbol) => {
                let (known, arity) = (family.is_integer.len(), search.system.symbol(symbol).arity);
                let own = search.terms.variable_bound(search.caller(&round.calls[0])) as usize;
                if known + arity <= own + MAX_NEW_VARIABLES {
                    let fresh = |index| search.terms.variable(Variable(index as u32));
                    let arguments: Vec<_> = (known..known + arity).map(fresh).collect();
                    let part = search.terms.apply(symbol, &arguments);
                    self.queue.push_back(with(family.with_part(search.terms, variable, part)));
                }
                return Ok(());
            }
        };
        for part in parts {
            self.queue.push_back(with(family.with_part(search.terms, variable, part)));
        }
        let mut numeric = family.clone();
        numeric.is_integer[variable.index()] = true;
        self.queue.push_front(with(numeric));
        Ok(())
    }

    /// Tries a whole round alone, and then with the others of its family.
    fn close(&mut self, search: &mut Search, guess: Guess) -> Result<Option<Endless>, OutOfBudget> {
        let Guess { family, round, .. } = guess;
        let alone = std::slice::from_ref(&round);
        if let Some(found) = search.within(WORK_PER_CYCLE, |own| own.recurrence(&family, alone))? {
            return Ok(Some(found));
        }
        let head = search.terms.head(family.call);
        let returns =
            round.calls.iter().filter(|pair| search.terms.head(pair.call) == head).count();
        let (shared, rounds) =
            self.simple_rounds.entry(family.call).or_insert_with(|| (family.clone(), Vec::new()));
        if returns > 1 || rounds.len() == MAX_ROUNDS {
            return Ok(None);
        }
        shared.is_integer.iter_mut().zip(family.is_integer).for_each(|(own, new)| *own |= new);
        rounds.push(round);
        if rounds.len() == 1 {
            return Ok(None);
        }
        search.within(WORK_PER_CYCLE, |search| search.recurrence(shared, rounds))
    }
}

impl Technique for RecurrenceSearch<'_> {
    fn advance(&mut self, search: &mut Search) -> Result<Progress, OutOfBudget> {
        let Some(guess) = self.queue.pop_front() else { return Ok(Progress::Exhausted) };
        let (start, round) = (guess.family.call, &guess.round);
        let mut run = guess.family.run(search.system, search.terms);
        let outcome = match guess.is_whole {
            true => run.go_round(start, start, round).map(|way| way.end),
            false => run.walk(start, round),
        };
        search.budget.spend(4 * run.work_done)?;
        if matches!(outcome, Ok(_) | Err(Halt::NeedsCase(_))) && !run.conditions.is_empty() {
            let formulas = [run.conditions, run.definitions.facts].concat();
            let is_barred =
                |own: &mut Search| Ok(is_impossible(&formulas, own.budget)?.then_some(()));
            if search.within(WORK_PER_CYCLE / 8, is_barred)?.is_some() {
                return Ok(Progress::Ongoing);
            }
        }
        match outcome {
            Ok(_) if guess.is_whole => {
                return Ok(self.close(search, guess)?.map_or(Progress::Ongoing, Progress::Found));
            }
            Ok(last) => self.extend(search, guess, last)?,
            Err(halt) => self.refine(search, guess, halt)?,
        }
        Ok(Progress::Ongoing)
    }
}

impl Family {
    fn run<'a>(&self, system: &'a System, terms: &'a mut Terms) -> SymbolicRun<'a> {
        SymbolicRun::on_unknowns(system, terms, self.is_integer.iter().copied())
    }

    fn with_part(&self, terms: &mut Terms, variable: Variable, part: TermId) -> Self {
        let call = Substitution::from_iter([(variable, part)]).apply(terms, self.call);
        let mut is_integer = self.is_integer.clone();
        is_integer.resize(is_integer.len().max(terms.variable_bound(part) as usize), false);
        Self { call, is_integer }
    }
}

impl Search<'_> {
    fn recurrence(
        &mut self,
        family: &Family,
        rounds: &[Round],
    ) -> Result<Option<Endless>, OutOfBudget> {
        let Some(closing) = self.closings_of_family(family, 1)?.pop() else { return Ok(None) };
        let (system, call) = (self.system, family.call);
        let rivals = self.terms.symbol(call).map_or(&[][..], |symbol| system.rules_for(symbol));
        let present: BTreeSet<_> = self.terms.variables(call).into_iter().collect();
        let mut run = family.run(system, self.terms);
        let ways: Result<Vec<_>, _> =
            rounds.iter().map(|round| run.go_round(call, call, round)).collect();
        let Ok(ways) = ways else { return Ok(None) };
        let mut cycle = Cycle::new(&run, ways);
        self.budget.spend(4 * run.work_done)?;
        let Some(mut set) = cycle.find_set(self.budget)? else { return Ok(None) };

        // Where no other case applies, Evaluate runs forever too, which makes the better example.
        let others = rivals.iter().filter(|&&id| rounds.iter().all(|own| own.calls[0].rule != id));
        let exits = others.take(MAX_ROUNDS).filter_map(|&id| run.condition_for(id, call).ok());
        let stays = Formula::any(exits).negated();
        if let Some(better) = cycle.find_set_within(&run, &set, stays, self.budget)? {
            set = better;
        }

        let Set { conditions, start } = set;
        let argument = |(index, integer)| {
            let variable = Variable(index as u32);
            if family.is_integer[index] || !present.contains(&variable) {
                return Argument::Integer(integer);
            }
            let own = self.terms.variable(variable);
            Argument::Data(closing.apply(self.terms, own))
        };
        let start = start.into_iter().enumerate().map(argument).collect();
        let guess = Recurrence { family: call, conditions, rounds: rounds.to_vec(), start };
        // The solver may give up on the checker's question, although it answered those of the search.
        Ok(self.ask(|checker| checker.check(guess).ok())?.map(Endless::Recurrence))
    }

    /// Values for the data in `family`. None if it is ill sorted.
    fn closings_of_family(
        &mut self,
        family: &Family,
        count: usize,
    ) -> Result<Vec<Substitution>, OutOfBudget> {
        self.budget.spend(self.system.symbol_count())?;
        let numeral = self.system.symbols().find(|&id| self.system.symbol(id).is_numeral());
        let Some(numeral) = numeral.map(|id| self.terms.apply(id, &[])) else {
            return Ok(Vec::new());
        };
        let integers = (0..).map(Variable).zip(&family.is_integer).filter(|(_, is_so)| **is_so);
        let numerals = integers.map(|(variable, _)| (variable, numeral)).collect();
        let call = self.apply(&numerals, family.call)?;
        self.closings(call, count)
    }

    /// Some that fit `variable` and are no integers.
    fn values_for(
        &mut self,
        family: &Family,
        variable: Variable,
    ) -> Result<Vec<TermId>, OutOfBudget> {
        let (closings, own) =
            (self.closings_of_family(family, TRIED_VALUES)?, self.terms.variable(variable));
        let values: BTreeSet<_> =
            closings.iter().map(|closing| closing.apply(self.terms, own)).collect();
        let is_data = |&value: &TermId| {
            self.terms.symbol(value).is_some_and(|id| !self.system.symbol(id).is_numeral())
        };
        let mut values: Vec<_> = values.into_iter().filter(is_data).collect();
        // Without sorts, all constructors would fit.
        let symbol = self.terms.symbol(family.call);
        if symbol.is_some_and(|id| self.system.entry(id).signature.is_none()) {
            let truth = self.system.truth.into_iter().flatten();
            values = truth.map(|id| self.terms.apply(id, &[])).collect();
        }
        Ok(values)
    }
}
