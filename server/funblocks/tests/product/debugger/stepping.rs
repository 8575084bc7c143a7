use serde_json::json;

use super::editor::Editor;
use super::{FACTORIAL, SUM};
use crate::support::{programs, run};

#[test]
fn stepping_in_visits_each_step_and_stepping_back_undoes_it() {
    let mut editor = Editor::debugging(FACTORIAL);
    let mut forwards = vec![editor.stack()];
    while editor.go("stepIn")["reason"] == "step" {
        forwards.push(editor.stack());
    }
    assert_eq!(editor.stack(), ["Result: 6", "init fact(3)"]);
    assert_eq!(forwards[0], ["3 > 0", "fact(3)", "init fact(3)"]);
    assert_eq!(forwards[2], ["3 - 1", "fact(3 - 1)", "3 * fact(3 - 1)", "init fact(3)"]);
    for stack in forwards.iter().rev() {
        editor.go("stepBack");
        assert_eq!(editor.stack(), *stack);
    }
    assert_eq!(editor.go("stepBack")["reason"], "entry");
}

#[test]
fn stepping_over_skips_what_the_next_call_needs() {
    let mut editor = Editor::debugging(FACTORIAL);
    assert_eq!(editor.walk(&["next"; 3]), ["fact(3)", "3 * 2", "Result: 6"]);
}

#[test]
fn stepping_over_does_not_skip_what_is_below_a_constructor() {
    let mut editor = Editor::debugging(SUM);
    let calls =
        ["add(succ(zero), add(zero, zero))", "add(zero, add(zero, zero))", "add(zero, zero)"];
    assert_eq!(editor.walk(&["next"; 3]), calls);
    assert_eq!(editor.stack().len(), 2);
    assert!(
        editor.console.ends_with("Step 4: succ(succ(«add(zero, zero)»))\n"),
        "{}",
        editor.console
    );
}

#[test]
fn stepping_out_goes_to_the_call_that_waits() {
    let mut editor = Editor::debugging(FACTORIAL);
    assert_eq!(editor.walk(&["stepIn", "stepIn"]), ["fact(3)", "3 - 1"]);
    assert_eq!(editor.walk(&["stepOut"; 3]), ["fact(2)", "3 * 2", "Result: 6"]);
}

#[test]
fn an_operator_is_shown_where_it_was_written_with_the_bindings_there() {
    for strategy in ["evaluate", "innermost", "outermost"] {
        let mut editor = Editor::launched(FACTORIAL, json!({ "strategy": strategy }));
        editor.go("configurationDone");
        let guard = editor.frames().remove(0);
        assert_eq!([&guard["line"], &guard["column"], &guard["endColumn"]], [3, 41, 47]);
        assert_eq!(editor.walk(&["stepIn", "stepIn"]), ["fact(3)", "3 - 1"]);
        let right = editor.frames().remove(0);
        assert_eq!([&right["line"], &right["column"], &right["endColumn"]], [3, 18, 35]);
        assert_eq!(editor.shown("Here")[0], "$n = 3");
    }
}

#[test]
fn applying_a_function_value_is_shown_where_it_was_written() {
    let mut editor =
        Editor::debugging("case inc($n) => $n + 1\ncase at($f, $x) => $f($x)\ninit at(inc, 1)");
    editor.go("stepIn");
    let frame = editor.frames().remove(0);
    assert_eq!([&frame["line"], &frame["column"]], [2, 20]);
    assert_eq!(editor.evaluate("$f($f($x))"), "3");
}

#[test]
fn the_strategy_chooses_the_first_step() {
    let mut editor = Editor::launched(SUM, json!({ "strategy": "innermost" }));
    assert_eq!(editor.go("configurationDone")["description"], "Step 1 of 4");
    assert_eq!(editor.stack()[0], "add(zero, zero)");
}

#[test]
fn the_end_is_a_stop_and_going_on_from_there_exits() {
    let mut editor = Editor::debugging(SUM);
    assert_eq!(editor.go("continue")["reason"], "end");
    assert!(editor.console.ends_with("Result: succ(succ(zero))\n"));
    assert_eq!(editor.go("reverseContinue")["reason"], "entry");
    editor.go("continue");
    editor.request("continue", json!({ "threadId": 1 }));
    assert_eq!(editor.event("exited")["exitCode"], 0);
    editor.event("terminated");
    assert_eq!(editor.refusal("next", json!({ "threadId": 1 })), "The run is over.");
}

#[test]
fn a_loop_is_recorded_up_to_the_limit() {
    let mut editor =
        Editor::launched("case a => b; case b => a; init a", json!({ "maxSteps": 1001 }));
    editor.go("configurationDone");
    assert!(editor.go("continue")["text"].to_string().contains("after 1001 steps"));
    assert_eq!(editor.stack()[0], "Reached: b");
    assert_eq!(editor.go("stepBack")["description"], "Step 1001 of 1001");
}

#[test]
fn a_deep_stack_comes_in_pages() {
    let mut editor =
        Editor::launched(FACTORIAL.replace('*', "+").as_str(), json!({ "term": "fact(50000)" }));
    editor.set_breakpoints(json!([{ "line": 2 }]));
    editor.go("configurationDone");
    editor.go("continue");
    let page =
        editor.request("stackTrace", json!({ "threadId": 1, "startFrame": 50_000, "levels": 20 }));
    assert_eq!(page["totalFrames"], 50_002);
    assert_eq!(page["stackFrames"].as_array().unwrap().len(), 2);
    let outermost = json!({ "expression": "$n", "frameId": page["stackFrames"][0]["id"] });
    assert_eq!(editor.request("evaluate", outermost)["result"], "50000");
}

#[test]
fn each_example_can_be_looked_into_and_ends_as_evaluate_does() {
    let mut count = 0;
    for (name, text) in programs("examples") {
        let evaluated = run(&["eval", "-", "--max-steps", "20000"], &text);
        let Some(line) =
            text.lines().position(|line| line.starts_with("init ") || line.starts_with("eval "))
        else {
            continue;
        };
        if evaluated.status != 0 {
            continue;
        }
        let mut editor = Editor::launched(&text, json!({ "line": line + 1 }));
        let mut stop = editor.go("configurationDone");
        for _ in 0..40 {
            if stop["reason"] != "end" {
                assert!(editor.shown("Here").len() >= 3, "{name}");
                stop = editor.go("stepIn");
            }
        }
        if stop["reason"] != "end" {
            editor.go("continue");
        }
        let result = evaluated.stdout.lines().next().unwrap();
        assert!(editor.console.contains(&format!("Result: {result}\n")), "{name}");
        count += 1;
    }
    assert!(count >= 5, "only {count} examples have a result");
}
