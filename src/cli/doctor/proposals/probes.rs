//! For an agent that asks the scripted model's address what kind of server it is.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::Trial;

const KEY: &str = "probed_paths";
/// A body with one of these asks a model something, and the script must see it.
const CONTENT_KEYS: [&str; 4] = ["messages", "input", "contents", "prompt"];

/// Only once the prompt has arrived: until then, an unknown path may be a wrong base URL.
pub fn proposal(trial: &Trial) -> Option<Line> {
    trial.trace.requests_of("lead").next()?;
    let known = trial.draft.get(KEY).and_then(Value::as_array).into_iter().flatten();
    let known: BTreeSet<&str> = known.filter_map(Value::as_str).collect();
    let mut paths = known.clone();
    for unrouted in trial.unknown_paths() {
        let body: Value = serde_json::from_str(&unrouted.request.body()).unwrap_or_default();
        if CONTENT_KEYS.iter().all(|key| body.get(key).is_none()) {
            paths.insert(&unrouted.path);
        }
    }
    let why = "It tries these to learn what kind of server the model is.";
    (paths != known).then(|| Line { key: KEY, value: json!(paths), why })
}
