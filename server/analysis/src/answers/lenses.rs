//! What is shown above each function and each term to evaluate.

use syntax::Span;

use super::summary::{Statement, statements};
use crate::Db;
use crate::evaluation::{Evaluation, prepared_starts, previews, starts};
use crate::functions::heading;
use crate::proofs::verdicts;
use crate::source::{Document, layout};

#[derive(Clone, Debug, PartialEq)]
pub struct FunctionLens {
    /// The keyword of the function's `rule`, or of its first case.
    pub span: Span,
    pub name: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StartLens {
    /// The whole `init` or `eval`.
    pub span: Span,
    pub keyword: Span,
    /// `None` if an error blocks it.
    pub evaluation: Option<Evaluation>,
    /// Its result, if that took next to no time.
    pub preview: Option<String>,
}

#[salsa::tracked(returns(deref))]
pub fn function_lenses(db: &dyn Db, document: Document) -> Vec<FunctionLens> {
    let (verdicts, layout) = (verdicts(db, document), layout(db, document));
    let mut lenses = Vec::new();
    for function in &verdicts.functions {
        let Some((item, _)) = heading(db, document, &function.symbol) else { continue };
        let statements = statements(verdicts, function);
        lenses.push(FunctionLens {
            span: layout.keyword(item),
            name: function.symbol.name.to_string(),
            title: statements.iter().map(Statement::brief).collect::<Vec<_>>().join(" · "),
        });
    }
    lenses.sort_by_key(|lens| lens.span);
    lenses
}

pub fn start_lenses(db: &dyn Db, document: Document) -> Vec<StartLens> {
    let layout = layout(db, document);
    let lens = |(&item, (evaluation, preview)): (_, (&Option<Evaluation>, &Option<String>))| {
        let (span, keyword) = (layout.span(item), layout.keyword(item));
        StartLens { span, keyword, evaluation: evaluation.clone(), preview: preview.clone() }
    };
    let states = prepared_starts(db, document).iter().zip(previews(db, document));
    starts(db, document).iter().zip(states).map(lens).collect()
}
