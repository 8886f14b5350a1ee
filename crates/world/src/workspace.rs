//! The files in a session's working folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// More of a file than this is not read.
const MAX_FILE_BYTES: u64 = 4 << 20;

pub fn seed(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}

/// The text at each of `paths` that exists. What is no readable file shows as its error.
pub fn read<'a>(
    folder: &Path,
    paths: impl Iterator<Item = &'a String>,
) -> BTreeMap<String, String> {
    let existing = paths.filter(|path| folder.join(path).symlink_metadata().is_ok());
    existing
        .map(|path| {
            (path.clone(), text_of(&folder.join(path)).unwrap_or_else(|error| format!("({error})")))
        })
        .collect()
}

fn text_of(path: &Path) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
