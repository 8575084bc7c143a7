//! `file:` URIs to and from paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tower_lsp_server::gen_lsp_types::Uri;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` for another scheme or another host.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file:///")?).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.as_ref().into() } else { format!("/{path}").into() })
}

/// `path` is absolute.
pub fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Uri(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}

/// The last part, to show.
pub fn file_name(uri: &Uri) -> String {
    percent_decode_str(uri.0.rsplit(['/', ':']).next().unwrap_or_default())
        .decode_utf8_lossy()
        .into()
}
