//! What a name in a term stands for.

use crate::SortName;

pub type Name = smol_str::SmolStr;

/// Two symbols may share a name: constructors of different types, or an undeclared name that is
/// used with different numbers of arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub name: Name,
    pub arity: usize,
    pub kind: SymbolKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SymbolKind {
    /// Has a signature or cases.
    Function,
    /// Of the type with this name. It may have cases too.
    Constructor(Name),
    /// An `Int`, named by its decimal digits without leading zeros.
    Numeral,
    /// Has no declaration and no case, and so acts as a constructor.
    Undeclared,
    /// A constant that the program does not mention, on offer for examples.
    Fresh,
}

impl Symbol {
    pub fn new(name: impl Into<Name>, arity: usize, kind: SymbolKind) -> Self {
        Self { name: name.into(), arity, kind }
    }

    /// Whether values may contain it.
    pub fn builds_values(&self) -> bool {
        self.kind != SymbolKind::Function
    }

    /// The sort that it builds, if it is declared to build one.
    pub fn built_sort(&self) -> Option<SortName> {
        match &self.kind {
            SymbolKind::Constructor(name) => Some(SortName::Declared(name.clone())),
            SymbolKind::Numeral => Some(SortName::Int),
            _ => None,
        }
    }
}
