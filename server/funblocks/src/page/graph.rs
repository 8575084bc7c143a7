//! The call graph as a picture: callers above the functions that they call, with cycles marked.

use analysis::{CallEdge, CallKind, CallNode};

use super::html::{Html, html, text};
use super::{class, sign};

const NODE_HEIGHT: i32 = 32;
const ROW_HEIGHT: i32 = 92;
/// Between neighbours, with room for a function's arrow to itself.
const GAP: i32 = 64;
const MARGIN: i32 = 44;
const CHARACTER_WIDTH: i32 = 9;
const MAX_NAME_CHARS: usize = 24;
const KINDS: [(CallKind, &str); 3] = [
    (CallKind::Plain, "plain"),
    (CallKind::Recursive, "recursive"),
    (CallKind::Looping, "looping"),
];

/// A node's centre, and half its width.
#[derive(Clone, Copy)]
struct Frame {
    x: i32,
    y: i32,
    reach: i32,
}

pub fn render(nodes: &[CallNode], edges: &[CallEdge]) -> Html {
    if edges.is_empty() {
        return Html::default();
    }
    let (frames, width, height) = lay_out(nodes);
    let marker = |(_, name): &(_, &str)| {
        html!(
            "<marker id=\"{0}\" class=\"{0}\" viewBox=\"0 0 10 10\" refX=\"9\" refY=\"5\" markerWidth=\"11\" markerHeight=\"11\" \
             markerUnits=\"userSpaceOnUse\" orient=\"auto\"><path d=\"M0 0 L10 5 L0 10 Z\"/></marker>\n",
            text(name)
        )
    };
    let arrow = |edge: &CallEdge| {
        let kind = KINDS.iter().find(|(kind, _)| *kind == edge.kind).map_or("", |(_, name)| name);
        let route = route(frames[edge.from], frames[edge.to], &frames);
        html!("<path class=\"{0}\" marker-end=\"url(#{0})\" d=\"{1}\"/>\n", text(kind), route)
    };
    let node = |(node, frame): (&CallNode, &Frame)| {
        html!(
            "<g class=\"{}\"><rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"6\"/><text x=\"{}\" y=\"{}\"><tspan>{}</tspan> {}</text></g>\n",
            class(node.mark),
            frame.x - frame.reach,
            frame.y - NODE_HEIGHT / 2,
            2 * frame.reach,
            NODE_HEIGHT,
            frame.x,
            frame.y + 5,
            sign(node.mark),
            text(&label(node)),
        )
    };
    html!(
        "<h3>Who calls whom</h3>\n<figure>\n<svg class=\"graph\" role=\"img\" aria-label=\"Call graph\" width=\"{}\" height=\"{}\">\n{}{}{}</svg>\n\
         <figcaption>An arrow is a call. Dashed blue arrows are recursion, and thick red ones are a loop that never ends.</figcaption>\n</figure>\n",
        width,
        height,
        KINDS.iter().map(marker).collect::<Html>(),
        edges.iter().map(arrow).collect::<Html>(),
        nodes.iter().zip(&frames).map(node).collect::<Html>(),
    )
}

fn label(node: &CallNode) -> String {
    let shown: String = node.name.chars().take(MAX_NAME_CHARS).collect();
    if shown.len() < node.name.len() { shown + "…" } else { shown }
}

/// One centred row for each depth. Also gives the picture's width and height.
fn lay_out(nodes: &[CallNode]) -> (Vec<Frame>, i32, i32) {
    let rows = nodes.iter().map(|node| node.depth + 1).max().unwrap_or(0);
    let mut row_widths = vec![-GAP; rows];
    let mut place = |node: &CallNode| {
        // From here on, scripts are mostly twice as wide.
        let columns: i32 = label(node).chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum();
        let reach = (columns + 5) * CHARACTER_WIDTH / 2;
        row_widths[node.depth] += GAP + 2 * reach;
        Frame {
            x: row_widths[node.depth] - reach,
            y: MARGIN + node.depth as i32 * ROW_HEIGHT,
            reach,
        }
    };
    let mut frames: Vec<_> = nodes.iter().map(&mut place).collect();
    let width = row_widths.iter().max().unwrap_or(&0) + 2 * GAP;
    for (frame, node) in frames.iter_mut().zip(nodes) {
        frame.x += (width - row_widths[node.depth]) / 2;
    }
    (frames, width, 2 * MARGIN + (rows as i32 - 1) * ROW_HEIGHT)
}

/// The path data of an arrow.
fn route(from: Frame, to: Frame, frames: &[Frame]) -> Html {
    let half = NODE_HEIGHT / 2;
    if (from.x, from.y) == (to.x, to.y) {
        let x = from.x + from.reach;
        return html!(
            "M{0} {1} C{2} {3} {2} {4} {0} {5}",
            x,
            from.y - 9,
            x + 46,
            from.y - 30,
            from.y + 30,
            from.y + 9
        );
    }
    if from.y == to.y {
        // Rightwards above the row and leftwards below it, so that a cycle is a ring.
        let side = if from.x < to.x { -1 } else { 1 };
        let (start, end) = (from.x - side * (from.reach - 12), to.x + side * (to.reach - 12));
        let (edge, bulge) = (from.y + side * half, from.y + side * (half + 26));
        return html!(
            "M{0} {1} C{2} {3} {4} {3} {5} {1}",
            start,
            edge,
            start - 16 * side,
            bulge,
            end + 16 * side,
            end
        );
    }
    let lean = ((to.x - from.x) / 8).clamp(-12, 12);
    let mut x = from.x + lean;
    let mut path = vec![html!("M{} {}", x, from.y + half)];
    for y in (from.y + ROW_HEIGHT..=to.y).step_by(ROW_HEIGHT as usize) {
        let next = if y == to.y {
            to.x - lean
        } else {
            way_past(frames, y, x + (to.x - x) * ROW_HEIGHT / (to.y - y + ROW_HEIGHT))
        };
        path.push(html!(" C{0} {1} {2} {1} {2} {3}", x, y - ROW_HEIGHT / 2, next, y - half));
        path.extend((y < to.y).then(|| html!(" V{}", y + half)));
        x = next;
    }
    path.into_iter().collect()
}

/// The place nearest to `x` where an arrow can cross the row at `y` without touching a node.
fn way_past(frames: &[Frame], y: i32, x: i32) -> i32 {
    let sides = |frame: &Frame| (frame.x - frame.reach - 14, frame.x + frame.reach + GAP - 14);
    match frames
        .iter()
        .filter(|frame| frame.y == y)
        .map(sides)
        .find(|&(left, right)| left < x && x < right)
    {
        Some((left, right)) if x - left <= right - x => left,
        Some((_, right)) => right,
        None => x,
    }
}
