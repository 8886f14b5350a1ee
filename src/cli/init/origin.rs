//! Where this binary came from, by the record of the tool that installed it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use url::Url;

use super::VERSION;
use super::kit::{Kit, Repository, is_clone, refuse};
use crate::Result;
use crate::error::InitProblem;

enum Origin {
    Registry,
    Path(PathBuf),
    Git(String),
}

pub fn of_this_binary() -> Result<Kit> {
    let binary = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    let origin = by_pip(&binary).or_else(|| by_npm(&binary)).or_else(|| by_cargo(&binary));
    match origin.or_else(|| built_in_clone(&binary)) {
        None | Some(Origin::Registry) => Ok(Kit::Published),
        Some(Origin::Path(path)) if !path.exists() => Err(refuse(InitProblem::OriginIsGone(path))),
        Some(Origin::Path(path)) => Kit::at(&path),
        Some(Origin::Git(url)) => Repository::parse(&url).map(Kit::Git),
    }
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn path_of(file_url: &str) -> Option<PathBuf> {
    Url::parse(file_url).ok()?.to_file_path().ok()
}

/// PEP 610 has an installer write `direct_url.json` for what did not come from an index.
fn by_pip(binary: &Path) -> Option<Origin> {
    let pythons = fs::read_dir(binary.parent()?.parent()?.join("lib")).ok()?.flatten();
    let record = format!("site-packages/tableread_kit-{VERSION}.dist-info");
    let record = pythons.map(|python| python.path().join(&record)).find(|path| path.is_dir())?;
    let Some(source) = read_json(&record.join("direct_url.json")) else {
        return Some(Origin::Registry);
    };
    let url = source["url"].as_str()?;
    Some(match source["vcs_info"]["commit_id"].as_str() {
        Some(commit) => Origin::Git(format!("{url}#{commit}")),
        None => path_of(url).map_or(Origin::Registry, Origin::Path),
    })
}

/// The project that holds `node_modules` says where its dependency comes from.
fn by_npm(binary: &Path) -> Option<Origin> {
    let modules = binary.ancestors().filter(|folder| folder.ends_with("node_modules")).last()?;
    let project = modules.parent()?;
    let manifest = read_json(&project.join("package.json")).unwrap_or_default();
    let sections = [&manifest["dependencies"], &manifest["devDependencies"]];
    let source = sections.iter().find_map(|section| section["tableread"].as_str());
    let source = source.unwrap_or_default();
    Some(match source.strip_prefix("file:") {
        Some(path) => Origin::Path(project.join(path)),
        None if source.starts_with("git") => Origin::Git(source.to_owned()),
        None => Origin::Registry,
    })
}

/// `cargo install` lists what it installed as `tableread VERSION (KIND+URL)`.
fn by_cargo(binary: &Path) -> Option<Origin> {
    let record = read_json(&binary.parent()?.parent()?.join(".crates2.json"))?;
    let start = format!("tableread {VERSION} (");
    let mut installed = record["installs"].as_object()?.keys();
    let source = installed.find_map(|name| name.strip_prefix(&start)?.strip_suffix(')'))?;
    Some(match source.split_once('+')? {
        ("git", url) => Origin::Git(url.to_owned()),
        ("path", url) => Origin::Path(path_of(url)?),
        _ => Origin::Registry,
    })
}

fn built_in_clone(binary: &Path) -> Option<Origin> {
    binary.ancestors().find(|folder| is_clone(folder)).map(|clone| Origin::Path(clone.to_owned()))
}
