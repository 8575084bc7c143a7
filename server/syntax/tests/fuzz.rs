//! Any text gives declarations plus errors, with spans that lie within it.

use funblocks_syntax::{Declaration, format, outline, parse};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PIECES: &[&str] = &[
    "type ",
    "rule ",
    "case ",
    "init ",
    "eval ",
    "claim ",
    "assert ",
    "{",
    "}",
    "assert f($x) ",
    "{ $x }",
    "when ",
    "f",
    "Nat ",
    "$x",
    "$",
    "-7",
    "-",
    "_",
    "(",
    "(",
    ")",
    ")",
    ",",
    ";",
    "::",
    ":",
    "|",
    "->",
    "=>",
    "=",
    " ",
    "\n",
    "\n",
    "\r",
    "\t",
    "//",
    "#",
    "é",
    "e\u{301}",
    "🌳",
    "\u{feff}",
    "\0",
    "+",
    "*",
    "/",
    "%",
    "<",
    ">",
    "<=",
    "==",
    "!=",
    "!",
    "&&",
    "||",
    "&",
    "7",
    "$f(",
    "case f => ",
    "eval 1 ",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

/// A term's tokens, and its names with their arities in prefix order.
fn term() -> impl Strategy<Value = (Vec<&'static str>, Vec<(&'static str, usize)>)> {
    let leaf =
        select(&["zero", "$x", "größe", "42"][..]).prop_map(|name| (vec![name], vec![(name, 0)]));
    leaf.prop_recursive(4, 20, 3, |inner| {
        let grouped = inner
            .clone()
            .prop_map(|(tokens, nodes)| ([vec!["("], tokens, vec![")"]].concat(), nodes));
        let call = prop::collection::vec(inner, 0..3).prop_map(|arguments| {
            let (tokens, nodes): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
            (
                [vec!["f", "("], tokens.join(&","), vec![")"]].concat(),
                [vec![("f", nodes.len())], nodes.concat()].concat(),
            )
        });
        prop_oneof![1 => grouped, 3 => call]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read(text in prop_oneof![4 => soup(), 1 => any::<String>()]) {
        let mut end_of_last = 0;
        for chunk in outline(&text).chunks {
            prop_assert!(end_of_last <= chunk.span.start);
            end_of_last = chunk.span.end;
            let text = &text[chunk.span.range()];
            if let Declaration::Broken(broken) = parse(text, chunk.lacks_separator) {
                prop_assert!(text.get(broken.error.span.range()).is_some_and(|blamed| !blamed.is_empty()));
            }
        }
    }

    #[test]
    fn formatting_changes_only_space_and_is_idempotent(text in soup()) {
        let formatted = format(&text);
        let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{feff}', "");
        prop_assert_eq!(visible(&formatted), visible(&text));
        prop_assert_eq!(outline(&formatted).chunks.len(), outline(&text).chunks.len());
        prop_assert_eq!(format(&formatted), formatted);
    }

    #[test]
    fn a_mistake_never_hides_the_next_declaration(text in soup()) {
        let text = format!("{text}\ncase good => fine");
        let last = outline(&text).chunks.pop().unwrap();
        prop_assert_eq!(&text[last.span.range()], "case good => fine");
        prop_assert!(!last.lacks_separator);
    }

    #[test]
    fn layout_does_not_change_a_term(
        (tokens, nodes) in term(),
        gaps in prop::collection::vec(select(&["", " ", "\n", "\r\n", "\u{a0}", " // note\n"][..]), 1..8),
    ) {
        let spaced = tokens.iter().zip(gaps.iter().cycle()).map(|(token, gap)| format!("{token}{gap}"));
        let text = format!("case f => {}", spaced.collect::<String>());
        let [chunk] = &outline(&text).chunks[..] else { panic!("not one declaration: {text}") };
        let Declaration::Case(case) = parse(&text[chunk.span.range()], false) else { panic!("not a case: {text}") };
        let read: Vec<_> = case.right.0.iter().map(|node| (&text[node.head.span.range()], node.arity)).collect();
        prop_assert_eq!(read, nodes);
    }
}
