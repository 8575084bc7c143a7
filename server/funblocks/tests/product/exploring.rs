//! Explore through both interfaces. What the page does with its data is tested in a browser.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::client::{Client, position};
use crate::support::{check_json, command, programs, run};

const GAME: &str = "case coin => heads\ncase coin => tails\ncase play(tails) => play(coin)\n\
                    eval coin\ninit play(coin)\n";

fn opening(html: &str) -> Value {
    let (_, rest) = html.split_once("id=\"opening\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn explore(arguments: &[&str], program: &str) -> Value {
    let output = run(&[&["explore", "-", "--output", "-"], arguments].concat(), program);
    assert_eq!(output.status, 0, "{}", output.stderr);
    opening(&output.stdout)
}

fn count(growth: &Value, list: &str) -> usize {
    growth[list].as_array().unwrap().len()
}

#[test]
fn the_start_is_the_init_or_what_is_named() {
    let root = |arguments: &[&str]| {
        let growth = &explore(arguments, GAME)["growth"];
        let term = &growth["terms"][growth["states"][0].as_u64().unwrap() as usize];
        growth["symbols"][term[0].as_u64().unwrap() as usize]["name"].clone()
    };
    assert_eq!([root(&[]), root(&["--line", "4"]), root(&["tails"])], ["play", "coin", "tails"]);
    for (arguments, program, reason) in [
        (&[][..], "case a => b", "no `init` and no `eval`"),
        (&["--line", "1"], "case a => b\ninit a", "line 1 has no"),
        (&[], "case a => (\ninit a", "has an error"),
    ] {
        let output = run(&[&["explore", "-", "--output", "-"], arguments].concat(), program);
        assert!(output.status == 1 && output.stderr.contains(reason), "{}", output.stderr);
    }
}

#[test]
fn only_a_page_of_ours_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("game.explore.html");
    std::fs::write(folder.path().join("game.fb"), GAME).unwrap();
    let explore = || command(&["explore", "game.fb"]).current_dir(&folder).output().unwrap();
    for _ in 0..2 {
        assert_eq!(explore().stdout, b"Wrote game.explore.html: 3 states, 1 result.\n");
    }
    std::fs::write(&page, "<!DOCTYPE html>\nMy notes").unwrap();
    assert_eq!(explore().status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(page).unwrap(), "<!DOCTYPE html>\nMy notes");
}

#[test]
fn a_term_of_any_depth_gets_a_page() {
    let program = format!("case s(z) => z\ninit {}z{}", "s(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(explore(&[], &program)["growth"]["statuses"], json!([[0, "too-large"]]));
}

#[test]
fn each_loop_and_conflict_of_the_case_files_is_laid_out_whole() {
    let marked = |text: &str| text.contains("//! non-") || text.contains("//? non-");
    for (name, text) in programs("cases").into_iter().filter(|(_, text)| marked(text)) {
        for diagnostic in check_json(&text) {
            if diagnostic["code"].as_str().unwrap().starts_with("non-") {
                let line = diagnostic["line"].to_string();
                let witness = &explore(&["--line", &line, "--max-states", "1"], &text)["witness"];
                assert_eq!(witness["isCutShort"], false, "{name}:{line}");
            }
        }
    }
}

#[test]
fn a_code_action_opens_the_page_of_a_conflict() {
    let mut client = Client::start(json!({}));
    client.open_and_settle("case coin => heads\ncase coin => tails");
    let range = json!({ "start": position((1, 6)), "end": position((1, 6)) });
    let actions =
        client.ask("codeAction", json!({ "range": range, "context": { "diagnostics": [] } }));
    let action = actions.as_array().unwrap().last().unwrap();
    assert_eq!(action["title"], "Explore this conflict");
    let path = client.request("workspace/executeCommand", action.clone());
    let path = Path::new(path.as_str().unwrap());
    let page = opening(&std::fs::read_to_string(path).unwrap());
    std::fs::remove_file(path).unwrap();
    assert_eq!(count(&page["witness"], "ways"), 2);
}

#[test]
fn the_latest_exploration_grows_on_demand_and_outlives_edits() {
    let mut client = Client::start(json!({}));
    client.open("\ncase up($n) => up($n + 1) when $n >= 0\ninit up(0)");
    let params = json!({ "textDocument": { "uri": client.uri }, "subject": position((2, 0)) });
    let first = client.request("funblocks/explore", params.clone());
    assert_eq!(first["cases"][0]["range"]["start"], position((1, 0)));
    let last = count(&opening(first["html"].as_str().unwrap())["growth"], "states") - 1;

    client.edit((0, 0), (0, 0), "case up($n) => down");
    let expand = json!({ "id": first["id"], "states": [last, 1_000_000], "more": 0 });
    let growth = client.request("funblocks/expand", expand.clone());
    assert_eq!(growth["statuses"], json!([[last, "expanded"]]));
    assert_eq!([count(&growth, "states"), count(&growth, "edges")], [1, 1]);

    client.request("funblocks/explore", params);
    let id = client.begin("funblocks/expand", expand);
    assert_eq!(client.response(id)["error"]["message"], "this exploration has ended");
}
