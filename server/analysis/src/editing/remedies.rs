//! Quick fixes: the edits that each diagnostic's remedies come to.

use rewriting::SymbolKind;
use syntax::{Span, TermNode};

use super::assists::assists;
use super::constructor::declare_constructor;
use super::edit::adds_errors;
use super::guards::{guard_branches, guard_catch_all};
use super::instances::narrow_catch_all;
use super::repair::complete;
use super::{Edit, Fix};
use crate::answers::diagnostics;
use crate::diagnostic::Remedy;
use crate::functions::{definition, heading};
use crate::names::{PLACEHOLDER, all_symbols};
use crate::navigation::{function_around, occurrence_at, occurrences};
use crate::sorts::check;
use crate::source::{Document, Item, layout, parse};
use crate::wording::{FreshNames, written_case};
use crate::{Db, Diagnostic, Severity};

/// A selection over more diagnostics than this is not a request to mend one.
const MAX_DIAGNOSTICS: usize = 16;

pub fn fixes(db: &dyn Db, document: Document, range: Span) -> Vec<Fix> {
    let layout = layout(db, document);
    if range.end > layout.text.content.len() {
        return Vec::new();
    }
    let lines = layout.line_around(range.start).to(layout.line_around(range.end));
    let shown = diagnostics(db, document)
        .iter()
        .filter(|reported| !reported.is_allowed)
        .map(|reported| &reported.diagnostic);
    let mut near: Vec<_> = shown.filter(|diagnostic| diagnostic.place.overlaps(lines)).collect();
    near.sort_by_key(|diagnostic| !diagnostic.place.overlaps(range));
    near.truncate(MAX_DIAGNOSTICS);

    let (mut fixes, mut allowances) = (Vec::new(), Vec::new());
    for diagnostic in near {
        let Some((item, _)) = layout.item_at(diagnostic.place.start) else { continue };
        let about = |fix: Fix, is_preferred| Fix {
            diagnostic: Some(diagnostic.clone()),
            is_preferred,
            ..fix
        };
        let remedies =
            diagnostic.remedies.iter().filter_map(|remedy| carry_out(db, item, diagnostic, remedy));
        fixes.extend(remedies.enumerate().map(|(index, fix)| about(fix, index == 0)));
        allowances.extend(allow(db, item, diagnostic).map(|fix| about(fix, false)));
    }
    fixes.dedup_by(|this, that| this.edits == that.edits);
    allowances.dedup_by(|this, that| this.edits == that.edits);
    fixes.extend(assists(db, document, range.start));
    fixes.extend(allowances);
    fixes
}

fn carry_out<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    diagnostic: &Diagnostic,
    remedy: &Remedy,
) -> Option<Fix> {
    let (document, place) = (item.document(db), diagnostic.place);
    let layout = layout(db, document);
    match remedy {
        Remedy::Replace(text) => Some(Fix::new(
            format!("Change to `{}`", text.trim()),
            [Edit { span: place, text: text.clone() }],
        )),
        Remedy::Rename(name) => {
            let (_, slip) = occurrence_at(db, document, place.start)?;
            let same =
                occurrences(db, item).iter().filter(|occurrence| occurrence.target == slip.target);
            let edits = same.map(|occurrence| Edit {
                span: layout.locate(item, occurrence.span),
                text: name.clone(),
            });
            Some(Fix::new(format!("Change to `{name}`"), edits))
        }
        Remedy::NameWildcards => name_wildcards(db, item),
        Remedy::DeclareConstructor(symbol) => declare_constructor(db, item, symbol)
            .filter(|fix| !adds_errors(db, document, &fix.edits)),
        Remedy::NarrowCatchAll => narrow_catch_all(db, item).or_else(|| {
            guard_catch_all(db, item).filter(|fix| !adds_errors(db, document, &fix.edits))
        }),
        Remedy::NarrowCase => narrow_catch_all(db, item)
            .filter(|fix| fix.edits.iter().all(|edit| !edit.text.is_empty()))
            .map(|fix| Fix {
                title: "Narrow this case to the calls that no other fits".into(),
                ..fix
            }),
        Remedy::Complete => complete(db, document),
        Remedy::GuardBranches => {
            let places =
                [place].into_iter().chain(diagnostic.related.iter().map(|label| label.place));
            places
                .filter_map(|place| layout.item_at(place.start))
                .find_map(|(case, _)| guard_branches(db, case))
                .filter(|fix| !adds_errors(db, document, &fix.edits))
        }
        Remedy::AddCases(patterns, is_all) => {
            let function = function_around(db, document, place.start)?;
            let last =
                definition(db, document, function.clone()).cases.last().copied().unwrap_or(item);
            let declared = all_symbols(db, document)
                .iter()
                .filter(|symbol| symbol.kind != SymbolKind::Undeclared || symbol.arity > 0);
            let placeholder =
                FreshNames::avoiding(declared.map(|symbol| symbol.name.clone())).like(PLACEHOLDER);
            let case = |(pattern, guard): &(String, Option<String>)| {
                written_case(pattern, &placeholder, guard.as_deref())
            };
            let cases: Vec<_> = patterns.iter().map(case).collect();
            let title = match (cases.len(), is_all) {
                (1, true) => "Add the missing case",
                (_, true) => "Add the missing cases",
                (_, false) => "Add some of the missing cases",
            };
            Some(Fix::new(title, [layout.declare_after(last, &cases)]))
        }
    }
}

/// One outside the patterns stands for the first like it within them.
fn name_wildcards<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Fix> {
    let terms = parse(db, item).terms();
    let (patterns, others) = terms.split_at(parse(db, item).pattern_count());
    let mut fresh =
        FreshNames::avoiding(syntax::words(item.text(db)).into_iter().map(|(word, _)| word.name));
    let is_wildcard = |node: &&TermNode| node.head.name == "_" && node.arity == 0;
    let left: Vec<_> = patterns
        .iter()
        .flat_map(|pattern| &pattern.0)
        .skip(1)
        .filter(is_wildcard)
        .map(|node| (node, fresh.like("any")))
        .collect();
    let twin = |node: &'db TermNode| {
        Some((
            node,
            left.iter().find(|(bound, _)| bound.is_variable() == node.is_variable())?.1.clone(),
        ))
    };
    let right = others.iter().flat_map(|term| &term.0).filter(is_wildcard).filter_map(twin);
    let edit = |(node, name): (&TermNode, _)| Edit {
        span: layout(db, item.document(db)).locate(item, node.span),
        text: format!("${name}"),
    };
    (!left.is_empty()).then(|| {
        Fix::new(
            "Give each wildcard a variable of its own",
            left.iter().cloned().chain(right).map(edit),
        )
    })
}

fn allow<'db>(db: &'db dyn Db, item: Item<'db>, diagnostic: &Diagnostic) -> Option<Fix> {
    let document = item.document(db);
    if diagnostic.breaks_declaration() || diagnostic.severity == Severity::Hint {
        return None;
    }
    let code = diagnostic.code.as_str();
    let first = check(db, item).head.as_ref().and_then(|function| heading(db, document, function));
    let title = match parse(db, item).name() {
        Some(function) => format!("Allow {code} for `{}`", function.name),
        None => format!("Allow {code} here"),
    };
    Some(Fix::new(
        title,
        [layout(db, document)
            .comment_above(first.map_or(item, |(item, _)| item), &format!("// allow: {code}"))],
    ))
}
