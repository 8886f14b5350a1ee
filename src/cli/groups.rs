//! Points from a run of which nothing applies to the built-in groups that do.

use std::path::Path;

use indexmap::IndexMap;
use tableread_report::ScenarioResult;
use tableread_script::project::Project;

use crate::run::{environment, replay};
use crate::suite::select;
use crate::{Agent, Result, Verdict, builtin, names};

/// Empty unless every result is `unsupported`.
pub fn that_apply(results: &[ScenarioResult], agent: &Agent, project: &Project) -> Result<String> {
    if results.is_empty() || results.iter().any(|result| result.verdict != Verdict::Unsupported) {
        return Ok(String::new());
    }
    let all = [format!("{}{}", names::BUILTIN, builtin::ALL)];
    let scenarios = select::scenarios(&all, Path::new(""), project.suite)?;
    // How many apply, and how many there are.
    let mut groups: IndexMap<&str, (usize, usize)> = IndexMap::new();
    for scenario in &scenarios {
        let name = scenario.name();
        let has_run = results.iter().any(|result| result.scenario == name);
        let counts = groups.entry(name.split('/').next().unwrap_or(name)).or_default();
        counts.0 += usize::from(!has_run && scenario.script.lack_of(&agent.manifest).is_none());
        counts.1 += 1;
    }
    groups.retain(|_, (applying, _)| *applying > 0);
    if groups.is_empty() {
        return Ok("\nNo built-in scenario applies to this agent.\n".to_owned());
    }
    let mut text = "\nNone of these applies to this agent. By its manifest, these do:\n".to_owned();
    for (group, (applying, all)) in &groups {
        text += &format!("  {group}: {applying} of {all}\n");
    }
    let mut words: Vec<String> = groups.keys().map(|group| names::of_builtin(group)).collect();
    words.extend(agent.arguments());
    let secrets = environment::secrets(&agent.manifest, &words);
    Ok(format!("{text}next: {}\n", replay::line(&words, &secrets)))
}
