//! Getting a page in front of its reader.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Page;

/// To a new file in the temporary folder that only this user can read, as it quotes their program.
pub fn save(page: &Page) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("funblocks-page-").suffix(".html").tempfile()?;
    file.write_all(page.html.as_bytes())?;
    Ok(file.keep()?.1)
}

/// With `BROWSER`, or else the system's own choice. Whether there was a browser to start.
pub fn open(path: &Path) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_desktop =
        cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(path, browser).is_ok(),
        _ => has_desktop && open::that_detached(path).is_ok(),
    }
}
