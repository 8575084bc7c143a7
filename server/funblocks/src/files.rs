//! Finding programs on disk, and reading them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use analysis::MAX_FILE_BYTES;
use ropey::Rope;
use walkdir::{DirEntry, WalkDir};

pub struct Source {
    pub name: String,
    /// Without its byte order mark, which editors do not count as a column.
    pub text: Rope,
}

impl Source {
    /// The error is a whole message.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = read_text(path)?;
        Ok(Self {
            name: display_name(path),
            text: Rope::from_str(text.strip_prefix('\u{feff}').unwrap_or(&text)),
        })
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.text.byte_to_line(offset);
        (line + 1, self.text.byte_to_char(offset) - self.text.line_to_char(line) + 1)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn display_name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// A text that is longer than [`MAX_FILE_BYTES`] is not the whole file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let name = display_name(path);
    let bytes = read_bytes(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() > MAX_FILE_BYTES {
        // Cut off, perhaps inside a character. It is refused for its size, whatever it holds.
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("cannot read {name}: line {line} is not UTF-8. Save the file as UTF-8")
    })
}

/// The path itself or, for a folder, the programs below it.
pub fn programs_at(path: &Path) -> Vec<Result<PathBuf, String>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let programs: Vec<_> = programs_below(path, usize::MAX).collect();
    if programs.is_empty() {
        vec![Err(format!("{} has no .fb or .funblocks file", path.display()))]
    } else {
        programs
    }
}

/// Those that are not hidden, among the first `max_entries` files and folders.
pub fn programs_below(
    folder: &Path,
    max_entries: usize,
) -> impl Iterator<Item = Result<PathBuf, String>> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_program = |path: &PathBuf| {
        let has_ending =
            |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        (has_ending("fb") || has_ending("funblocks")) && path.is_file()
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
        .take(max_entries);
    let paths =
        entries.map(|entry| entry.map(DirEntry::into_path).map_err(|error| error.to_string()));
    paths.filter(move |path| path.as_ref().map_or(true, is_program))
}

/// Stops a little past the size limit, so that an endless input ends too.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 8).read_to_end(&mut bytes)?;
    Ok(bytes)
}
