//! Whether each variable of a declaration has a value, and each pattern is more than a variable.

use formats::Format;
use rustc_hash::FxHashSet;
use syntax::{Assertion, Case, Identifier, Term};

use crate::diagnostic::Remedy;
use crate::wording::nearest;
use crate::{Code, Diagnostic};

pub fn case_variables(Case { left, right, guard }: &Case, format: Format) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if left.root().is_variable() {
        let error = Diagnostic::new(
            Code::VariablePattern,
            left.root().span,
            "the left side of a case cannot be only a variable",
        );
        let help = format!("start it with a function, as in `f(${})`", left.root().head.name);
        diagnostics.push(error.note("It would fit every term, so no run could end.").help(help));
    }
    if format == Format::FunBlocks {
        diagnostics.extend(repeated_underscore(&[left]));
    }
    // There, such a variable stands for anything.
    if !matches!(format, Format::Ari | Format::Trs | Format::Itrs) {
        diagnostics.extend(unbound(&[left], "on the left side", [right].into_iter().chain(guard)));
    }
    diagnostics
}

pub fn assertion_variables(assertion: &Assertion) -> Vec<Diagnostic> {
    let Assertion { pattern, result, precondition, condition } = assertion;
    let mut diagnostics = Vec::new();
    if pattern.root().is_variable() {
        let message = "the first pattern of an assertion cannot be only a variable";
        let help = format!("say what it is about, as in `f(${})`", pattern.root().head.name);
        let error = Diagnostic::new(Code::VariablePattern, pattern.root().span, message);
        diagnostics.push(error.note("It would fit every term.").help(help));
    }
    let patterns: Vec<_> = [pattern].into_iter().chain(result).collect();
    let place = if result.is_some() { "in a pattern" } else { "in the pattern" };
    diagnostics.extend(repeated_underscore(&patterns));
    diagnostics.extend(unbound(&[pattern], "in the call", precondition));
    diagnostics.extend(unbound(&patterns, place, condition));
    diagnostics
}

/// The variables of `terms` that `patterns` lack. `place` says where those are.
pub fn unbound<'a>(
    patterns: &[&Term],
    place: &str,
    terms: impl IntoIterator<Item = &'a Term>,
) -> Vec<Diagnostic> {
    let bound = patterns.iter().flat_map(|pattern| variables(pattern));
    let bound: FxHashSet<_> = bound.map(|variable| &variable.name).collect();
    let only = bound.iter().copied().next().filter(|_| bound.len() == 1);
    let error = |Identifier { name, span }: &Identifier| {
        let message = format!("`${name}` does not occur {place}, so it has no value");
        let error = Diagnostic::new(Code::UnboundVariable, *span, message);
        let mut nodes = patterns.iter().flat_map(|pattern| &pattern.0);
        let twin = nodes.find(|node| node.is_name() && node.arity == 0 && node.head.name == *name);
        match (twin, nearest(name, bound.iter().copied()).or(only)) {
            (Some(twin), _) => error
                .related(twin.span, "this is a constant")
                .help(format!("write `${name}` {place} too")),
            (None, Some(nearest)) => error
                .help(format!("did you mean `${nearest}`?"))
                .remedy(Remedy::Rename(format!("${nearest}"))),
            (None, None) => error.help(format!("use it {place}, or put a term in its place")),
        }
    };
    let used = terms.into_iter().flat_map(variables);
    distinct(used.filter(|variable| !bound.contains(&variable.name))).map(error).collect()
}

pub fn start_variables(term: &Term, keyword: &str) -> Vec<Diagnostic> {
    let error = |Identifier { name, span }: &Identifier| {
        Diagnostic::new(
            Code::UnboundVariable,
            *span,
            format!("`${name}` has no value: an `{keyword}` cannot have variables"),
        )
        .help("put a term in its place")
    };
    distinct(variables(term)).map(error).collect()
}

fn repeated_underscore(patterns: &[&Term]) -> Option<Diagnostic> {
    let all = patterns.iter().flat_map(|pattern| variables(pattern));
    let mut underscores = all.filter(|variable| variable.name == "_");
    let (first, second) = underscores.next().zip(underscores.next())?;
    let message = "`$_` is an ordinary variable, so using it twice asks for equal arguments";
    Some(
        Diagnostic::new(Code::NotAWildcard, second.span, message)
            .related(first.span, "first used here")
            .help("give each its own name, such as `$any` and `$any2`")
            .remedy(Remedy::NameWildcards),
    )
}

fn variables(term: &Term) -> impl Iterator<Item = &Identifier> {
    term.0.iter().filter(|node| node.is_variable()).map(|node| &node.head)
}

/// The first use of each of the first few names.
fn distinct<'a>(
    names: impl Iterator<Item = &'a Identifier>,
) -> impl Iterator<Item = &'a Identifier> {
    const MAX_REPORTED: usize = 8;
    let mut seen = FxHashSet::default();
    names.filter(move |identifier| seen.insert(&identifier.name)).take(MAX_REPORTED)
}
