//! What is under the cursor: its sort and, for a symbol, its doc comment and verdicts.

use rewriting::{Symbol, SymbolKind};
use syntax::{Declaration, Identifier, SortPiece, Span};

use super::allow::directive;
use super::summary::{Statement, statements};
use crate::Db;
use crate::functions::{call_graph, heading};
use crate::names::{headers, scope};
use crate::proofs::verdicts;
use crate::sorts::{SortView, shown_signature};
use crate::source::{Document, Item, layout, parse};
use crate::wording::excerpt;

/// A longer `type` is cut short.
const TYPE_WIDTH: usize = 600;

#[derive(Debug, Default, PartialEq)]
pub struct Hover {
    pub span: Span,
    /// Lines of FunBlocks, such as `$x :: Nat`.
    pub code: Vec<String>,
    /// The user's own text, which may hold anything.
    pub doc_comment: Vec<String>,
    /// Our sentences, with names in backticks.
    pub notes: Vec<String>,
}

pub fn hover(db: &dyn Db, document: Document, offset: usize) -> Option<Hover> {
    let layout = layout(db, document);
    let (item, offset) = layout.item_at(offset)?;
    let mut hover = match parse(db, item) {
        Declaration::Case(_) | Declaration::Start(_) => in_term(db, item, offset),
        declaration => in_header(db, document, declaration, offset),
    }?;
    if hover.code.iter().any(|line| line.contains('{')) {
        hover.notes.push(
            "A sort that no `type` declares is shown as the constructors that build it, in braces."
                .into(),
        );
    }
    Some(Hover { span: layout.locate(item, hover.span), ..hover })
}

fn in_term<'db>(db: &'db dyn Db, item: Item<'db>, offset: usize) -> Option<Hover> {
    let terms = parse(db, item).terms();
    let side = terms.iter().position(|term| term.root().span.touches(offset))?;
    let term = terms[side];
    let index = term.0.iter().rposition(|node| node.span.range().contains(&offset)).unwrap_or(0);
    let node = &term.0[index];
    let number = terms[..side].iter().map(|term| term.0.len()).sum::<usize>() + index;
    let view = SortView::new(db, item);
    let subterm = view.sort(number).map(|sort| format!("{} :: {sort}", excerpt(term, index)));
    let Some(symbol) =
        view.symbol(number).filter(|_| node.arity == 0 || offset < node.head.span.end)
    else {
        return Some(Hover { span: node.span, code: vec![subterm?], ..Hover::default() });
    };
    let mut hover = about_symbol(db, item.document(db), symbol, node.head.span);
    // A generic symbol has a narrower sort at each use, though not where it is defined.
    let is_definition = terms.len() > 1 && number == 0;
    let is_generic = hover.code.iter().all(|signature| signature.contains('$'));
    if is_generic && !is_definition && hover.code.first() != subterm.as_ref() {
        hover.code.extend(subterm);
    }
    Some(hover)
}

fn in_header(
    db: &dyn Db,
    document: Document,
    declaration: &Declaration,
    offset: usize,
) -> Option<Hover> {
    let scope = scope(db, document);
    let is_here = |name: &&Identifier| name.span.touches(offset);
    let declared = |name: &Identifier, kind: SymbolKind| {
        let symbol = scope.symbols_named(&name.name).iter().find(|symbol| symbol.kind == kind)?;
        Some(about_symbol(db, document, symbol, name.span))
    };
    let pieces: Vec<&SortPiece> = match declaration {
        Declaration::Rule(rule) if is_here(&&rule.name) => {
            return declared(&rule.name, SymbolKind::Function);
        }
        Declaration::Rule(rule) => rule.sorts.iter().flatten().collect(),
        Declaration::Type(declaration) if is_here(&&declaration.name) => {
            return about_sort(db, document, &declaration.name);
        }
        Declaration::Type(declaration) => {
            if let Some(name) =
                declaration.constructors.iter().map(|constructor| &constructor.name).find(is_here)
            {
                return declared(name, SymbolKind::Constructor(declaration.name.name.clone()));
            }
            declaration.constructors.iter().flat_map(|constructor| &constructor.arguments).collect()
        }
        _ => return None,
    };
    pieces.into_iter().find_map(|piece| match piece {
        SortPiece::Name(name) if is_here(&name) => about_sort(db, document, name),
        SortPiece::Parameter(name) if is_here(&name) => Some(Hover {
            span: name.span,
            code: vec![format!("${}", name.name)],
            notes: vec!["A type parameter: it stands for any one sort.".into()],
            ..Hover::default()
        }),
        _ => None,
    })
}

fn about_symbol(db: &dyn Db, document: Document, symbol: &Symbol, span: Span) -> Hover {
    let verdicts = verdicts(db, document);
    let function =
        call_graph(db, document).index_of(symbol).map(|index| &verdicts.functions[index]);
    let statements = function.map(|function| statements(verdicts, function)).unwrap_or_default();
    Hover {
        span,
        code: shown_signature(db, document, symbol)
            .iter()
            .map(|signature| format!("{} :: {signature}", symbol.name))
            .collect(),
        doc_comment: symbol_doc_comment(db, document, symbol),
        notes: statements.iter().map(Statement::in_full).collect(),
    }
}

fn about_sort(
    db: &dyn Db,
    document: Document,
    Identifier { name, span }: &Identifier,
) -> Option<Hover> {
    let Some(site) = scope(db, document).sort_site(name) else {
        let (code, note) = match name.as_str() {
            "Bool" => ("type Bool :: true | false", "Predeclared."),
            "Int" => ("Int", "Predeclared: the sort of numerals such as `42` and `-7`."),
            _ => return None,
        };
        return Some(Hover {
            span: *span,
            code: vec![code.into()],
            notes: vec![note.into()],
            ..Hover::default()
        });
    };
    let item = headers(db, document)[site.header];
    let text = item.text(db);
    let shown = &text[..text.floor_char_boundary(TYPE_WIDTH)];
    let mut code: Vec<_> =
        shown.split(['\n', '\r']).filter(|line| !line.is_empty()).map(str::to_owned).collect();
    code.extend((shown.len() < text.len()).then(|| "…".into()));
    Some(Hover { span: *span, code, doc_comment: doc_comment(db, item), notes: Vec::new() })
}

pub fn symbol_doc_comment(db: &dyn Db, document: Document, symbol: &Symbol) -> Vec<String> {
    let introduction = match scope(db, document).symbol_site(symbol) {
        Some(site) => Some(headers(db, document)[site.header]),
        None => heading(db, document, symbol).map(|(item, _)| item),
    };
    introduction.map(|item| doc_comment(db, item)).unwrap_or_default()
}

/// The comment lines directly above `item`.
fn doc_comment<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<String> {
    let layout = layout(db, item.document(db));
    let lines = layout.comments_above(item).map(|index| layout.comment(index));
    lines.filter(|line| directive(line).is_none()).map(str::to_owned).collect()
}
