//! Holds one term against one assertion, and tells which of its parts are to blame.

use std::fmt;

use rewriting::{Label, System, TermStore, write_term};
use rustc_hash::FxHashSet;

use super::code::{Check, Demand, Template, Test};
use super::heap::{Heap, NodeId, Stage};
use super::machine::Machine;
use crate::{Failure, Fault, Stop};

const FAILURE_WIDTH: usize = 200;

/// A failed assertion, in the heap.
pub struct Breach {
    assertion: usize,
    /// The term, or the call, that it is about.
    pub node: NodeId,
    /// For a call, a copy of what it was.
    subject: NodeId,
    result: Option<NodeId>,
    /// `None` if the result does not fit its pattern.
    condition: Option<NodeId>,
    is_false: bool,
    variables: Vec<NodeId>,
    /// What the failure rests on.
    pub causes: Vec<(NodeId, Extent)>,
    /// How many steps the journal had before the check.
    pub time: usize,
}

/// How much of a term is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Head,
    Whole,
}

/// A match in progress.
#[derive(Default)]
struct Matching {
    /// A register is empty below a place that disagrees.
    registers: Vec<Option<NodeId>>,
    agreements: Vec<(NodeId, Extent)>,
    /// The places where term and pattern differ, with those above them. What is left when these
    /// places are cut out is the most special term that has both as instances.
    disagreements: Vec<(NodeId, Extent)>,
    /// By register, the one that it is an argument of.
    parents: Vec<Option<usize>>,
}

impl Machine<'_> {
    /// `subject` is `node`, or the call that it was.
    pub(super) fn find_breach(
        &mut self,
        check: &Check,
        node: NodeId,
        subject: NodeId,
    ) -> Result<Option<Breach>, Stop> {
        let time = self.journal.as_ref().map_or(0, |journal| journal.steps.len());
        let mut matching =
            Matching { registers: vec![Some(subject)], parents: vec![None], ..Matching::default() };
        self.match_below(&check.pattern, &mut matching, check.result.is_some())?;
        if !matching.disagreements.is_empty() {
            return Ok(None);
        }
        if let Some(template) = &check.precondition {
            let precondition = self.decide(template, &matching, node)?;
            if self.truth(precondition) != Some(true) {
                return Ok(None);
            }
            matching.agreements.push((precondition, Extent::Head));
        }
        let premises = matching.agreements.len();
        if let Some((demand, tests)) = &check.result {
            self.match_one(Some(node), None, *demand, &mut matching, true)?;
            self.match_below(tests, &mut matching, true)?;
        }
        let mut condition = None;
        if matching.disagreements.is_empty() {
            let Some(template) = &check.condition else { return Ok(None) };
            let decided = self.decide(template, &matching, node)?;
            match self.truth(decided) {
                Some(true) => return Ok(None),
                Some(false) => {}
                None => self.compute(decided, Stage::Result)?,
            }
            matching.agreements.push((decided, Extent::Whole));
            condition = Some(decided);
        } else {
            matching.agreements.truncate(premises);
        }
        Ok(Some(Breach {
            assertion: check.assertion,
            node,
            subject,
            result: check.result.as_ref().map(|_| node),
            is_false: condition.is_some_and(|own| self.truth(own).is_some()),
            condition,
            variables: check.variables.iter().map_while(|&own| matching.registers[own]).collect(),
            causes: [matching.agreements, matching.disagreements].concat(),
            time,
        }))
    }

    fn match_below(
        &mut self,
        tests: &[Test],
        matching: &mut Matching,
        computes: bool,
    ) -> Result<(), Stop> {
        for test in tests {
            let Test::Argument { parent, argument, demand } = *test else { continue };
            let link = matching.registers[parent].map(|own| self.link(own, argument));
            self.match_one(link, Some(parent), demand, matching, computes)?;
        }
        Ok(())
    }

    /// With `computes`, a symbol in the pattern asks for the head to be computed.
    fn match_one(
        &mut self,
        link: Option<NodeId>,
        parent: Option<usize>,
        demand: Demand,
        matching: &mut Matching,
        computes: bool,
    ) -> Result<(), Stop> {
        let mut differences = Vec::new();
        match (link, demand) {
            (Some(link), Demand::Head(symbol)) => {
                if computes {
                    self.compute(link, Stage::HeadSettled)?;
                }
                let is_met = self.heap.symbol(self.heap.follow(link)) == symbol;
                (if is_met { &mut matching.agreements } else { &mut differences })
                    .push((link, Extent::Head));
            }
            (Some(link), Demand::SameResultAs(first))
                if let Some(first) = matching.registers[first] =>
            {
                self.compute(first, Stage::Result)?;
                self.compute(link, Stage::Result)?;
                differences = self.differences(first, link);
                matching.agreements.extend([(first, Extent::Whole), (link, Extent::Whole)]);
            }
            _ => {}
        }
        matching.registers.push(link.filter(|_| differences.is_empty()));
        matching.parents.push(parent);
        if !differences.is_empty() {
            let above = std::iter::successors(parent, |&own| matching.parents[own]);
            differences
                .extend(above.filter_map(|own| Some((matching.registers[own]?, Extent::Head))));
            matching.disagreements.extend(differences);
        }
        Ok(())
    }

    /// Of two results: the places where their symbols differ, with those above them.
    fn differences(&mut self, left: NodeId, right: NodeId) -> Vec<(NodeId, Extent)> {
        let (mut found, mut differing, mut seen) =
            (Vec::new(), FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![((left, right), false)];
        while let Some((pair, are_arguments_done)) = pending.pop() {
            let (left, right) = (self.heap.resolve(pair.0), self.heap.resolve(pair.1));
            let mut arguments =
                self.heap.links(left).iter().copied().zip(self.heap.links(right).iter().copied());
            let heads_differ = self.heap.symbol(left) != self.heap.symbol(right)
                || self.heap.integer(left) != self.heap.integer(right);
            if heads_differ || (are_arguments_done && arguments.any(|own| differing.contains(&own)))
            {
                differing.insert(pair);
                found.extend([(pair.0, Extent::Head), (pair.1, Extent::Head)]);
            } else if !are_arguments_done && left != right && seen.insert(pair) {
                self.steps += 1;
                pending.push((pair, true));
                pending.extend(arguments.map(|own| (own, false)));
            }
        }
        found
    }

    /// Builds a condition about `owner`, and computes its head.
    fn decide(
        &mut self,
        template: &Template,
        matching: &Matching,
        owner: NodeId,
    ) -> Result<NodeId, Stop> {
        let registers: Vec<_> = matching.registers.iter().flatten().copied().collect();
        let condition = self.build_from(template, &registers);
        self.note_guard(owner, None, condition);
        self.compute(condition, Stage::HeadSettled)?;
        Ok(condition)
    }

    fn truth(&self, link: NodeId) -> Option<bool> {
        self.code.truth_of(self.heap.symbol(self.heap.follow(link)))
    }
}

impl Breach {
    pub fn describe(&self, heap: &Heap, system: &System) -> Failure {
        let text = |node| {
            fmt::from_fn(|out| write_term(&Current(heap, system), node, FAILURE_WIDTH, out))
                .to_string()
        };
        Failure {
            assertion: self.assertion,
            subject: text(self.subject),
            result: self.result.map(text),
            fault: match self.condition {
                None => Fault::Mismatch,
                Some(_) if self.is_false => Fault::False,
                Some(condition) => Fault::Stuck(text(condition)),
            },
            variables: self.variables.iter().copied().map(text).collect(),
        }
    }
}

/// Terms as far as they are computed.
struct Current<'a>(&'a Heap, &'a System);

impl TermStore for Current<'_> {
    type Term = NodeId;

    fn label(&self, link: NodeId) -> Label<'_> {
        self.0.label(self.0.follow(link), self.1)
    }

    fn argument(&self, link: NodeId, index: usize) -> NodeId {
        self.0.links(self.0.follow(link))[index]
    }
}
