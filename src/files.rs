//! Writing files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::error::Problem;
use crate::{Error, Result};

/// Writes all of `text` or leaves the old file as it was.
pub fn write(path: &Path, text: &str) -> Result<()> {
    replace(path, text)
        .map_err(|error| Error::new(Problem::CannotWrite { path: path.to_owned(), cause: error }))
}

#[cfg(feature = "cli")]
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(
        path,
        &(serde_json::to_string_pretty(value).expect("reports and traces have only text keys")
            + "\n"),
    )
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Renaming onto a link or a device, such as /dev/stdout, would replace the thing itself.
    if path.metadata().is_ok_and(|known| !known.is_file()) {
        return fs::write(path, text);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(tableread_os::shared_file_permissions())
        .tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_data()?;
    file.persist(&path)?;
    Ok(())
}
