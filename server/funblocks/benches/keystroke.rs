//! Time from a keystroke to its published diagnostics, and of the requests that follow it,
//! through the real server.
//!
//! `cargo bench --bench keystroke [-- LINES]`

#[path = "../tests/product/support/client.rs"]
mod client;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::{Client, position};

const TYPES: &str = "type Nat :: zero | succ Nat
type List $t :: empty | cons $t (List $t)
type Tree $t :: leaf | node (Tree $t) $t (Tree $t)
";

/// Repeated with `#` as a serial number and `@` as the one before, so each copy calls the last.
const FUNCTIONS: &str = "
rule add# :: Nat -> Nat => Nat
case add#(zero, $y) => $y
case add#(succ($x), $y) => succ(add#($x, $y))
rule max# :: Nat -> Nat => Nat
case max#(zero, $y) => $y
case max#($x, zero) => $x
case max#(succ($x), succ($y)) => succ(max#($x, $y))
rule sum# :: List Nat => Nat
case sum#(empty) => zero
case sum#(cons($x, $xs)) => add0($x, add@(sum#($xs), height@(leaf)))
rule height# :: Tree $t => Nat
case height#(leaf) => zero
case height#(node($l, $v, $r)) => succ(max#(height#($l), height#($r)))
rule even# :: Nat => Bool
case even#(zero) => true
case even#(succ($n)) => odd#($n)
rule odd# :: Nat => Bool
case odd#(zero) => false
case odd#(succ($n)) => even#($n)
eval even#(sum#(cons(succ(zero), empty)))
";

/// What is typed, one character at a time, on a new line after the one that starts so.
const SCENES: [(&str, &str, &str); 4] = [
    (
        "a new function",
        "eval even3(",
        "rule half :: Nat => Nat\ncase half(zero) => zero\ncase half(succ($n)) => half(succ($n))",
    ),
    (
        "a case of a much-used function",
        "case add0(succ",
        "case add0($x, succ($y)) => succ(add0($x, $y))",
    ),
    ("a hard proof", "eval even5(", "case down(succ($n)) => down(max5(zero, add5($n, zero)))"),
    ("the type that all use", "type Nat", "  | infinity | twice Nat"),
];

/// What an editor asks between keystrokes, in this order.
const REQUESTS: [&str; 8] = [
    "completion",
    "signatureHelp",
    "hover",
    "semanticTokens/full",
    "inlayHint",
    "codeAction",
    "codeLens",
    "documentSymbol",
];

type RequestTimes = BTreeMap<&'static str, Vec<Duration>>;

fn main() {
    let lines = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    println!("{lines} lines. Times in ms; the last column is p95 over the time to open the file.");
    println!(
        "{:<9}{:<32}{:>5}{:>8}{:>8}{:>8}{:>8}{:>8}",
        "file", "typing", "keys", "open", "p50", "p95", "max", "ratio"
    );
    let (mut all, mut requests) = (Vec::new(), RequestTimes::new());
    for (shape, omitted) in
        [("typed", &[][..]), ("inferred", &["rule"]), ("untyped", &["rule", "type"])]
    {
        let is_kept = |line: &&str| !omitted.iter().any(|keyword| line.starts_with(keyword));
        let text = program(lines, is_kept);
        for (scene, anchor, typed) in SCENES {
            let Some(line) = text.lines().position(|line| line.starts_with(anchor)) else {
                continue;
            };
            let typed: Vec<_> = typed.lines().filter(is_kept).collect();
            let (open, mut times) =
                type_into(&text, line, &format!("\n{}", typed.join("\n")), &mut requests);
            times.sort_unstable();
            let [open, p50, p95, max] =
                [open, percentile(&times, 50), percentile(&times, 95), percentile(&times, 100)]
                    .map(milliseconds);
            println!(
                "{shape:<9}{scene:<32}{:>5}{open:>8.1}{p50:>8.1}{p95:>8.1}{max:>8.1}{:>8.2}",
                times.len(),
                p95 / open
            );
            all.extend(times);
        }
    }
    all.sort_unstable();
    println!(
        "All {} keystrokes: p50 {:.1}, p95 {:.1}",
        all.len(),
        milliseconds(percentile(&all, 50)),
        milliseconds(percentile(&all, 95))
    );
    for (method, mut times) in requests {
        times.sort_unstable();
        let [p50, p95] = [50, 95].map(|percent| milliseconds(percentile(&times, percent)));
        println!("{method:<22}p50 {p50:>6.1}, p95 {p95:>6.1}");
    }
}

fn program(lines: usize, is_kept: impl Fn(&&str) -> bool) -> String {
    let copy = |serial: usize| {
        FUNCTIONS
            .replace('#', &serial.to_string())
            .replace('@', &serial.saturating_sub(1).to_string())
    };
    let mut kept: Vec<String> = TYPES.lines().filter(&is_kept).map(String::from).collect();
    for serial in 0.. {
        if kept.len() >= lines {
            break;
        }
        kept.extend(copy(serial).lines().filter(&is_kept).map(String::from));
    }
    kept.join("\n")
}

/// The time to open `text`, and the time of each keystroke when typing at the end of `line`.
fn type_into(
    text: &str,
    mut line: usize,
    typed: &str,
    requests: &mut RequestTimes,
) -> (Duration, Vec<Duration>) {
    let mut client = Client::start(json!({}));
    let start = Instant::now();
    client.open(text);
    let open = start.elapsed();
    let mut column = text.lines().nth(line).map_or(0, str::len);
    let keystroke = |key: char| {
        let start = Instant::now();
        client.edit((line, column), (line, column), &key.to_string());
        client.diagnostics();
        let time = start.elapsed();
        (line, column) = if key == '\n' { (line + 1, 0) } else { (line, column + 1) };
        for method in REQUESTS {
            let cursor = position((line, column));
            let end = if method == "inlayHint" { position((line + 60, 0)) } else { cursor.clone() };
            let params = json!({ "position": cursor, "range": { "start": cursor, "end": end }, "context": { "diagnostics": [], "triggerKind": 1, "isRetrigger": false } });
            let start = Instant::now();
            client.ask(method, params);
            requests.entry(method).or_default().push(start.elapsed());
        }
        time
    };
    (open, typed.chars().map(keystroke).collect())
}

fn percentile(sorted: &[Duration], percent: usize) -> Duration {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
