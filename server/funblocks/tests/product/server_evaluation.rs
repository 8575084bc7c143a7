use serde_json::{Value, json};

use crate::server::range;
use crate::support::client::{Client, position};

/// Its steps are slow enough that the editor's budget takes far longer than any test.
fn endless() -> String {
    let decoys: String = (0..2_000).map(|index| format!("case spin(c{index}) => done\n")).collect();
    format!("eval spin(a)\n{decoys}case spin(a) => spin(a)\n")
}

fn message(client: &mut Client) -> String {
    client.take(|message| message["method"] == "window/showMessage")["params"]["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn click(client: &mut Client) -> i64 {
    let lens = client.lenses().remove(0);
    client.begin("workspace/executeCommand", lens["command"].clone())
}

#[test]
fn the_lens_and_the_code_action_evaluate_the_unsaved_text() {
    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let mut client = Client::start(json!({ "textDocument": { "codeAction": literals } }));
    client.open("init f(a) // start\ncase f($x) => old($x)");
    client.edit((1, 14), (1, 17), "new");
    assert_eq!(client.lens_titles()[0], "Evaluate: new(a)");

    let actions = |client: &mut Client, line, only: Value| {
        let range = json!({ "start": position((line, 12)), "end": position((line, 12)) });
        client.ask(
            "codeAction",
            json!({ "range": range, "context": { "diagnostics": [], "only": only } }),
        )
    };
    let command = actions(&mut client, 0, Value::Null)[0]["command"].clone();
    assert_eq!(client.request("workspace/executeCommand", command), "new(a)");
    assert_eq!(message(&mut client), "init f(a) gives new(a)");
    assert_eq!(actions(&mut client, 1, Value::Null)[0]["title"], "Show proof for `f`");
    assert_eq!(actions(&mut client, 0, json!(["source.fixAll"])), json!([]));
}

#[test]
fn a_selected_term_can_be_evaluated_and_the_init_from_anywhere() {
    let mut client = Client::start(json!({}));
    client.open("eval first\ninit second\ncase f($x) => g(f(a), f($x))");
    let mut offered = |start, end| {
        client.ask(
            "codeAction",
            json!({ "range": range((2, start), (2, end)), "context": { "diagnostics": [] } }),
        )[0]
        .take()
    };
    assert_ne!(offered(22, 27)["title"], "Evaluate selection", "it has a variable");
    assert_eq!(offered(16, 20)["title"], "Evaluate selection");

    let mut run = |command, place| {
        let arguments = json!([client.uri, place]);
        client.request(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": arguments }),
        )
    };
    assert_eq!(run("funblocks.evaluateTerm", range((2, 18), (2, 19))), "a");
    assert_eq!(run("funblocks.evaluateTerm", range((2, 22), (2, 27))), Value::Null);
    assert_eq!(run("funblocks.evaluate", position((2, 0))), "second");
    assert_eq!(run("funblocks.evaluate", position((0, 99))), "first");
}

#[test]
fn a_long_evaluation_waits_for_a_click_and_then_shows_in_its_lens() {
    let mut client = Client::start(json!({}));
    let height = format!("{}z{}", "s(".repeat(14), ")".repeat(14));
    client.open(&format!("eval walk({height}, done)\ncase walk(z, $k) => $k\ncase walk(s($n), $k) => walk($n, walk($n, $k))"));
    assert_eq!(client.lens_titles()[0], "Evaluate");
    let id = click(&mut client);
    assert_eq!(client.response(id)["result"], "done");
    assert_eq!(client.lens_titles()[0], "Evaluate: done");

    client.edit((1, 20), (1, 22), "walk(stop, $k)");
    client.diagnostics();
    assert!(
        !client.lens_titles()[0].contains("Evaluate: done"),
        "the result of another program is withdrawn"
    );
}

#[test]
fn hovers_answer_during_an_evaluation_which_can_be_cancelled() {
    let mut client = Client::start(json!({}));
    client.open(&endless());
    let id = click(&mut client);
    assert!(
        client.hover((0, 6))["contents"]["value"].as_str().unwrap().contains("can run forever")
    );
    assert_eq!(client.lens_titles()[0], "Stop evaluating");
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    assert_eq!(client.lens_titles()[0], "Evaluate");
}

#[test]
fn the_lens_an_edit_and_closing_each_stop_an_evaluation() {
    let stoppers: [fn(&mut Client); 3] = [
        |client| assert!(click(client) > 0),
        |client| client.edit((0, 10), (0, 11), "c1"),
        |client| {
            client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri } }))
        },
    ];
    let mut client = Client::start(json!({}));
    for stop in stoppers {
        client.open(&endless());
        let id = click(&mut client);
        stop(&mut client);
        assert_eq!(client.response(id)["result"], Value::Null);
        assert_eq!(message(&mut client), "Gave up on eval spin(a): it was stopped.");
    }
}

#[test]
fn an_endless_evaluation_ends_at_the_budget() {
    let mut client = Client::start(json!({}));
    client.open("eval spin\ncase spin => spin");
    click(&mut client);
    assert!(message(&mut client).contains("no result after 20000000 steps"));
}

#[test]
fn a_refusal_names_the_broken_declaration() {
    let mut client = Client::start(json!({}));
    client.open("eval f(a)\ncase f($x) -> $x");
    click(&mut client);
    assert_eq!(
        message(&mut client),
        "Cannot evaluate: the declaration on line 2, `case f($x) -> $x`, has an error."
    );
}
