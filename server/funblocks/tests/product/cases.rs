//! The files in `testdata/cases` give exactly the outcomes that their comments mark:
//! `//! CODE` is reported on this line, `//? CODE` may be, and `//= TERM` is this line's result.

use serde_json::{Value, json};

use crate::support::client::Client;
use crate::support::{check_json, programs, run};

#[test]
fn through_the_command_line() {
    for (name, text) in variants() {
        let diagnostics = check_json(&text);
        let shown = diagnostics.iter().filter(|diagnostic| diagnostic["severity"] != "hint");
        assert_marked(
            &name,
            &text,
            shown.map(|diagnostic| (diagnostic["line"].as_u64().unwrap() - 1, diagnostic)),
        );

        let printed = run(&["eval", "-"], &text).stdout;
        let mut printed = printed.lines();
        for (_, result) in marks(&text, "//=") {
            assert!(
                printed.any(|line| line == result),
                "{name}: `eval` does not print {result} in its turn"
            );
        }
    }
}

#[test]
fn through_the_server() {
    let mut client = Client::start(json!({}));
    for (name, text) in variants() {
        let diagnostics = client.open_and_settle(&text);
        let shown = diagnostics.iter().filter(|diagnostic| diagnostic["severity"] != 4);
        assert_marked(
            &name,
            &text,
            shown.map(|diagnostic| {
                (diagnostic["range"]["start"]["line"].as_u64().unwrap(), diagnostic)
            }),
        );

        let lenses = client.lenses();
        for (line, result) in marks(&text, "//=") {
            let lens = lenses.iter().find(|lens| lens["range"]["start"]["line"] == line).unwrap();
            assert_eq!(
                client.request("workspace/executeCommand", lens["command"].clone()),
                result,
                "{name}"
            );
        }
    }
}

#[test]
fn examples_give_these_messages_and_results() {
    let transcript = |(name, text): (String, String)| {
        format!(
            "==== {name}\n{}---- eval\n{}\n",
            run(&["check", "-"], &text).stdout,
            run(&["eval", "-"], &text).stdout
        )
    };
    insta::assert_snapshot!(programs("examples").into_iter().map(transcript).collect::<String>());
}

#[test]
fn cases_give_these_messages() {
    let message = |diagnostic: &Value| {
        let notes = diagnostic["notes"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&diagnostic["help"]])
            .filter_map(Value::as_str);
        let lines: Vec<_> = diagnostic["message"].as_str().into_iter().chain(notes).collect();
        format!("{}:{} {}\n", diagnostic["line"], diagnostic["column"], lines.join("\n    "))
    };
    let transcript = |(name, text): (String, String)| {
        format!("==== {name}\n{}", check_json(&text).iter().map(message).collect::<String>())
    };
    insta::assert_snapshot!(programs("cases").into_iter().map(transcript).collect::<String>());
}

/// Each case file with LF, with CRLF, and as Notepad may save it.
fn variants() -> impl Iterator<Item = (String, String)> {
    programs("cases").into_iter().flat_map(|(name, text)| {
        let crlf = text.replace('\n', "\r\n");
        let notepad = format!("\u{feff}{}", crlf.trim_end());
        [
            (format!("{name} (LF)"), text),
            (format!("{name} (CRLF)"), crlf),
            (format!("{name} (BOM)"), notepad),
        ]
    })
}

/// Each line, from 0, with the text that follows `marker` on it.
fn marks<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = (u64, &'a str)> {
    let on_line = move |(number, line): (u64, &'a str)| {
        line.split(marker)
            .skip(1)
            .map(move |rest| (number, rest.split("//").next().unwrap().trim()))
    };
    (0..).zip(text.lines()).flat_map(on_line)
}

fn assert_marked<'a>(name: &str, text: &str, diagnostics: impl Iterator<Item = (u64, &'a Value)>) {
    let found: Vec<_> = diagnostics
        .map(|(line, diagnostic)| (line, diagnostic["code"].as_str().unwrap()))
        .collect();
    let required: Vec<_> = marks(text, "//!").collect();
    for report in &found {
        assert!(
            required.contains(report) || marks(text, "//?").any(|mark| mark == *report),
            "{name}: unmarked {report:?}"
        );
    }
    for &(line, code) in &required {
        // A loop or a conflict is reported on one of its cases. The snapshot of messages pins which.
        let is_shared = ["non-termination", "non-confluence", "non-joinable-pair"].contains(&code);
        let is_reported =
            found.iter().any(|&(other, own)| own == code && (is_shared || other == line));
        assert!(is_reported, "{name}: no {code} on line {}", line + 1);
    }
}
