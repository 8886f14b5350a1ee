//! What reports say of the variables that a program was given, and of those that it was not.

use serde_json::Value;
use tableread_base::secret::{Secrets, is_credential_name};
use tableread_base::text::{listed, mentions_whole};
use tableread_driver::{Environment, KEY_VARIABLE};
use tableread_model::model_variables;
use tableread_script::manifest::Manifest;

const MOST_NAMES: usize = 100;
/// A shorter value may well stand in a command by chance.
const SHORTEST_KEY: usize = 8;

/// The values that were passed on by name, and the credentials in the manifest and among `words`.
pub fn secrets(manifest: &Manifest, words: &[String]) -> Secrets {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut words = [words, &manifest.command].concat();
    words.extend(manifest.files.values().map(text));

    let environment = Environment::current(&manifest.pass_env);
    let mut secrets = Secrets::default();
    for (name, value) in &environment.named {
        secrets.add_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
    // As after `-k "$API_KEY"`, where only the variable's name tells what the word is.
    for (name, value) in &environment.withheld {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let may_be_a_key = is_credential_name(&name) && value.len() >= SHORTEST_KEY;
        if may_be_a_key && words.iter().any(|word| mentions_whole(word, &value)) {
            secrets.add_variable(&name, &value);
        }
    }
    secrets.add_credentials(&words);
    for (name, value) in &manifest.env {
        secrets.add_setting(name, &text(value));
    }
    secrets
}

/// Names only, and first those that `complaint` speaks of. `None` if nothing was withheld.
pub fn withheld(manifest: &Manifest, complaint: &str) -> Option<String> {
    let table = model_variables("");
    let is_set_anyway = |name: &String| {
        manifest.env.contains_key(name)
            || table.iter().any(|variable| variable.name == *name && variable.value.is_some())
    };
    let withheld = Environment::current(&manifest.pass_env).withheld.into_keys();
    let mut names: Vec<String> = withheld.map(|name| name.to_string_lossy().into_owned()).collect();
    names.retain(|name| name != KEY_VARIABLE && !is_set_anyway(name));
    names.sort_by_key(|name| !mentions_whole(complaint, name));
    if names.len() > MOST_NAMES {
        let more = names.drain(MOST_NAMES..).count();
        names.push(format!("and {more} more"));
    }
    let advice = "If it needs one, name it with --pass-env or under `pass_env`";
    (!names.is_empty())
        .then(|| format!("it was not given these variables: {}. {advice}", listed(names)))
}
