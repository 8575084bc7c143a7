//! Which term the user means, and which part of a state.

use analysis::{Span, View};

/// An index into `starts`: the one at the cursor or on its line, or else the `init`, or else the
/// first. `place` is the cursor's offset and that line.
pub fn nearest_start<T>(
    view: View,
    starts: &[(Span, T)],
    place: Option<(usize, Span)>,
) -> Result<usize, &'static str> {
    let distance = |&index: &usize| {
        let span = starts[index].0;
        (
            place.map(|(offset, line)| (!span.touches(offset), !span.overlaps(line))),
            !view.is_init(span),
        )
    };
    (0..starts.len()).min_by_key(distance).ok_or("this file has no `init` and no `eval`")
}

/// From `root`, or from a text like `2.1`. The arguments in the answer count from 0.
pub fn parse_position(text: &str) -> Option<Vec<usize>> {
    if matches!(text, "root" | "") {
        return Some(Vec::new());
    }
    text.split('.').map(|number| number.parse::<usize>().ok()?.checked_sub(1)).collect()
}
