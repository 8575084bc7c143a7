//! Terms as text, such as `cons(succ(zero), empty)`.

use std::fmt;

use crate::{Head, Name, System, TermId, Terms};

/// Displays a term piece by piece, so a huge one needs no buffer.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    system: &'a System,
    terms: &'a Terms,
    term: TermId,
    variable_names: &'a [Name],
    width: usize,
}

impl<'a> Printer<'a> {
    pub fn new(system: &'a System, terms: &'a Terms, term: TermId) -> Self {
        Self { system, terms, term, variable_names: &[], width: usize::MAX }
    }

    /// Variables past the end of `variable_names` print as `$x1`, `$x2` and so on.
    pub fn with_names(self, variable_names: &'a [Name]) -> Self {
        Self { variable_names, ..self }
    }

    /// Ends the text with `…` once it is about `width` bytes long.
    pub fn shortened(self, width: usize) -> Self {
        Self { width, ..self }
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut length = 0;
        // For each open parenthesis, the arguments that are still to come.
        let mut open: Vec<&[TermId]> = Vec::new();
        let mut term = self.term;
        loop {
            if length > self.width {
                return out.write_str("…");
            }
            match self.terms.head(term) {
                Head::Symbol(symbol) => {
                    let name = &self.system.symbol(symbol).name;
                    length += name.len();
                    out.write_str(name)?;
                }
                Head::Variable(variable) => match self.variable_names.get(variable.index()) {
                    Some(name) => write!(out, "${name}")?,
                    None => write!(out, "$x{}", variable.0 + 1)?,
                },
            }
            length += 2;
            let (mut arguments, mut separator) = (self.terms.arguments(term), "(");
            while arguments.is_empty() {
                let Some(rest) = open.pop() else { return Ok(()) };
                if rest.is_empty() {
                    out.write_str(")")?;
                }
                (arguments, separator) = (rest, ", ");
            }
            out.write_str(separator)?;
            term = arguments[0];
            open.push(&arguments[1..]);
        }
    }
}
