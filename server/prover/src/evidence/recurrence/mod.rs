//! Evidence of a run on integers that never ends: a *recurrent set* of calls (after Gupta, Henzinger,
//! Majumdar, Rybalchenko and Xu, "Proving non-termination").

mod condition;
mod symbolic;

use arithmetic::{Formula, Linear, Rational, implies};
use rewriting::{BigInt, Budget, Cancellation, Program, RuleId, TermId, Variable};

pub use self::condition::Condition;
pub use self::symbolic::{Halt, SymbolicRun, Way};
use super::kernel::{Bindings, substitute};
use super::{Checker, DependencyPair, Evidence, Move, Rejection, require};

/// For the one question to the solver.
const MAX_WORK: u64 = 2_000_000;

/// The set has the instances of `family` whose integers meet all `conditions`. Each of them can take one
/// of the `rounds`, to a term that contains another. So none ever ends.
#[derive(Clone, Debug)]
pub struct Recurrence {
    pub family: TermId,
    /// An unknown stands for the variable with the same number.
    pub conditions: Vec<Condition>,
    pub rounds: Vec<Round>,
    /// One call of the set, by variable. It also tells which variables stand for integers.
    pub start: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Integer(BigInt),
    /// The variable stands for any term or, where rewriting is innermost, for any result.
    Data(TermId),
}

#[derive(Clone, Debug, Default)]
pub struct Round {
    /// Each call leads to the next.
    pub calls: Vec<DependencyPair>,
    /// The case for each other call that is computed on the way, in turn.
    pub choices: Vec<RuleId>,
}

impl Evidence for Recurrence {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        self.verify_start(checker)?;
        let is_integer = self.start.iter().map(|own| matches!(own, Argument::Integer(_)));
        let mut run = SymbolicRun::on_unknowns(checker.system, checker.terms, is_integer);
        let ways: Result<Vec<_>, _> =
            self.rounds.iter().map(|round| run.go_round(self.family, self.family, round)).collect();
        let ways = ways.map_err(|_| Rejection::ImpossibleStep)?;
        let (now, mut definitions) = (run.integers_at_start(), run.definitions);
        let mut is_in_set = |integers: &[Linear]| {
            Formula::all(self.conditions.iter().map(|own| own.of(integers, &mut definitions)))
        };
        let comes_back = |way: Way| Formula::all([way.condition, is_in_set(&way.next)]);
        let conclusion = Formula::any(ways.into_iter().map(comes_back));
        let premise = is_in_set(&now);
        definitions.facts.push(premise);
        let mut budget = Budget::new(MAX_WORK, Cancellation::default());
        require(implies(&definitions.facts, &conclusion, &mut budget)?, Rejection::NoRepetition)
    }
}

impl Recurrence {
    pub fn calls(&self) -> impl Iterator<Item = &DependencyPair> {
        self.rounds.iter().flat_map(|round| &round.calls)
    }

    /// The start, and the moves of up to `count` rounds from it. The numerals that they need are added to
    /// the system, so this is for after the search.
    pub fn first_rounds(&self, program: &mut Program, count: usize) -> (TermId, Vec<Move>) {
        let Program { system, terms } = program;
        let mut run = SymbolicRun::on_integers(system, terms, self.integers());
        let (mut call, mut moves) = (self.family, Vec::new());
        for _ in 0..count {
            let mut ways =
                self.rounds.iter().filter_map(|round| run.go_round(self.family, call, round).ok());
            let Some(way) = ways.next() else { break };
            call = way.end;
            moves.extend(way.moves);
        }
        for integer in run.known_integers() {
            system.numeral(&integer);
        }
        let numerals: Vec<_> = self
            .integers()
            .map(|own| own.map(|integer| terms.apply(system.numeral(&integer), &[])))
            .collect();
        let start = self.instance(&mut Checker::new(system, terms), |index| numerals[index]);
        (start.expect("each integer has its numeral"), moves)
    }

    fn integers(&self) -> impl Iterator<Item = Option<BigInt>> {
        self.start.iter().map(|own| match own {
            Argument::Integer(integer) => Some(integer.clone()),
            Argument::Data(_) => None,
        })
    }

    fn verify_start(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let system = checker.system;
        let point: Vec<_> =
            self.integers().map(|own| own.map(Rational::from).unwrap_or_default()).collect();
        let is_met = |own: &Condition| own.is_well_formed() && own.holds(&point);
        require(self.conditions.iter().all(is_met), Rejection::NoRepetition)?;
        let is_in_start = |taken: BigInt| self.integers().any(|own| own.as_ref() == Some(&taken));
        require(!system.taken_integers().any(is_in_start), Rejection::IllSorted)?;

        // What an operator gives must be a value.
        require(!system.rewrites_built_in_values(), Rejection::Undecided)?;

        // All numerals have one sort, so any will do for those that the system lacks.
        let numeral = system.symbols().find(|&id| system.symbol(id).is_numeral());
        let numeral = numeral.map(|id| checker.terms.apply(id, &[]));
        let start = self.instance(checker, |_| numeral).ok_or(Rejection::Undecided)?;
        let has_all = checker.terms.variable_bound(self.family) as usize <= self.start.len();
        require(has_all && checker.terms.is_closed(start), Rejection::NotClosed)?;
        for argument in &self.start {
            if let (Argument::Data(data), true) = (argument, system.dialect.is_innermost) {
                require(checker.is_result(*data), Rejection::NotInnermost)?;
            }
        }
        checker.require_well_sorted(start)
    }

    fn instance(
        &self,
        checker: &mut Checker,
        numeral: impl Fn(usize) -> Option<TermId>,
    ) -> Option<TermId> {
        let mut bindings = Bindings::default();
        for (index, argument) in self.start.iter().enumerate() {
            let value = if let Argument::Data(data) = argument { *data } else { numeral(index)? };
            bindings.insert(checker.terms.variable(Variable(index as u32)), value);
        }
        Some(substitute(checker.terms, self.family, &bindings))
    }
}
