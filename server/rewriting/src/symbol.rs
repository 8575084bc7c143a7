//! What a name in a term stands for.

use std::sync::Arc;

use crate::{BigInt, Operator, SortName};

pub type Name = smol_str::SmolStr;

/// Two symbols may share a name: constructors of different types, or an undeclared name that is
/// used with different numbers of arguments.
///
/// A large file mentions symbols a million times, so each mention is only a pointer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(Arc<SymbolData>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolData {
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
    /// In a rule of `.itrs`, a variable that the left side lacks. Each use of the rule picks one integer for it.
    AnyInteger,
    Operator(Operator),
    /// A function value: this other symbol, with only its first arguments.
    Partial(Symbol),
}

impl std::ops::Deref for Symbol {
    type Target = SymbolData;

    fn deref(&self) -> &SymbolData {
        &self.0
    }
}

impl Symbol {
    pub fn new(name: impl Into<Name>, arity: usize, kind: SymbolKind) -> Self {
        Self(Arc::new(SymbolData { name: name.into(), arity, kind }))
    }

    pub fn of_operator(operator: Operator, arity: usize) -> Self {
        Self::new(Name::new_static(operator.spelling()), arity, SymbolKind::Operator(operator))
    }

    pub fn of_integer(value: &BigInt) -> Self {
        Self::new(value.to_string(), 0, SymbolKind::Numeral)
    }

    /// The function value that has the first `given` arguments of this symbol.
    pub fn partial(&self, given: usize) -> Self {
        Self::new(self.name.clone(), given, SymbolKind::Partial(self.clone()))
    }

    /// What a function value stands for. Any other symbol stands for itself.
    pub fn whole(&self) -> &Self {
        if let SymbolKind::Partial(whole) = &self.kind { whole } else { self }
    }

    pub fn is_partial(&self) -> bool {
        matches!(self.kind, SymbolKind::Partial(_))
    }

    pub fn operator(&self) -> Option<Operator> {
        if let SymbolKind::Operator(operator) = self.kind { Some(operator) } else { None }
    }

    pub fn is_numeral(&self) -> bool {
        self.kind == SymbolKind::Numeral
    }

    pub fn integer(&self) -> Option<BigInt> {
        self.is_numeral().then(|| self.name.parse().expect("a numeral's name is its digits"))
    }

    /// Whether values may contain it.
    pub fn builds_values(&self) -> bool {
        !matches!(
            self.kind,
            SymbolKind::Function
                | SymbolKind::AnyInteger
                | SymbolKind::Operator(_)
                | SymbolKind::Partial(_)
        )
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
