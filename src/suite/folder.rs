//! Which files of a folder are the kit's.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tableread_script::kind::SCENARIO_KEYS;
use walkdir::WalkDir;

use crate::error::Problem;
use crate::{Error, Result};

/// Its YAML files and its scripts in JSON, at any depth and sorted. None if it is no folder.
pub fn kit_files(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.path())) {
        match entry {
            Ok(entry) if is_kit_file(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            // Emacs locks a file with a link that leads nowhere.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_passed_over) => {}
            Err(error) => return Err(Error::new(Problem::CannotListScenarios(error.into()))),
        }
    }
    Ok(files)
}

/// Hidden files, and the locks and backups of editors.
fn is_passed_over(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn is_kit_file(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_file() && (ending == "yaml" || ending == "yml" || ending == "json" && is_script(path))
}

/// Most JSON is some other program's. A script that cannot be read counts, so that it gets its error.
fn is_script(path: &Path) -> bool {
    let Ok(bytes) = fs::read(path) else { return true };
    let keys = SCENARIO_KEYS.iter();
    let count = match serde_json::from_slice::<Value>(&bytes) {
        // A request to a model has `model` and `user` too, but names its model.
        Ok(json) if json["model"].is_string() => 0,
        Ok(json) => keys.filter(|key| json.get(key).is_some()).count(),
        Err(_) => {
            // UTF-16 has a NUL beside each letter.
            let text = String::from_utf8_lossy(&bytes).replace('\0', "");
            keys.filter(|key| text.contains(&format!("\"{key}\""))).count()
        }
    };
    count >= 2
}
