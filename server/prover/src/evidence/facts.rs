//! What the tests within guards gave, and what follows from that by arithmetic.
//!
//! `==` compares values of any kind, and is still read as comparing integers. That loses no situation:
//! let each value that is no numeral stand for an integer of its own, which nothing else here gives.
//! Any other operator is stuck on such a value, and then its test gave nothing.

use arithmetic::{Formula, is_impossible};
use rewriting::{Budget, Cancellation, Operator, System, TermId, Terms};

use super::{Checker, Numbers};

/// For all that one checker asks of arithmetic about one set of guards.
const ARITHMETIC_WORK: u64 = 400_000;

/// A test with its outcome, written one way however the guard has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Gives(TermId, bool),
    Less(TermId, TermId, bool),
    Same(TermId, TermId, bool),
}

/// A fact as arithmetic.
pub struct Reading {
    pub holds: Formula,
    /// No division in it is by 0.
    pub is_defined: Formula,
}

impl Fact {
    pub fn terms(self) -> [TermId; 2] {
        match self {
            Self::Gives(term, _) => [term; 2],
            Self::Less(left, right, _) | Self::Same(left, right, _) => [left, right],
        }
    }

    pub fn is_about_integers(self, system: &System, terms: &Terms) -> bool {
        matches!(self, Self::Less(..))
            || self.terms().into_iter().any(|side| is_number(system, terms, side))
    }

    /// `None` if it says nothing of integers.
    pub fn read(self, system: &System, terms: &Terms, numbers: &mut Numbers) -> Option<Reading> {
        let (operator, outcome) = match self {
            Self::Gives(..) => return None,
            Self::Less(.., outcome) => (Operator::Less, outcome),
            Self::Same(.., outcome) => (Operator::Equal, outcome),
        };
        let is_data = |side| {
            let head = terms.symbol(side).map(|head| system.symbol(head));
            head.is_some_and(|head| head.builds_values() && !head.is_numeral())
        };
        (!self.terms().into_iter().any(is_data)).then_some(())?;
        let [left, right] = self.terms().map(|side| numbers.number(system, terms, side));
        let (left, right) = left.zip(right)?;
        let holds = Formula::comparison(operator, &left.value, &right.value)?;
        Some(Reading {
            holds: if outcome { holds } else { holds.negated() },
            is_defined: Formula::all([left.is_defined, right.is_defined]),
        })
    }
}

/// Whether it is a numeral, or an operation that gives one.
pub fn is_number(system: &System, terms: &Terms, term: TermId) -> bool {
    let head = terms.symbol(term).map(|head| system.symbol(head));
    head.is_some_and(|own| own.is_numeral() || own.operator().is_some_and(Operator::gives_integer))
}

/// Decides what facts imply, within a fixed amount of work.
#[derive(Default)]
pub(super) struct Arithmetic {
    work_done: u64,
}

impl Checker<'_> {
    /// Whether `facts` cannot all be so. With `is_computed`, each is known to have been worked out,
    /// and so to divide by no 0.
    pub(super) fn contradict(
        &mut self,
        facts: &[Fact],
        is_computed: bool,
        arithmetic: &mut Arithmetic,
    ) -> bool {
        if !facts.iter().any(|fact| fact.is_about_integers(self.system, self.terms)) {
            return false;
        }
        let mut numbers = Numbers::default();
        let formulas = self.premises(facts, is_computed, &mut numbers);
        self.is_unsolvable(formulas, numbers, arithmetic)
    }

    pub(super) fn premises(
        &self,
        facts: &[Fact],
        is_computed: bool,
        numbers: &mut Numbers,
    ) -> Vec<Formula> {
        let readings = facts.iter().filter_map(|fact| fact.read(self.system, self.terms, numbers));
        let formulas = |own: Reading| [Some(own.holds), is_computed.then_some(own.is_defined)];
        readings.flat_map(formulas).flatten().filter(|own| *own != Formula::TRUE).collect()
    }

    pub(super) fn is_unsolvable(
        &mut self,
        mut formulas: Vec<Formula>,
        numbers: Numbers,
        arithmetic: &mut Arithmetic,
    ) -> bool {
        let system = self.system;
        if system.symbols().any(|id| system.symbol(id).is_numeral() && system.is_defined(id)) {
            return false;
        }
        formulas.extend(numbers.definitions.facts);
        let allowed = ARITHMETIC_WORK - arithmetic.work_done;
        let mut budget = Budget::new(allowed, Cancellation::default());
        let answer =
            budget.spend(formulas.len()).and_then(|()| is_impossible(&formulas, &mut budget));
        let work = allowed - budget.remaining();
        arithmetic.work_done += work;
        self.guards.work_done += work as usize;
        answer == Ok(true)
    }
}

impl Arithmetic {
    pub(super) fn is_used_up(&self) -> bool {
        self.work_done == ARITHMETIC_WORK
    }
}
