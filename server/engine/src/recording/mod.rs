//! A recorded run, which can be read at any moment without running anything again.
//!
//! Nothing is collected while it is recorded, and afterwards each rewritten call is put back. So a
//! node never changes, and a step is an arrow from one node to another. A *time* is a number of
//! steps taken. The term at a node, as of a time, is found by following the arrows that are older.
//!
//! A *link* is a node as its parent holds it, before any arrow is followed.

mod backward;
mod context;
mod forward;
mod history;
mod probe;
mod slice;
mod step;
mod window;

use std::fmt::{self, Display};
use std::sync::Arc;

use rewriting::{Cancellation, Label, System, TermId};

use self::history::History;
pub use self::slice::RunSlice;
pub use self::step::{Binding, Frame, RunStep};
pub use self::window::{Marks, Window};
use crate::plain::{Breach, Heap, Journal, Machine, NodeId, Template};
use crate::{Failure, Limits, Runnable, Stop};

/// Times and nodes are counted in 32 bits, which this much memory cannot exhaust.
const MOST_BYTES: usize = 16 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Lazy, with sharing. Assertions are checked under this one alone.
    #[default]
    Evaluate,
    Innermost,
    Outermost,
}

pub struct Run {
    runnable: Arc<Runnable>,
    heap: Heap,
    root: NodeId,
    journal: Journal,
    history: History,
    /// The journal's further steps are those of the check that failed.
    step_count: usize,
    ending: Ending,
    breach: Option<Breach>,
    has_divided_by_zero: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Result,
    Stopped(Stop),
    Failed(Failure),
}

/// A part of a run's state, or of a guard, as of one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subterm {
    link: NodeId,
    time: usize,
}

impl Run {
    /// `start` is one of the runnable's. The limit on steps counts those in guards too.
    pub fn record(
        runnable: Arc<Runnable>,
        start: TermId,
        strategy: Strategy,
        limits: Limits,
        cancellation: &Cancellation,
    ) -> Self {
        let program = &runnable.program;
        let limits = Limits { memory: limits.memory.min(MOST_BYTES), ..limits };
        let mut machine = Machine::new(runnable.code(), limits, cancellation);
        machine.journal = Some(Journal::default());
        machine.is_innermost |= strategy == Strategy::Innermost;
        machine.monitor.take_if(|_| strategy != Strategy::Evaluate);
        let root = machine.load(&Template::unshared(&program.terms, start), &[]);
        let outcome = match strategy {
            Strategy::Outermost if !machine.is_innermost => machine.run_outermost(),
            _ => machine.run().map(drop),
        };
        let Machine { mut heap, journal, monitor, has_divided_by_zero, .. } = machine;
        let (mut journal, breach) =
            (journal.expect("it was given one"), monitor.and_then(|own| own.breach));
        let ending = match (&breach, outcome) {
            (Some(breach), _) => Ending::Failed(breach.describe(&heap, &program.system)),
            (None, Ok(())) => Ending::Result,
            (None, Err(stop)) => Ending::Stopped(stop),
        };
        for (step, cell) in journal.steps.iter().zip(std::mem::take(&mut journal.overwritten)) {
            heap.replace(step.call, cell);
        }
        Self {
            history: History::new(&journal.steps, heap.node_count()),
            step_count: breach.as_ref().map_or(journal.steps.len(), |own| own.time),
            runnable,
            heap,
            root,
            journal,
            ending,
            breach,
            has_divided_by_zero,
        }
    }

    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    pub fn has_divided_by_zero(&self) -> bool {
        self.has_divided_by_zero
    }

    /// With those in guards.
    pub fn step_count(&self) -> usize {
        self.step_count
    }

    /// The one that leads from the time `index` to the next.
    pub fn step(&self, index: usize) -> RunStep<'_> {
        RunStep::new(self, index)
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = RunStep<'_>> + ExactSizeIterator {
        (0..self.step_count).map(|index| self.step(index))
    }

    pub fn state(&self, time: usize) -> Subterm {
        Subterm { link: self.root, time }
    }

    /// The result, if the run has one.
    pub fn last_state(&self) -> Subterm {
        self.state(self.step_count)
    }

    /// The term that failed an assertion. For a call, what it has become.
    pub fn culprit(&self) -> Option<Subterm> {
        Some(Subterm { link: self.breach.as_ref()?.node, time: self.step_count })
    }

    pub fn label(&self, term: Subterm) -> Label<'_> {
        self.heap.label(self.node(term), self.system())
    }

    pub fn arguments(
        &self,
        term: Subterm,
    ) -> impl ExactSizeIterator<Item = Subterm> + DoubleEndedIterator {
        self.heap.links(self.node(term)).iter().map(move |&link| Subterm { link, ..term })
    }

    /// The arguments to follow count from 0.
    pub fn at(&self, term: Subterm, position: &[usize]) -> Option<Subterm> {
        position.iter().try_fold(term, |term, &index| self.arguments(term).nth(index))
    }

    /// Whether both are the one shared term, and so are rewritten together.
    pub fn is_shared(&self, this: Subterm, that: Subterm) -> bool {
        self.node(this) == self.node(that)
    }

    /// Ends in `…` after about `width` bytes.
    pub fn display(&self, term: Subterm, width: usize) -> impl Display {
        self.display_sliced(term, width, None)
    }

    /// With `•` for what `slice` leaves out.
    pub fn display_sliced(
        &self,
        term: Subterm,
        width: usize,
        slice: Option<&RunSlice>,
    ) -> impl Display {
        fmt::from_fn(move |out| window::write_sliced(self, term, width, slice, out))
    }

    fn system(&self) -> &System {
        &self.runnable.program.system
    }

    fn node(&self, Subterm { link, time }: Subterm) -> NodeId {
        self.history.last_step(link, time).map_or(link, |step| self.journal.steps[step].reached)
    }
}

impl Subterm {
    pub fn time(self) -> usize {
        self.time
    }
}
