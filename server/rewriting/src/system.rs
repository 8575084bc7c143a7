//! A rewrite system: symbols, their signatures, and rules.

use crate::{
    Head, Name, Position, Signature, SortName, Substitution, Symbol, SymbolId, TermId, Terms,
};

/// A system with the arena that its rules live in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub system: System,
    pub terms: Terms,
}

/// A program's rules, or the part of them that one question needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct System {
    symbols: Vec<SymbolEntry>,
    rules: Vec<Rule>,
    rules_by_symbol: Vec<Vec<RuleId>>,
    /// The types whose constructors are all here, sorted by name.
    types: Vec<(Name, Vec<SymbolId>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolEntry {
    pub symbol: Symbol,
    /// `None` where sorts play no part: the symbol takes anything and fits anywhere.
    pub signature: Option<Signature>,
    /// It has rules that this system lacks, so its calls may rewrite to anything.
    pub has_hidden_rules: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub u32);

/// The left side is no variable, and has every variable of the right side.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub left: TermId,
    pub right: TermId,
    /// Indexed by variable, without the `$`.
    pub variable_names: Vec<Name>,
}

/// One use of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub position: Position,
    pub rule: RuleId,
}

impl System {
    pub fn add_symbol(&mut self, entry: SymbolEntry) -> SymbolId {
        self.symbols.push(entry);
        self.rules_by_symbol.push(Vec::new());
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn add_rule(&mut self, terms: &Terms, rule: Rule) -> RuleId {
        let symbol = terms.symbol(rule.left).expect("a left side is no variable");
        let id = RuleId(self.rules.len() as u32);
        self.rules.push(rule);
        self.rules_by_symbol[symbol.index()].push(id);
        id
    }

    pub fn add_type(&mut self, name: Name, constructors: Vec<SymbolId>) {
        let place = self.types.partition_point(|(other, _)| *other < name);
        self.types.insert(place, (name, constructors));
    }

    pub fn entry(&self, symbol: SymbolId) -> &SymbolEntry {
        &self.symbols[symbol.index()]
    }

    pub fn entry_mut(&mut self, symbol: SymbolId) -> &mut SymbolEntry {
        &mut self.symbols[symbol.index()]
    }

    pub fn symbol(&self, symbol: SymbolId) -> &Symbol {
        &self.entry(symbol).symbol
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    pub fn rule(&self, rule: RuleId) -> &Rule {
        &self.rules[rule.index()]
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// In the order in which they were added.
    pub fn rules_for(&self, symbol: SymbolId) -> &[RuleId] {
        &self.rules_by_symbol[symbol.index()]
    }

    /// Whether a term that starts with `symbol` might be rewritten at its root.
    pub fn is_defined(&self, symbol: SymbolId) -> bool {
        self.entry(symbol).has_hidden_rules || !self.rules_for(symbol).is_empty()
    }

    /// Whether both print the same, as constructors of different types may. A difference that no
    /// reader can see is never given as evidence.
    pub fn look_alike(&self, this: Head, that: Head) -> bool {
        let (Head::Symbol(this), Head::Symbol(that)) = (this, that) else { return this == that };
        let (this, that) = (self.symbol(this), self.symbol(that));
        this.name == that.name && this.arity == that.arity
    }

    /// `None` for `Int`, which has no end of them, and for a type that is not known in full.
    pub fn constructors(&self, sort: &SortName) -> Option<&[SymbolId]> {
        let SortName::Declared(name) = sort else { return None };
        let found = self.types.binary_search_by(|(other, _)| other.cmp(name)).ok()?;
        Some(&self.types[found].1)
    }
}

impl Program {
    /// The number of nodes in all rules.
    pub fn size(&self) -> usize {
        let size = |rule: &Rule| self.terms.size(rule.left) + self.terms.size(rule.right);
        self.system.rules.iter().map(size).sum()
    }
}

impl Rule {
    /// The result of using the rule at the root of `term`.
    pub fn rewrite(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        Some(Substitution::matching(terms, self.left, term)?.apply(terms, self.right))
    }
}

impl RuleId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
