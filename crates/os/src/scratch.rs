//! Temporary folders that do not outlast their owner for long, however it ends.
//!
//! The owner holds a lock on a file in the folder. Whoever can take that lock knows that the owner
//! is dead, and a folder without the file is not ours to remove.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Once;

use rustix::process::geteuid;
use tempfile::{NamedTempFile, TempDir};

use crate::try_lock;

const PREFIX: &str = "tableread-";
const LOCK: &str = ".tableread-scratch";

/// A folder that is removed when this is dropped, or else when a later process first makes one.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    /// A new one in the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(remove_abandoned);
        let folder = TempDir::with_prefix(PREFIX)?.keep();
        // Unlike the removal of a tree, that of an empty folder takes no descriptor.
        Self::claim(&folder).inspect_err(|_| drop(fs::remove_dir(&folder)))
    }

    fn claim(folder: &Path) -> io::Result<Self> {
        let path = folder.canonicalize()?;
        // It gets its name only once it is locked.
        let lock = NamedTempFile::new_in(&path)?;
        try_lock(lock.as_file())?;
        Ok(Self { _lock: lock.persist(path.join(LOCK))?, path })
    }

    /// It has no link in it, since agents compare real paths.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

fn remove_abandoned() {
    for entry in entries(&std::env::temp_dir()) {
        let is_own_folder =
            |known: fs::Metadata| known.is_dir() && known.uid() == geteuid().as_raw();
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_own_folder)
            && let Ok(lock) = File::options().write(true).open(entry.path().join(LOCK))
            && try_lock(&lock).is_ok()
        {
            let _ = remove(&entry.path());
        }
    }
}

/// The lock's file goes last, so that what is not removed now is found again.
fn remove(folder: &Path) -> io::Result<()> {
    let inner: Vec<fs::DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    for inner in inner.into_iter().filter(is_folder) {
        if fs::remove_dir_all(inner.path()).is_err() {
            make_writable(folder);
            fs::remove_dir_all(inner.path())?;
        }
    }
    fs::remove_dir_all(folder)
}

/// Caches such as Go's make their folders read-only. Links are not followed.
fn make_writable(top: &Path) {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        folders.extend(entries(&folder).filter(is_folder).map(|entry| entry.path()));
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_folder(entry: &fs::DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}
