//! `program.json`, which the block editor saves.

mod document;

use syntax::{
    Case, Declaration, Identifier, Keyword, NodeKind, Span, Start, SyntaxError, Term, TermNode,
};

use self::document::{Document, Value};
use super::parser::{Parsed, broken, syntax_error};
use super::{Problem, ProblemKind, Reading};

const PROGRAM_HELP: &str = r#"a program looks like `{"initialState": TERM, "ruleCases": [CASE]}`"#;
const CASE_HELP: &str =
    r#"a case looks like `{"_objectType": "Rule", "left": TERM, "right": TERM}`"#;
const TERM_HELP: &str = r#"a term looks like `{"_objectType": "Expr", "label": "f", "subterms": []}` or `{"_objectType": "VarRef", "label": "x"}`"#;

/// Reads the terms of one declaration. It gives `None` for one with an empty slot.
struct Terms {
    /// The offset that spans count from.
    origin: usize,
}

pub fn read(text: &str, file: Span) -> Result<Reading, Problem> {
    let document = Document::parse(text, file)?;
    let root = document.root();
    let (start, cases) = (root.member("initialState"), root.member("ruleCases"));
    if start.is_none() && cases.is_none() {
        let message = "this JSON is no program of the block editor: it has no `ruleCases`";
        return Err(Problem::syntax(first_character(root), message, PROGRAM_HELP));
    }
    let mut reading = Reading::default();
    if let Some(start) = start.filter(|start| !start.is_null()) {
        add(start, "the initial state", read_start(start), &mut reading);
    }
    if let Some(cases) = cases.filter(|cases| !cases.is_null()) {
        match cases.as_array() {
            Some(cases) => cases.for_each(|it| add(it, "this case", read_case(it), &mut reading)),
            None => {
                let message = "`ruleCases` is no array";
                reading.problems.push(Problem::syntax(
                    first_character(cases),
                    message,
                    PROGRAM_HELP,
                ));
            }
        }
    }
    reading.declarations.sort_by_key(|(span, _)| *span);
    reading.problems.sort_by_key(|problem| problem.span);
    Ok(reading)
}

/// All values start with an ASCII character.
fn first_character(value: Value) -> Span {
    Span { end: value.span().start + 1, ..value.span() }
}

fn add(value: Value, subject: &str, declaration: Option<Declaration>, reading: &mut Reading) {
    match declaration {
        Some(declaration) => reading.declarations.push((value.span(), declaration)),
        None => {
            let message = format!("{subject} has an empty slot, so it is left out");
            let help = "fill the slot in the block editor";
            reading.problems.push(Problem::new(
                ProblemKind::UnfinishedCase,
                value.span(),
                message,
                help,
            ));
        }
    }
}

fn read_start(start: Value) -> Option<Declaration> {
    Some(match (Terms { origin: start.span().start }).term(start).transpose()? {
        Ok(term) => Declaration::Start(Start::new(Keyword::Init, term)),
        Err(error) => broken(error, Some(Keyword::Init), None),
    })
}

fn read_case(case: Value) -> Option<Declaration> {
    let terms = Terms { origin: case.span().start };
    let is_case = case.is_object()
        && case
            .member("_objectType")
            .is_none_or(|kind| kind.as_string().as_deref() == Some("Rule"));
    if !is_case && !case.is_null() {
        let error = syntax_error(terms.span(case), "this is no case", CASE_HELP);
        return Some(broken(error, Some(Keyword::Case), None));
    }
    let (left, right) = (case.member("left")?, case.member("right")?);
    Some(match (terms.term(left).transpose()?, terms.term(right).transpose()?) {
        (Ok(left), Ok(right)) => Declaration::Case(Case { left, right, guard: None }),
        (Err(error), _) | (_, Err(error)) => {
            broken(error, Some(Keyword::Case), terms.label(left).ok())
        }
    })
}

impl Terms {
    fn term(&self, root: Value) -> Parsed<Option<Term>> {
        let (mut nodes, mut pending) = (Vec::new(), vec![root]);
        while let Some(value) = pending.pop() {
            if value.is_null() {
                return Ok(None);
            }
            let (kind, head) = (self.kind(value)?, self.label(value)?);
            let first_subterm = pending.len();
            if let Some(subterms) = value.member("subterms").filter(|it| !it.is_null()) {
                let array = subterms.as_array();
                pending
                    .extend(array.ok_or_else(|| self.error(subterms, "`subterms` is no array"))?);
                pending[first_subterm..].reverse();
            }
            let arity = pending.len() - first_subterm;
            if kind == NodeKind::Variable && arity > 0 {
                return Err(self.error(value, "a variable cannot have subterms"));
            }
            nodes.push(TermNode { head, kind, arity, span: self.span(value), after: 0 });
        }
        Ok(Some(Term::from_prefix(nodes)))
    }

    fn kind(&self, term: Value) -> Parsed<NodeKind> {
        let kind = term.member("_objectType");
        match kind.and_then(Value::as_string).as_deref() {
            Some("Expr") => Ok(NodeKind::Name),
            Some("VarRef") => Ok(NodeKind::Variable),
            _ => Err(self.error(kind.unwrap_or(term), "a term must be an `Expr` or a `VarRef`")),
        }
    }

    fn label(&self, term: Value) -> Parsed<Identifier> {
        let label =
            term.member("label").ok_or_else(|| self.error(term, "this term has no `label`"))?;
        let name = label.as_string().filter(|name| !name.is_empty());
        let name =
            name.ok_or_else(|| self.error(label, "a label must be a string with some text"))?;
        let Span { start, end } = self.span(label);
        Ok(Identifier::new(&name, Span { start: start + 1, end: end - 1 }))
    }

    fn span(&self, value: Value) -> Span {
        Span { start: value.span().start - self.origin, end: value.span().end - self.origin }
    }

    fn error(&self, value: Value, message: &str) -> SyntaxError {
        syntax_error(self.span(value), message, TERM_HELP)
    }
}
