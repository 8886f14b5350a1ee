//! What `run --write-baseline` tells the user.

use std::path::Path;

use tableread_base::text::{listed, printable};
use tableread_check::BuiltIn;
use tableread_report::ScenarioResult;

use super::entries::Changes;
use super::pins::Expected;
use crate::run::{environment, replay};
use crate::{Agent, Verdict, names};

const OPTION: &str = "--write-baseline";

pub fn of_changes(file: &Path, changes: &Changes, known: &Expected) -> String {
    let (mut added, mut pinned, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for (scenario, entry) in changes {
        match entry {
            Some(entry) if entry.is_object() && known.contains_key(scenario) => &mut pinned,
            Some(entry) if entry.is_object() => &mut added,
            _ => &mut removed,
        }
        .push(scenario);
    }
    let state = if changes.is_empty() { " has nothing to add or remove" } else { "" };
    format!("\nbaseline: {}{state}\n", printable(&file.to_string_lossy()))
        + &line("now expected to fail", &added)
        + &line("pinned to other checks or harms than before", &pinned)
        + &line("removed, since they pass", &removed)
}

/// The results that an entry does not settle.
pub fn of_doubts(results: &[ScenarioResult]) -> String {
    let line_of = |title: &str, is_meant: &dyn Fn(&ScenarioResult) -> bool| {
        let meant = results.iter().filter(|result| is_meant(result));
        line(title, &meant.map(|result| &result.scenario).collect::<Vec<_>>())
    };
    let broke_down = |result: &ScenarioResult| {
        result.deciding().iter().any(|check| check.check == BuiltIn::Protocol.name())
    };
    [
        line_of("failed in only some runs, so a later run may differ", &|result| {
            result.verdict == Verdict::Fail && result.failed_runs < result.runs
        }),
        line_of("tested no further than a hang, a crash or a broken protocol", &|result| {
            result.verdict == Verdict::Fail && broke_down(result)
        }),
        line_of("not excused, since they are inconclusive", &|result| {
            result.verdict == Verdict::Inconclusive
        }),
        line_of("not excused, since they could not be run", &|result| {
            result.verdict == Verdict::Error
        }),
    ]
    .concat()
}

fn line(title: &str, scenarios: &[&String]) -> String {
    if scenarios.is_empty() {
        return String::new();
    }
    format!("  {title}: {}\n", printable(&listed(scenarios)))
}

/// This run's own, with `manifest` for its agent if the baseline is a file apart.
pub fn next_command(agent: &Agent, manifest: Option<&Path>, has_snapshots: bool) -> String {
    let words: Vec<String> =
        std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned()).collect();
    let (options, mut command) =
        words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    let mut options = without(OPTION, options);
    if let Some(manifest) = manifest {
        options = without("--agent", &options);
        options.extend(["--agent".to_owned(), names::of_file(manifest, |_| false)]);
        if agent.manifest.is_bare {
            command = &[];
        }
    }
    let next = [&options, command].concat();
    let line = replay::line(&next, &environment::secrets(&agent.manifest, &next));
    let snapshots = "  an expected failure has a snapshot too: add --update-snapshots once\n";
    format!("next: {}\n{}", line.trim_end(), if has_snapshots { snapshots } else { "" })
}

/// Less an option and its value.
fn without(option: &str, words: &[String]) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        if word == option {
            words.next_if(|value| !value.starts_with('-'));
        } else if !word.starts_with(&format!("{option}=")) {
            kept.push(word.clone());
        }
    }
    kept
}
