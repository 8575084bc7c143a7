//! Evidence of a run that never ends.

use rewriting::{Position, RuleId, Step, System, TermId, Terms};

use super::kernel::{matching, substitute};
use super::{Checker, DependencyPair, Evidence, Growth, Rejection, require};

/// `moves` take the call `pattern` to a call that is an instance of it. So they can be made again
/// from there, forever, and from `example` too, which is a closed, well-sorted instance.
#[derive(Clone, Debug)]
pub struct Loop {
    pub pattern: TermId,
    pub moves: Vec<Move>,
    pub example: TermId,
    /// If no call repeats, this shows instead that `example` never ends. Then `pattern` is
    /// `example`, and `moves` only show how the run begins.
    pub growth: Option<Box<Growth>>,
}

/// Each is made on the *focus*, which is at first the whole term.
#[derive(Clone, Debug)]
pub enum Move {
    /// Applies `rule` to the focus, and heads for the call at this position of its right side.
    /// These and the next are the cases to blame.
    Enter { rule: RuleId, call: Position },
    /// Starts on the guard of `rule`, whose left side fits the focus, and heads for the call at
    /// this position of it. The guard becomes the whole term.
    Test { rule: RuleId, call: Position },
    /// Takes a step within the focus.
    Compute(Step),
    /// Narrows the focus to this position in it.
    Focus(Position),
}

/// A move that changes the whole term, and what that is afterwards.
#[derive(Clone, Debug)]
pub struct Visit {
    pub step: Step,
    pub is_test: bool,
    pub term: TermId,
}

impl DependencyPair {
    /// Whether the call is in the guard, and its position there or on the right side.
    pub fn place(&self, system: &System, terms: &Terms) -> Option<(bool, Position)> {
        let rule = system.rule(self.rule);
        match rule.guard.and_then(|guard| terms.position_of(guard, self.call)) {
            Some(position) => Some((true, position)),
            None => Some((false, terms.position_of(rule.right, self.call)?)),
        }
    }
}

impl Loop {
    /// For each case that is entered or tested: its rule, whether the next call is in its guard,
    /// and where.
    pub fn calls(&self) -> impl Iterator<Item = (RuleId, bool, &Position)> {
        self.moves.iter().filter_map(|next| match next {
            Move::Enter { rule, call } => Some((*rule, false, call)),
            Move::Test { rule, call } => Some((*rule, true, call)),
            Move::Compute(_) | Move::Focus(_) => None,
        })
    }

    fn verify_repetition(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let (visits, focus) = checker.follow(self.pattern, &self.moves)?;
        let again = visits.last().and_then(|last| checker.terms.at(last.term, &focus));
        let mut substitutions = Vec::new();
        for instance in [again.ok_or(Rejection::NoRepetition)?, self.example] {
            let bindings = matching(checker.terms, self.pattern, instance);
            substitutions.push(bindings.ok_or(Rejection::NoRepetition)?);
        }
        // An instance of an innermost step need not be innermost.
        if checker.system.dialect.is_innermost && !checker.terms.is_closed(self.pattern) {
            checker.require_always_innermost(self.pattern, &visits, &substitutions)?;
        }
        Ok(())
    }
}

impl Evidence for Loop {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        require(self.calls().next().is_some(), Rejection::NoRepetition)?;
        for (rule, is_in_guard, call) in self.calls() {
            let rule = checker.rule(rule)?;
            let side = if is_in_guard { rule.guard } else { Some(rule.right) };
            require(
                side.and_then(|side| checker.terms.at(side, call)).is_some(),
                Rejection::ImpossibleStep,
            )?;
        }
        match &self.growth {
            Some(growth) => {
                require(checker.verify_growth(growth)? == self.example, Rejection::NoRepetition)?;
            }
            None => self.verify_repetition(checker)?,
        }
        require(checker.terms.is_closed(self.example), Rejection::NotClosed)?;
        checker.require_well_sorted(self.example)?;
        checker.follow(self.example, &self.moves).map(drop)
    }
}

impl Checker<'_> {
    /// What `moves` make of `start`, and where the focus is at the end.
    pub fn follow(
        &mut self,
        start: TermId,
        moves: &[Move],
    ) -> Result<(Vec<Visit>, Position), Rejection> {
        let (mut visits, mut term, mut focus) = (Vec::new(), start, Position::new());
        for next in moves {
            let (position, rule) = match next {
                Move::Focus(position) => {
                    focus.extend(position);
                    self.active_subterm(term, &focus)?;
                    continue;
                }
                Move::Compute(step) => ([&focus[..], &step.position].concat(), step.rule),
                Move::Enter { rule, .. } | Move::Test { rule, .. } => (focus.clone(), Some(*rule)),
            };
            let step = Step { position, rule };
            self.require_in_strategy(term, &step)?;
            term = match *next {
                Move::Test { rule, .. } => {
                    self.start_guard(rule, self.active_subterm(term, &std::mem::take(&mut focus))?)?
                }
                _ => self.take_step(term, &step)?,
            };
            visits.push(Visit { step, is_test: matches!(next, Move::Test { .. }), term });
        }
        Ok((visits, focus))
    }

    fn start_guard(&mut self, rule: RuleId, call: TermId) -> Result<TermId, Rejection> {
        let rule = self.rule(rule)?;
        let bindings = matching(self.terms, rule.left, call);
        let (guard, bindings) = rule.guard.zip(bindings).ok_or(Rejection::ImpossibleStep)?;
        require(self.is_guard_due(guard, &bindings) == Some(true), Rejection::Undecided)?;
        Ok(substitute(self.terms, guard, &bindings))
    }
}
