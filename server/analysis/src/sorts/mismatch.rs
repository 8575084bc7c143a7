//! The message for a subterm whose sort does not fit.

use rewriting::{SortError, SortId, SortSolver};
use syntax::Term;

use crate::wording::{excerpt, ordinal};
use crate::{Code, Diagnostic};

pub struct Mismatch<'a> {
    pub term: &'a Term,
    pub index: usize,
    /// The node that this one is an argument of, and which argument.
    pub parent: Option<(usize, usize)>,
    pub expected: SortId,
    pub found: SortId,
    pub error: SortError,
}

pub fn describe(solver: &SortSolver, mismatch: &Mismatch) -> Diagnostic {
    let &Mismatch { term, index, parent, expected, found, error } = mismatch;
    let (span, subject) = (term.0[index].span, excerpt(term, index));
    let mut parameters = Vec::new();
    let sorts = [found, expected].map(|sort| solver.export(sort, &mut parameters));
    let ([Ok(found), Ok(expected)], false) = (sorts, error == SortError::TooLarge) else {
        return Diagnostic::new(
            Code::TooLarge,
            span,
            format!("the sort of `{subject}` is too large to work out"),
        );
    };
    let differ_outright =
        found.name().zip(expected.name()).is_some_and(|(this, that)| this != that);
    let names = solver.parameter_names(&parameters);
    let [found, expected] =
        [found, expected].map(|sort| sort.show(&|index| format!("${}", names[index])));
    let demand = match parent.map(|(parent, place)| (&term.0[parent], place)) {
        Some((parent, _)) if parent.arity == 1 => {
            format!("`{}` takes `{expected}`", parent.head.name)
        }
        Some((parent, place)) => format!(
            "the {} argument of `{}` must be `{expected}`",
            ordinal(place),
            parent.head.name
        ),
        None if index == 0 => format!("this case must give `{expected}`"),
        None => format!("`{expected}` is needed here"),
    };
    let diagnostic = Diagnostic::new(
        Code::SortMismatch,
        span,
        format!("`{subject}` has sort `{found}`, but {demand}"),
    );
    let general = parameters.iter().position(|&parameter| solver.is_rigid(parameter));
    match general.filter(|_| !differ_outright) {
        _ if error == SortError::Infinite => diagnostic.note("To fit, a sort would have to contain itself."),
        Some(general) => diagnostic.note(format!(
            "`${}` stands for whichever sort the caller chooses, so the case must work for all of them.",
            names[general]
        )),
        None => diagnostic,
    }
}
