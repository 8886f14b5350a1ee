//! The files that `init` writes whole: a starter for a folder with no code, or a way in for existing code.

use std::fs;
use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};
use tableread_script::kind::PROJECT_FILES;
use walkdir::WalkDir;

use super::kit::is_clone;
use super::plan::{Plan, exists};
use crate::builtin::SUITE_VERSION;
use crate::{Agent, Result};

/// A file ends in `.in` where its real name would mean something in this repository.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/init");
const MANIFEST: &str = "agent.yaml";
/// The name of a package that `init` starts.
pub const STARTER: &str = "my-agent";

pub fn text(path: &str) -> &'static str {
    TEMPLATES.get_file(path).and_then(|file| file.contents_utf8()).expect("it is built in")
}

/// Paths in the project, and their texts.
fn files_in(folder: &str) -> Vec<(String, String)> {
    let (mut open, mut found) = (Vec::from_iter(TEMPLATES.get_entry(folder)), Vec::new());
    while let Some(entry) = open.pop() {
        open.extend(entry.children().iter().rev());
        if let DirEntry::File(file) = entry
            && let Some(text) = file.contents_utf8()
        {
            let path = file.path().strip_prefix(folder).unwrap_or(file.path()).to_string_lossy();
            let text = text.replace("@SUITE@", &SUITE_VERSION.to_string());
            found.push((path.trim_end_matches(".in").to_owned(), text));
        }
    }
    found
}

/// Whether the folder holds source with one of these endings, other than the unchanged starter's.
pub fn has_code_of_its_own(language: &str, endings: &[&str]) -> bool {
    let starter = files_in(&format!("{language}/starter"));
    let is_starters = |path: &Path| {
        let known = starter.iter().find(|(name, _)| path == Path::new(".").join(name));
        let known = known.map(|(_, text)| text.replace("@PROGRAM@", STARTER));
        known.is_some() && known == fs::read_to_string(path).ok()
    };
    let walk = WalkDir::new(".").min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_not_the_users(entry.path())).flatten() {
        let ending = entry.path().extension().unwrap_or_default();
        if endings.iter().any(|known| ending == *known) && !is_starters(entry.path()) {
            return true;
        }
    }
    false
}

fn is_not_the_users(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_environment = path.join("pyvenv.cfg").exists() || path.join("conda-meta").exists();
    name.starts_with('.')
        || ["node_modules", "target"].contains(&&*name)
        || is_environment
        || is_clone(path)
}

pub fn add_starter(plan: &mut Plan, language: &str, program: &str) -> Result<()> {
    for (path, text) in files_in(&format!("{language}/starter")) {
        if path == ".gitignore" {
            plan.add_lines(&path, &Vec::from_iter(text.lines()))?;
        } else {
            plan.add(&path, text.replace("@PROGRAM@", program));
        }
    }
    if !has_project_file() {
        for (path, text) in files_in("common/starter") {
            plan.add(&path, text);
        }
    }
    Ok(())
}

/// Adds a manifest, the code that starts the agent, and a scenario. Says whether any of that was needed.
pub fn add_way_in(plan: &mut Plan, language: &str, program: &str) -> bool {
    if has_project_file() {
        return false;
    }
    let has_manifest = exists(MANIFEST) && Agent::load(MANIFEST).is_ok();
    // Other tools use that name too.
    let manifest =
        if exists(MANIFEST) && !has_manifest { "tableread-agent.yaml" } else { MANIFEST };
    let mut files = files_in("common/existing");
    // An adapter is needed only for the manifest that names it. Rust's file is the test itself.
    if !has_manifest || language == "rust" {
        files.extend(files_in(&format!("{language}/existing")));
    }
    for (path, text) in files {
        let path = if path == MANIFEST { manifest } else { &path };
        plan.add(path, text.replace("@MANIFEST@", manifest).replace("@PROGRAM@", program));
    }
    !has_manifest
}

pub fn has_project_file() -> bool {
    PROJECT_FILES.iter().any(|name| exists(name))
}
