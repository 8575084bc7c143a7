use serde_json::{Value, json};

use crate::support::client::{Client, position};
use crate::support::{NAT, run};

fn take_file(path: &str) -> String {
    let page = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    page
}

fn logged(subcommand: &str, program: &str) -> String {
    take_file(run(&[subcommand, "--log", "-"], program).stdout.lines().last().unwrap())
}

/// What a reader sees, line by line.
fn visible(page: &str) -> String {
    let pieces = page[page.find("<main>").unwrap()..]
        .split('<')
        .filter_map(|tag| Some(tag.split_once('>')?.1));
    let text = pieces
        .collect::<String>()
        .replace("&#62;", ">")
        .replace("&#39;", "'")
        .replace("&#34;", "\"");
    text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_proof_is_given_in_plain_words_and_in_full() {
    let program = format!(
        "{NAT}case ack(zero, $n) => succ($n)\ncase ack(succ($m), zero) => ack($m, succ(zero))\n\
         case ack(succ($m), succ($n)) => ack($m, ack(succ($m), $n))\n\
         case swap(succ($x), $y) => swap($y, $x)\ncase once(zero) => once(succ(zero))\ncase once($n) => succ(zero)\n"
    );
    insta::assert_snapshot!(
        visible(&logged("termination", &program))
            + "\n====\n"
            + &visible(&logged("confluence", &program))
    );
}

#[test]
fn the_cycle_of_a_loop_is_marked_in_the_call_graph() {
    let page = logged(
        "termination",
        "case main => ping(count(z))\ncase ping($n) => pong($n)\ncase pong($n) => ping($n)\ncase count(s($n)) => count($n)",
    );
    let arrows = |kind| page.matches(&format!("<path class=\"{kind}\"")).count();
    assert_eq!([arrows("plain"), arrows("recursive"), arrows("looping")], [2, 1, 2]);
    assert!(visible(&page).contains("✗ Refuted."));
}

#[test]
fn a_conflict_is_drawn_as_two_ways() {
    let page = visible(&logged(
        "confluence",
        "case coin => flip(heads)\ncase coin => heads\ncase flip(heads) => tails",
    ));
    let ways = "coin\n↓ by the case on line 1\nflip(heads)\n↓ by the case on line 3\ntails\n↓ by the case on line 2\nheads\n";
    let other_order = "coin\n↓ by the case on line 2\nheads\n↓ by the case on line 1\nflip(heads)\n↓ by the case on line 3\ntails\n";
    assert!(page.contains(ways) || page.contains(other_order), "{page}");
}

#[test]
fn program_text_stays_text_and_the_page_needs_nothing_else() {
    let mut client = Client::start(json!({}));
    client.uri = "file:///%3Cscript%3Ename.fb".into();
    client.open("case f( // </pre><script>alert('x')</script> `<b>`\n  $x) => f($x)\n<img src=x>");
    let page = client.request("funblocks/proof", json!({ "textDocument": { "uri": client.uri } }));
    assert_eq!(page["title"], "<script>name.fb");
    let html = page["html"].as_str().unwrap();
    assert!(
        html.contains("&#60;script&#62;alert")
            && html.contains("default-src 'none'")
            && html.contains("prefers-color-scheme: dark")
    );
    for forbidden in ["<script", "<img", "<b>", "<link", " style=", "http://", "https://"] {
        assert!(!html.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn the_verdict_lens_opens_the_page_of_its_function() {
    let mut client = Client::start(json!({ "window": { "showDocument": { "support": true } } }));
    client.open("case unrelated => unrelated\ncase outer => inner\ncase inner => done");
    let lens = client.lenses().remove(1);
    let path = client.request("workspace/executeCommand", lens["command"].clone());
    let shown = client.take(|message| message["method"] == "window/showDocument");
    assert_eq!(shown["params"]["external"], true);
    assert!(shown["params"]["uri"].as_str().unwrap().ends_with(".html"));
    let page = visible(&take_file(path.as_str().unwrap()));
    assert!(
        page.contains("Every call of outer whose arguments end")
            && page.contains("case inner => done")
            && !page.contains("unrelated"),
        "{page}"
    );

    let verdicts =
        client.request("funblocks/verdicts", json!({ "textDocument": { "uri": client.uri } }));
    assert_eq!(verdicts, json!({ "termination": "no", "confluence": "yes" }));
    assert_eq!(
        client.request(
            "funblocks/proof",
            json!({ "textDocument": { "uri": "untitled:other" }, "position": position((0, 0)) })
        ),
        Value::Null
    );
}
