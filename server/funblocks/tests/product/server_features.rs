//! How the editor features look on the wire. What they find is tested with `analysis`.

use serde_json::{Value, json};

use crate::server::{HARD, range};
use crate::support::NAT;
use crate::support::client::{Client, position};

fn at(place: (usize, usize)) -> Value {
    json!({ "position": position(place) })
}

fn everything() -> Value {
    json!({ "range": range((0, 0), (99, 0)), "context": { "diagnostics": [] } })
}

#[test]
fn completion_replaces_the_word_and_makes_room_for_arguments() {
    for (has_snippets, expected) in [(true, "succ($1)"), (false, "succ")] {
        let mut client = Client::start(
            json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": has_snippets } } } }),
        );
        client.open(&format!("{NAT}case 𝑓($n) => succ(su"));
        let items = client.ask("completion", at((1, 22)))["items"].take();
        let [variable, constructor] = ["$n", "succ"].map(|label| {
            items.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap()
        });
        assert_eq!(
            constructor["textEdit"],
            json!({ "range": range((1, 20), (1, 22)), "newText": expected })
        );
        assert_eq!(constructor["detail"], "Nat => Nat");
        assert!(variable["insertTextFormat"].is_null(), "a snippet would swallow `$n`");
    }
}

#[test]
fn signature_help_marks_the_argument_in_utf16_units() {
    let offsets = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    let mut client = Client::start(
        json!({ "general": { "positionEncodings": ["utf-8"] }, "textDocument": { "signatureHelp": offsets } }),
    );
    client.open("rule é :: Bool -> Int => Int\neval é(true, ");
    let help = client.ask("signatureHelp", at((1, 99)));
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(
        help["signatures"][0]["parameters"],
        json!([{ "label": [5, 9] }, { "label": [13, 16] }])
    );
}

#[test]
fn semantic_tokens_tell_the_kinds_of_names_apart() {
    let mut client = Client::start(json!({}));
    client.open("type Box $t :: box $t\r\ncase 𝑓(box($x)) => 7");
    let legend = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let data: Vec<usize> =
        serde_json::from_value(client.ask("semanticTokens/full", json!({}))["data"].take())
            .unwrap();
    let tokens: Vec<_> = data
        .chunks(5)
        .map(|token| {
            format!("{} {} {} {}", token[0], token[1], token[2], legend[token[3]].as_str().unwrap())
        })
        .collect();
    let expected = "0 5 3 type, 0 4 2 typeParameter, 0 6 3 enumMember, 0 4 2 typeParameter, 1 5 2 function, 0 3 3 enumMember, 0 4 2 variable, 0 8 1 number";
    assert_eq!(tokens.join(", "), expected);
}

#[test]
fn references_rename_and_folds() {
    let mut client = Client::start(json!({}));
    client.open("// One.\n// Two.\nrule f :: Bool\ncase f =>\n  true\neval f\neval g");
    assert_eq!(client.ask("definition", at((5, 5)))["range"], range((2, 5), (2, 6)));
    let references = client.ask(
        "references",
        json!({ "position": position((5, 5)), "context": { "includeDeclaration": false } }),
    );
    assert_eq!(references.as_array().unwrap().len(), 2);
    assert_eq!(
        client.ask("documentHighlight", at((5, 5)))[2],
        json!({ "range": range((5, 5), (5, 6)), "kind": 2 })
    );
    let folds = json!([{ "startLine": 0, "endLine": 1, "kind": "comment" }, { "startLine": 2, "endLine": 4 }, { "startLine": 3, "endLine": 4 }]);
    assert_eq!(client.ask("foldingRange", json!({})), folds);

    let edits = client.ask("rename", json!({ "position": position((5, 5)), "newName": "h" }));
    assert_eq!(edits["changes"][&client.uri].as_array().unwrap().len(), 3);
    let id = client.begin("textDocument/rename", json!({ "textDocument": { "uri": client.uri }, "position": position((5, 5)), "newName": "g" }));
    assert_eq!(
        client.response(id)["error"],
        json!({ "code": -32803, "message": "`g` is already used on line 7." })
    );
}

#[test]
fn formatting_touches_only_the_lines_that_change() {
    let mut client = Client::start(json!({}));
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    client.open("eval a\r\neval  b\r\neval c\r\n");
    assert_eq!(
        client.ask("formatting", options.clone()),
        json!([{ "range": range((1, 0), (2, 0)), "newText": "eval b\r\n" }])
    );
    client.open("eval a\n");
    assert_eq!(client.ask("formatting", options), json!([]));
}

#[test]
fn a_quick_fix_carries_its_kind_its_diagnostic_and_its_edit() {
    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let mut client = Client::start(json!({ "textDocument": { "codeAction": literals } }));
    let published = client.open(&format!("{NAT}case one => suc(zero)"));
    let mut only = |kind| {
        client.ask("codeAction", json!({ "range": range((1, 13), (1, 13)), "context": { "diagnostics": [], "only": [kind] } }))
    };
    assert_eq!(only("refactor")[0]["title"], "Add the inferred signature of `one`");
    let fix = only("quickfix")[0].take();
    assert_eq!(
        (&fix["title"], &fix["isPreferred"], &fix["diagnostics"]),
        (&json!("Change to `succ`"), &json!(true), &json!(published))
    );
    assert_eq!(
        fix["edit"]["changes"][&client.uri],
        json!([{ "range": range((1, 12), (1, 15)), "newText": "succ" }])
    );
}

#[cfg(unix)]
#[test]
fn workspace_symbols_come_from_the_folder_and_from_unsaved_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("on disk.fb"), "type Fruit :: apple\ncase append => a")
        .unwrap();
    std::fs::write(folder.path().join("open.fb"), "case approve => a").unwrap();
    let root = format!("file://{}", folder.path().display());
    let mut client = Client::start_with(
        json!({ "capabilities": {}, "workspaceFolders": [{ "uri": root, "name": "" }] }),
    );
    client.uri = format!("{root}/open.fb");
    client.open("case apply => a");
    let found = client.request("workspace/symbol", json!({ "query": "APP" }));
    let found: Vec<_> = found
        .as_array()
        .unwrap()
        .iter()
        .map(|symbol| {
            format!("{} {}", symbol["name"], symbol["location"]["uri"]).replace(&root, "")
        })
        .collect();
    assert_eq!(
        found,
        [r#""apply" "/open.fb""#, r#""apple" "/on%20disk.fb""#, r#""append" "/on%20disk.fb""#]
    );
}

#[test]
fn settings_apply_without_a_restart() {
    let workspace = json!({ "configuration": true, "codeLens": { "refreshSupport": true } });
    let mut client = Client::start_with(
        json!({ "capabilities": { "workspace": workspace }, "initializationOptions": { "lenses": { "verdicts": false } } }),
    );
    client.open("type T :: a\ncase f => g(a)\ncase g($x) => $x\neval f");
    assert_eq!(client.lens_titles(), ["Evaluate: a", "Explore"]);
    assert_eq!(client.ask("inlayHint", everything()).as_array().unwrap().len(), 3);

    let pushed = json!({ "funblocks": { "inlayHints": { "signatures": false }, "evaluation": { "maxSteps": 1 } } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": pushed }));
    client.take(|message| message["method"] == "workspace/codeLens/refresh");
    assert_eq!(client.ask("inlayHint", everything())[0]["label"], "⇒ a");
    let lens = client.lenses().remove(2);
    assert_eq!(client.request("workspace/executeCommand", lens["command"].clone()), Value::Null);

    client.settings = json!({ "lenses": { "evaluate": false, "verdicts": "wrong type" } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    while client.lens_titles().len() != 2 {
        client.take(|message| message["method"] == "workspace/codeLens/refresh");
    }
}

#[test]
fn more_effort_runs_the_costly_proofs_again_and_long_ones_show_progress() {
    let mut client = Client::start(json!({ "window": { "workDoneProgress": true } }));
    let more: String = (0..4)
        .map(|index| format!("case d{index}(s(s($x))) => d{index}(step(s(s($x)), z, z))\n"))
        .collect();
    assert_eq!(client.open_and_settle(&format!("{HARD}{more}")).len(), 5);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "proofs": { "effort": 20 } } }),
    );
    while !client.diagnostics().is_empty() {}
    let begun = client.take(|message| {
        message["method"] == "$/progress" && message["params"]["value"]["kind"] == "begin"
    });
    assert_eq!(begun["params"]["value"]["title"], "Proving");

    client.change(json!([{ "text": "" }]));
    client.take(|message| {
        message["params"]["token"] == begun["params"]["token"]
            && message["params"]["value"]["kind"] == "end"
    });
}
