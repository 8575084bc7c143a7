use serde_json::{Value, json};

use super::editor::{Editor, text};
use super::{COUNTDOWN, FACTORIAL, SUM};

/// The calls at which it stops, which must be the same on the way back.
fn stops(editor: &mut Editor) -> Vec<String> {
    let mut pass = |command| {
        let stop =
            || (editor.go(command)["reason"] == "breakpoint").then(|| editor.stack().remove(0));
        std::iter::from_fn(stop).collect::<Vec<_>>()
    };
    let (forwards, mut backwards) = (pass("continue"), pass("reverseContinue"));
    backwards.reverse();
    assert_eq!(forwards, backwards);
    forwards
}

fn countdown_stops(mut breakpoint: Value) -> String {
    let mut editor = Editor::debugging(COUNTDOWN);
    breakpoint["line"] = 2.into();
    assert_eq!(editor.set_breakpoints(json!([breakpoint]))[0]["verified"], true);
    stops(&mut editor).concat().replace(|c: char| !c.is_ascii_digit(), "")
}

#[test]
fn conditions_and_hit_counts_choose_the_same_steps_in_both_directions() {
    assert_eq!(countdown_stops(json!({ "condition": "", "hitCondition": " " })), "654321");
    assert_eq!(countdown_stops(json!({ "condition": "$n % 2 == 1" })), "531");
    assert_eq!(countdown_stops(json!({ "condition": "$n % 2 == 1", "hitCondition": "2" })), "3");
    for (count, expected) in
        [("== 2", "5"), (">4", "21"), (">= 4", "321"), ("<2", "6"), ("<= 2", "65"), ("% 3", "41")]
    {
        assert_eq!(countdown_stops(json!({ "hitCondition": count })), expected);
    }
}

#[test]
fn hits_count_from_the_start_for_a_breakpoint_that_is_set_later() {
    let mut editor = Editor::debugging(COUNTDOWN);
    editor.go("continue");
    let id = editor.set_breakpoints(json!([{ "line": 2, "hitCondition": "2" }]))[0]["id"].take();
    assert_eq!(editor.go("reverseContinue")["hitBreakpointIds"], json!([id]));
    assert_eq!(editor.stack()[0], "down(5)");
    editor.set_breakpoints(json!([]));
    assert_eq!(editor.go("reverseContinue")["reason"], "entry");
}

#[test]
fn a_breakpoint_stops_the_first_step_and_a_step_over() {
    let mut editor = Editor::launched(SUM, json!({ "stopOnEntry": false }));
    editor.set_breakpoints(json!([{ "line": 4 }]));
    assert_eq!(editor.go("configurationDone")["description"], "Step 1 of 4");
    let mut editor = Editor::debugging(FACTORIAL);
    editor.set_breakpoints(json!([{ "line": 2 }]));
    assert_eq!(editor.walk(&["next", "next"]), ["fact(3)", "fact(0)"]);
}

#[test]
fn one_on_a_rule_or_a_name_is_on_all_the_functions_cases() {
    let all = ["fact(3)", "fact(2)", "fact(1)", "fact(0)"];
    let mut editor = Editor::debugging(FACTORIAL);
    editor.set_breakpoints(json!([{ "line": 1 }]));
    assert_eq!(stops(&mut editor), all);
    editor.set_breakpoints(json!([]));
    let wanted = json!({ "breakpoints": [{ "name": "fact", "condition": "$n < 3" }, { "name": "fiction" }] });
    let set = editor.list("setFunctionBreakpoints", wanted, "breakpoints");
    assert_eq!([&set[0]["verified"], &set[1]["verified"]], [true, false]);
    assert_eq!(stops(&mut editor), all[1..3]);
}

#[test]
fn a_column_chooses_among_cases_and_a_later_line_means_the_first() {
    let mut editor =
        Editor::debugging("case 𝑎 => 𝑏; case 𝑏 => c; case c =>\n  d\ncase z => 𝑎\ninit z");
    let set = editor.set_breakpoints(json!([{ "line": 1, "column": 20 }, { "line": 2 }]));
    assert_eq!([&set[0]["column"], &set[1]["line"]], [16, 1]);
    assert_eq!(stops(&mut editor), ["𝑏", "c"]);
}

#[test]
fn one_that_cannot_work_says_why() {
    let mut editor = Editor::debugging(&format!("{FACTORIAL}case unused => 1"));
    for (breakpoint, reason) in [
        (json!({ "line": 4 }), "goes on a `case`"),
        (json!({ "line": 99 }), "goes on a `case`"),
        (json!({ "line": 5 }), "cannot reach a case of `unused`"),
        (json!({ "line": 3, "condition": "$m > 1" }), "`$m`"),
        (json!({ "line": 3, "logMessage": "{$n +}" }), "Cannot use `$n +`"),
        (json!({ "line": 3, "hitCondition": "% 0" }), "no hit count"),
    ] {
        let set = editor.set_breakpoints(json!([breakpoint])).remove(0);
        assert_eq!((&set["verified"], &set["line"]), (&json!(false), &breakpoint["line"]));
        assert!(text(&set["message"]).contains(reason), "{set}");
    }
    let elsewhere = json!({ "source": { "path": "other.fb" }, "lines": [3] });
    assert_eq!(editor.list("setBreakpoints", elsewhere, "breakpoints")[0]["verified"], false);
}

#[test]
fn a_condition_that_is_neither_true_nor_false_stops() {
    let mut editor = Editor::debugging(&format!("{COUNTDOWN}case spin => spin"));
    for (condition, reason) in [("$n + 1", "it gives `7`"), ("spin", "may run forever")] {
        editor.set_breakpoints(json!([{ "line": 2, "condition": condition }]));
        assert_eq!(editor.go("continue")["reason"], "breakpoint");
        assert!(editor.console.contains(reason), "{}", editor.console);
    }
}

#[test]
fn a_log_point_prints_and_goes_on() {
    let mut editor = Editor::debugging(FACTORIAL);
    editor.set_breakpoints(json!([{ "line": 3, "logMessage": "{$n}! is {fact($n)} }" }]));
    assert_eq!(editor.go("continue")["reason"], "end");
    assert!(editor.console.contains("3! is 6 }\n2! is 2 }\n1! is 1 }\n"), "{}", editor.console);
}

#[test]
fn a_run_can_be_paused() {
    let mut editor = Editor::launched(
        "case a($n) => a($n)\neval a(0)\ncase slow(0) => false\ncase slow($n) => slow($n - 1) when $n > 0",
        json!({ "maxSteps": 1_000_000 }),
    );
    // With this condition, the end is hours away.
    editor.set_breakpoints(json!([{ "line": 1, "condition": "slow(100000)" }]));
    editor.go("configurationDone");
    editor.request("continue", json!({ "threadId": 1 }));
    assert_eq!(editor.refusal("stackTrace", json!({ "threadId": 1 })), "Pause the run first.");
    assert_eq!(editor.go("pause")["reason"], "pause");
    assert_eq!(editor.stack()[0], "a(0)");
}
