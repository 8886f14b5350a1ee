//! Every built-in scenario passes against the reference agent, and fails for its faults in `faults/`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rstest::rstest;
use tableread::{Agent, Scenario};

use crate::support::{KIT, Project, assert_snapshot, stdout};

fn name_of(file: &Path) -> String {
    Scenario::from_file(file).unwrap().name().to_owned()
}

/// A scenario, a fault of the reference agent that fails it, and the start of the check that then breaks.
fn table() -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults")).unwrap() {
        for row in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            rows.push(row.splitn(3, ' ').map(String::from).collect::<Vec<_>>().try_into().unwrap());
        }
    }
    rows
}

#[rstest]
#[tokio::test]
async fn passes(
    #[base_dir = "conformance"]
    #[files("*/*.yaml")]
    file: PathBuf,
) -> tableread::Result<()> {
    let name = name_of(&file);
    let outcome = Scenario::builtin(&name)?.run(&Agent::load("ops")?.program(KIT)).await?;
    assert_snapshot(&format!("ops/{name}"), outcome.transcript());
    Ok(())
}

#[rstest]
fn fails(
    #[base_dir = "conformance"]
    #[files("*/*.yaml")]
    file: PathBuf,
) {
    let (name, project) = (name_of(&file), Project::new());
    let rows: Vec<_> = table().into_iter().filter(|[scenario, ..]| *scenario == name).collect();
    assert!(!rows.is_empty(), "tests/faults has no fault for {name}");
    let (mut paths, mut failed_paths) = (BTreeSet::new(), BTreeSet::new());
    for [_, fault, failure] in rows {
        project.write("agent.yaml", &format!("{{extends: ops, args: [--fault={fault}]}}"));
        // Only a fault that hangs waits out the deadline.
        let timeout = if failure.contains("the agent did not") { 3 } else { 60 };
        let arguments = format!(
            "run {name} --agent agent.yaml --runs 1 --timeout {timeout} --json report.json"
        );
        let report = stdout(
            &project.tableread(&arguments).assert().append_context("fault", fault.clone()).code(1),
        );
        let result = project.json("report.json")["results"][0].take();
        let checks = result["checks"].as_array().unwrap();
        let mut failed = checks.iter().filter(|check| check["verdict"] == "fail");
        let path_of = |check: &serde_json::Value| {
            let path = check["path"].as_str();
            path.filter(|path| result["paths_left_out"][path].is_null()).map(String::from)
        };
        paths.extend(checks.iter().filter_map(path_of));
        failed_paths.extend(failed.clone().filter_map(path_of));
        let is_meant = |check: &serde_json::Value| {
            format!("{}: {}", check["check"].as_str().unwrap(), check["message"].as_str().unwrap())
                .starts_with(&failure)
        };
        assert!(failed.any(is_meant), "{fault} should give \"{failure}\":\n{report}");
    }
    assert_eq!(failed_paths, paths, "every path needs a fault that fails it");
}

#[test]
fn every_fault_is_caught() {
    let help = stdout(&Project::new().tableread("reference-agent --help").assert().success());
    let options = help.split_once("--fault").unwrap().1.split_once("--style").unwrap().0;
    let listed = options.lines().filter_map(|line| line.trim().strip_prefix("- ")?.split_once(':'));
    let faults: BTreeSet<String> = listed.clone().map(|(name, _)| name.to_owned()).collect();
    assert_eq!(faults.len(), listed.count(), "two faults have one name");
    let by_scenarios = table().into_iter().map(|[_, fault, _]| fault);
    let by_own_test = crate::context::CHAT_FAULTS.map(|(fault, ..)| fault.to_owned());
    let by_the_sweep = crate::explore::SWEPT_FAULTS.map(|(fault, _)| fault.to_owned());
    assert_eq!(faults, by_scenarios.chain(by_own_test).chain(by_the_sweep).collect());
}

#[test]
fn the_catalogue_is_current() {
    let tables = stdout(&Project::new().tableread("list --markdown").assert().success());
    let page = include_str!("../docs/catalogue.md");
    assert_eq!(
        &page[page.find("\n## ").unwrap()..],
        tables,
        "put the output of `tableread list --markdown` below its introduction"
    );
    let mut bases = tables.lines().filter_map(|row| row.split(" | ").nth(2));
    assert!(bases.all(|basis| !basis.is_empty()), "every scenario says what it rests on");
}

#[test]
fn a_scenario_is_explained() {
    let text = stdout(&Project::new().tableread("explain recovery/rate-limit").assert().success());
    for part in [
        "rests on: spec: RFC 9110",
        "to pass: read `retry-after-ms`",
        "| name: recovery/rate-limit",
    ] {
        assert!(text.contains(part), "{text}");
    }
}
