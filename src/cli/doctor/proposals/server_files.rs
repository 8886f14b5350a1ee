//! Looks for the file from which an agent takes its MCP servers, among the usual places.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use tableread_script::manifest::Manifest;
use tableread_script::world::MAIN_SERVER;

use super::schema::words;
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::Trial;

const NAMES: [&str; 4] = ["mcp.json", "mcp-config.json", "mcp_config.json", "mcp_settings.json"];
const WHY: &str = "It does not start the server of session/new, and reads this file instead.";

/// The form that most agents share.
pub fn server_entry() -> Value {
    json!({"mcpServers": {MAIN_SERVER: {"command": "{{ mcp_command }}", "args": "{{ mcp_args }}"}}})
}

/// Many files at once, since each trial starts the agent. They lie in the scratch home.
pub fn guesses(trial: &Trial) -> Vec<Line> {
    let manifest = &trial.manifest;
    if !manifest.wrapped_tools.is_empty() {
        return Vec::new();
    }
    // Apart from the others, since an agent may refuse a key that it does not know.
    let settings = manifest.files.iter().filter(|(_, content)| content.is_object());
    let groups = [usual_paths(manifest), settings.map(|(path, _)| path.clone()).collect()];
    groups.iter().filter(|paths| !paths.is_empty()).map(|paths| line(paths)).collect()
}

/// To find which of several files the agent has read.
pub fn halves(trial: &Trial) -> Vec<Line> {
    let files = trial.draft.get("files").and_then(Value::as_object).into_iter().flatten();
    let paths: Vec<String> = files.map(|(path, _)| path.clone()).collect();
    if paths.len() < 2 {
        return Vec::new();
    }
    paths.chunks(paths.len().div_ceil(2)).map(line).collect()
}

fn line(paths: &[String]) -> Line {
    let files: Map<_, _> = paths.iter().map(|path| (path.clone(), server_entry())).collect();
    Line { key: "files", value: files.into(), why: WHY }
}

/// What an agent may call its folder. An adapter such as `NAME-acp` uses the agent's.
pub fn short_names(manifest: &Manifest) -> IndexSet<String> {
    let program = Path::new(&manifest.command[0]).file_stem().unwrap_or_default().to_string_lossy();
    [&*program, &manifest.name].iter().filter_map(|name| words(name).into_iter().next()).collect()
}

fn usual_paths(manifest: &Manifest) -> Vec<String> {
    let beside = manifest.files.keys().filter_map(|path| Path::new(path).parent());
    let mut folders: IndexSet<_> = beside.map(Path::to_owned).collect();
    let mut names = NAMES.map(str::to_owned).to_vec();
    for agent in short_names(manifest) {
        folders.extend([format!(".{agent}").into(), format!(".config/{agent}").into()]);
        names.push(format!("{agent}_mcp_settings.json"));
    }
    let mut paths = Vec::new();
    for folder in folders {
        paths.extend(names.iter().map(|name| folder.join(name).to_string_lossy().into_owned()));
    }
    paths.retain(|path| !manifest.files.contains_key(path));
    paths
}
