//! One step of a run: its case, its bindings, who waits for it, and what it looks at.

use rewriting::{Operator, RuleId};

use super::{Run, Subterm};
use crate::plain::{Case, Demand, Extent, NodeId, StepRecord, Test};

#[derive(Clone, Copy)]
pub struct RunStep<'a> {
    pub(super) run: &'a Run,
    pub(super) record: &'a StepRecord,
    index: usize,
}

/// A term that waits for a step: for one of its parts to be computed, or for a guard.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    run: &'a Run,
    /// As of the step.
    pub term: Subterm,
    case: Option<&'a Case>,
}

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    /// Without the `$`.
    pub name: &'a str,
    pub term: Subterm,
}

impl<'a> RunStep<'a> {
    pub(super) fn new(run: &'a Run, index: usize) -> Self {
        Self { run, record: &run.journal.steps[index], index }
    }

    /// The time just before it.
    pub fn index(self) -> usize {
        self.index
    }

    /// Among the steps that change the state, from 1. A step in a guard has none.
    pub fn number(self) -> Option<usize> {
        self.record.scope.is_none().then_some(self.record.number as usize)
    }

    /// `None` for an operator's own step.
    pub fn rule(self) -> Option<RuleId> {
        self.case().map(|case| case.rule)
    }

    /// That of the call. Applying a function value has a rule too, which nobody wrote.
    pub fn operator(self) -> Option<Operator> {
        self.run.system().symbol(self.run.heap.symbol(self.record.call)).operator()
    }

    pub fn call(self) -> Subterm {
        Subterm { link: self.record.call, time: self.index }
    }

    /// What the call is just afterwards.
    pub fn result(self) -> Subterm {
        Subterm { link: self.record.result, time: self.index + 1 }
    }

    /// In the order of the variables' numbers.
    pub fn bindings(self) -> Vec<Binding<'a>> {
        self.case().and_then(|case| self.run.bindings(case, self.call())).unwrap_or_default()
    }

    /// How many guards the call is in. A guard may also ask for a step in the state, for which this is 0.
    pub fn guard_depth(self) -> usize {
        self.record.scope.map_or(0, |guard| self.run.journal.guards[guard as usize].depth as usize)
    }

    /// The case whose guard the call is in.
    pub fn guarded_rule(self) -> Option<RuleId> {
        let guard = &self.run.journal.guards[self.record.scope? as usize];
        Some(self.run.case(guard.owner, guard.case)?.rule)
    }

    /// The state just before it, or the guard that the call is in.
    pub fn whole(self) -> Subterm {
        Subterm { link: self.run.root_of(self.record.scope), time: self.index }
    }

    /// The number of its [frames](Self::frames).
    pub fn depth(self) -> usize {
        self.record.frame.map_or(0, |frame| self.run.journal.frames[frame as usize].depth as usize)
    }

    /// The innermost first.
    pub fn frames(self) -> impl Iterator<Item = Frame<'a>> {
        let Self { run, index: time, .. } = self;
        let record = move |frame: u32| &run.journal.frames[frame as usize];
        let records =
            std::iter::successors(self.record.frame.map(record), move |own| own.parent.map(record));
        records.map(move |own| Frame {
            run,
            term: Subterm { link: own.node, time },
            case: run.case(own.node, own.case),
        })
    }

    /// All that decides whether it applies and what it gives, as links.
    pub(super) fn observe(self, mut visit: impl FnMut(NodeId, Extent)) {
        visit(self.record.call, Extent::Head);
        match (self.case(), self.operator()) {
            (Some(case), _) => self.run.observe_match(case, self.call(), &mut visit),
            (None, operator) => {
                let compares = matches!(operator, Some(Operator::Equal | Operator::Unequal));
                let is_lazy = operator.and_then(Operator::deciding_truth).is_some()
                    && !self.run.system().dialect.is_integer_rewriting;
                for &operand in
                    self.run.heap.links(self.record.call).iter().take(if is_lazy { 1 } else { 2 })
                {
                    visit(operand, if compares { Extent::Whole } else { Extent::Head });
                }
            }
        }
        if let Some(guard) = self.record.guard {
            visit(guard, Extent::Head);
        }
    }

    fn case(self) -> Option<&'a Case> {
        self.run.case(self.record.call, self.record.case)
    }
}

impl<'a> Frame<'a> {
    /// The case that it is trying. `None` for an operator, and for a term whose head is settled.
    pub fn rule(self) -> Option<RuleId> {
        self.case.map(|case| case.rule)
    }

    /// `None` until the symbols of that case's pattern match.
    pub fn bindings(self) -> Option<Vec<Binding<'a>>> {
        self.run.bindings(self.case?, self.term)
    }
}

impl Run {
    pub(super) fn case(&self, call: NodeId, index: Option<u32>) -> Option<&Case> {
        self.runnable.code().behaviour(self.heap.symbol(call)).cases.get(index? as usize)
    }

    pub(super) fn root_of(&self, scope: Option<u32>) -> NodeId {
        scope.map_or(self.root, |guard| self.journal.guards[guard as usize].root)
    }

    /// What `case` looks at in `call` before it computes its guard.
    pub(super) fn observe_match(
        &self,
        case: &Case,
        call: Subterm,
        visit: &mut impl FnMut(NodeId, Extent),
    ) {
        let links = self.matched(case, call).expect("the case has matched");
        for (test, register) in case.tests.iter().zip(1..) {
            match *test {
                Test::Argument { demand: Demand::Head(_), .. } => {
                    visit(links[register], Extent::Head)
                }
                Test::Argument { demand: Demand::SameResultAs(first), .. } => {
                    visit(links[first], Extent::Whole);
                    visit(links[register], Extent::Whole);
                }
                Test::IsValue(operand) => visit(links[operand], Extent::Whole),
                _ => {}
            }
        }
    }

    pub(super) fn bindings(&self, case: &Case, call: Subterm) -> Option<Vec<Binding<'_>>> {
        let (links, names) =
            (self.matched(case, call)?, &self.system().rule(case.rule).variable_names);
        let variables = names.iter().zip(&case.variables);
        Some(
            variables
                .map(|(name, &own)| Binding { name, term: Subterm { link: links[own], ..call } })
                .collect(),
        )
    }

    /// What the pattern's registers held.
    fn matched(&self, case: &Case, call: Subterm) -> Option<Vec<NodeId>> {
        let node = |link| self.node(Subterm { link, ..call });
        let mut links = Vec::with_capacity(1 + case.tests.len());
        links.push(call.link);
        for test in &case.tests {
            let Test::Argument { parent, argument, demand } = *test else { break };
            let link = self.heap.links(node(links[parent]))[argument];
            if matches!(demand, Demand::Head(symbol) if symbol != self.heap.symbol(node(link))) {
                return None;
            }
            links.push(link);
        }
        Some(links)
    }
}
