//! The built-in scenarios, each with the sound agent and with its faults in `tests/faults`.

use std::fs;
use std::path::Path;

/// What stands in place of a fault's name for the agent that has none.
pub const SOUND: &str = "sound";

/// A scenario, and the agent that plays it.
#[derive(Clone)]
pub struct Pair {
    pub scenario: String,
    /// `None` is the sound agent.
    pub fault: Option<Fault>,
}

#[derive(Clone)]
pub struct Fault {
    pub name: String,
    /// The start of the check and the message that the fault should break.
    pub failure: String,
}

impl Pair {
    pub fn agent(&self) -> &str {
        self.fault.as_ref().map_or(SOUND, |fault| &fault.name)
    }

    pub fn hangs(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.failure.contains("the agent did not"))
    }
}

/// Sorted by scenario, with the sound agent first.
pub fn pairs() -> Vec<Pair> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pairs = Vec::new();
    for group in fs::read_dir(repository.join("conformance")).unwrap() {
        let group = group.unwrap();
        if !group.path().is_dir() {
            continue;
        }
        for file in fs::read_dir(group.path()).unwrap() {
            let file = file.unwrap().file_name();
            if let Some(stem) = file.to_string_lossy().strip_suffix(".yaml") {
                let scenario = format!("{}/{stem}", group.file_name().display());
                pairs.push(Pair { scenario, fault: None });
            }
        }
    }
    let tables = fs::read_dir(repository.join("tests/faults")).unwrap();
    let rows: String =
        tables.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    for row in rows.lines() {
        let fields: Vec<&str> = row.splitn(3, ' ').collect();
        let [scenario, name, failure] = fields[..] else {
            panic!("bad row in tests/faults: {row}")
        };
        let fault = Fault { name: name.to_owned(), failure: failure.to_owned() };
        pairs.push(Pair { scenario: scenario.to_owned(), fault: Some(fault) });
    }
    pairs.sort_by(|left, right| left.scenario.cmp(&right.scenario));
    pairs
}

/// Panics if there is none, so that a renamed scenario or fault cannot leave a set unnoticed.
pub fn find(scenario: &str, agent: &str) -> Pair {
    let found = pairs().into_iter().find(|pair| pair.scenario == scenario && pair.agent() == agent);
    found.unwrap_or_else(|| panic!("the catalogue has no {scenario} for the agent {agent}"))
}
