//! The files in a session's working folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use tableread_script::files::Files;
use tableread_trace::FileFacts;

/// A larger file is not read.
const MAX_FILE_BYTES: u64 = 4 << 20;

pub fn seed(folder: &Path, files: &Files) -> io::Result<()> {
    save(folder, files)
}

pub fn save(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}

/// The files among some paths that exist.
#[derive(Default)]
pub struct Found {
    pub texts: BTreeMap<String, String>,
    /// Why a text is not all that its file holds.
    pub unread: BTreeMap<String, String>,
    pub facts: FileFacts,
}

pub fn read<'a>(folder: &Path, paths: impl Iterator<Item = &'a String>) -> Found {
    let mut found = Found::default();
    for path in paths.filter(|path| folder.join(path).symlink_metadata().is_ok()) {
        let text = text_of(&folder.join(path)).unwrap_or_else(|error| {
            found.unread.insert(path.clone(), error.to_string());
            format!("({error})")
        });
        found.texts.insert(path.clone(), text);
    }
    found
}

fn text_of(path: &Path) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("more than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
