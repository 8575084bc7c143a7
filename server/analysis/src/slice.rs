//! Builds the part of a program that one question needs, for the prover or the engine.
//!
//! A function whose cases are left out is marked as having hidden rules, so a slice can only ever
//! know less than the whole program, never something else.

use std::sync::Arc;

use rewriting::{
    Head, Name, Program, Rule, Signature, SortName, SortNode, Symbol, SymbolEntry, SymbolId,
    SymbolKind, TermId, Variable, parameter_name,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Db;
use crate::functions::{definition, is_function, lowered, rules};
use crate::names::{Meaning, data_type, is_typed, meaning};
use crate::sorts::{
    Lowered, Node, SketchedType, Typing, sketched_signature, sketched_types, typing,
};
use crate::source::Document;

/// Small numerals on offer for examples. One more is added if patterns mention all of these.
const SPARE_NUMERALS: usize = 3;
/// How many types beyond those of the symbols themselves are taken in to build values from.
const CONTEXT_TYPES: usize = 64;
const MAX_FRESH_CONSTANTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum CaseOrder {
    /// For Evaluate, which tries cases from top to bottom.
    AsWritten,
    /// For proofs, which must not depend on it.
    Sorted,
}

pub struct Slice<'db> {
    db: &'db dyn Db,
    document: Document,
    order: CaseOrder,
    pub program: Program,
    /// It met a type of which not all constructors are known.
    pub has_broken_type: bool,
    ids: FxHashMap<Symbol, SymbolId>,
    included: FxHashSet<SymbolId>,
    types: FxHashSet<Name>,
}

impl<'db> Slice<'db> {
    pub fn new(db: &'db dyn Db, document: Document, order: CaseOrder) -> Self {
        Self {
            db,
            document,
            order,
            program: Program::default(),
            has_broken_type: false,
            ids: FxHashMap::default(),
            included: FxHashSet::default(),
            types: FxHashSet::default(),
        }
    }

    /// Adds the cases of `function`.
    pub fn include(&mut self, function: &Symbol) -> SymbolId {
        let id = self.symbol(function);
        if self.program.system.entry(id).has_hidden_rules && !self.included.contains(&id) {
            let (db, document) = (self.db, self.document);
            match self.order {
                CaseOrder::Sorted => {
                    self.include_as(function, &rules(db, document, function.clone()).cases)
                }
                CaseOrder::AsWritten => self.include_as(
                    function,
                    &lowered(db, &definition(db, document, function.clone()).cases),
                ),
            };
        }
        id
    }

    /// Adds `function` as if it had only these cases.
    pub fn include_as(&mut self, function: &Symbol, cases: &[Arc<Lowered>]) -> SymbolId {
        let id = self.symbol(function);
        self.included.insert(id);
        self.program.system.entry_mut(id).has_hidden_rules =
            rules(self.db, self.document, function.clone()).is_incomplete;
        for case in cases {
            let (left, right) = (self.term(&case.terms[0]), self.term(&case.terms[1]));
            let rule = Rule { left, right, variable_names: case.variable_names.clone() };
            self.program.system.add_rule(&self.program.terms, rule);
        }
        id
    }

    /// Adds the cases of the functions in the patterns of `function`.
    pub fn include_nested(&mut self, function: &Symbol) {
        for case in &rules(self.db, self.document, function.clone()).cases {
            for symbol in case.symbols(0) {
                self.include(symbol);
            }
        }
    }

    /// Adds the cases of what is mentioned so far, and of what they mention, nearest first, until
    /// `limit` more functions are in.
    pub fn include_reachable(&mut self, limit: usize) {
        let limit = self.included.len().saturating_add(limit);
        let mut next = 0;
        while next < self.ids.len() && self.included.len() < limit {
            self.include(&self.program.system.symbol(SymbolId(next as u32)).clone());
            next += 1;
        }
    }

    /// Adds what closed examples are made of: signatures and constructors in a typed file, and
    /// fresh constants in an untyped one.
    pub fn include_example_material(&mut self) {
        if is_typed(self.db, self.document) {
            self.include_spare_numerals();
            let limit = self.ids.len() + CONTEXT_TYPES;
            self.include_sorts(|_, included| included < limit);
        } else {
            self.include_fresh_constants();
        }
    }

    pub fn term(&mut self, nodes: &[Node]) -> TermId {
        let head = |node: &Node| match node {
            Node::Variable(number) => (Head::Variable(Variable(*number)), 0),
            Node::Symbol(symbol) => (Head::Symbol(self.symbol(symbol)), symbol.arity),
        };
        let heads: Vec<_> = nodes.iter().map(head).collect();
        self.program.terms.build_prefix(&heads)
    }

    fn symbol(&mut self, symbol: &Symbol) -> SymbolId {
        if let Some(&id) = self.ids.get(symbol) {
            return id;
        }
        let has_hidden_rules = is_function(self.db, self.document, symbol.clone());
        let id = self.program.system.add_symbol(SymbolEntry {
            symbol: symbol.clone(),
            signature: None,
            has_hidden_rules,
        });
        self.ids.insert(symbol.clone(), id);
        id
    }

    /// Adds all signatures, and those types in them that `is_wanted`, given how many are in already.
    pub fn include_sorts(&mut self, is_wanted: impl Fn(&Name, usize) -> bool) {
        let (db, document) = (self.db, self.document);
        let mut next = 0;
        while next < self.ids.len() {
            let id = SymbolId(next as u32);
            next += 1;
            let symbol = self.program.system.symbol(id).clone();
            let signature = match typing(db, document, symbol.clone()) {
                Typing::Known(signature) => signature.clone(),
                _ if symbol.kind == SymbolKind::Undeclared => {
                    sketched_signature(db, document, symbol).clone()
                }
                _ => Signature::unconstrained(symbol.arity),
            };
            for node in signature.sorts().flat_map(|sort| &sort.0) {
                if let SortNode::Named { name: SortName::Declared(name), .. } = node
                    && is_wanted(name, self.types.len())
                    && self.types.insert(name.clone())
                {
                    let declared = data_type(db, document, name.clone());
                    let constructors =
                        declared.constructors.iter().map(|symbol| self.include(symbol)).collect();
                    match declared.is_whole {
                        true => self.program.system.add_type(name.clone(), constructors),
                        false => self.has_broken_type = true,
                    }
                }
            }
            self.program.system.entry_mut(id).signature = Some(signature);
        }
    }

    /// Types an untyped program by what its uses suggest. That is a guess at what its author
    /// means, so it serves fixes and never verdicts.
    pub fn include_sketched_types(&mut self) {
        let (db, document) = (self.db, self.document);
        self.include_sorts(|_, _| true);
        let mut next = 0;
        while next < self.ids.len() {
            let id = SymbolId(next as u32);
            next += 1;
            let Some((signature, types)) =
                sketched_types(db, document, self.program.system.symbol(id))
            else {
                continue;
            };
            self.program.system.entry_mut(id).signature = Some(signature);
            for SketchedType { name, constructors } in types {
                if self.types.insert(name.clone()) {
                    let mut constructors: Vec<_> =
                        constructors.iter().map(|symbol| self.symbol(symbol)).collect();
                    // A sort that no constructor builds still needs a value for examples.
                    if constructors.is_empty() {
                        constructors.push(self.symbol(&Symbol::new(
                            name.clone(),
                            0,
                            SymbolKind::Fresh,
                        )));
                        self.program.system.entry_mut(constructors[0]).signature =
                            Some(Signature::constant(SortName::Declared(name.clone())));
                    }
                    self.program.system.add_type(name, constructors);
                }
            }
        }
    }

    fn include_spare_numerals(&mut self) {
        let (db, document) = (self.db, self.document);
        let numerals = (0_u64..).filter_map(|number| {
            match meaning(db, document, number.to_string().into(), 0) {
                Meaning::Implicit(symbol) if symbol.kind == SymbolKind::Numeral => Some(symbol),
                _ => None,
            }
        });
        let mut has_new_one = false;
        for (index, numeral) in numerals.enumerate() {
            if index >= SPARE_NUMERALS && has_new_one {
                break;
            }
            has_new_one |= !self.ids.contains_key(numeral);
            self.include(numeral);
        }
    }

    /// Enough to give each variable of a critical pair its own.
    fn include_fresh_constants(&mut self) {
        let (db, document) = (self.db, self.document);
        let most_variables =
            self.program.system.rules().iter().map(|rule| rule.variable_names.len()).max();
        let wanted = (2 * most_variables.unwrap_or(0)).clamp(1, MAX_FRESH_CONSTANTS);
        let taken: FxHashSet<Name> = self.ids.keys().map(|symbol| symbol.name.clone()).collect();
        let is_free = |name: &Name| {
            let meaning = meaning(db, document, name.clone(), 0);
            !taken.contains(name)
                && matches!(meaning, Meaning::Implicit(symbol) if symbol.kind == SymbolKind::Undeclared)
        };
        for name in (0..).map(parameter_name).filter(is_free).take(wanted) {
            self.symbol(&Symbol::new(name, 0, SymbolKind::Fresh));
        }
    }
}
