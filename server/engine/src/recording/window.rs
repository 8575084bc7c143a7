//! States as text. One may be huge, and the step deep inside it, so what is printed is a window
//! around the step, which takes the same time wherever that is.

use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt::{self, Display};

use rewriting::{Label, TermStore, write_term};
use rustc_hash::FxHashSet;

use super::{Run, RunSlice, RunStep, Subterm};
use crate::plain::NodeId;

/// Up to so many frames, a window starts at the root. Past that, it has only the nearest.
const MAX_FRAMES: usize = 24;
const NEAREST_FRAMES: usize = 3;
/// How many nodes are searched for the way from one frame to the next.
const MAX_SEARCHED: usize = 256;
/// A numeral is cut short where a window would otherwise be far longer than this.
const MAX_BYTES: usize = 1 << 14;

/// What goes before and after a marked term.
pub type Marks = [&'static str; 2];

pub struct Window<'a> {
    run: &'a Run,
    /// The links from the top of the window down to the marked term.
    way: Vec<NodeId>,
    time: usize,
    /// The top of the window is that of the state, or of the guard.
    is_whole: bool,
}

struct Printing<'a> {
    window: &'a Window<'a>,
    slice: Option<&'a RunSlice>,
    marked: Option<(NodeId, Marks)>,
    /// How many more symbols may be written in each [`Zone`].
    room: [Cell<usize>; 3],
}

#[derive(Clone, Copy)]
struct Place {
    link: NodeId,
    node: NodeId,
    zone: Zone,
    /// Its index in the window's way.
    on_way: Option<u32>,
}

#[derive(Clone, Copy)]
enum Zone {
    Before,
    Within,
    After,
}

impl<'a> RunStep<'a> {
    /// The state just before it, or the guard that it is in, around the call.
    pub fn window(self) -> Window<'a> {
        let (run, whole) = (self.run, self.whole());
        let is_deep = self.depth() > MAX_FRAMES && self.record.scope.is_none();
        let frames = self
            .frames()
            .take(if is_deep { NEAREST_FRAMES } else { MAX_FRAMES })
            .map(|own| own.term);
        let above = frames.filter(|own| run.journal.scope(own.link) == self.record.scope);
        // From the call upwards.
        let (mut way, mut top) = (Vec::with_capacity(16), self.record.call);
        for outer in above.chain((!is_deep).then_some(whole)) {
            if !run.climb(outer, top, MAX_SEARCHED, &mut way) {
                break;
            }
            top = run.node(outer);
        }
        let is_whole = !is_deep && top == run.node(whole);
        way.push(if is_whole { whole.link } else { top });
        way.reverse();
        Window { run, way, time: whole.time, is_whole }
    }
}

impl Run {
    /// The last state, or the guard, around the term that failed an assertion.
    pub fn failure_window(&self) -> Option<Window<'_>> {
        let mut way = self.way_to(self.breach.as_ref()?.node, self.step_count);
        let is_whole = way.len() <= MAX_FRAMES;
        way.truncate(if is_whole { MAX_FRAMES } else { 1 + NEAREST_FRAMES });
        way.reverse();
        Some(Window { run: self, way, time: self.step_count, is_whole })
    }

    /// The links from `node` up to the root of its state or guard, as they were by `time` or, if
    /// that is earlier, when it was rewritten.
    pub(super) fn way_to(&self, node: NodeId, time: usize) -> Vec<NodeId> {
        let time = self.history.first_step(node, time).unwrap_or(time);
        let (root, mut way) = (self.root_of(self.journal.scope(node)), Vec::new());
        let is_found = self.climb(Subterm { link: root, time }, node, usize::MAX, &mut way);
        way.push(if is_found { root } else { node });
        way
    }

    /// Adds the links from `inner` up to just below `outer`. Tells whether there is such a way.
    fn climb(
        &self,
        outer: Subterm,
        inner: NodeId,
        max_searched: usize,
        way: &mut Vec<NodeId>,
    ) -> bool {
        if self.node(outer) == inner {
            return true;
        }
        if let Some(argument) = self.arguments(outer).find(|&own| self.node(own) == inner) {
            way.push(argument.link);
            return true;
        }
        // Each with the index of the one above it.
        let (mut met, mut seen) = (vec![(outer, 0)], FxHashSet::default());
        let mut pending = VecDeque::from([0]);
        while let Some(mut index) = pending.pop_front().filter(|&own| own < max_searched) {
            let (term, node) = (met[index].0, self.node(met[index].0));
            if node == inner {
                while index > 0 {
                    way.push(met[index].0.link);
                    index = met[index].1;
                }
                return true;
            }
            if seen.insert(node) {
                let first = met.len();
                met.extend(self.arguments(term).map(|argument| (argument, index)));
                pending.extend(first..met.len());
            }
        }
        false
    }
}

impl Window<'_> {
    /// With at most `symbols` before the marked term, as many in it, and as many after it. Each
    /// place that shares that term is marked, as a step rewrites them all. `slice` hides the rest as `•`.
    pub fn display(&self, symbols: usize, marks: Marks, slice: Option<&RunSlice>) -> impl Display {
        fmt::from_fn(move |out| {
            let marked = self.way.last().map(|&link| (self.node(link), marks));
            let printing =
                Printing { window: self, slice, marked, room: [symbols; 3].map(Cell::new) };
            let [before, after] = if self.is_whole { ["", ""] } else { ["… ", " …"] };
            out.write_str(before)?;
            write_term(&printing, self.place(self.way[0], Zone::Within, Some(0)), MAX_BYTES, out)?;
            out.write_str(after)
        })
    }

    /// The arguments to follow from the root to the marked term, each from 0, if the window has the root.
    pub fn position(&self) -> Option<Vec<usize>> {
        let index = |pair: &[NodeId]| {
            self.run.heap.links(self.node(pair[0])).iter().position(|&own| own == pair[1])
        };
        self.way.windows(2).map(index).collect::<Option<_>>().filter(|_| self.is_whole)
    }

    fn node(&self, link: NodeId) -> NodeId {
        self.run.node(Subterm { link, time: self.time })
    }

    fn place(&self, link: NodeId, zone: Zone, on_way: Option<u32>) -> Place {
        Place { link, node: self.node(link), zone, on_way }
    }
}

pub fn write_sliced(
    run: &Run,
    term: Subterm,
    width: usize,
    slice: Option<&RunSlice>,
    out: &mut fmt::Formatter,
) -> fmt::Result {
    let window = Window { run, way: Vec::new(), time: term.time, is_whole: true };
    let printing =
        Printing { window: &window, slice, marked: None, room: [usize::MAX; 3].map(Cell::new) };
    write_term(&printing, window.place(term.link, Zone::Within, None), width, out)
}

impl Printing<'_> {
    fn stand_in(&self, place: Place) -> Option<&'static str> {
        let is_cut = |slice: &RunSlice| !slice.shows_link(place.link, place.node, self.window.time);
        match place.on_way {
            Some(_) => None,
            None if self.slice.is_some_and(is_cut) => Some("•"),
            None => (self.room[place.zone as usize].get() == 0).then_some("…"),
        }
    }
}

impl TermStore for Printing<'_> {
    type Term = Place;

    fn label(&self, place: Place) -> Label<'_> {
        let run = self.window.run;
        self.stand_in(place).map_or_else(
            || run.heap.label(place.node, run.system()),
            |own| Label::Variable(own.into()),
        )
    }

    fn argument(&self, place: Place, index: usize) -> Place {
        let links = self.window.run.heap.links(place.node);
        let next =
            place.on_way.and_then(|own| Some((own + 1, self.window.way.get(own as usize + 1)?)));
        let turn =
            next.and_then(|(level, link)| Some((level, links.iter().position(|own| own == link)?)));
        let (zone, on_way) = match turn {
            Some((_, turn)) if index < turn => (Zone::Before, None),
            Some((_, turn)) if index > turn => (Zone::After, None),
            Some((level, _)) => (Zone::Within, Some(level)),
            None => (place.zone, None),
        };
        self.window.place(links[index], zone, on_way)
    }

    fn enter(&self, place: Place) -> Option<Marks> {
        let is_shown = self.stand_in(place).is_none();
        if is_shown && place.on_way.is_none() {
            self.room[place.zone as usize].update(|room| room - 1);
        }
        self.marked.filter(|&(node, _)| is_shown && node == place.node).map(|(_, marks)| marks)
    }
}
