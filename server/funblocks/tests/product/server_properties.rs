use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::client::{Client, position};
use crate::support::programs;

const PIECES: &[&str] = &[
    "",
    "",
    "\n",
    "\r\n",
    "\r",
    " ",
    ";",
    "(",
    ")",
    ",",
    "$x",
    "$n",
    "zero",
    "succ(",
    "empty",
    "=>",
    "->",
    "//",
    "|",
    "é🌳",
    "\ncase ",
    "\nrule ",
    "\ntype ",
    "\neval ",
    "\n// allow: non-termination\n",
    "\ncase add($x, $y) => add($y, $x)\n",
    "\ntype Nat :: zero\n",
    "\ncase zero => succ(zero)\n",
];

/// The protocol's place for a byte offset, worked out apart from the server's own code.
fn place(text: &str, offset: usize, is_utf8: bool) -> (usize, usize) {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    (before.matches('\n').count(), if is_utf8 { line.len() } else { line.encode_utf16().count() })
}

/// The nearest offset that a position can name.
fn boundary(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

#[test]
fn after_random_edits_the_diagnostics_equal_those_of_a_fresh_open() {
    let texts: Vec<_> = programs("").into_iter().map(|(_, text)| text).collect();
    let edits =
        prop::collection::vec((any::<Index>(), 0..12_usize, select(PIECES), any::<bool>()), 1..12);
    let config = Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&(select(texts), edits, any::<bool>()), |(mut text, edits, is_utf8)| {
        let capabilities = json!({ "general": { "positionEncodings": [if is_utf8 { "utf-8" } else { "utf-16" }] } });
        let mut client = Client::start(capabilities.clone());
        client.open(&text);
        for (start, length, piece, waits) in edits {
            let start = boundary(&text, start.index(text.len() + 1));
            let end = boundary(&text, start + length).max(start);
            client.edit(place(&text, start, is_utf8), place(&text, end, is_utf8), piece);
            text.replace_range(start..end, piece);
            if waits {
                client.diagnostics();
            }
        }
        let mut fresh = Client::start(capabilities);
        prop_assert_eq!(client.settled_diagnostics(), fresh.open_and_settle(&text), "{}", text);
        prop_assert_eq!(client.ask("semanticTokens/full", json!({})), fresh.ask("semanticTokens/full", json!({})));
prop_assert_eq!(client.lenses(), fresh.lenses());
ask_everything(&mut client, place(&text, boundary(&text, text.len() / 2), is_utf8));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_request_on_every_prefix_of_every_example_gets_a_reply() {
    let mut client = Client::start(json!({}));
    for (_, text) in programs("examples") {
        client.open("");
        for (offset, typed) in text.char_indices() {
            let cursor = place(&text, offset, false);
            client.edit(cursor, cursor, &typed.to_string());
            client.diagnostics();
            // `request` fails on an error reply, which is what a panic in the server gives.
            ask_everything(&mut client, cursor);
        }
    }
}

fn ask_everything(client: &mut Client, cursor: (usize, usize)) {
    let params = json!({
        "position": position(cursor),
        "positions": [position(cursor)],
        "range": { "start": position((cursor.0, 0)), "end": position(cursor) },
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
        "options": { "tabSize": 2, "insertSpaces": true },
        "newName": "renamed",
    });
    let methods = "hover completion signatureHelp definition references documentHighlight documentSymbol foldingRange \
                   selectionRange semanticTokens/full semanticTokens/range inlayHint formatting codeAction";
    for method in methods.split(' ') {
        client.ask(method, params.clone());
    }
    if let Some(item) = client.ask("prepareCallHierarchy", params.clone()).get(0) {
        assert!(client.request("callHierarchy/incomingCalls", json!({ "item": item })).is_array());
        assert!(client.request("callHierarchy/outgoingCalls", json!({ "item": item })).is_array());
    }
    let mut params = params;
    params["textDocument"] = json!({ "uri": client.uri });
    assert!(client.request("funblocks/proof", params.clone())["html"].is_string());
    for method in ["textDocument/prepareRename", "textDocument/rename"] {
        let id = client.begin(method, params.clone());
        let response = client.response(id);
        assert!(response["error"].is_null() || response["error"]["code"] == -32803, "{response}");
    }
    let evaluations = client
        .lenses()
        .into_iter()
        .filter(|lens| lens["command"]["command"] == "funblocks.evaluate");
    for lens in evaluations {
        client.request("workspace/executeCommand", lens["command"].clone());
        let shown = client.take(|message| message["method"] == "window/showMessage");
        assert_ne!(shown["params"]["type"], Value::from(1), "{shown}");
    }
}
