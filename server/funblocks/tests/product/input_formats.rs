//! Each command on files in each format that is read.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Output, codes, run};

const REC: &str = "REC-SPEC Add\nSORTS\n  Nat\nCONS\n  zéro : -> Nat\n  s : Nat -> Nat\nOPNS\n  \
                   add : Nat Nat -> Nat\nVARS\n  x y : Nat\nRULES\n  add(zéro, y) -> y\n  \
                   add(s(x), y) -> s(add(x, y))\nEVAL\n  add(s(zéro), zéro)\nEND-SPEC\n";
const TRS: &str = "(VAR x y)\n(RULES\n  add(zéro, y) -> y\n  add(s(x), y) -> s(add(x, y))\n)\n";
const JSON: &str = r#"{"initialState": null, "ruleCases": [{
  "_objectType": "Rule",
  "left": {"_objectType": "Expr", "label": "add", "subterms": [
    {"_objectType": "VarRef", "label": "x"}, {"_objectType": "Expr", "label": "zéro"}]},
  "right": {"_objectType": "VarRef", "label": "x"}
}]}
"#;

/// Each format's name, a file name, and a program in which `add(s(zéro), zéro)` gives `s(zéro)`.
const PROGRAMS: [(&str, &str, &str); 6] = [
    ("funblocks", "add.fb", "case add(zéro, $y) => $y\ncase add(s($x), $y) => s(add($x, $y))\n"),
    ("rec", "add.rec", REC),
    (
        "ari",
        "add.ari",
        "(format TRS)\n(fun zéro 0)\n(fun s 1)\n(fun add 2)\n(rule (add zéro y) y)\n\
         (rule (add (s x) y) (s (add x y)))\n",
    ),
    ("trs", "ADD.TRS", TRS),
    ("itrs", "add.itrs", TRS),
    ("json", "program.json", JSON),
];
const TERM: &str = "add(s(zéro), zéro)";

pub const NAT_REC: &str = "SORTS\n  Nat\nCONS\n  z : -> Nat\n  s : Nat -> Nat\nOPNS\n  \
                           f : Nat -> Nat\nVARS\n  N : Nat\nRULES\n  f(N) -> s(N)\n";
pub const MAIN_REC: &str = "REC-SPEC Main\n#include \"nat.rec\"\nEVAL\n  f(z)\nEND-SPEC\n";

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn on_file(command: &str, path: &Path, more: &[&str]) -> Output {
    run(&[&[command, path.to_str().unwrap()], more].concat(), "")
}

fn diagnostics(path: &Path) -> Vec<Value> {
    serde_json::from_str(&on_file("check", path, &["--format", "json"]).stdout).unwrap()
}

fn answer(output: &Output) -> &str {
    output.stdout.lines().next().unwrap_or_default()
}

#[test]
fn each_command_reads_each_format_however_it_was_saved() {
    for (_, name, clean) in PROGRAMS {
        let notepad = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n"));
        let spaced = ["\t", "\u{a0}"].map(|space| clean.replace(' ', space));
        for text in [clean, &notepad, &spaced[0], &spaced[1], &clean.replace('é', "e\u{301}")] {
            let folder = folder(&[(name, text)]);
            let path = folder.path().join(name);
            assert_eq!(codes(&diagnostics(&path)), [""; 0], "{text:?}");
            assert_eq!(on_file("eval", &path, &[TERM]).stdout, "s(zéro)\n", "{text:?}");
            for question in ["termination", "confluence"] {
                assert_eq!(answer(&on_file(question, &path, &[])), "YES", "{text:?}");
            }
        }
    }
}

#[test]
fn from_names_the_format_whatever_the_ending() {
    for (format, _, text) in PROGRAMS {
        assert_eq!(run(&["eval", "-", TERM, "--from", format], text).stdout, "s(zéro)\n");
        let folder = folder(&[("other.fb", text)]);
        let output = on_file("termination", &folder.path().join("other.fb"), &["--from", format]);
        assert_eq!(answer(&output), "YES", "{format}");
    }
    assert_eq!(run(&["eval", "-", "--from", "rec"], REC).stdout, "s(zéro)\n");
    assert_eq!(run(&["check", "-", "--from", "maude"], "").status, 2);
}

#[test]
fn fmt_tidies_each_format_in_place() {
    for (_, name, clean) in PROGRAMS {
        let folder = folder(&[(name, &format!("{}\n\n", clean.replace('\n', "  \n")))]);
        let path = folder.path().join(name);
        assert_eq!(on_file("fmt", &path, &["--check"]).status, 1, "{name}");
        assert_eq!(on_file("fmt", &path, &[]).status, 0, "{name}");
        assert_eq!(std::fs::read_to_string(path).unwrap(), clean);
    }
}

#[test]
fn loops_and_conflicts_are_found_in_each_format() {
    let rules = "(VAR x)(RULES f(x) -> f(x) c -> a c -> b)";
    let table = [
        ("trs", rules.to_owned()),
        ("itrs", "(VAR x)(RULES f(x) -> f(x) :|: x > 0 c -> 1 c -> 2)".into()),
        (
            "ari",
            "(format TRS)(fun f 1)(fun a 0)(fun b 0)(rule (f x) (f x))(rule (f x) a)(rule (f x) b)"
                .into(),
        ),
        ("rec", REC.replace("EVAL", "  add(x, x) -> s(add(x, x))\nEVAL")),
    ];
    for (format, text) in table {
        for question in ["termination", "confluence"] {
            assert_eq!(answer(&run(&[question, "-", "--from", format], &text)), "NO", "{text}");
        }
    }
}

#[test]
fn another_kind_of_problem_is_refused_by_name() {
    let table = [
        ("trs", "(VAR x)(RULES f(x) ->= x)", "relative"),
        ("trs", "(VAR x)(STRATEGY OUTERMOST)(RULES f(x) -> x)", "OUTERMOST"),
        ("ari", "(format ETRS)(fun a 0)", "equational"),
        ("ari", "(format CSTRS)(fun a 0)", "context-sensitive"),
        ("ari", "(format higher-order)", "higher-order"),
        ("rec", "REC-SPEC A : B\nEND-SPEC", "import"),
    ];
    for (format, text, kind) in table {
        for question in ["termination", "confluence"] {
            let output = run(&[question, "-", "--from", format], text);
            assert_eq!(answer(&output), "MAYBE");
            assert!(output.stdout.contains(kind), "{}", output.stdout);
        }
        let output = run(&["eval", "-", "a", "--from", format], text);
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    }
}

#[test]
fn evaluate_takes_only_the_steps_that_the_format_allows() {
    let eval = |format, rules: &str, term| {
        run(
            &["eval", "-", term, "--from", format, "--max-steps", "1000"],
            format!("(VAR x y){rules}"),
        )
    };
    let rules = "(RULES first(x, y) -> x spin -> spin)";
    assert_eq!(eval("trs", rules, "first(a, spin)").stdout, "a\n");
    let innermost = format!("(STRATEGY INNERMOST){rules}");
    assert_eq!(eval("trs", &innermost, "first(first(a, b), c)").stdout, "a\n");
    assert!(eval("trs", &innermost, "first(a, spin)").stderr.contains("may run forever"));

    let rules = "(RULES f(x) -> TRUE || 6 / x > 1 + 1)";
    assert_eq!(eval("itrs", rules, "f(2)").stdout, "TRUE\n");
    assert_eq!(eval("itrs", rules, "f(0)").stdout, "TRUE || 6 / 0 > 2\n");
    assert!(eval("itrs", "(RULES f(x) -> y :|: y > x)", "f(0)").stderr.contains("anything"));
}

#[test]
fn arithmetic_is_refused_where_numerals_are_constants() {
    let output = run(&["eval", "-", "f(1 + 2)"], "case f(3) => three");
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert!(output.stderr.contains("numerals are ordinary constants"), "{}", output.stderr);
    assert_eq!(run(&["eval", "-", "f(1 + 2)"], "case f(3) => 2 * 2").stdout, "4\n");
}

#[test]
fn an_include_is_found_beside_the_file_and_then_in_the_library() {
    let other = NAT_REC.replace("s(N)", "N");
    let folder = folder(&[
        ("REC-LIB/nat.rec", NAT_REC),
        ("far/main.rec", MAIN_REC),
        ("near/main.rec", MAIN_REC),
        ("near/nat.rec", &other),
    ]);
    assert_eq!(on_file("eval", &folder.path().join("far/main.rec"), &[]).stdout, "s(z)\n");
    assert_eq!(on_file("eval", &folder.path().join("near/main.rec"), &[]).stdout, "z\n");
}

#[test]
fn a_finding_in_an_included_file_has_its_place_there() {
    let looping = format!("\u{feff}{}", NAT_REC.replace("s(N)", "f(N)").replace('\n', "\r\n"));
    let folder = folder(&[("main.rec", MAIN_REC), ("nat.rec", &looping)]);
    let found = diagnostics(&folder.path().join("main.rec"));
    assert_eq!(codes(&found), ["non-termination"]);
    assert!(found[0]["file"].as_str().unwrap().ends_with("nat.rec"));
    assert_eq!([&found[0]["line"], &found[0]["column"]], [11, 3]);
}

#[test]
fn a_missing_include_and_a_cycle_are_errors() {
    let cycle = format!("#include \"main.rec\"\n{NAT_REC}");
    let table =
        [(("other.rec", ""), "no such file"), (("nat.rec", cycle.as_str()), "includes itself")];
    for (file, message) in table {
        let folder = folder(&[("main.rec", MAIN_REC), file]);
        let path = folder.path().join("main.rec");
        assert_eq!(codes(&diagnostics(&path)), ["bad-include"]);
        assert_eq!(answer(&on_file("termination", &path, &[])), "MAYBE");
        let output = on_file("eval", &path, &[]);
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
        assert!(output.stderr.contains(message), "{}", output.stderr);
        assert!(!output.stderr.contains("has no term"), "{}", output.stderr);
    }
}

#[test]
fn a_rec_term_means_the_same_whatever_its_size_and_layout() {
    let (long, wide) = ("n".repeat(300), ["a"; 300].join(", "));
    let specification = |term: &str| {
        format!(
            "REC-SPEC T\nSORTS S\nCONS\n a : -> S\n é : -> S\n {long} : -> S\n w : {} -> S\nOPNS\n f : S S -> S\n\
             VARS\n X Y : S\nRULES\n f(X, Y) -> Y\nEVAL\n {term}\nEND-SPEC\n",
            ["S"; 300].join(" ")
        )
    };
    let evaluate = |term: &str| run(&["eval", "-", "--from", "rec"], specification(term));
    let table = [
        ("f (f(a; a), % f(\n a)".to_owned(), "a".to_owned()),
        ("f(a, (a()))".into(), "a".into()),
        ("f(a, e\u{301})".into(), "é".into()),
        (format!("f(a,{}a)", " ".repeat(70_000)), "a".into()),
        (format!("f(a, {long})"), long.clone()),
        (format!("f(a, w({wide}))"), format!("w({wide})")),
    ];
    for (term, result) in table {
        assert_eq!(evaluate(&term).stdout.trim_end(), result);
    }
    let mistakes =
        [("f(a, X)", "unbound-variable"), ("f(a)", "wrong-arity"), ("f(a, a))", "syntax-error")];
    for (term, code) in mistakes {
        assert!(evaluate(term).stderr.contains(code), "{term}");
    }
}
