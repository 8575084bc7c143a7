//! The options of `funblocks termination`, and how its proofs read.

use crate::support::run;

const DIVISION: &str = "case minus($x, z) => $x\ncase minus(s($x), s($y)) => minus($x, $y)\n\
                        case div(z, s($y)) => z\n\
                        case div(s($x), s($y)) => s(div(minus($x, $y), s($y)))\n";
const ACKERMANN: &str = "case ack(z, $n) => s($n)\ncase ack(s($m), z) => ack($m, s(z))\n\
                         case ack(s($m), s($n)) => ack($m, ack(s($m), $n))\n";
const SWAPPING: &str = "case add(z, $y) => $y\ncase add(s($x), $y) => s(add($y, $x))\n";

fn answer(program: &str, options: &[&str]) -> String {
    let output = run(&[&["termination", "-"], options].concat(), program);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout.lines().next().unwrap().to_owned()
}

#[test]
fn a_method_proves_just_what_the_textbooks_say() {
    let table = [
        (ACKERMANN, "lpo", "YES"),
        (ACKERMANN, "kbo", "MAYBE"),
        (ACKERMANN, "subterm", "YES"),
        (SWAPPING, "lpo", "MAYBE"),
        (SWAPPING, "rpo", "YES"),
        (SWAPPING, "subterm", "MAYBE"),
        (SWAPPING, "size-change", "YES"),
        (SWAPPING, "subterm,size-change", "YES"),
        ("case f(g($x)) => g(f($x))", "kbo", "YES"),
        (DIVISION, "lpo", "MAYBE"),
        (DIVISION, "polynomial", "YES"),
        (DIVISION, "matrix", "YES"),
        (DIVISION, "arctic", "YES"),
        (DIVISION, "wpo", "YES"),
        ("case f($x) => f(s($x))", "lpo", "NO"),
    ];
    for (program, method, expected) in table {
        assert_eq!(answer(program, &["--method", method]), expected, "{method}: {program}");
    }
}

#[test]
fn rule_asks_about_one_function_and_what_it_calls() {
    let program = format!("{DIVISION}case spin => spin\ncase start => spin\n");
    for (rule, expected) in [("div", "YES"), ("spin", "NO"), ("start", "MAYBE")] {
        assert_eq!(answer(&program, &["--rule", rule]), expected, "{rule}");
    }
    assert_eq!(answer(&program, &["--rule", "minus", "--method", "lpo"]), "YES");
    let output = run(&["termination", "-", "--rule", "other"], &program);
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("no function `other`"), "{}", output.stderr);
}

#[test]
fn innermost_counts_only_runs_that_compute_arguments_first() {
    let table = [
        ("case f(a) => f(a)\ncase a => b", "YES"),
        ("case f(a, b, $x) => f($x, $x, $x)\ncase g($x, $y) => $x\ncase g($x, $y) => $y", "YES"),
        ("case f($x) => f(a)\ncase a => b", "NO"),
    ];
    for (program, innermost) in table {
        assert_eq!(answer(program, &[]), "NO", "{program}");
        assert_eq!(answer(program, &["--innermost"]), innermost, "{program}");
    }
}

#[test]
fn no_assertion_changes_a_verdict() {
    // In a case, each of these would change how the whole file is read.
    let assertions =
        "\nassert g($f, $x) { $f($x) }\nassert g($x) { $x + 1 == unknown }\nassert f($x) {";
    for (name, text) in crate::support::programs("cases/core") {
        for command in ["termination", "confluence"] {
            let answer =
                |text: &str| run(&[command, "-"], text).stdout.lines().next().map(String::from);
            assert_eq!(answer(&format!("{text}{assertions}")), answer(&text), "{name}");
        }
    }
}

#[test]
fn a_measure_is_given_in_the_programs_own_words() {
    let [measures, callers] = ["measures", "careful-caller"].map(|name| {
        std::fs::read_to_string(
            crate::support::testdata().join(format!("cases/integers/{name}.fb")),
        )
        .unwrap()
    });
    insta::assert_snapshot!(run(&["termination", "-"], measures).stdout);
    let printed = run(&["termination", "-"], callers).stdout;
    assert!(printed.contains("`safely`, which calls it, never passes such arguments"));
    assert!(!printed.contains("`carelessly`, which calls it"));
}

#[test]
fn a_variable_that_the_left_side_lacks_is_any_one_integer() {
    let answer = |rule: &str| {
        let printed =
            run(&["termination", "-", "--from", "itrs"], format!("(VAR x y) (RULES {rule})"))
                .stdout;
        printed.lines().next().unwrap().to_owned()
    };
    assert_eq!(answer("f(x) -> f(x - y) :|: x > 0 && y > 0"), "YES");
    assert_eq!(answer("f(x) -> f(y)"), "NO");
    assert_ne!(answer("f(x) -> f(x - y) :|: x > 0 && y != 0"), "YES");
    assert_ne!(answer("f(x) -> f(x - g(0) + g(0) - 1) :|: x > 0\n g(x) -> y"), "YES");
}

#[test]
fn a_call_that_is_stuck_says_nothing_about_its_arguments() {
    for guard in ["$x != $y", "!($x == $y)"] {
        let program = format!(
            "case sign($x, $y) => 1 when {guard}\ncase f($n, $k) => f(0, $k + 1) when $n == 0 || sign($n, 0) < 0"
        );
        assert!(!run(&["termination", "-"], program).stdout.starts_with("YES"));
    }
}

#[test]
fn a_huge_constant_is_paid_for() {
    let power = ["$x"; 32].join(" * ");
    let helpers: String =
        (1..6).map(|own| format!("case g{own}($x) => g{}({power})\n", own + 1)).collect();
    let program = format!("{helpers}case g6($x) => $x\ncase f($n) => f($n - 1) when $n > g1(99)");
    assert!(!run(&["termination", "-"], program).stdout.starts_with("NO"));
}

#[test]
fn nothing_is_said_of_callers_while_a_case_has_an_error() {
    let program = "case f(0) => f(0)\ncase g => f(1 + 1)\n";
    let has_note = |text: &str| run(&["check", "-"], text).stdout.contains("never passes such");
    assert!(has_note(program) && !has_note(&format!("{program}case h => f(0) + $y")));
}

#[test]
fn a_loop_starts_from_an_integer_that_can_be_written() {
    let program =
        "type Digit :: 0 | other\nrule f :: Int => Int\ncase f($n) => f($n + 1) when $n > -1";
    assert!(run(&["termination", "-"], program).stdout.contains("For example: f(1) →"));
}
