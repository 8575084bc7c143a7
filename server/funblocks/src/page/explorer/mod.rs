//! The explorer as one self-contained page. The scripts beside this file are the page, and run as
//! they are, so that building takes nothing but Rust.

use analysis::Opening;

use super::Page;
use super::html::{Html, html, json, text};

/// How many states an offline page has, unless more are asked for.
pub const DEFAULT_STATES: usize = 2_000;

/// Each page starts with this.
pub const MARK: &str = "<!DOCTYPE html>\n<!-- Written by `funblocks explore`. -->\n";

/// Each comes after those that it imports.
const SCRIPTS: [&str; 21] = [
    include_str!("lists.js"),
    include_str!("dom.js"),
    include_str!("graph.js"),
    include_str!("host.js"),
    include_str!("wording.js"),
    include_str!("pattern.js"),
    include_str!("slice.js"),
    include_str!("outline.js"),
    include_str!("blocks.js"),
    include_str!("cycles.js"),
    include_str!("layout.js"),
    include_str!("camera.js"),
    include_str!("arrows.js"),
    include_str!("cards.js"),
    include_str!("session.js"),
    include_str!("board.js"),
    include_str!("inspector.js"),
    include_str!("slice-view.js"),
    include_str!("search.js"),
    include_str!("controls.js"),
    include_str!("main.js"),
];

pub fn render(file_name: &str, opening: &Opening) -> Page {
    let html = html!(
        "{0}<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Explore {1}</title>\n<style>\n{2}</style>\n</head>\n<body>\n{3}\
         <script type=\"application/json\" id=\"opening\">{4}</script>\n\
         <script type=\"module\">\n{5}</script>\n</body>\n</html>\n",
        Html::from_template(MARK.into()),
        text(file_name),
        Html::from_template(include_str!("style.css").into()),
        Html::from_template(include_str!("body.html").into()),
        json(opening),
        Html::from_template(SCRIPTS.map(without_imports).concat()),
    );
    Page { title: file_name.to_owned(), html: html.to_string() }
}

/// Joined into one module, the scripts see each other's names anyway.
fn without_imports(script: &str) -> String {
    let mut is_in_import = false;
    let is_kept = |line: &&str| {
        let is_import = is_in_import || line.starts_with("import ");
        is_in_import = is_import && !line.trim_end().ends_with(';');
        !is_import
    };
    script.split_inclusive('\n').filter(is_kept).collect()
}
