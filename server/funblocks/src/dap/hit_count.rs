//! Which hits of a breakpoint count: `3`, `>= 3`, `% 3` and so on.

use std::cmp::Ordering;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub enum HitCount {
    Compared(fn(Ordering) -> bool, usize),
    Every(usize),
}

impl HitCount {
    /// The first hit is 1.
    pub fn admits(self, hit: usize) -> bool {
        match self {
            Self::Compared(is_wanted, count) => is_wanted(hit.cmp(&count)),
            Self::Every(count) => hit.is_multiple_of(count),
        }
    }
}

impl FromStr for HitCount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is no hit count. Write one like `3`, `>= 3` or `% 3`.");
        let digits = text.find(|c: char| c.is_ascii_digit()).ok_or_else(wrong)?;
        let count = text[digits..].trim().parse().map_err(|_| wrong())?;
        let is_wanted = match text[..digits].trim() {
            "" | "=" | "==" => Ordering::is_eq,
            "<" => Ordering::is_lt,
            "<=" => Ordering::is_le,
            ">" => Ordering::is_gt,
            ">=" => Ordering::is_ge,
            "%" if count > 0 => return Ok(Self::Every(count)),
            _ => return Err(wrong()),
        };
        Ok(Self::Compared(is_wanted, count))
    }
}
