//! What `funblocks eval` can do in how much memory, and what it says when it cannot.

use crate::support::run;

const LISTS: &str = "case range($from, $to) => nil when $from > $to
case range($from, $to) => cons($from, range($from + 1, $to)) when $from <= $to
case sum(nil) => 0
case sum(cons($x, $rest)) => $x + sum($rest)
case total(nil, $sum) => $sum
case total(cons($x, $rest), $sum) => total($rest, $sum + $x)
case length(nil) => z
case length(cons($x, $rest)) => s(length($rest))
case even(z) => true
case even(s(z)) => false
case even(s(s($n))) => even($n)
case if(true, $a, $b) => $a
case if(false, $a, $b) => $b
case down($n) => if($n == 0, done, down($n - 1))
case main => total(range(1, 5000000), 0)
";

#[test]
fn recursion_is_as_deep_as_memory_allows() {
    assert_eq!(run(&["eval", "-", "sum(range(1, 3000000))"], LISTS).stdout, "4500001500000\n");
    let output = run(&["eval", "-", "sum(range(1, 3000000))", "--max-memory", "16M"], LISTS);
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert!(output.stderr.contains("more than 16 MiB of memory"), "{}", output.stderr);
}

#[test]
fn lists_and_loops_pass_through_in_little_memory() {
    let table = [
        ("total(range(1, 5000000), 0)", "12500002500000"),
        ("main", "12500002500000"),
        ("even(length(range(1, 5000000)))", "true"),
        ("down(5000000)", "done"),
    ];
    for (term, result) in table {
        let output = run(&["eval", "-", term, "--max-memory", "16M"], LISTS);
        assert_eq!(output.stdout.trim_end(), result, "{term}: {}", output.stderr);
    }
}

#[test]
fn stats_go_to_standard_error() {
    let output = run(&["eval", "-", "--stats"], "eval 1 + 1");
    assert_eq!(output.stdout, "2\n");
    assert!(
        output.stderr.contains(" s, ") && output.stderr.contains("MiB of memory"),
        "{}",
        output.stderr
    );
    assert_eq!(run(&["eval", "-", "--max-memory", "much"], "").status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_system_that_gives_less_memory_gets_a_message() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{LISTS}eval sum(range(1, 1000000000))\neval sum(range(1, 10))"))
        .unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 600000 && exec "$0" eval "$1""#, env!("CARGO_BIN_EXE_funblocks")])
        .arg(file.path())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b"55\n"[..]));
    assert!(String::from_utf8(output.stderr).unwrap().contains("no more memory to give"));
}

#[test]
fn long_numbers_divide_exactly_at_and_beside_a_multiple() {
    let (mut program, mut expected) = (format!("case d => {}\n", "7".repeat(900)), String::new());
    for (offset, quotient, remainder) in
        [("0", 41, "0"), ("1", 41, "1"), ("-1", 40, "d - 1"), ("d / 3", 41, "d / 3")]
    {
        for (sign, other) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let [dividend, divisor] =
                [format!("({sign} * (41 * d + {offset}))"), format!("({other} * d)")];
            program += &format!(
                "eval {dividend} / {divisor}\neval {dividend} % {divisor} == {sign} * ({remainder})\n"
            );
            expected += &format!("{}\ntrue\n", sign * other * quotient);
        }
    }
    assert_eq!(run(&["eval", "-"], program).stdout, expected);
}
