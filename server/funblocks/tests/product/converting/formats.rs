//! What each format's text looks like, and the places where a careless one would change a meaning.

use super::{convert, results, try_convert};
use crate::support::{NAT, check_json, codes, run};

const TARGETS: [&str; 7] = ["funblocks", "rec", "ari", "trs", "json", "maude", "haskell"];

const ADD: &str = "\
type Nat :: zero | succ Nat
rule add :: Nat -> Nat => Nat
case add(zero, $y) => $y
case add(succ($x), $y) => succ(add($x, $y))
init add(succ(zero), zero)
";

#[test]
fn an_ordinary_program_in_each_format() {
    let shown = TARGETS.map(|target| {
        let output = try_convert(ADD, "funblocks", target);
        let own_part = output.stdout.split("-- Results are printed").next().unwrap();
        format!("==== {target}\n{}{own_part}", output.stderr)
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn rec_keeps_its_own_sorts_and_guards_in_funblocks() {
    let rec = "REC-SPEC R\nSORTS\n Bool Int Void\nCONS\n T : -> Bool\n F : -> Bool\n z' : -> Int\n \
               true : Void -> Int\nOPNS\n eval : Int -> Bool\nVARS\n X\" : Int\nRULES\n \
               eval(X\") -> T if X\" -><- z' and-if T ->/<- F\nEVAL\n eval(z')\nEND-SPEC\n";
    let funblocks = convert(rec, "rec", "funblocks");
    assert!(funblocks.contains("=> T when $X_second == z_prime && T != F"), "{funblocks}");
    assert!(funblocks.contains("type Void :: no_Void Void"), "{funblocks}");
    assert_eq!(results(&funblocks, "funblocks"), "T\n");
    assert!(!convert(rec, "rec", "rec").contains("false"));
}

#[test]
fn itrs_keeps_its_truth_values_apart_from_names_like_them() {
    let itrs = "(VAR x) (RULES f(x) -> true :|: x > 0  g(TRUE) -> f(1)  g(true) -> no)";
    let output = try_convert(itrs, "itrs", "funblocks");
    assert!(output.stdout.starts_with("// The source rewrites innermost"), "{}", output.stdout);
    assert!(output.stderr.contains("innermost"));
    assert_eq!(run(&["eval", "-", "g(1 < 2)"], &output.stdout).stdout, "true_2\n");
}

#[test]
fn a_hidden_sort_stays_inferred() {
    for own in ["type Bool :: yes | no", "type Int :: yes | no"] {
        let program = format!("{own}\ncase test($x) => $x < 1\neval test(0)");
        assert_eq!(results(&convert(&program, "funblocks", "funblocks"), "funblocks"), "true\n");
    }
}

#[test]
fn rec_has_each_generic_function_and_all_of_bool() {
    let program = format!(
        "{NAT}type List $t :: empty | cons $t (List $t)\nrule unused :: List $t => Bool\n\
         case unused(empty) => true\neval cons(cons(1, empty), empty)"
    );
    let rec = convert(&program, "funblocks", "rec");
    for line in ["unused : List_Nat -> Bool", "false : -> Bool", "d1 : -> Int", "List_List_Int"] {
        assert!(rec.contains(line), "{line}\n{rec}");
    }
}

#[test]
fn a_rec_problem_is_eager_in_maude_unless_it_has_no_way_out() {
    let counting = format!(
        "{NAT}case count($n, $m) => zero when $n == $m\n\
         case count($n, $m) => succ(count(succ($n), $m)) when $n != $m\neval count(zero, zero)"
    );
    let endless = format!("{NAT}case all => succ(all)\ncase top(succ($n)) => zero\neval top(all)");
    let is_lazy = |program: &str| {
        convert(&convert(program, "funblocks", "rec"), "rec", "maude").contains("later(")
    };
    assert!(!is_lazy(&counting) && is_lazy(&endless));
}

#[test]
fn an_unfinished_case_is_left_out_with_a_warning() {
    let json = r#"{"initialState": null, "ruleCases": [{"_objectType": "Rule", "id": "1",
        "left": {"_objectType": "Expr", "id": "2", "label": "f", "subterms": []}, "right": null}]}"#;
    let output = try_convert(json, "json", "funblocks");
    assert_eq!((output.status, output.stdout.as_str()), (0, ""));
    assert!(output.stderr.contains("warning"), "{}", output.stderr);
}

#[test]
fn a_wildcard_look_alike_is_renamed() {
    let funblocks = convert("(VAR x) (RULES f(_) -> a)", "trs", "funblocks");
    assert!(!codes(&check_json(&funblocks)).contains(&"not-a-wildcard"), "{funblocks}");
}

#[test]
fn terms_may_be_very_deep() {
    let deep = |inner| format!("{}{inner}{}", "succ(".repeat(100_000), ")".repeat(100_000));
    let program = format!("{NAT}case f({}) => f({})\ninit f(zero)", deep("$x"), deep("$x"));
    for target in TARGETS {
        assert!(convert(&program, "funblocks", target).len() > 1_000_000, "{target}");
    }
}

#[test]
fn assertions_are_kept_in_funblocks_and_change_nothing_in_other_formats() {
    let (program, assertion) = ("case f(a) => b\n", "assert f($x) { $x == a } => b\n");
    let both = format!("{assertion}{program}");
    assert_eq!(convert(&both, "funblocks", "funblocks"), format!("{program}\n{assertion}"));
    for target in ["rec", "ari", "trs", "json", "maude", "haskell"] {
        let output = super::try_convert(&both, "funblocks", target);
        assert_eq!(output.stdout, convert(program, "funblocks", target));
        assert!(output.stderr.contains("assertions are left out"), "{target}: {}", output.stderr);
    }
}
