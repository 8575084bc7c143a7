//! The program's files, and places in them as the editor names and counts them.

use std::path::{Path, PathBuf};

use analysis::{Format, Input, InputFile, Span};
use ropey::Rope;
use serde_json::{Value, json};
use tower_lsp_server::gen_lsp_types::{Position, Uri};

use super::arguments::{Conventions, Launch, PathFormat, Source};
use super::transport::Refusal;
use crate::files::{display_name, format_of, read_rope};
use crate::includes::{self, canonical};
use crate::lsp::positions::{Encoding, Positions};
use crate::lsp::uri;

pub struct Sources {
    pub input: Input,
    /// In the input's order: the canonical path, and what the editor is told.
    files: Vec<(PathBuf, Value)>,
    conventions: Conventions,
}

impl Sources {
    pub fn load(launch: &Launch, conventions: Conventions) -> Result<Self, Refusal> {
        let path = path_named(&launch.program);
        let format = match &launch.format {
            Some(name) => Format::named(name).ok_or(format!("there is no format `{name}`"))?,
            None => format_of(&path).unwrap_or_default(),
        };
        // The editor may have another current folder. Text that it sends need not have a path.
        let (path, text) = match &launch.text {
            Some(text) => (path, Rope::from_str(text.strip_prefix('\u{feff}').unwrap_or(text))),
            None => {
                let path = std::path::absolute(path).map_err(|_| "`program` names no file")?;
                let text = read_rope(&path)?;
                (path, text)
            }
        };
        let main = InputFile { name: display_name(&path), text, includes: Vec::new() };
        let loaded = includes::load(main, format, Some(&path), read_rope);
        let describe = |path: PathBuf| {
            let whole = match conventions.path_format {
                PathFormat::Uri if path.is_absolute() => uri::from_path(&path).0,
                _ => path.display().to_string(),
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let name = name.trim_start_matches("untitled:");
            (canonical(&path), json!({ "name": name, "path": whole }))
        };
        let files = std::iter::once(path).chain(loaded.included).map(describe).collect();
        Ok(Self { input: loaded.input, files, conventions })
    }

    /// Its index in the input.
    pub fn file(&self, source: &Source) -> Option<usize> {
        let path = canonical(&path_named(source.path.as_ref()?));
        self.files.iter().position(|(own, _)| *own == path)
    }

    /// From a column, or else from the start of the line, to the end of the line.
    pub fn rest_of_line(&self, file: usize, line: u32, column: Option<u32>) -> Span {
        let (first_line, first_column) = self.origin();
        let offset = |character| {
            self.positions(file)
                .offset(Position { line: line.saturating_sub(first_line), character })
        };
        let start = offset(column.map_or(0, |column| column.saturating_sub(first_column)));
        Span { start, end: offset(u32::MAX) }
    }

    /// The fields that frames, breakpoints and output have in common.
    pub fn place(&self, span: Span) -> Value {
        let (file, (first_line, first_column)) = (self.input.file_at(span.start), self.origin());
        let range = self.positions(file).range(span);
        json!({
            "source": self.files[file].1,
            "line": range.start.line + first_line,
            "column": range.start.character + first_column,
            "endLine": range.end.line + first_line,
            "endColumn": range.end.character + first_column,
        })
    }

    /// `fields` with those of [`Self::place`].
    pub fn placed(&self, span: Span, fields: Value) -> Value {
        let mut place = self.place(span);
        if let (Some(place), Value::Object(fields)) = (place.as_object_mut(), fields) {
            place.extend(fields);
        }
        place
    }

    fn origin(&self) -> (u32, u32) {
        (self.conventions.lines_start_at1.into(), self.conventions.columns_start_at1.into())
    }

    fn positions(&self, file: usize) -> Positions<'_> {
        Positions::in_file(&self.input, file, Encoding::Utf16)
    }
}

fn path_named(name: &str) -> PathBuf {
    uri::to_path(&Uri(name.into())).unwrap_or_else(|| Path::new(name).into())
}
