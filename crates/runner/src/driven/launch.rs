//! From a manifest to a process's command, environment and files.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::stage::Stage;
use tableread_driver::Launch;
use tableread_model::model_variables;
use tableread_script::manifest::Manifest;
use tableread_script::template::{render, render_value};

/// Where programs keep what would otherwise be the user's own, and its place under a home.
const HOME_VARIABLES: [(&str, &str); 5] = [
    ("HOME", ""),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
];

/// Writes the manifest's files on the way.
pub fn prepare(manifest: &Manifest, stage: &Stage, prompt: &str) -> Result<Launch, String> {
    let home = stage.home();
    let variables = json!({
        "cwd": stage.cwd().to_string_lossy(),
        "home": home.to_string_lossy(),
        "mcp_args": stage.mcp_servers[0].command[1..],
        "mcp_command": stage.mcp_servers[0].command[0],
        "mcp_url": stage.mcp_url,
        "model_url": stage.model_url(),
        "prompt": prompt,
        "tableread": manifest.kit,
    });
    let text_of = |value: &Value| match value {
        Value::String(text) => render(text, &variables),
        other => render_value(other, &variables).map(|value| value.to_string()),
    };
    let mut env = model_variables(&stage.model_url());
    if manifest.scratch_home {
        let folder =
            |under: &str| home.join(under).components().as_path().to_string_lossy().into_owned();
        env.extend(HOME_VARIABLES.map(|(name, under)| (name.to_owned(), folder(under))));
    }
    for (name, value) in &manifest.env {
        env.push((name.clone(), text_of(value)?));
    }
    for (path, content) in &manifest.files {
        write(&home.join(path), &text_of(content)?)
            .map_err(|error| format!("cannot write `{path}` in the scratch home: {error}"))?;
    }
    let fill =
        |word: &String| if manifest.is_bare { Ok(word.clone()) } else { render(word, &variables) };
    Ok(Launch {
        command: manifest.command.iter().map(fill).collect::<Result<_, _>>()?,
        dir: manifest.folder.clone(),
        env,
    })
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, text)
}
