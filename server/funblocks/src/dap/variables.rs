//! Terms as trees, each level of which is made when the editor asks for it.

use analysis::{Ending, RunSlice, Subterm, TermLabel};
use serde_json::{Value, json};

use super::arguments::{Filter, Variables};
use super::frames::Frame;
use super::session::Session;
use super::transport::Refusal;

/// In bytes.
const VALUE_WIDTH: usize = 200;
/// A list of this length is shown as its elements, not as a staircase.
const MIN_ELEMENTS: usize = 8;
/// How many come before the rest of the list, for an editor that asks for pages and for any other.
const MAX_PAGED_ELEMENTS: usize = 10_000;
const MAX_ELEMENTS: usize = 100;

/// What the editor can unfold. They last until the run goes on, and no number is used again.
#[derive(Default)]
pub struct References {
    containers: Vec<Container>,
    expired: usize,
}

enum Container {
    Scope(Vec<(String, Part)>),
    Term(Part),
}

#[derive(Clone)]
pub struct Part {
    pub term: Subterm,
    /// The term in a scope that it is part of.
    pub top: Subterm,
    /// The way down from there: an argument's index, and how many times over.
    pub way: Vec<(usize, usize)>,
    /// What the slice leaves out is hidden.
    is_sliced: bool,
}

impl References {
    pub fn clear(&mut self) {
        self.expired += std::mem::take(&mut self.containers).len();
    }

    fn add(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.expired + self.containers.len()
    }

    fn get(&self, reference: usize) -> Result<&Container, Refusal> {
        let found =
            reference.checked_sub(self.expired + 1).and_then(|own| self.containers.get(own));
        found.ok_or_else(|| "That term is from an earlier stop.".into())
    }
}

impl Part {
    pub fn whole(term: Subterm) -> Self {
        Self { term, top: term, way: Vec::new(), is_sliced: false }
    }

    fn inner(&self, term: Subterm, way: &[(usize, usize)]) -> Self {
        Self { term, way: [&self.way, way].concat(), ..*self }
    }
}

impl Session {
    /// All about the step is in one scope, as VS Code unfolds only the first.
    pub fn scopes(&mut self, frame: usize) -> Result<Value, Refusal> {
        let (run, frame) = (&self.program.run, self.program.frame(self.time, frame)?);
        let named = |name: &str, term| (name.to_owned(), Part::whole(term));
        let sliced = |name: &str, term: Subterm| {
            self.slice.as_ref().filter(|slice| term.time() <= slice.end)?;
            Some((name.to_owned(), Part { is_sliced: true, ..Part::whole(term) }))
        };
        let bindings = self.program.site(frame).case.into_iter().flat_map(|(_, bindings)| bindings);
        let mut here: Vec<_> =
            bindings.map(|own| named(&format!("${}", own.name), own.term)).collect();
        match frame {
            Frame::Step(step) => {
                here.extend([named("call", step.call()), named("becomes", step.result())]);
                here.extend(step.number().is_none().then(|| named("guard", step.whole())));
            }
            Frame::Waiting(call) => here.push(named("call", call.term)),
            Frame::End => here.extend(run.culprit().map(|term| named("culprit", term))),
            Frame::Start => {}
        }
        let last = if *run.ending() == Ending::Result { "result" } else { "last state" };
        let is_result = self.time == run.step_count() && *run.ending() == Ending::Result;
        here.push(named(if is_result { last } else { "state" }, run.state(self.time)));
        here.extend(sliced("slice", run.state(self.time)));
        here.extend(sliced("slice of the start", run.state(0)));
        let whole = vec![named("start", run.state(0)), named(last, run.last_state())];
        let scope = |(name, parts)| {
            let reference = self.references.add(Container::Scope(parts));
            json!({ "name": name, "variablesReference": reference, "expensive": false })
        };
        Ok(json!({ "scopes": ([("Here", here), ("Whole run", whole)].map(scope)) }))
    }

    pub fn variables(&mut self, wanted: Variables) -> Result<Value, Refusal> {
        let (kind, children) = self.children(wanted.variables_reference)?;
        let count = wanted.count.filter(|&count| count > 0).unwrap_or(usize::MAX);
        let children = children.into_iter().filter(|_| wanted.filter.is_none_or(|own| own == kind));
        let describe = |(name, part)| {
            let mut variable = self.describe(part, "value");
            variable["name"] = Value::String(name);
            variable
        };
        let page = children.skip(wanted.start.unwrap_or(0)).take(count);
        Ok(json!({ "variables": page.map(describe).collect::<Vec<_>>() }))
    }

    pub fn children(&self, reference: usize) -> Result<(Filter, Vec<(String, Part)>), Refusal> {
        let part = match self.references.get(reference)? {
            Container::Scope(parts) => return Ok((Filter::Named, parts.clone())),
            Container::Term(part) => part,
        };
        let Some((elements, rest)) = self.as_list(part) else {
            let argument =
                |(index, term)| (format!("#{}", index + 1), part.inner(term, &[(index, 1)]));
            let arguments = self.program.run.arguments(part.term).enumerate();
            return Ok((Filter::Named, arguments.map(argument).collect()));
        };
        let rest = ("rest".to_owned(), part.inner(rest, &[(1, elements.len())]));
        let element =
            |(index, term)| (format!("[{index}]"), part.inner(term, &[(1, index), (0, 1)]));
        Ok((Filter::Indexed, elements.into_iter().enumerate().map(element).chain([rest]).collect()))
    }

    /// What a variable and the answer to `evaluate` share. They differ in the `field` for the text.
    pub fn describe(&mut self, part: Part, field: &str) -> Value {
        let run = &self.program.run;
        let mut fields = json!({
            field: run.display_sliced(part.term, VALUE_WIDTH, self.slice_of(&part)).to_string(),
            "variablesReference": 0,
            "presentationHint": { "attributes": ["readOnly"] },
            // Which way VS Code offers to slice.
            "__vscodeVariableMenuContext": if part.term.time() == 0 { "start" } else { "later" },
        });
        if let Some((elements, _)) = self.as_list(&part) {
            fields["indexedVariables"] = (elements.len() + 1).into();
        }
        if run.arguments(part.term).len() > 0 && self.shows(&part, part.term) {
            fields["variablesReference"] = self.references.add(Container::Term(part)).into();
        }
        fields
    }

    /// The elements and the rest, if one symbol of two arguments is nested in its second many times.
    fn as_list(&self, part: &Part) -> Option<(Vec<Subterm>, Subterm)> {
        let run = &self.program.run;
        let TermLabel::Symbol(cell, 2) = run.label(part.term) else { return None };
        let most = if self.conventions.supports_variable_paging {
            MAX_PAGED_ELEMENTS
        } else {
            MAX_ELEMENTS
        };
        let (mut elements, mut rest) = (Vec::new(), part.term);
        while elements.len() < most
            && self.shows(part, rest)
            && matches!(run.label(rest), TermLabel::Symbol(own, 2) if own == cell)
        {
            elements.push(run.at(rest, &[0])?);
            rest = run.at(rest, &[1])?;
        }
        (elements.len() >= MIN_ELEMENTS).then_some((elements, rest))
    }

    fn shows(&self, part: &Part, term: Subterm) -> bool {
        self.slice_of(part).is_none_or(|slice| slice.shows(&self.program.run, term))
    }

    fn slice_of(&self, part: &Part) -> Option<&RunSlice> {
        self.slice.as_ref().filter(|_| part.is_sliced).map(|slice| &slice.kept)
    }
}
