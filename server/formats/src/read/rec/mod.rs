//! REC-2017, the language of the Rewrite Engines Competition: its sections and its frame.

mod declarations;
mod entries;
mod includes;
mod packing;

use syntax::Span;

use self::includes::Files;
pub use self::includes::included_names;
use super::names::Names;
use super::problems::quoted;
use super::scanner::{Kind, Token, position_of, span_of};
use super::{Problem, ProblemKind, Reading, Sources};
use crate::Format;

const SECTIONS_HELP: &str = "the sections are `SORTS`, `CONS`, `OPNS`, `VARS`, `RULES` and `EVAL`";
const HEADER_HELP: &str = "a specification stands between `REC-SPEC Name` and `END-SPEC`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Sorts,
    Constructors,
    Operations,
    Variables,
    Rules,
    Eval,
}

const SECTIONS: [(&str, Section); 6] = [
    ("SORTS", Section::Sorts),
    ("CONS", Section::Constructors),
    ("OPNS", Section::Operations),
    ("VARS", Section::Variables),
    ("RULES", Section::Rules),
    ("EVAL", Section::Eval),
];

struct Specification<'a> {
    text: &'a str,
    reading: Reading,
    names: Names,
    section: Option<Section>,
    /// Where `REC-SPEC` is.
    header: Option<Span>,
    has_ended: bool,
    /// The first entry that comes before any section, and the first that comes after `END-SPEC`.
    early_entry: Option<Span>,
    late_entry: Option<Span>,
}

pub fn read(sources: &Sources) -> Result<Reading, Problem> {
    let mut specification = Specification {
        text: sources.text,
        reading: Reading::default(),
        names: Names::new(Format::Rec),
        section: None,
        header: None,
        has_ended: false,
        early_entry: None,
        late_entry: None,
    };
    let (mut files, mut entry) = (Files::new(sources), Vec::new());
    while files.next_entry(&mut entry)? {
        specification.add(&entry)?;
    }
    specification.reading.comments = files.into_comments();
    specification.finish()
}

/// Whether a line that starts with this word is about the file's structure.
pub fn is_keyword(word: &str) -> bool {
    matches!(word, "REC-SPEC" | "END-SPEC" | "META") || section_named(word).is_some()
}

fn section_named(word: &str) -> Option<Section> {
    SECTIONS.iter().find(|(name, _)| *name == word).map(|&(_, section)| section)
}

impl Specification<'_> {
    fn add(&mut self, entry: &[Token]) -> Result<(), Problem> {
        let Some((first, rest)) = entry.split_first() else { return Ok(()) };
        self.refuse_unsupported(entry)?;
        if self.has_ended {
            self.late_entry.get_or_insert(span_of(entry));
        } else if first.text == "REC-SPEC" {
            self.add_header(entry);
        } else if first.text == "END-SPEC" {
            self.has_ended = true;
            self.late_entry = (!rest.is_empty()).then(|| span_of(rest));
        } else if let Some(section) = section_named(first.text) {
            self.section = Some(section);
            self.add_content(rest);
        } else if first.kind == Kind::Directive {
            let message = format!("{} starts no `#include` that can be read", quoted(first.text));
            let help = "write `#include \"file.rec\"` alone on its line; `%` starts a comment";
            self.reading.problems.push(Problem::syntax(span_of(entry), message, help));
        } else if let Some((name, section)) = self.misspelt_section(entry) {
            let message = format!("{} is no section", quoted(first.text));
            let help = format!("write `{name}`");
            self.reading.problems.push(Problem::syntax(first.span(), message, help));
            self.section = Some(section);
        } else {
            self.start_forgotten_section(entry);
            self.add_content(entry);
        }
        Ok(())
    }

    fn refuse_unsupported(&self, entry: &[Token]) -> Result<(), Problem> {
        let is_signature =
            matches!(self.section, Some(Section::Constructors | Section::Operations));
        let (sign, subject, help) = match entry {
            [first, ..] if first.text == "META" => {
                (first, "a block that generates terms", "write the terms out under `EVAL`")
            }
            [first, _, colon, ..] if first.text == "REC-SPEC" && colon.kind == Kind::Colon => {
                let help = "write `#include \"file.rec\"` on the line after `REC-SPEC Name`";
                (colon, "importing other specifications", help)
            }
            [only] if only.text == "OPS" => {
                (only, "the REC language from before 2017", SECTIONS_HELP)
            }
            _ if is_signature && let Some(brace) = entry.iter().find(|token| token.text == "{") => {
                let help = "REC-2017 has no `assoc`, `comm`, `id` or `strat`";
                (brace, "an attribute of an operation", help)
            }
            _ => return Ok(()),
        };
        Err(Problem::unsupported(sign.span(), subject, sign.text, help))
    }

    fn add_header(&mut self, entry: &[Token]) {
        let message = match entry {
            _ if self.header.is_some() => Some("a second `REC-SPEC` starts within the first"),
            [_, name] if name.is_word() => None,
            _ => Some("`REC-SPEC` takes one name"),
        };
        let problem = message.map(|message| Problem::syntax(span_of(entry), message, HEADER_HELP));
        self.reading.problems.extend(problem);
        self.header.get_or_insert(span_of(entry));
    }

    /// A word alone on its line, where that can be nothing else.
    fn misspelt_section(&self, entry: &[Token]) -> Option<(&'static str, Section)> {
        let [word] = entry else { return None };
        if matches!(self.section, Some(Section::Sorts | Section::Eval)) {
            return None;
        }
        let word = word.text.to_ascii_uppercase();
        SECTIONS.into_iter().find(|(name, _)| word.starts_with(&name[..3]))
    }

    /// Without this, each line of a section whose heading is missing would get an error.
    fn start_forgotten_section(&mut self, entry: &[Token]) {
        let has = |kind| position_of(kind, entry).is_some();
        let name = match self.section {
            Some(Section::Sorts) if has(Kind::Arrow) && has(Kind::Colon) => "CONS",
            Some(Section::Variables) if has(Kind::Arrow) && !has(Kind::Colon) => "RULES",
            _ => return,
        };
        let message = format!("`{name}` is missing before this line");
        self.reading.problems.push(Problem::syntax(span_of(entry), message, SECTIONS_HELP));
        self.section = section_named(name);
    }

    fn add_content(&mut self, entry: &[Token]) {
        let declarations = &mut self.reading.declarations;
        let declaration = match self.section {
            _ if entry.is_empty() => return,
            None => {
                self.early_entry.get_or_insert(span_of(entry));
                return;
            }
            Some(Section::Sorts) => return declarations.extend(declarations::sorts(entry)),
            Some(Section::Constructors) => declarations::constructor(entry),
            Some(Section::Operations) => declarations::operation(entry),
            Some(Section::Variables) => declarations::variables(entry, &mut self.names),
            Some(Section::Rules) => declarations::rule(entry),
            Some(Section::Eval) => {
                declarations::evaluation(entry, &self.text[span_of(entry).range()])
            }
        };
        declarations.push((span_of(entry), declaration));
    }

    fn finish(mut self) -> Result<Reading, Problem> {
        if let (Some(entry), None) = (self.early_entry, self.header) {
            let message = "this file is a fragment: it starts in the middle of a section";
            let help = "use the file that has an `#include` for it";
            return Err(Problem::new(ProblemKind::Fragment, entry, message, help));
        }
        let unended = self.header.filter(|_| !self.has_ended);
        for (span, message, help) in [
            (self.early_entry, "this line is in no section", SECTIONS_HELP),
            (self.late_entry, "this comes after `END-SPEC`", HEADER_HELP),
            (unended, "this `REC-SPEC` has no `END-SPEC`", HEADER_HELP),
        ] {
            self.reading.problems.extend(span.map(|span| Problem::syntax(span, message, help)));
        }
        self.names.resolve(&mut self.reading.declarations);
        Ok(self.reading)
    }
}
