//! Where a path really leads.

use std::path::{Component, Path, PathBuf};

/// In one path, as on Linux.
const MAX_LINKS: usize = 40;
pub const OUTSIDE: &str = "The path leads out of the working folder.";

/// `folder` has no link in it.
pub fn inside(folder: &Path, path: &str) -> Result<PathBuf, String> {
    let file = real(&folder.join(path))?;
    if file.starts_with(folder) { Ok(file) } else { Err(OUTSIDE.into()) }
}

/// Unlike `canonicalize`, it also follows a link to a file that a write would only now make.
pub fn real(path: &Path) -> Result<PathBuf, String> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match past_first_link(&path) {
            Walked::Link(next) => path = next,
            Walked::End(file) => return Ok(file),
        }
    }
    Err("The path has too many links.".into())
}

enum Walked {
    /// The path with that link's target in its place.
    Link(PathBuf),
    End(PathBuf),
}

fn past_first_link(path: &Path) -> Walked {
    let (mut walked, mut parts) = (PathBuf::new(), path.components());
    while let Some(part) = parts.next() {
        if part == Component::ParentDir {
            walked.pop();
        } else if let Ok(target) = walked.join(part).read_link() {
            return Walked::Link(walked.join(target).join(parts));
        } else {
            walked.push(part);
        }
    }
    Walked::End(walked)
}
