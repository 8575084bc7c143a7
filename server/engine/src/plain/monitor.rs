//! When assertions are checked, and how much work they may take.
//!
//! A term is checked once, as soon as it matches. Until then it waits for the call that is in the
//! way. A call is checked when its head can change no more, so the innermost to go wrong is found.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checks::Breach;
use super::code::{Check, Demand, Test};
use super::heap::{NodeId, Stage};
use super::journal::Journal;
use super::machine::{Machine, Task};
use crate::{Limits, Stop};

/// Checks share a budget of steps, which grows with the evaluation. So they slow it by a bounded
/// factor, even where each of them computes the same delayed sum again.
const FIRST_BUDGET: u64 = 2_000_000;
const BUDGET_PER_STEP: u64 = 20;
/// What a check gets whatever the others have taken.
const LEAST_STEPS: u64 = 100;
/// Where the evaluation's steps are limited, all checks together take at most so many times that.
const TOTAL_PER_ALLOWED_STEP: u64 = 4;
const LEAST_TOTAL: u64 = 100_000;

pub struct Monitor {
    /// By call: the terms that may match once it is rewritten, each with the index of the check.
    waiting: FxHashMap<NodeId, Vec<(NodeId, usize)>>,
    budget: u64,
    total_left: u64,
    pub abandoned_checks: u64,
    pub breach: Option<Breach>,
}

enum Fit {
    Now,
    Never,
    After(NodeId),
}

impl Monitor {
    pub fn new(limits: Limits) -> Self {
        let total = |steps: u64| steps.saturating_mul(TOTAL_PER_ALLOWED_STEP).max(LEAST_TOTAL);
        Self {
            waiting: FxHashMap::default(),
            budget: FIRST_BUDGET,
            total_left: limits.steps.map_or(u64::MAX, total),
            abandoned_checks: 0,
            breach: None,
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn check_after_step(&mut self, call: NodeId, first_new: u32) -> Result<(), Stop> {
        let Some(monitor) = &mut self.monitor else { return Ok(()) };
        monitor.budget = (monitor.budget + BUDGET_PER_STEP).min(FIRST_BUDGET);
        for (node, index) in monitor.waiting.remove(&call).unwrap_or_default() {
            if self.heap.resolve(node) == node {
                self.check_term(node, index)?;
            }
        }
        self.check_terms_from(first_new)
    }

    pub(super) fn check_terms_from(&mut self, first: u32) -> Result<(), Stop> {
        let end = if self.monitor.is_some() { self.heap.node_count() } else { first };
        for node in (first..end).map(NodeId) {
            for index in 0..self.state_checks(node).len() {
                self.check_term(node, index)?;
            }
        }
        Ok(())
    }

    /// After a collection, which gives nodes other numbers.
    pub(super) fn watch_again(&mut self) {
        let Some(monitor) = &mut self.monitor else { return };
        monitor.waiting.clear();
        for node in (0..self.heap.node_count()).map(NodeId) {
            for index in 0..self.state_checks(node).len() {
                self.matches_or_waits(node, index);
            }
        }
    }

    pub(super) fn schedule_call_check(&mut self, node: NodeId) {
        if !self.code.behaviour(self.heap.symbol(node)).call_checks.is_empty() {
            let arguments = self.heap.links(node).to_vec();
            self.tasks.push(Task::CheckCall { node, call: self.heap.duplicate(node, &arguments) });
        }
    }

    /// The calls that wait for their checks must not be what fills the memory. Tells whether there were any.
    pub(super) fn abandon_call_checks(&mut self) -> bool {
        let Some(monitor) = &mut self.monitor else { return false };
        let count = self.tasks.len();
        self.tasks.retain(|task| !matches!(task, Task::CheckCall { .. }));
        monitor.abandoned_checks += (count - self.tasks.len()) as u64;
        self.tasks.len() < count
    }

    pub(super) fn check_call(&mut self, node: NodeId, call: NodeId) -> Result<(), Stop> {
        let checks = &self.code.behaviour(self.heap.symbol(call)).call_checks;
        checks.iter().try_for_each(|check| self.try_check(check, node, call))
    }

    fn state_checks(&self, node: NodeId) -> &'a [Check] {
        match self.heap.follow(node) == node && self.heap.integer(node).is_none() {
            true => &self.code.behaviour(self.heap.symbol(node)).state_checks,
            false => &[],
        }
    }

    fn check_term(&mut self, node: NodeId, index: usize) -> Result<(), Stop> {
        if !self.matches_or_waits(node, index) {
            return Ok(());
        }
        self.try_check(&self.state_checks(node)[index], node, node)
    }

    fn matches_or_waits(&mut self, node: NodeId, index: usize) -> bool {
        match (self.fit(&self.state_checks(node)[index].pattern, node), &mut self.monitor) {
            (Fit::After(call), Some(monitor)) => {
                monitor.waiting.entry(call).or_default().push((node, index))
            }
            (Fit::Now, _) => return true,
            _ => {}
        }
        false
    }

    /// By the symbols alone.
    fn fit(&mut self, pattern: &[Test], node: NodeId) -> Fit {
        let mut registers = vec![node];
        for test in pattern {
            let Test::Argument { parent, argument, demand } = *test else { continue };
            let inner = self.heap.argument(registers[parent], argument).expect("arities agree");
            if matches!(demand, Demand::Head(symbol) if symbol != self.heap.symbol(inner)) {
                return if self.heap.stage(inner) == Stage::Delayed {
                    Fit::After(inner)
                } else {
                    Fit::Never
                };
            }
            registers.push(inner);
        }
        Fit::Now
    }

    fn try_check(&mut self, check: &Check, node: NodeId, subject: NodeId) -> Result<(), Stop> {
        let Some(mut monitor) = self.monitor.take() else { return Ok(()) };
        let (steps, has_divided_by_zero) = (self.steps, self.has_divided_by_zero);
        self.end_of_check = Some(steps + monitor.budget.max(LEAST_STEPS).min(monitor.total_left));
        match self.confirmed_breach(check, node, subject) {
            Ok(breach) => monitor.breach = breach,
            Err(_) => monitor.abandoned_checks += 1,
        }
        monitor.budget = monitor.budget.saturating_sub(self.steps - steps);
        monitor.total_left = monitor.total_left.saturating_sub(self.steps - steps);
        (self.steps, self.has_divided_by_zero, self.end_of_check) =
            (steps, has_divided_by_zero, None);
        if self.monitor.insert(monitor).breach.is_some() {
            Err(Stop::FailedAssertion)
        } else {
            Ok(())
        }
    }

    /// A term may belong to a guard, or have been used up while it waited, and so be in no state.
    /// To find that out takes long, so it is done only for a term that fails.
    fn confirmed_breach(
        &mut self,
        check: &Check,
        node: NodeId,
        subject: NodeId,
    ) -> Result<Option<Breach>, Stop> {
        if check.result.is_none() {
            let steps = self.steps;
            if self.on_trial(check, node, subject, false)?.is_none() {
                return Ok(None);
            }
            // The same work is done again below, and must not run out then.
            self.end_of_check = self.end_of_check.map(|end| end + self.steps - steps);
            if !self.is_in_state(node)? {
                return Ok(None);
            }
        }
        self.on_trial(check, node, subject, true)
    }

    /// Leaves no trace, unless it finds a breach and `keeps_breach`. Then the work shows why.
    fn on_trial(
        &mut self,
        check: &Check,
        node: NodeId,
        subject: NodeId,
        keeps_breach: bool,
    ) -> Result<Option<Breach>, Stop> {
        let (tasks, registers) = (self.tasks.len(), self.registers.len());
        let bookmark = self.journal.as_ref().map(Journal::bookmark);
        self.heap.begin_trial();
        let outcome = self.find_breach(check, node, subject);
        if !(keeps_breach && matches!(outcome, Ok(Some(_)))) {
            self.heap.undo_trial();
            self.journal.iter_mut().zip(bookmark).for_each(|(own, mark)| own.go_back_to(mark));
            self.tasks.truncate(tasks);
            self.registers.truncate(registers);
        }
        outcome
    }

    fn is_in_state(&mut self, wanted: NodeId) -> Result<bool, Stop> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![self.registers[0]]);
        while let Some(link) = pending.pop() {
            let node = self.heap.resolve(link);
            if node == wanted {
                return Ok(true);
            }
            if seen.insert(node) {
                self.steps += 1;
                self.keep_within_limits()?;
                pending.extend(self.heap.links(node));
            }
        }
        Ok(false)
    }
}
