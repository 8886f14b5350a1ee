//! YAML that the kit writes and a user may go on to edit. Its last line tells whether they have.

use std::fs;
use std::path::Path;

use tableread_base::text::digest;

use crate::error::Problem;
use crate::{Error, Result, files};

const MARK: &str = "# tableread replaces this file unasked until it is edited.";

/// Refuses to replace a file that the kit did not write, or that has been edited since.
pub fn refuse_edited(option: &'static str, path: &Path) -> Result<()> {
    if files::is_shared(path) || !path.exists() {
        return Ok(());
    }
    let old = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let is_untouched = old.rsplit_once(MARK).is_some_and(|(text, _)| marked(text) == old);
    let is_empty = path.metadata().is_ok_and(|known| known.len() == 0);
    if is_untouched || is_empty {
        Ok(())
    } else {
        Err(Error::new(Problem::Edited { option, path: path.to_owned() }))
    }
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    files::write(path, &marked(text))
}

fn marked(text: &str) -> String {
    format!("{text}{MARK} #{:016x}\n", digest(text))
}
