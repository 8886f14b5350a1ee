//! Writing a file whole or not at all, adding to one that others write too, and finding those that
//! a command names.

use std::fs::{self, File};
use std::io::{self, Write, stderr, stdout};
use std::path::{Path, PathBuf};

use tableread_os::FileId;

use crate::error::Problem;
use crate::{Error, Result};

/// Each step of a GitHub job adds to the file that this names.
const STEP_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

enum Way {
    Replace,
    /// Through the descriptor, whose position the shell shares.
    Stdout,
    Stderr,
    Append,
}

/// What may be a path in a word of a command, such as `--config=FILE` or a line for a shell.
pub fn paths_in(word: &str) -> impl Iterator<Item = &Path> {
    word.split(['=', ' ']).chain([word]).map(Path::new)
}

/// The files that a command names, when it starts in `folder`.
pub fn named_in(command: &[String], folder: &Path) -> Vec<PathBuf> {
    let paths = command.iter().flat_map(|word| paths_in(word));
    paths.map(|path| folder.join(path)).filter(|path| path.is_file()).collect()
}

/// Writes all of `text` or leaves the old file as it was. A [shared](is_shared) file is added to.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let send = |to: &mut dyn Write| to.write_all(text.as_bytes()).and_then(|()| to.flush());
    let written = match way(path) {
        Way::Replace => replace(path, text.as_bytes()),
        Way::Stdout => send(&mut stdout()),
        Way::Stderr => send(&mut stderr()),
        Way::Append => File::options().append(true).create(true).open(path).and_then(|mut file| {
            // What is there may not end its last line.
            if file.metadata()?.len() > 0 {
                writeln!(file)?;
            }
            send(&mut file)
        }),
    };
    written.map_err(|cause| Error::new(Problem::CannotWrite { path: path.to_owned(), cause }))
}

/// Copies the whole file, or leaves none.
pub fn copy(source: &Path, path: &Path) -> Result<()> {
    let copied = fs::read(source).and_then(|bytes| replace(path, &bytes));
    copied.map_err(|cause| Error::new(Problem::CannotWrite { path: path.to_owned(), cause }))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).expect("reports have only text keys");
    write(path, &(text + "\n"))
}

/// Whether it is a stream, a device or a log, which writing does not replace.
pub fn is_shared(path: &Path) -> bool {
    !matches!(way(path), Way::Replace)
}

fn way(path: &Path) -> Way {
    let is_file = |other: Option<FileId>| other.is_some() && other == FileId::at(path);
    let is_descriptor = path.starts_with("/dev/fd")
        || path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd"));
    let is_summary = std::env::var_os(STEP_SUMMARY)
        .is_some_and(|summary| path == summary || is_file(FileId::at(summary)));
    if is_file(FileId::behind(stdout())) {
        Way::Stdout
    } else if is_file(FileId::behind(stderr())) {
        Way::Stderr
    } else if is_descriptor || is_summary || path.metadata().is_ok_and(|known| !known.is_file()) {
        Way::Append
    } else {
        Way::Replace
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.is_some() || path.is_symlink() {
        // A rename would get past a file that is read-only, and take the place of a link to a new one.
        File::options().append(true).create(true).open(path)?;
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let permissions =
        old.as_ref().map_or_else(tableread_os::shared_file_permissions, fs::Metadata::permissions);
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    if let Some(old) = &old {
        tableread_os::copy_access(old, file.as_file())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(&path)?;
    Ok(())
}
