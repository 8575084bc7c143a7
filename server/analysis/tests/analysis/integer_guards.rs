//! What is said of guards and divisions on integers, and the fix for a missing range.

use funblocks_analysis::{AllowComments, Code};

use crate::fixes::check_whole;
use crate::{codes, open};

const INTEGER: &str = "rule f :: Int => Int\n";

fn messages(text: &str, code: Code) -> Vec<String> {
    let (workspace, document) = open(text);
    let found = workspace.view(document).diagnostics(AllowComments::Obey);
    found.iter().filter(|own| own.code == code).map(|own| own.message.clone()).collect()
}

#[test]
fn arithmetic_proves_one_result_and_no_missing_case() {
    let table = [
        "case f($n) => -1 when $n < 0\ncase f(0) => 0\ncase f($n) => 1 when $n > 0",
        "case f($n) => 0 when $n % 2 == 0\ncase f($n) => 1 when $n % 2 == 1 || $n % 2 == -1",
        "case f($n) => $n when $n >= 0\ncase f($n) => -$n when $n <= 0",
        "case f($a, $b) => $a when $a >= $b\ncase f($a, $b) => $b when $a <= $b",
        "case f($n) => $n > 3 when $n >= 5\ncase f($n) => true when $n <= 5",
        "case f($b, $n) => 0 when $b && $n > 5\ncase f($b, $n) => 1 when !$b || $n < 6",
        "case f($n) => 0 when big($n)\ncase f($n) => 1 when $n < 10\ncase big($n) => $n > 9",
    ];
    for cases in table {
        let (workspace, document) = open(&format!("type Unit :: unit\n{cases}"));
        for lens in workspace.view(document).function_lenses() {
            let has = |tick| lens.title.contains(tick);
            assert!(has("✓ one result") && has("✓ no case missing"), "{cases}: {}", lens.title);
        }
    }
}

#[test]
fn a_conflict_has_the_numbers_nearest_to_zero() {
    let table = [
        (
            "case f($n) => 3 * $n when $n > 1000000\ncase f($n) => 2 when $n % 7 == 0",
            "`f(1000006)`",
        ),
        ("case f($n) => 1 when $n * $n == 49\ncase f($n) => 2 when $n < 0", "`f(-7)`"),
        ("case f($n) => $n when $n >= 100\ncase f($n) => 100 when $n <= 200", "`f(101)`"),
        ("case f($n) => 1 when 3 * $n == 123\ncase f($n) => 2", "`f(41)`"),
    ];
    for (cases, call) in table {
        for heading in [INTEGER, ""] {
            let found = messages(&format!("{heading}{cases}"), Code::NonConfluence);
            assert!(matches!(&found[..], [only] if only.starts_with(call)), "{cases}: {found:?}");
        }
    }
}

#[test]
fn a_value_that_is_no_integer_keeps_equal_sums_apart() {
    // `f(a)` gives `a`, or the stuck `a + 0`.
    let cases = "case f($x) => $x + 0 when $x != 1\ncase f($x) => $x when $x != 2";
    assert_eq!(codes(cases), [Code::ConfluenceUnknown]);
}

#[test]
fn the_fix_adds_each_missing_range() {
    let table = [
        ("case f($n) => 1 when $n > 0\ncase f($n) => -1 when $n < 0", "case f(0) => todo"),
        (
            "case f($n) => 1 when $n <= 10\ncase f($n) => 2 when $n >= 20",
            "case f($n) => todo when $n > 10 && $n < 20",
        ),
        (
            "case f($n) => 0 when $n % 2 == 0\ncase f($n) => 1 when $n % 2 == 1",
            "case f($n) => todo when $n % 2 != 0 && $n % 2 != 1",
        ),
    ];
    for (cases, added) in table {
        let (fixture, fixed) =
            (format!("rule $0f :: Int => Int\n{cases}"), format!("{INTEGER}{cases}\n{added}"));
        check_whole(&fixture, "Add the missing case", &fixed, &[Code::UndeclaredSymbol]);
    }
}

#[test]
fn a_guard_is_impossible_only_if_no_function_could_make_it_hold() {
    let table = [
        ("$n > 5 && $n < 3", true),
        ("2 * $n == 7", true),
        ("$n * $n < 0", true),
        ("coin > 0 && $n < $n", true),
        ("$n > 5 || $n < 3", false),
        ("coin > 0 && coin < 1", false),
    ];
    for (guard, is_impossible) in table {
        let text = format!("case coin => 0\ncase coin => 1\ncase f($n) => 1 when {guard}");
        assert_eq!(codes(&text).contains(&Code::ImpossibleGuard), is_impossible, "{guard}");
    }
}

#[test]
fn a_division_by_zero_needs_a_call_that_comes_to_it() {
    let helpers =
        "case if(true, $a, $b) => $a\ncase if(false, $a, $b) => $b\ncase pred($n) => $n - 1\n";
    let table = [
        ("6 / $n", Some("f(0)")),
        ("6 / $n + 6 % $n", Some("f(0)")),
        ("6 % ($n - 1000) when $n > 0", Some("f(1000)")),
        ("1 when $n > 5 || 6 / $n > 1", Some("f(0)")),
        ("pred(6 / $n)", Some("f(0)")),
        ("6 / pred($n)", Some("f(1)")),
        ("if($n > 0, 0, 6 / $n)", Some("f(0)")),
        ("6 / $n when $n != 0", None),
        ("6 / (2 * $n + 1)", None),
        ("1 when $n != 0 && 6 / $n > 1", None),
        ("1 when $n == 0 || 6 / $n > 1", None),
        ("if($n == 0, 0, 6 / $n)", None),
    ];
    for (rest, call) in table {
        let found =
            messages(&format!("{helpers}{INTEGER}case f($n) => {rest}"), Code::DivisionByZero);
        assert_eq!(
            found,
            Vec::from_iter(call.map(|call| format!("`{call}` divides by zero"))),
            "{rest}"
        );
    }
}

#[test]
fn both_warnings_can_be_allowed() {
    let cases = "case f($n) => 6 / $n\ncase g($n) => 1 when $n < $n";
    assert_eq!(codes(cases), [Code::DivisionByZero, Code::ImpossibleGuard]);
    assert_eq!(codes(&format!("// allow-file: division-by-zero, impossible-guard\n{cases}")), []);
    assert_eq!(codes(&format!("// allow: division-by-zero\n{cases}")), [Code::ImpossibleGuard]);
}
