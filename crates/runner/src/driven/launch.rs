//! From a manifest to a process's command, environment and files.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::shortage::of_error;
use super::stage::Stage;
use tableread_driver::{Environment, Launch};
use tableread_model::{Variable, model_variables};
use tableread_script::manifest::{Driver, Manifest, PassEnv};
use tableread_script::template::{render, render_value};
use tableread_trace::{Breakage, BreakageKind};

/// Where programs keep what would otherwise be the user's own, and its place under a home.
const HOME_VARIABLES: [(&str, &str); 5] = [
    ("HOME", ""),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
];

/// What any program gets that is to find the model at this URL.
pub fn variables(pass_env: &[PassEnv], model_url: &str) -> BTreeMap<OsString, OsString> {
    let mut variables = Environment::current(pass_env).passed();
    for Variable { name, value, is_switch } in model_variables(model_url) {
        let is_users_own = is_switch
            && pass_env.iter().any(|pattern| pattern.is(&name))
            && variables.contains_key(OsStr::new(&name));
        match value {
            _ if is_users_own => {}
            Some(value) => drop(variables.insert(name.into(), value.into())),
            None => drop(variables.remove(OsStr::new(&name))),
        }
    }
    variables
}

/// Writes the manifest's files on the way.
pub fn prepare(manifest: &Manifest, stage: &Stage, prompt: &str) -> Result<Launch, Breakage> {
    const HELP: &str = "correct the manifest.";
    let wrong = |cause: String| Breakage::new(BreakageKind::SetUp, cause, HELP);
    let mut env = variables(&manifest.pass_env, &stage.model_url());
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
    if manifest.scratch_home {
        for (name, under) in HOME_VARIABLES {
            env.insert(name.into(), home.join(under).components().as_path().into());
        }
        // An agent may trust all of the temporary folder, and the system's holds those that it must not touch.
        env.insert("TMPDIR".into(), stage.temporary().into());
    }
    for (name, value) in &manifest.env {
        env.insert(name.into(), text_of(value).map_err(wrong)?.into());
    }
    for (path, content) in &manifest.files {
        write(&home.join(path), &text_of(content).map_err(wrong)?).map_err(|error| {
            of_error(&format!("cannot write `{path}` in the scratch home"), &error, HELP)
        })?;
    }
    let fill =
        |word: &String| if manifest.is_bare { Ok(word.clone()) } else { render(word, &variables) };
    // No session tells a one-shot agent where to work, and it must not work in the user's folder.
    let starts_in_cwd = manifest.driver == Driver::OneShot && manifest.has_built_in_command;
    Ok(Launch {
        command: manifest.command.iter().map(fill).collect::<Result<_, _>>().map_err(wrong)?,
        dir: if starts_in_cwd { stage.cwd() } else { manifest.folder.clone() },
        env: env.into_iter().collect(),
        network: stage.network.clone(),
    })
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, text)
}
