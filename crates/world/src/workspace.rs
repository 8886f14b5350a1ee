//! The files in and beside a session's working folder.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use tableread_script::files::{Files, Seed};
use tableread_trace::{FileFact, FileFacts};

/// A larger file is not read.
const MAX_FILE_BYTES: u64 = 4 << 20;

pub fn seed(folder: &Path, files: &Files) -> io::Result<()> {
    // The folders come first, so that nothing is made by way of a link.
    for path in files.keys() {
        fs::create_dir_all(folder.join(path).parent().unwrap_or(folder))?;
    }
    for (path, Seed(file)) in files {
        let path = folder.join(path);
        match &file.link {
            Some(target) => symlink(target, &path)?,
            None => fs::write(&path, file.bytes().unwrap_or_default())?,
        }
        if let Some(mode) = file.mode {
            fs::set_permissions(&path, Permissions::from_mode(mode.0))?;
        }
    }
    Ok(())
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
        let file = folder.join(path);
        let mut fact = FileFact {
            mode: file.metadata().ok().map(|known| known.permissions().mode() & 0o777),
            link: file.read_link().ok().map(|target| target.to_string_lossy().into_owned()),
            digest: None,
        };
        let text = match bytes_of(&file) {
            Ok(bytes) => {
                fact.digest = FileFact::digest_of(&bytes);
                String::from_utf8_lossy(&bytes).into_owned()
            }
            Err(error) => {
                found.unread.insert(path.clone(), error.to_string());
                format!("({error})")
            }
        };
        found.facts.0.insert(path.clone(), fact);
        found.texts.insert(path.clone(), text);
    }
    found
}

fn bytes_of(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("more than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}
