//! A program read from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use analysis::MAX_FILE_BYTES;
use ropey::Rope;

pub struct Source {
    pub name: String,
    pub text: Rope,
}

impl Source {
    /// The error is a whole message.
    pub fn read(path: &Path) -> Result<Self, String> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let bytes =
            read_bytes(path, is_stdin).map_err(|error| format!("cannot read {name}: {error}"))?;
        let text = match String::from_utf8(bytes) {
            Ok(text) => text,
            // Cut off, perhaps inside a character. It is refused for its size, whatever it holds.
            Err(error) if error.as_bytes().len() > MAX_FILE_BYTES => {
                String::from_utf8_lossy(error.as_bytes()).into()
            }
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
                return Err(format!(
                    "cannot read {name}: line {line} is not UTF-8. Save the file as UTF-8"
                ));
            }
        };
        Ok(Self { name, text: Rope::from_str(text.strip_prefix('\u{feff}').unwrap_or(&text)) })
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.text.byte_to_line(offset);
        (line + 1, self.text.byte_to_char(offset) - self.text.line_to_char(line) + 1)
    }
}

/// Stops a little past the size limit, so that an endless input ends too.
fn read_bytes(path: &Path, is_stdin: bool) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 8).read_to_end(&mut bytes)?;
    Ok(bytes)
}
