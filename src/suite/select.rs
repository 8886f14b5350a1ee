//! From selectors to scenarios.

use std::io::{Write, stderr};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::folder;
use crate::builtin::{self, ALL, SCENARIOS, SUITE_VERSION};
use crate::error::Problem;
use crate::{Error, Result, Scenario, names};
use tableread_script::kind::Kind;
use tableread_script::yaml::Source;

/// In the order given, each once. Paths start at `base`, and `pin` leaves out what came after that
/// version of the suite.
pub fn scenarios(selectors: &[String], base: &Path, pin: Option<u32>) -> Result<Vec<Scenario>> {
    if let Some(pin) = pin.filter(|pin| !(1..=SUITE_VERSION).contains(pin)) {
        return Err(Error::new(Problem::UnknownPin { pin, latest: SUITE_VERSION }));
    }
    let mut by_name: IndexMap<String, Scenario> = IndexMap::new();
    for selector in selectors {
        let mut found = selected(selector, base)?;
        found.retain(|scenario| pin.is_none_or(|pin| scenario.script.since <= pin));
        if found.is_empty() {
            return Err(Error::new(Problem::NewerThanPin(selector.clone())));
        }
        for scenario in found {
            let first =
                by_name.entry(scenario.name().to_owned()).or_insert_with(|| scenario.clone());
            let file = |scenario: &Scenario| {
                Path::new(&scenario.selector)
                    .canonicalize()
                    .unwrap_or_else(|_| scenario.selector.clone().into())
            };
            if file(first) != file(&scenario) {
                return Err(Error::new(Problem::SameScenarioName {
                    files: [first.script.file.clone(), scenario.script.file.clone()],
                    name: scenario.name().to_owned(),
                }));
            }
        }
    }
    Ok(by_name.into_values().collect())
}

/// Each param is set wherever it is declared, which must be somewhere.
pub fn with_params(
    mut scenarios: Vec<Scenario>,
    params: &[(String, serde_json::Value)],
) -> Result<Vec<Scenario>> {
    for (name, value) in params {
        if !scenarios.iter().any(|scenario| scenario.script.has_param(name)) {
            return Err(Error::new(Problem::UnusedParam(name.clone())));
        }
        let set = |scenario: Scenario| {
            if scenario.script.has_param(name) {
                scenario.param(name, value.clone())
            } else {
                Ok(scenario)
            }
        };
        scenarios = scenarios.into_iter().map(set).collect::<Result<_>>()?;
    }
    Ok(scenarios)
}

fn selected(selector: &str, base: &Path) -> Result<Vec<Scenario>> {
    if let Some(name) = selector.strip_prefix(names::BUILTIN) {
        return built_in(name);
    }
    // Joined to `base`, an empty selector would be that whole folder.
    let own = if selector.is_empty() { Vec::new() } else { own(&base.join(selector))? };
    if own.is_empty() {
        built_in(selector)
    } else if builtin::is_selector(selector) {
        Err(Error::new(Problem::AmbiguousName(selector.to_owned())))
    } else {
        Ok(own)
    }
}

fn own(path: &Path) -> Result<Vec<Scenario>> {
    if path.is_file() {
        return Ok(vec![Scenario::from_file(path)?]);
    }
    let mut found = Vec::new();
    for file in folder::kit_files(path)? {
        // Worlds and manifests may lie beside the scenarios that use them.
        match Kind::of(&Source::read(&file)?, &builtin::BUILTINS)? {
            Kind::Scenario => found.push(Scenario::from_file(file)?),
            Kind::Script => {
                let file = tableread_base::text::printable(&file.to_string_lossy());
                let _ = writeln!(
                    stderr(),
                    "warning: {file} has no `user`, so it is a script for `serve` and is left out"
                );
            }
            Kind::Fragment | Kind::World | Kind::Manifest | Kind::Project | Kind::Notes => {}
        }
    }
    Ok(found)
}

fn built_in(selector: &str) -> Result<Vec<Scenario>> {
    let names = SCENARIOS.names();
    let is_meant = |name: &&&str| {
        if names.contains(&selector) {
            **name == selector
        } else {
            selector == ALL || name.starts_with(selector)
        }
    };
    let found = names.iter().filter(is_meant).map(|name| Scenario::builtin(name));
    let found: Vec<Scenario> = found.collect::<Result<_>>()?;
    if found.is_empty() || selector.is_empty() {
        let groups = names.iter().filter_map(|name| name.split('/').next());
        let known: IndexSet<&str> =
            groups.chain(names.iter().copied().filter(|_| selector.contains('/'))).collect();
        return Err(Error::new(Problem::UnknownSelector {
            selector: selector.to_owned(),
            known: Vec::from_iter(known),
        }));
    }
    Ok(found)
}
