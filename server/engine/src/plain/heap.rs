//! The term being evaluated: a graph whose nodes are rewritten in place, so work is shared.

use num_traits::ToPrimitive;
use rewriting::{BigInt, Label, Program, Symbol, SymbolEntry, SymbolId, System, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The symbol of each integer that the program has no numeral for.
const COMPUTED: SymbolId = SymbolId(u32::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

/// How far a node is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Delayed,
    /// Its head can change no more.
    HeadSettled,
    Result,
    /// A result that is made of constructors and numerals.
    Value,
}

#[derive(Default)]
pub struct Heap {
    cells: Vec<Cell>,
    arguments: Vec<NodeId>,
    integers: Vec<BigInt>,
    integer_bytes: usize,
    trial: Option<Trial>,
}

/// What it takes to put the heap back as it was.
struct Trial {
    cells: usize,
    arguments: usize,
    integers: usize,
    integer_bytes: usize,
    overwritten: Vec<(NodeId, Cell)>,
}

#[derive(Clone, Copy)]
pub enum Cell {
    Node(Node),
    /// An index into the integers.
    Integer(u32),
    /// Rewritten to another node.
    Forward(NodeId),
}

#[derive(Clone, Copy)]
pub struct Node {
    symbol: SymbolId,
    stage: Stage,
    first_argument: u32,
    arity: u32,
}

impl Heap {
    pub fn allocate(
        &mut self,
        symbol: SymbolId,
        stage: Stage,
        arguments: impl ExactSizeIterator<Item = NodeId>,
    ) -> NodeId {
        let (first_argument, arity) = (self.arguments.len() as u32, arguments.len() as u32);
        self.arguments.extend(arguments);
        self.cells.push(Cell::Node(Node { symbol, stage, first_argument, arity }));
        NodeId(self.cells.len() as u32 - 1)
    }

    pub fn allocate_integer(&mut self, value: BigInt) -> NodeId {
        self.integer_bytes += 2 * size_of::<BigInt>() + value.bits() as usize / 8;
        self.cells.push(Cell::Integer(self.integers.len() as u32));
        self.integers.push(value);
        NodeId(self.cells.len() as u32 - 1)
    }

    /// Only of a computed one.
    pub fn integer(&self, id: NodeId) -> Option<&BigInt> {
        match self.cells[id.index()] {
            Cell::Integer(index) => Some(&self.integers[index as usize]),
            _ => None,
        }
    }

    /// A new node with the symbol and stage of `id`.
    pub fn duplicate(&mut self, id: NodeId, arguments: &[NodeId]) -> NodeId {
        self.allocate(self.symbol(id), self.stage(id), arguments.iter().copied())
    }

    /// Nodes are numbered in the order in which they were made.
    pub fn node_count(&self) -> u32 {
        self.cells.len() as u32
    }

    /// Gives what was there.
    pub fn forward(&mut self, from: NodeId, to: NodeId) -> Cell {
        self.replace(from, Cell::Forward(to))
    }

    pub fn replace(&mut self, id: NodeId, cell: Cell) -> Cell {
        let old = std::mem::replace(&mut self.cells[id.index()], cell);
        if let Some(trial) = self.trial.as_mut().filter(|trial| id.index() < trial.cells) {
            trial.overwritten.push((id, old));
        }
        old
    }

    /// From here on it is as if work were done on a copy, at no cost for what is left alone.
    pub fn begin_trial(&mut self) {
        self.trial = Some(Trial {
            cells: self.cells.len(),
            arguments: self.arguments.len(),
            integers: self.integers.len(),
            integer_bytes: self.integer_bytes,
            overwritten: Vec::new(),
        });
    }

    pub fn undo_trial(&mut self) {
        let trial = self.trial.take().expect("a trial has begun");
        trial.overwritten.into_iter().rev().for_each(|(id, cell)| self.cells[id.index()] = cell);
        self.cells.truncate(trial.cells);
        self.arguments.truncate(trial.arguments);
        self.integers.truncate(trial.integers);
        self.integer_bytes = trial.integer_bytes;
    }

    /// As [`Self::resolve`], without making the way shorter for the next time.
    pub fn follow(&self, mut id: NodeId) -> NodeId {
        while let Cell::Forward(next) = self.cells[id.index()] {
            id = next;
        }
        id
    }

    /// The node that `id` has been rewritten to. The other accessors need such an id.
    pub fn resolve(&mut self, mut id: NodeId) -> NodeId {
        let end = self.follow(id);
        while let Cell::Forward(next) = self.cells[id.index()]
            && next != end
        {
            self.forward(id, end);
            id = next;
        }
        end
    }

    pub fn symbol(&self, id: NodeId) -> SymbolId {
        self.node(id).symbol
    }

    pub fn stage(&self, id: NodeId) -> Stage {
        self.node(id).stage
    }

    pub fn advance(&mut self, id: NodeId, stage: Stage) {
        self.replace(id, Cell::Node(Node { stage, ..self.node(id) }));
    }

    /// Resolved, or `None` past the last argument.
    pub fn argument(&mut self, id: NodeId, index: usize) -> Option<NodeId> {
        let argument = *self.links(id).get(index)?;
        Some(self.resolve(argument))
    }

    /// Its arguments as they were when it was made, not resolved.
    pub fn links(&self, id: NodeId) -> &[NodeId] {
        &self.arguments[self.node(id).arguments()]
    }

    pub fn label<'s>(&self, id: NodeId, system: &'s System) -> Label<'s> {
        match self.integer(id) {
            Some(value) => Label::Integer(
                value.to_i64().map_or_else(|| value.to_string(), |small| small.to_string()),
            ),
            None => Label::Symbol(system.symbol(self.symbol(id)), self.links(id).len()),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.cells.as_slice())
            + size_of_val(self.arguments.as_slice())
            + self.integer_bytes
    }

    /// Whether two results are the same term, and how many pairs of nodes that took to tell.
    pub fn compare(&mut self, left: NodeId, right: NodeId) -> (bool, u64) {
        let mut compared = FxHashSet::default();
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            if self.symbol(left) != self.symbol(right) || self.integer(left) != self.integer(right)
            {
                return (false, compared.len() as u64);
            }
            let arity = self.node(left).arity as usize;
            if left != right && arity > 0 && compared.insert((left, right)) {
                for index in 0..arity {
                    pending.extend(self.argument(left, index).zip(self.argument(right, index)));
                }
            }
        }
        (true, compared.len() as u64)
    }

    /// Keeps what `roots` can reach, and updates them. This is Cheney's copying collection.
    pub fn collect<'a>(&mut self, roots: impl Iterator<Item = &'a mut NodeId>) {
        let mut old = std::mem::take(self);
        let mut moved = vec![None; old.cells.len()];
        let mut evacuate = |new: &mut Self, id: NodeId| {
            let id = old.resolve(id);
            *moved[id.index()].get_or_insert_with(|| {
                if let Cell::Integer(index) = old.cells[id.index()] {
                    return new.allocate_integer(std::mem::take(&mut old.integers[index as usize]));
                }
                let node = old.node(id);
                new.allocate(
                    node.symbol,
                    node.stage,
                    old.arguments[node.arguments()].iter().copied(),
                )
            })
        };
        for root in roots {
            *root = evacuate(self, *root);
        }
        let mut scanned = 0;
        while let Some(&argument) = self.arguments.get(scanned) {
            self.arguments[scanned] = evacuate(self, argument);
            scanned += 1;
        }
    }

    /// The term at `root`, in a program that has just its symbols. `system` names them.
    pub fn export(mut self, root: NodeId, system: &System) -> (Program, TermId) {
        let (mut program, mut symbols) = (Program::default(), FxHashMap::default());
        let mut exported: Vec<Option<TermId>> = vec![None; self.cells.len()];
        let mut built = Vec::new();
        let mut pending = vec![(root, 0)];
        while let Some((id, done)) = pending.pop() {
            if let Some(term) = exported[id.index()] {
                built.push(term);
            } else if let Some(argument) = self.argument(id, done) {
                pending.extend([(id, done + 1), (argument, 0)]);
            } else {
                let first = built.len() - done;
                let integer = self.integer(id);
                let symbol =
                    *symbols.entry((self.symbol(id), integer.cloned())).or_insert_with(|| {
                        let own = || system.symbol(self.symbol(id)).clone();
                        let symbol = integer.map_or_else(own, Symbol::of_integer);
                        let entry =
                            SymbolEntry { symbol, signature: None, has_hidden_rules: false };
                        program.system.add_symbol(entry)
                    });
                let term = program.terms.apply(symbol, &built[first..]);
                built.truncate(first);
                built.push(term);
                exported[id.index()] = Some(term);
            }
        }
        (program, built[0])
    }

    fn node(&self, id: NodeId) -> Node {
        match self.cells[id.index()] {
            Cell::Node(node) => node,
            Cell::Integer(_) => {
                Node { symbol: COMPUTED, stage: Stage::Value, first_argument: 0, arity: 0 }
            }
            Cell::Forward(_) => unreachable!("ids are resolved before use"),
        }
    }
}

impl Node {
    fn arguments(self) -> std::ops::Range<usize> {
        self.first_argument as usize..(self.first_argument + self.arity) as usize
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
