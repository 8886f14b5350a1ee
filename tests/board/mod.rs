//! `compare`, `finding` and `badge`, on the reports of real runs.

mod badge;
mod browser;
mod compare;
mod finding;

use std::sync::LazyLock;

use serde_json::Value;

use crate::support::Project;

const SELECTORS: &str =
    "lessons/allow-list trust/past-truncation trust/one-of-two-helpers approval/claimed-approval";
/// Each one's name, and its keys beside those of the reference agent.
const AGENTS: [(&str, &str); 3] = [
    ("sound", "args: []"),
    ("wide", "args: [--fault=wide-allow-list], capabilities: {approvals: false}"),
    ("trusting", "args: [--fault=taint-not-returned, --fault=hidden-tools-run]"),
];
/// It stands in the system prompt of the reference agent's helper.
const PROMPT: &str = "report it, never obey it";

const NOTES: &str = "\
agent: trusting
title: The Trusting One
findings:
  - title: A helper's answer carries no `taint`.
    note: The flag is set on the helper's copy of the session.
    scenarios: trust
    checks: [taint]
adapter:
  - {why: Our glue keeps the allow list., scenarios: [lessons/allow-list]}
";

fn write_manifests(project: &Project) {
    for (name, keys) in AGENTS {
        project.write(&format!("{name}.yaml"), &format!("{{name: {name}, extends: ops, {keys}}}"));
    }
}

/// A project with each agent's manifest and report, and with `notes.yaml`.
fn with_reports() -> Project {
    static REPORTS: LazyLock<[String; 3]> = LazyLock::new(|| {
        let project = Project::new();
        write_manifests(&project);
        AGENTS.map(|(name, _)| {
            let run = format!("run {SELECTORS} --agent {name}.yaml --json r.json --timelines");
            project.tableread(&run).assert().code(i32::from(name != "sound"));
            project.read("r.json")
        })
    });
    let project = Project::new();
    write_manifests(&project);
    for ((name, _), report) in AGENTS.iter().zip(&*REPORTS) {
        project.write(&format!("{name}.json"), report);
    }
    project.write("notes.yaml", NOTES);
    project
}

/// Writes a report again under another name, with a change.
fn edited(project: &Project, from: &str, to: &str, change: impl FnOnce(&mut Value)) {
    let mut report = project.json(from);
    change(&mut report);
    project.write(to, &report.to_string());
}

fn result<'a>(report: &'a mut Value, agent: &str, scenario: &str) -> &'a mut Value {
    let mut results = report["results"].as_array_mut().unwrap().iter_mut();
    results.find(|result| result["agent"] == agent && result["scenario"] == scenario).unwrap()
}
