//! Editor features within assertions.

use crate::navigation::{references, renamed};
use crate::{TYPES, completion, fixes, hover, open, open_at};

const HALF: &str = "rule half :: Int => Int\ncase half($n) => $n / 2\n";

#[test]
fn hovers_show_the_sorts_in_each_part() {
    let parts =
        ["half($n) { $0$n > 0 } => $h", "half($m) { true } => $0$n", "half($m) => $n { $0$n > 0 }"];
    for assertion in parts {
        hover::typed(&format!("{HALF}assert {assertion}"), &["$n :: Int"]);
    }
    hover::typed("assert cons($x, $0$rest) { $x > 0 }", &["$rest :: List Int"]);
}

#[test]
fn an_assertion_is_read_against_the_sorts_of_an_untyped_file_and_leaves_them_alone() {
    let program = "case pred(s($x)) => $x\ncase pred(z) => z\n";
    let code = |fixture: String| {
        let (workspace, document, _, cursor) = open_at(&fixture);
        workspace.view(document).hover(cursor).unwrap().code
    };
    assert_eq!(code(format!("{program}assert pred($x) => $0$y")), ["$y :: {s, z}"]);
    assert_eq!(code(format!("assert pred(a) => b\n{program}eval $0z")), ["z :: {s, z}"]);
}

#[test]
fn completion_offers_variables_in_braces_and_constructors_in_patterns() {
    let table = [
        ("assert $0", "add head range "),
        ("assert add($x, $0", "succ zero "),
        ("assert range($n) => $0", "range cons empty "),
        ("assert range($n) { zero == $0", "$n succ zero "),
        ("assert range($n) { true } => $list {\n  empty != $0", "$list cons empty "),
        ("assert succ($n) { true }\n$0", "type rule "),
    ];
    for (fixture, start) in table {
        let labels = completion::typed(fixture);
        assert!(labels.starts_with(start), "{fixture}: {labels}");
    }
    assert_eq!(completion::typed("assert succ($n) { true } $0"), "");
}

#[test]
fn references_and_renaming_reach_each_part() {
    assert_eq!(
        references("case f(a) => a\nassert f($0$x) { $x == a } => g($x, $y) { $x == $y }"),
        "case f(a) => a\nassert f([$x]) { [$x] == a } => g([$x], $y) { [$x] == $y }"
    );
    assert_eq!(
        renamed("case $0f(a) => a\nassert f($x) { f($x) == a } => $y { f($y) == a }", "g").unwrap(),
        "case g(a) => a\nassert g($x) { g($x) == a } => $y { g($y) == a }"
    );
    assert!(
        renamed("type Bool :: $0true | false\ntype T :: t Bool\nassert t($b) { $b }", "yes")
            .is_err()
    );
}

#[test]
fn the_outline_lists_an_assertion_by_its_pattern() {
    let text = format!("{TYPES}assert succ($n) {{ $n != zero }}");
    let (workspace, document) = open(&text);
    let entry = workspace.view(document).entries().pop().unwrap();
    assert_eq!((&*entry.name, &text[entry.name_span.range()]), ("assert succ($n)", "assert"));
}

#[test]
fn wildcards_get_names_across_both_patterns() {
    let case = "case f($x) => $x\n";
    let (wrong, mended) = ("assert f($_) => $0$_", "assert f($any) => $any2");
    fixes::check(&format!("{case}{wrong}"), "Give each wildcard", &format!("{case}{mended}"), &[]);
}
