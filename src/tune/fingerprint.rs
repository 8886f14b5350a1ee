//! Digests of all that goes into a run, by which the bank knows whether it has made that run.
//!
//! They cannot cover what an agent loads by itself, so a search also checks the bank by fresh runs.

use std::fs;
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};

use crate::{Scenario, files};
use tableread_driver::Environment;
use tableread_script::manifest::{Config, Manifest};

/// A larger file is known by its length and its time of change.
const MOST_BYTES_READ: u64 = 4 << 20;

/// The agent whatever its name and settings, so that a tuned manifest has that of the one below it.
pub fn of_agent(manifest: &Manifest) -> String {
    let mut agent = manifest.clone();
    agent.folder = agent.folder.canonicalize().unwrap_or(agent.folder);
    agent.name.clear();
    agent.kit.clear();
    agent.knobs.clear();
    agent.settings.clear();
    agent.changed_settings.clear();
    agent.expected_failures.clear();
    agent.sources.clear();
    digest((
        env!("CARGO_PKG_VERSION"),
        format!("{agent:?}"),
        Environment::current(&agent.pass_env).named,
        of_command(&agent.command, &agent.folder),
    ))
}

/// What these settings make of the agent's command, variables and files.
pub fn of_settings(manifest: &Manifest, settings: &Config) -> String {
    let set = manifest.with([], settings);
    let added = set.command.get(manifest.command.len()..).unwrap_or_default();
    let named: Vec<String> = files::named_in(added, &set.folder).into_iter().map(of_file).collect();
    digest((format!("{:?}", (&set.command, &set.env, &set.files)), named))
}

/// The plays as they were loaded, with their worlds, fragments and params, and how they are run.
/// Any seed gives as good a sample as another.
pub fn of_scenario(Scenario { script, settings, .. }: &Scenario) -> String {
    let servers = script.plays.iter().filter_map(|play| play.world.server.as_ref());
    digest((
        format!("{:?}", (&script.name, &script.plays)),
        Vec::from_iter(servers.map(|server| of_command(&server.command, &server.folder))),
        settings.runs.unwrap_or(script.runs),
        settings.timeout,
        settings.live.as_ref().map(|live| live.arguments()),
    ))
}

pub fn of_run(agent: &str, settings: &str, scenario: &str) -> String {
    digest((agent, settings, scenario))
}

/// Its program, and the files that it names.
fn of_command(command: &[String], folder: &Path) -> Vec<String> {
    let mut named = files::named_in(command, folder);
    if let Some((program, path)) = command.first().zip(std::env::var_os("PATH")) {
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(program));
        named.extend(places.find(|place| place.is_file()));
    }
    named.into_iter().map(of_file).collect()
}

fn of_file(path: PathBuf) -> String {
    match path.metadata() {
        Ok(known) if known.len() > MOST_BYTES_READ => digest((known.len(), known.modified().ok())),
        _ => digest(fs::read(path).ok()),
    }
}

fn digest(value: impl Hash) -> String {
    format!("{:016x}", foldhash::quality::FixedState::default().hash_one(value))
}
