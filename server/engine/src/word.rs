//! A term in 64 bits. The low five are flags. Without [`SYMBOL`], the rest is a small integer.
//! With it, the rest of the low half is a symbol, and the high half is:
//!
//! - for an *atom*, how often the constant's successor is applied to it, so `s(s(zero))` is one word;
//! - for a *cell*, the index in memory of its arguments, which have no header;
//! - for a *thunk*, the index of its result, which what it captured follows. A procedure takes the
//!   place of the symbol.
//!
//! So a match looks at no memory, and every word in memory tells whether it is a pointer.

use rewriting::SymbolId;

pub type Word = u64;

/// It may be, or have in it, a thunk. Otherwise it is a result, and equal results have equal words
/// but for the indices of cells.
pub const UNFINISHED: Word = 1;
/// It has a symbol that no value has. Only a result is sure to have this flag then.
pub const NO_VALUE: Word = 2;
pub const THUNK: Word = 4;
pub const POINTER: Word = 8;
pub const SYMBOL: Word = 16;

pub const FLAG_BITS: u32 = 5;
pub const FLAGS: Word = (1 << FLAG_BITS) - 1;
/// The flags that a cell takes over from its arguments.
pub const INHERITED: Word = UNFINISHED | NO_VALUE;
pub const LOW_HALF: Word = u32::MAX as Word;
/// What a pattern compares.
pub const HEAD: Word = LOW_HALF & !INHERITED;
/// One more in the high half.
pub const ONE: Word = 1 << 32;

/// Its cell has digits, or says where they are.
pub const LARGE_INTEGER: SymbolId = SymbolId((1 << 27) - 1);
/// A stuck `&&` or `||`. Its right operand prints as far as it happens to be computed, which only
/// the plain evaluator knows. So this is never finished, and to try hands the evaluation over.
pub const STUCK_OPERATOR: Word = atom(SymbolId((1 << 27) - 2)) | UNFINISHED;

/// In place of the result of a thunk that has not been entered, or of a constant.
pub const PENDING: Word = THUNK;
/// In place of the result of a thunk that is being computed.
pub const BUSY: Word = THUNK | 1 << FLAG_BITS;
/// Ends the words that one call saves on the stack.
pub const FRAME: Word = THUNK | SYMBOL;
/// The same, where neither that frame nor an older one points to a young cell.
pub const OLD_FRAME: Word = FRAME | 1 << FLAG_BITS;

pub const fn atom(symbol: SymbolId) -> Word {
    (symbol.0 as Word) << FLAG_BITS | SYMBOL
}

/// The low half of a pointer to a cell.
pub const fn cell(symbol: SymbolId) -> Word {
    atom(symbol) | POINTER
}

/// The low half of a pointer to a thunk.
pub const fn thunk(procedure: u32) -> Word {
    cell(SymbolId(procedure)) | THUNK | UNFINISHED
}

pub const fn symbol_of(word: Word) -> SymbolId {
    SymbolId(word as u32 >> FLAG_BITS)
}

pub const fn high_half(word: Word) -> usize {
    (word >> 32) as usize
}

pub const fn with_high_half(word: Word, half: usize) -> Word {
    word & LOW_HALF | (half as Word) << 32
}

/// `None` if it is too large.
pub fn small_integer(value: i64) -> Option<Word> {
    value.checked_mul(1 << FLAG_BITS).map(|scaled| scaled as Word)
}

pub const fn integer_value(word: Word) -> i64 {
    word as i64 >> FLAG_BITS
}
