//! `trace`, `slice`, and assertions under `eval` and `check`.

use serde_json::{Value, json};

use crate::support::client::Client;
use crate::support::{NAT, check_json, codes, run, testdata};

const TWICE: &str =
    "case twice($n) => $n + $n\ncase first($x, $y) => $x\neval first(twice(2 * 3), 4 - 1)\n";
const DOWN: &str = "rule down :: Int -> Int => Int\ncase down(0, $sum) => $sum\ncase down($n, $sum) => down($n - 1, $sum + $n) when $n > 0\n";
const LIST: &str = "type List :: empty | cons Int List\n";

fn overdraft() -> String {
    std::fs::read_to_string(testdata().join("cases/debugging/overdraft.fb")).unwrap()
}

fn json_of(arguments: &[&str], program: &str) -> Value {
    let printed = run(&[arguments, &["--format", "json"]].concat(), program).stdout;
    serde_json::from_str::<Value>(&printed).unwrap()[0].take()
}

fn failure(program: &str) -> Option<String> {
    let found = check_json(program).into_iter().find(|own| own["code"] == "failed-assertion");
    let message = found.map(|own| own["message"].as_str().unwrap().to_owned());
    let evaluated = run(&["eval", "-"], program);
    assert_eq!(evaluated.status, i32::from(message.is_some()), "{}", evaluated.stderr);
    assert!(message.iter().all(|own| evaluated.stderr.contains(own)));
    message.map(|own| own.trim_start_matches("an assertion fails: ").to_owned())
}

#[test]
fn each_strategy_has_its_own_order() {
    let trace = |strategy| {
        format!("==== {strategy}\n{}", run(&["trace", "-", "--strategy", strategy], TWICE).stdout)
    };
    insta::assert_snapshot!(["evaluate", "innermost", "outermost"].map(trace).concat());
}

#[test]
fn guards_fold_away() {
    let [folded, unfolded] = [&[][..], &["--guards"]]
        .map(|more| run(&[&["trace", "-", "down(1, 0)"], more].concat(), DOWN).stdout);
    let guard = "    In the guard on line 3, the operator >\n      «1 > 0»\n      gives true\n";
    assert!(unfolded.contains(guard));
    assert_eq!(unfolded.replace(guard, ""), folded);
}

#[test]
fn a_trace_comes_as_json() {
    let traced = json_of(&["trace", "-", "down(1, 0)"], DOWN);
    assert_eq!(
        [&traced["start"], &traced["end"], &traced["ending"]],
        ["down(1, 0)", "1", "result"]
    );
    let [first, second] = [&traced["steps"][0], &traced["steps"][1]];
    assert_eq!(
        (&first["case"]["line"], &first["bindings"]),
        (&json!(3), &json!({ "n": "1", "sum": "0" }))
    );
    assert_eq!(
        (&second["position"], &second["call"], &second["gives"]),
        (&json!([0]), &json!("1 - 1"), &json!("0"))
    );
}

#[test]
fn a_long_deep_run_is_listed_in_order_and_around_each_step() {
    let traced = json_of(&["trace", "-", "down(7000, 0)"], DOWN);
    let steps = traced["steps"].as_array().unwrap();
    assert!(steps.iter().zip(1..).all(|(step, number)| step["number"] == number));
    assert_eq!((steps.len(), &traced["end"]), (21_001, &json!("24503500")));
    assert!(steps.iter().all(|step| step["state"].as_str().unwrap().len() < 1_000));
    assert_eq!(steps[14_001]["state"], "… 0 + 7000 + 6999 + 6998 + 6997 …");
}

#[test]
fn an_endless_run_is_listed_up_to_the_limit() {
    let traced = run(&["trace", "-", "--max-steps", "3"], "case f($x) => f(g($x))\ninit f(a)");
    assert_eq!(traced.status, 1);
    assert!(
        traced.stdout.ends_with("Reached: f(g(g(g(a))))\n")
            && traced.stderr.contains("no result after 3 steps")
    );
    let asks_itself =
        run(&["trace", "-", "--max-memory", "4"], "case p($x) => true when p($x)\ninit p(a)");
    assert!(asks_itself.stderr.contains("more than 4 MiB"));
}

#[test]
fn the_slice_of_a_failure_keeps_only_its_causes() {
    let sliced = json_of(&["slice", "-"], &overdraft());
    assert_eq!(
        sliced["start"],
        "run(cons(withdraw(ada, 31), cons(deposit(ben, •), cons(withdraw(ada, 42), empty))), bank(account(ada, 55), •))"
    );
    insta::assert_snapshot!(run(&["slice", "-"], overdraft()).stdout);
}

#[test]
fn a_slice_goes_backward_or_forward_from_a_position() {
    let program = "case f($a, $b, $c) => pair($a + 1, $b * 2) when $c > 0\ninit f(5, 5, 5)";
    let ends = |more: &[&str]| {
        let sliced = json_of(&[&["slice", "-"], more].concat(), program);
        format!("{} → {} in {}", sliced["start"], sliced["end"], sliced["slice"]["steps_kept"])
            .replace('"', "")
    };
    assert_eq!(ends(&["--at", "2"]), "f(•, 5, 5) → pair(•, 10) in 3");
    assert_eq!(ends(&["--at", "root"]), "f(5, 5, 5) → pair(6, 10) in 4");
    assert_eq!(ends(&["--at", "1.2", "--step", "2"]), "f(•, •, 5) → pair(• + 1, •) in 2");
    assert_eq!(ends(&["--at", "1", "--forward"]), "f(5, •, •) → pair(6, •) in 1");
    assert_eq!(ends(&["--at", "3", "--forward"]), "f(•, •, 5) → pair(6, 10) in 4");
    let missing = run(&["slice", "-", "--at", "1.3"], program);
    assert_eq!(missing.status, 2);
    assert!(missing.stderr.contains("`6` has no argument 3"));
    assert!(run(&["slice", "-"], program).stderr.contains("No assertion was seen to fail"));
}

#[test]
fn a_result_that_does_not_fit_is_sliced_where_it_disagrees() {
    let program = "assert swap(pair($x, $y)) => pair($y, $x)\n\
                   case swap(pair($x, $y)) => pair($y, keep($x))\n\
                   case keep(box($a, $b)) => box($a, $b + 1)\n\
                   init both(swap(pair(box(1, 2), 3)), 4)";
    assert_eq!(
        failure(program).unwrap(),
        "`swap(pair(box(1, 2), 3))` gives `pair(3, box(1, 3))`, which does not match `pair($y, $x)`"
    );
    assert_eq!(json_of(&["slice", "-"], program)["start"], "both(swap(pair(box(•, 2), •)), •)");
}

#[test]
fn a_call_is_held_against_its_assertion_where_it_is_computed() {
    let half = "assert half($n) { $n >= 0 } => $h { 2 * $h == $n }\ncase half($n) => $n / 2\ncase first($x, $y) => $x\n";
    let failure_of = |rest: &str| failure(&format!("{half}{rest}"));
    assert_eq!(failure_of("eval half(4) + half(-3) + first(1, half(3))"), None);
    assert_eq!(
        failure_of("eval half(half(1 + 5))").unwrap(),
        "`half(3)` gives `1`, which does not satisfy `2 * $h == $n`"
    );
    let in_guard = "case big($x, $y) => yes when half($x) > 1\neval pair(big(5, 6), 7)";
    assert!(failure_of(in_guard).is_some());
    assert_eq!(
        json_of(&["slice", "-"], &format!("{half}{in_guard}"))["start"],
        "pair(big(5, •), •)"
    );
}

#[test]
fn only_terms_that_are_in_a_state_are_held_against_an_assertion() {
    let sorted = format!(
        "{LIST}assert cons($x, cons($y, $rest)) {{ $x <= $y }}\ncase one => cons(1, empty)\ncase tail(cons($x, $rest)) => $rest\ncase ok($xs) => true\n"
    );
    assert!(failure(&format!("{sorted}eval cons(2, one)")).is_some());
    assert_eq!(failure(&format!("{sorted}eval tail(cons(2, one))")), None);
    assert_eq!(
        failure(&format!("{sorted}case f($x) => 0 when ok(cons(2, cons($x, empty)))\neval f(1)")),
        None
    );
}

#[test]
fn a_check_that_runs_out_is_no_failure() {
    let program = format!(
        "{NAT}// allow: non-termination\ncase spin($x) => spin($x)\nassert succ($x) {{ spin($x) }}\neval succ(zero)"
    );
    assert_eq!(failure(&program), None);
    let evaluated = run(&["eval", "-"], &program);
    assert!(evaluated.stdout == "succ(zero)\n" && evaluated.stderr.contains("1 ran out of steps"));
}

#[test]
fn eval_goes_further_than_check_and_stops_at_the_first_failure() {
    let program = format!(
        "{LIST}assert cons($x, cons($y, $rest)) {{ $x <= $y }}\n// allow-file: termination-unknown\n\
        case late($n) => late($n - 1) when $n > 0\ncase late($n) => cons(0, empty) when $n <= 0\neval 1\neval cons(1, late(100000))\neval 2"
    );
    assert!(!codes(&check_json(&program)).contains(&"failed-assertion"));
    let evaluated = run(&["eval", "-"], &program);
    assert_eq!((evaluated.status, evaluated.stdout.as_str()), (1, "1\n"));
    assert!(evaluated.stderr.contains("`cons(1, cons(0, empty))` does not satisfy"));
}

#[test]
fn the_server_withdraws_a_failure_once_it_is_mended() {
    let mut client = Client::start(json!({}));
    assert_eq!(
        codes(&client.open_and_settle("init box(1 - 2)\nassert box($n) { $n > 0 }\n")),
        ["failed-assertion"]
    );
    client.edit((0, 9), (0, 10), "3");
    assert_eq!(client.diagnostics(), [] as [Value; 0]);
}

#[test]
fn checks_that_wait_do_not_use_up_the_memory() {
    let program = "assert down($n) => $r { $r == 0 }\ncase down($n) => down($n - 1) when $n > 0\ncase down(0) => 0\neval down(200000)";
    assert_eq!(run(&["eval", "-", "--max-memory", "8"], program).stdout, "0\n");
}
