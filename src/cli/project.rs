//! Finds the project file.

use std::path::PathBuf;

use tableread_script::kind::PROJECT_FILES;
use tableread_script::project::Project;

use super::output;
use crate::error::Problem;
use crate::{Error, Result};
use tableread_base::text::printable;

/// The nearest one at or above the current folder, or the defaults. Says which it is.
pub fn find() -> Result<Project> {
    let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
    // Relative, so that no report holds a path of this machine.
    let mut folder = PathBuf::new();
    for _ in 0..depth {
        let files = PROJECT_FILES.map(|name| folder.join(name));
        let found: Vec<&PathBuf> =
            files.iter().filter(|file| file.symlink_metadata().is_ok()).collect();
        match found[..] {
            [] => folder.push(".."),
            // It names a command to run.
            [file] if tableread_os::is_planted(file, &folder.join(".")) => {
                return Err(Error::new(Problem::PlantedProjectFile(file.clone())));
            }
            [file] => {
                output::report(format!("project: {}\n", printable(&file.to_string_lossy())));
                return Ok(Project::read(file)?);
            }
            _ => return Err(Error::new(Problem::TwoProjectFiles(files))),
        }
    }
    Ok(Project::default())
}
