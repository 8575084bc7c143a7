//! Every name in a declaration, with what it refers to.

use formats::Format;
use rewriting::{Name, Symbol, SymbolKind};
use rustc_hash::FxHashSet;
use syntax::{Arity, Declaration, Identifier, LoneConstructor, SortPiece, Span, Variables};

use crate::Db;
use crate::names::{Meaning, meaning, symbols_named};
use crate::sorts::{Inference, check};
use crate::source::{Document, Item, format, layout, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub kind: Kind,
    pub role: Role,
}

/// What sort of thing a name is, for editors to colour and to give an icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sort,
    SortParameter,
    Constructor,
    Function,
    Variable,
    Numeral,
    Keyword,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In its `type` or `rule`, or a variable's first occurrence.
    Declaration,
    /// At the start of a case.
    Definition,
    Use,
}

/// Its span is within its declaration.
#[derive(Debug, PartialEq)]
pub struct Occurrence {
    pub span: Span,
    pub target: Target,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Symbol(Symbol),
    Sort(Name),
    /// This and the next are local to one declaration.
    Variable(Name),
    SortParameter(Name),
}

/// In order. In a declaration with a syntax error, names are resolved by their spelling alone.
#[salsa::tracked(returns(deref))]
pub fn occurrences<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Occurrence> {
    let (document, declaration) = (item.document(db), parse(db, item));
    let mut found = Found::default();
    let declared = |name: &Identifier, kind: SymbolKind| {
        let own = symbols_named(db, document, name.name.clone())
            .iter()
            .find(|symbol| symbol.kind == kind);
        Target::Symbol(own.cloned().unwrap_or_else(|| Symbol::new(name.name.clone(), 0, kind)))
    };
    if let Some(data) = declaration.as_type() {
        found.add(&data.name, Target::Sort(data.name.name.clone()), Role::Declaration);
        data.parameters
            .iter()
            .for_each(|parameter| found.add_local(parameter, Target::SortParameter));
        for constructor in &data.constructors {
            found.add(
                &constructor.name,
                declared(&constructor.name, SymbolKind::Constructor(data.name.name.clone())),
                Role::Declaration,
            );
            found.add_sorts(&constructor.arguments);
        }
    } else if let Declaration::Rule(rule) = declaration {
        found.add(&rule.name, declared(&rule.name, SymbolKind::Function), Role::Declaration);
        rule.parameters
            .iter()
            .for_each(|parameter| found.add_local(parameter, Target::SortParameter));
        rule.sorts.iter().for_each(|sort| found.add_sorts(sort));
    } else if let Declaration::Constructor(LoneConstructor { constructor, sort }) = declaration {
        let kind = SymbolKind::Constructor(sort.name.clone());
        found.add(&constructor.name, declared(&constructor.name, kind), Role::Declaration);
        found.add_sorts(&constructor.arguments);
        found.add(sort, Target::Sort(sort.name.clone()), Role::Use);
    } else if let Declaration::Variables(Variables { names, sort }) = declaration {
        names.iter().for_each(|name| found.add_local(name, Target::Variable));
        found.add(sort, Target::Sort(sort.name.clone()), Role::Use);
    } else if let Declaration::Arity(Arity { name, arity }) = declaration {
        let symbol = match meaning(db, document, name.name.clone(), *arity) {
            Meaning::Implicit(symbol) => Some(symbol),
            Meaning::Declared(symbols) => symbols.first(),
            _ => None,
        };
        symbol
            .into_iter()
            .for_each(|own| found.add(name, Target::Symbol(own.clone()), Role::Declaration));
    } else if declaration.keyword().is_some_and(|keyword| !keyword.has_sorts()) {
        for (name, symbol) in term_names(db, item) {
            let is_head = declaration.name().is_some_and(|head| head.span == name.span);
            match symbol {
                Some(symbol) => found.add(
                    &name,
                    Target::Symbol(symbol.whole().clone()),
                    if is_head { Role::Definition } else { Role::Use },
                ),
                None => found.add_local(&name, Target::Variable),
            }
        }
    }
    found.occurrences
}

/// Each with its symbol, or `None` for a variable.
fn term_names<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<(Identifier, Option<Symbol>)> {
    let (document, declaration) = (item.document(db), parse(db, item));
    let guess = |name: &Name| {
        let known = symbols_named(db, document, name.clone()).first().cloned();
        known.unwrap_or_else(|| match meaning(db, document, name.clone(), 0) {
            Meaning::Implicit(symbol) => symbol.clone(),
            _ => Symbol::new(name.clone(), 0, SymbolKind::Function),
        })
    };
    if let Declaration::Broken(broken) = declaration {
        if format(db, document) != Format::FunBlocks {
            return broken
                .name
                .iter()
                .map(|name| (name.clone(), Some(guess(&name.name))))
                .collect();
        }
        let is_keyword =
            |name: &Identifier| name.span.start == 0 && broken.name.as_ref() != Some(name);
        let words = syntax::words(item.text(db)).into_iter().filter(|(name, _)| !is_keyword(name));
        return words
            .map(|(name, is_variable)| (name.clone(), (!is_variable).then(|| guess(&name.name))))
            .collect();
    }
    let symbols = match &check(db, item).lowered {
        Some(lowered) => {
            lowered.terms.iter().flatten().map(|node| node.symbol().cloned()).collect()
        }
        None => Inference::alone(db, document, declaration).inferred.remove(0).symbols,
    };
    let nodes = declaration.terms().into_iter().flat_map(|term| &term.0).zip(symbols);
    let mut names: Vec<_> = nodes
        .filter(|(node, _)| node.operator().is_none())
        .map(|(node, symbol)| {
            (
                node.head.clone(),
                symbol.or_else(|| (!node.is_variable()).then(|| guess(&node.head.name))),
            )
        })
        .collect();
    // An assertion's precondition is written before its result.
    names.sort_by_key(|(name, _)| name.span);
    names
}

/// The name at `offset` or, failing that, the one that ends there.
pub fn occurrence_at(
    db: &dyn Db,
    document: Document,
    offset: usize,
) -> Option<(Item<'_>, &Occurrence)> {
    let (item, offset) = layout(db, document).item_at(offset)?;
    Some((item, occurrences(db, item).iter().rfind(|occurrence| occurrence.span.touches(offset))?))
}

/// All that refer to `target`, which is mentioned in `home`, in order.
pub fn occurrences_of<'db>(
    db: &'db dyn Db,
    home: Item<'db>,
    target: &Target,
) -> Vec<(Item<'db>, &'db Occurrence)> {
    let items = match target {
        Target::Variable(_) | Target::SortParameter(_) => std::slice::from_ref(&home),
        Target::Symbol(_) | Target::Sort(_) => &layout(db, home.document(db)).items,
    };
    let all = items
        .iter()
        .flat_map(|&item| occurrences(db, item).iter().map(move |occurrence| (item, occurrence)));
    all.filter(|(_, occurrence)| occurrence.target == *target).collect()
}

pub fn mentions(db: &dyn Db, document: Document, range: Span) -> Vec<Mention> {
    let items = layout(db, document).items_touching(range).iter();
    items
        .flat_map(|&item| {
            occurrences(db, item).iter().map(move |occurrence| mention(db, item, occurrence))
        })
        .collect()
}

pub fn references(db: &dyn Db, document: Document, offset: usize) -> Vec<Mention> {
    let Some((home, Occurrence { target, .. })) = occurrence_at(db, document, offset) else {
        return Vec::new();
    };
    occurrences_of(db, home, target)
        .into_iter()
        .map(|(item, occurrence)| mention(db, item, occurrence))
        .collect()
}

/// The declaration or, for a function without one, its first case.
pub fn definition(db: &dyn Db, document: Document, offset: usize) -> Option<Span> {
    let references = references(db, document, offset);
    let first = |role| references.iter().find(|mention| mention.role == role);
    Some(first(Role::Declaration).or(first(Role::Definition))?.span)
}

impl Target {
    pub fn name(&self) -> &Name {
        match self {
            Self::Symbol(symbol) => &symbol.name,
            Self::Sort(name) | Self::Variable(name) | Self::SortParameter(name) => name,
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Symbol(symbol) => Kind::of(symbol),
            Self::Sort(_) => Kind::Sort,
            Self::Variable(_) => Kind::Variable,
            Self::SortParameter(_) => Kind::SortParameter,
        }
    }
}

impl Kind {
    pub(crate) fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::Function => Self::Function,
            SymbolKind::Numeral => Self::Numeral,
            _ => Self::Constructor,
        }
    }
}

fn mention<'db>(db: &'db dyn Db, item: Item<'db>, occurrence: &Occurrence) -> Mention {
    let span = layout(db, item.document(db)).locate(item, occurrence.span);
    Mention { span, kind: occurrence.target.kind(), role: occurrence.role }
}

#[derive(Default)]
struct Found {
    occurrences: Vec<Occurrence>,
    locals: FxHashSet<Name>,
}

impl Found {
    fn add(&mut self, name: &Identifier, target: Target, role: Role) {
        self.occurrences.push(Occurrence { span: name.span, target, role });
    }

    fn add_local(&mut self, name: &Identifier, target: fn(Name) -> Target) {
        let role =
            if self.locals.insert(name.name.clone()) { Role::Declaration } else { Role::Use };
        self.add(name, target(name.name.clone()), role);
    }

    fn add_sorts(&mut self, pieces: &[SortPiece]) {
        for piece in pieces {
            match piece {
                SortPiece::Name(name) => self.add(name, Target::Sort(name.name.clone()), Role::Use),
                SortPiece::Parameter(name) => self.add_local(name, Target::SortParameter),
                SortPiece::Open(_) | SortPiece::Close(_) | SortPiece::Arrow(_) => {}
            }
        }
    }
}
