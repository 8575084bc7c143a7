//! Explore: prepared from the database, and then grown without it, on any thread.

mod growth;
mod witness;

use engine::exploring::Graph;
use rewriting::Program;
use serde::Serialize;
use syntax::Span;

pub use self::growth::Growth;
use self::growth::Told;
pub use self::witness::{Witness, witness_start};
use crate::answers::cite;
use crate::evaluation::{Assertions, prepare};
use crate::functions::definition;
use crate::source::layout;
use crate::{Citation, Db, Diagnostic, Document, Evaluation, Evidence, View};

/// The states that a term can reach, as far as they have been asked for.
pub struct Exploration {
    graph: Graph,
    cases: Vec<Option<Case>>,
    /// What the diagnostic that this is about says, and its evidence.
    finding: Option<(String, Evidence)>,
    told: Told,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Case {
    #[serde(skip)]
    pub span: Span,
    file: Option<String>,
    line: usize,
    text: String,
}

/// All that a page needs at first.
#[derive(Serialize)]
pub struct Opening {
    cases: Vec<Option<Case>>,
    witness: Option<Witness>,
    pub growth: Growth,
}

impl View<'_> {
    pub fn explore(self, evaluation: &Evaluation) -> Exploration {
        let (program, start) = (&evaluation.runnable.program, evaluation.start);
        Exploration {
            cases: cases(self.db, self.document, program),
            graph: Graph::new(program.clone(), start),
            finding: None,
            told: Told::default(),
        }
    }

    /// From the term that shows a loop or a conflict. `None` for any other diagnostic.
    pub fn explore_witness(self, diagnostic: &Diagnostic) -> Option<Exploration> {
        let start = diagnostic.witness_start.as_deref()?;
        Some(Exploration {
            finding: Some((diagnostic.message.clone(), diagnostic.evidence.clone()?)),
            told: Told::with_variables(start.variable_names.clone()),
            ..self.explore(&prepare(self.db, self.document, &[start], Assertions::Ignored)[0])
        })
    }
}

impl Exploration {
    /// By rule. Those that apply a function value stand nowhere in the file.
    pub fn cases(&self) -> &[Option<Case>] {
        &self.cases
    }

    /// Lays out the witness, if there is one, and finds about so many states.
    pub fn open(&mut self, states: usize) -> Opening {
        let witness = self.finding.take().and_then(|(message, own)| self.lay_out(message, &own));
        let known: Vec<_> = (0..self.graph.states().len()).collect();
        Opening { cases: self.cases.clone(), witness, growth: self.grow(&known, states) }
    }

    /// Expands those of the states `from` that exist, and goes on for about `more` new states.
    pub fn grow(&mut self, from: &[usize], more: usize) -> Growth {
        let from = from.iter().copied().filter(|&state| state < self.graph.states().len());
        self.graph.grow(&from.collect::<Vec<_>>(), more);
        self.told.catch_up(&self.graph)
    }
}

/// `program` has its rules as they are written.
fn cases(db: &dyn Db, document: Document, program: &Program) -> Vec<Option<Case>> {
    let system = &program.system;
    let mut cases = vec![None; system.rules().len()];
    let has_cases = |&id: &_| !system.rules_for(id).is_empty();
    for id in system.symbols().filter(has_cases) {
        let written = &definition(db, document, system.symbol(id).clone()).cases;
        for (rule, &item) in system.rules_for(id).iter().zip(written) {
            let span = layout(db, document).span(item);
            let Citation { file, line, text } = cite(db, document, span);
            cases[rule.index()] = Some(Case { span, file, line, text });
        }
    }
    cases
}
