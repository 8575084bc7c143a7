//! Terms as text, such as `cons(succ(zero), empty)` and `2 * ($n + 1)`.

use std::fmt;

use crate::{Head, Name, Operator, Precedence, Symbol, System, TermId, Terms, Variable};

/// A name is cut short only if it is longer than this.
const MIN_NAME_WIDTH: usize = 60;
/// Text is handed on in pieces of about this many bytes.
const CHUNK_BYTES: usize = 1 << 15;

/// Where terms to print are kept.
pub trait TermStore {
    type Term: Copy;

    fn label(&self, term: Self::Term) -> Label<'_>;
    fn argument(&self, term: Self::Term, index: usize) -> Self::Term;

    /// Called as each term is written, after its label is asked for. Gives what goes around it.
    fn enter(&self, _term: Self::Term) -> Option<[&'static str; 2]> {
        None
    }
}

/// What a term starts with.
pub enum Label<'a> {
    /// With its number of arguments.
    Symbol(&'a Symbol, usize),
    /// This symbol so many times over, around the one argument.
    Tower(&'a Symbol, usize),
    Integer(String),
    /// With the `$`.
    Variable(String),
}

/// Displays a term piece by piece, so a huge one needs no buffer.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    system: &'a System,
    terms: &'a Terms,
    term: TermId,
    variable_names: &'a [Name],
    width: usize,
}

/// What is still to be written.
enum Piece<T> {
    Term(T),
    Text(&'static str),
    Infix(Operator),
    /// The arguments of a call from the first index up to the second, each after a comma.
    Arguments(T, u32, u32),
    /// So many `)`. A long list needs only one of these.
    Close(usize),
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

impl TermStore for Printer<'_> {
    type Term = TermId;

    fn label(&self, term: TermId) -> Label<'_> {
        match self.terms.head(term) {
            Head::Symbol(id) => {
                Label::Symbol(self.system.symbol(id), self.terms.arguments(term).len())
            }
            Head::Variable(Variable(number)) => {
                Label::Variable(match self.variable_names.get(number as usize) {
                    Some(name) => format!("${name}"),
                    None => format!("$x{}", number + 1),
                })
            }
        }
    }

    fn argument(&self, term: TermId, index: usize) -> TermId {
        self.terms.arguments(term)[index]
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_term(self, self.term, self.width, out)
    }
}

/// Ends the text with `…` once it is about `width` bytes long.
pub fn write_term<S: TermStore>(
    store: &S,
    term: S::Term,
    width: usize,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    // Most terms fit, and a trace prints millions of them.
    let (mut text, mut length, mut pending) =
        (String::with_capacity(256), 0, Vec::with_capacity(16));
    pending.push(Piece::Term(term));
    while let Some(piece) = pending.pop() {
        if text.len() > CHUNK_BYTES {
            out.write_str(&text)?;
            text.clear();
        }
        let term = match piece {
            Piece::Term(term) => term,
            Piece::Text(own) => {
                text.push_str(own);
                continue;
            }
            Piece::Infix(operator) => {
                text.push(' ');
                text.push_str(operator.spelling());
                text.push(' ');
                continue;
            }
            Piece::Close(count) => {
                repeat(")", count, &mut text, out)?;
                continue;
            }
            Piece::Arguments(call, next, end) => {
                text.push_str(", ");
                pending.extend((next + 1 < end).then_some(Piece::Arguments(call, next + 1, end)));
                store.argument(call, next as usize)
            }
        };
        if length > width {
            return write!(out, "{text}…");
        }
        let (label, room) = (store.label(term), width - length);
        if let Some([before, after]) = store.enter(term) {
            text.push_str(before);
            pending.push(Piece::Text(after));
        }
        length += 2;
        let name = match &label {
            Label::Variable(name) => {
                text.push_str(name);
                continue;
            }
            Label::Symbol(symbol, arity) if let Some(operator) = symbol.operator() => {
                push_operation(store, operator, term, *arity, &mut pending);
                continue;
            }
            Label::Symbol(symbol, _) | Label::Tower(symbol, _) => symbol.name.as_str(),
            Label::Integer(digits) => digits,
        };
        // A numeral alone can be as long as a whole result.
        if name.len() > room.max(MIN_NAME_WIDTH) {
            return write!(
                out,
                "{text}{}…",
                &name[..name.floor_char_boundary(room.max(MIN_NAME_WIDTH))]
            );
        }
        length += name.len();
        text.push_str(name);
        match label {
            Label::Symbol(_, arity @ 1..) => {
                text.push('(');
                push_arguments(store, term, 0..arity, &mut pending);
            }
            Label::Tower(_, height) => {
                let more = (height - 1).min(room / (name.len() + 2));
                repeat(&format!("({name}"), more, &mut text, out)?;
                text.push('(');
                length += more * (name.len() + 2);
                push_close(1 + more, &mut pending);
                pending.push(Piece::Term(store.argument(term, 0)));
            }
            _ => {}
        }
    }
    out.write_str(&text)
}

fn repeat(
    piece: &str,
    mut count: usize,
    text: &mut String,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    while count > 8 {
        let some = count.min(CHUNK_BYTES.div_ceil(piece.len()));
        text.push_str(&piece.repeat(some));
        count -= some;
        if text.len() > CHUNK_BYTES {
            out.write_str(text)?;
            text.clear();
        }
    }
    text.extend(std::iter::repeat_n(piece, count));
    Ok(())
}

/// Schedules these arguments of `call` and the `)` after them. There is at least one.
fn push_arguments<S: TermStore>(
    store: &S,
    call: S::Term,
    indices: std::ops::Range<usize>,
    pending: &mut Vec<Piece<S::Term>>,
) {
    push_close(1, pending);
    pending.extend((indices.len() > 1).then_some(Piece::Arguments(
        call,
        indices.start as u32 + 1,
        indices.end as u32,
    )));
    pending.push(Piece::Term(store.argument(call, indices.start)));
}

fn push_close<T>(count: usize, pending: &mut Vec<Piece<T>>) {
    match pending.last_mut() {
        Some(Piece::Close(earlier)) => *earlier += count,
        _ => pending.push(Piece::Close(count)),
    }
}

/// Schedules the parts of an operator's use, the last first.
fn push_operation<S: TermStore>(
    store: &S,
    operator: Operator,
    term: S::Term,
    arity: usize,
    pending: &mut Vec<Piece<S::Term>>,
) {
    let push_operand = |index: usize, pending: &mut Vec<Piece<S::Term>>| {
        let operand = store.argument(term, index);
        let is_enclosed = match store.label(operand) {
            Label::Symbol(inner, _) if let Some(inner) = inner.operator() => {
                operator.encloses(index, inner)
            }
            // `-7` would be a numeral, and `--7` no term at all.
            Label::Symbol(inner, _) => operator == Operator::Negate && inner.is_numeral(),
            Label::Integer(_) => operator == Operator::Negate,
            Label::Tower(..) | Label::Variable(_) => false,
        };
        pending.extend(is_enclosed.then_some(Piece::Text(")")));
        pending.push(Piece::Term(operand));
        pending.extend(is_enclosed.then_some(Piece::Text("(")));
    };
    match operator.precedence() {
        Precedence::Call if arity > 1 => {
            push_arguments(store, term, 1..arity, pending);
            pending.push(Piece::Text("("));
        }
        Precedence::Call | Precedence::Prefix => {}
        _ => {
            push_operand(1, pending);
            pending.push(Piece::Infix(operator));
        }
    }
    push_operand(0, pending);
    if operator.precedence() == Precedence::Prefix {
        pending.push(Piece::Text(operator.spelling()));
    }
}
