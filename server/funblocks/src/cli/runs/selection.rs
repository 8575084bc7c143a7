//! Which steps of a run are printed, and how much of each term.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZero;
use std::ops::Range;

use analysis::{Ending, Run, RunSlice, RunStep, Subterm};

const USUAL_WIDTH: usize = 40;
const LEAST_WIDTH: usize = 4;
/// Unless a width is asked for, it times the number of steps stays below this. A listing of a
/// million steps is searched, not read, and would otherwise have hundreds of megabytes.
const MAX_AREA: usize = 4_000_000;
/// In bytes for each symbol of the width: a term that a step binds, and the first and last state.
const BYTES_OF_PART: usize = 3;
const BYTES_OF_STATE: usize = 2_500;
/// What one thread prints at a time.
const STEPS_PER_BATCH: usize = 1 << 13;

pub struct Selection {
    pub run: Run,
    /// The steps before this time are listed.
    pub end: usize,
    pub slice: Option<RunSlice>,
    pub has_guards: bool,
    /// In symbols.
    pub width: usize,
}

impl Selection {
    pub fn whole(run: Run, width: Option<usize>) -> Self {
        let end = run.step_count();
        let width = width.unwrap_or((MAX_AREA / end.max(1)).clamp(LEAST_WIDTH, USUAL_WIDTH));
        Self { run, end, slice: None, has_guards: true, width }
    }

    pub fn steps(&self) -> impl Iterator<Item = RunStep<'_>> {
        self.steps_in(0..self.end)
    }

    /// `None` if the listing stops before the run does.
    pub fn ending(&self) -> Option<&Ending> {
        (self.end == self.run.step_count()).then(|| self.run.ending())
    }

    pub fn part(&self, term: Subterm) -> impl Display {
        self.run.display_sliced(term, self.width.saturating_mul(BYTES_OF_PART), self.slice.as_ref())
    }

    pub fn state(&self, time: usize) -> impl Display {
        self.run.display_sliced(
            self.run.state(time),
            self.width.saturating_mul(BYTES_OF_STATE),
            self.slice.as_ref(),
        )
    }

    /// In order, with `separator` between them. Any step can be printed on its own, so all cores help.
    pub fn write_steps(
        &self,
        separator: &[u8],
        out: &mut impl Write,
        print: impl Fn(RunStep, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let batch = |&first: &usize| {
            let mut text = Vec::new();
            for step in self.steps_in(first..self.end.min(first + STEPS_PER_BATCH)) {
                text.extend(separator);
                print(step, &mut text)?;
            }
            io::Result::Ok(text)
        };
        let (firsts, mut surplus) =
            (Vec::from_iter((0..self.end).step_by(STEPS_PER_BATCH)), separator.len());
        for round in firsts.chunks(std::thread::available_parallelism().map_or(1, NonZero::get)) {
            std::thread::scope(|scope| {
                for worker in Vec::from_iter(round.iter().map(|first| scope.spawn(|| batch(first))))
                {
                    let text = worker.join().expect("printing does not panic")?;
                    if !text.is_empty() {
                        out.write_all(&text[std::mem::take(&mut surplus)..])?;
                    }
                }
                io::Result::Ok(())
            })?;
        }
        Ok(())
    }

    fn steps_in(&self, times: Range<usize>) -> impl Iterator<Item = RunStep<'_>> {
        let is_listed = |step: &RunStep| {
            (self.has_guards || step.number().is_some())
                && self.slice.as_ref().is_none_or(|slice| slice.keeps(*step))
        };
        times.map(|time| self.run.step(time)).filter(is_listed)
    }
}
