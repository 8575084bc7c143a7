use serde_json::{Value, json};

use super::editor::{Editor, equation, text};
use crate::support::testdata;

const PAIR: &str = "\
case left($x) => inc($x)
case right($x) => inc(inc($x))
case inc($x) => s($x)
init pair(left(a), right(b))
";

fn overdraft() -> String {
    std::fs::read_to_string(testdata().join("cases/debugging/overdraft.fb")).unwrap()
}

fn lines_of(slice: &Value) -> Vec<u64> {
    slice["cases"].as_array().unwrap().iter().map(|case| case["line"].as_u64().unwrap()).collect()
}

/// From an argument of the variable that has this index in the first scope. Gives the event.
fn slice_from(editor: &mut Editor, variable: usize, argument: &str) -> Value {
    let scope = editor.scope("Here");
    let parent = editor.variables(&scope)[variable]["variablesReference"].take();
    editor.request(
        "funblocks/slice",
        json!({ "part": { "variablesReference": parent, "name": argument } }),
    );
    editor.event("funblocks/slice")
}

#[test]
fn a_failed_assertion_stops_the_run_and_shows_its_slice() {
    let mut editor = Editor::debugging(&overdraft());
    editor.refusal("exceptionInfo", json!({ "threadId": 1 }));
    assert_eq!(editor.go("continue")["reason"], "exception");
    assert_eq!(lines_of(&editor.event("funblocks/slice")), [12, 13, 17, 18]);
    let info = editor.request("exceptionInfo", json!({ "threadId": 1 }));
    assert_eq!(info["exceptionId"], "failed-assertion");
    assert!(text(&info["description"]).contains("`$balance = -18`"), "{info}");
    assert_eq!(editor.frames()[0]["line"], 7);
    let start = editor.shown("Here").pop().unwrap();
    assert!(["55", "31", "42"].iter().all(|kept| start.contains(kept)), "{start}");
    assert!(["900", "17"].iter().all(|cut| !start.contains(cut)), "{start}");
    assert_eq!(editor.evaluate(":slice"), "The slice is set.");
    assert_eq!(editor.go("stepBack")["reason"], "step");
}

#[test]
fn without_the_filter_a_failed_assertion_ends_the_session() {
    let mut editor = Editor::launched(&overdraft(), json!({ "stopOnEntry": false }));
    editor.request("setExceptionBreakpoints", json!({ "filters": [] }));
    editor.request("configurationDone", Value::Null);
    assert_eq!(editor.event("exited")["exitCode"], 1);
    assert!(editor.console.contains("does not satisfy `$balance >= 0`"));
}

#[test]
fn stepping_keeps_to_the_slice_of_a_part_of_the_result() {
    let mut editor = Editor::debugging(PAIR);
    editor.go("continue");
    let slice = slice_from(&mut editor, 0, "#1");
    assert_eq!((lines_of(&slice), text(&slice["summary"])), (vec![1, 3], "2 of 5 steps".into()));
    assert_eq!(
        editor.shown("Here")[1..],
        ["slice = pair(s(a), •)", "slice of the start = pair(left(a), •)"]
    );
    let scope = editor.scope("Here");
    let sliced = editor.variables(&scope).remove(1);
    let hidden = editor.variables(&sliced["variablesReference"]).remove(1);
    assert_eq!((equation(&hidden), &hidden["variablesReference"]), ("#2 = •".into(), &json!(0)));
    assert_eq!(editor.walk(&["stepBack", "stepBack", "stepIn"]), ["inc(a)", "left(a)", "inc(a)"]);
    editor.request("funblocks/slice", json!({}));
    assert_eq!(editor.event("funblocks/slice"), json!({}));
    assert_eq!(editor.walk(&["stepIn"]), ["right(b)"]);
}

#[test]
fn a_part_of_a_call_is_found_in_the_state() {
    let mut editor = Editor::debugging(PAIR);
    assert_eq!(editor.walk(&["stepIn"; 3])[2], "inc(inc(b))");
    assert_eq!(lines_of(&slice_from(&mut editor, 1, "#1")), [2]);
    assert!(editor.shown("Here").contains(&"slice = pair(•, inc(inc(b)))".into()));
}

#[test]
fn an_element_of_a_long_list_has_its_own_slice() {
    let mut editor =
        Editor::debugging("case up($n) => cons($n, up($n + 1)) when $n < 20\ninit up(0)");
    editor.go("continue");
    slice_from(&mut editor, 0, "[2]");
    assert_eq!(editor.shown("Here")[1], "slice = cons(•, cons(•, cons(2, •)))");
}

#[test]
fn a_part_of_the_start_is_sliced_forwards() {
    let mut editor = Editor::debugging(PAIR);
    assert_eq!(lines_of(&slice_from(&mut editor, 3, "#2")), [2, 3]);
    assert_eq!(editor.walk(&["stepIn"]), ["right(b)"]);
}

#[test]
fn the_console_slices_by_position() {
    let mut editor = Editor::debugging(PAIR);
    editor.go("continue");
    for (wrong, reason) in
        [(":slice", "Name a part"), (":slice x", "Name a part"), (":slice 3", "no part")]
    {
        let arguments = editor.typed(wrong);
        assert!(editor.refusal("evaluate", arguments).contains(reason));
    }
    editor.evaluate(":slice 2.1");
    assert_eq!(editor.shown("Here")[1], "slice = pair(•, s(s(b)))");
    assert!(editor.console.contains("Step 3: pair(•, «right(b)»)\n"), "{}", editor.console);
    editor.evaluate(":slice off");
    assert_eq!(editor.shown("Here").len(), 1);
}

#[test]
fn a_guard_is_no_part_of_the_state() {
    let mut editor = Editor::debugging(super::FACTORIAL);
    let part = json!({ "variablesReference": editor.scope("Here"), "name": "guard" });
    assert!(editor.refusal("funblocks/slice", json!({ "part": part })).contains("not in it"));
}
