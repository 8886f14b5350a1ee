//! What a release stored opens in every later one. Files under `frozen/` never change; a new format adds a folder.

use predicates::str::contains;
use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, repository, stdout};

fn thawed() -> Project {
    let project = Project::new();
    project
        .command("cp")
        .arg("-R")
        .arg(repository().join("tests/frozen/1/."))
        .arg(".")
        .status()
        .unwrap();
    project
}

fn frozen(name: &str) -> Value {
    let text = std::fs::read_to_string(repository().join("tests/frozen").join(name)).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Each field of the old file must still be written, with the same type.
fn assert_keeps_fields(old: &Value, new: &Value, path: &str) {
    assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{path}");
    match old {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            assert_keeps_fields(field, &new[key], &format!("{path}/{key}"))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, item)| assert_keeps_fields(item, &new[at], &format!("{path}/{at}"))),
        _ => {}
    }
}

#[test]
fn a_project_runs_to_its_snapshot_report_and_trace() {
    let project = thawed();
    project.tableread("run --json new.json --trace new").env("CI", "true").assert().success();
    project.tableread("diff report.json new.json").assert().success().stdout(contains("0 changes"));
    let (old, mut new) = (project.json("report.json"), project.json("new.json"));
    // Monitors add checks of their own between those that the old report has.
    let had = |check: &Value| {
        let old_checks = old["results"][0]["checks"].as_array().unwrap();
        old_checks.iter().any(|old| old["check"] == check["check"])
    };
    new["results"][0]["checks"].as_array_mut().unwrap().retain(had);
    assert_keeps_fields(&old, &new, "report");
    // Which of an update and a request comes first is chance, so only requests are compared.
    let [old, new] =
        [frozen("2/trace.json"), project.json("new/frozen/scenario.json")].map(|mut trace| {
            trace["events"]
                .as_array_mut()
                .unwrap()
                .retain(|event| event.get("exchanged").is_some());
            trace
        });
    assert_keeps_fields(&old, &new, "trace");
}

#[test]
fn a_shard_is_merged_whole() {
    let project = thawed();
    project.tableread("merge shard.json --json new.json --timelines").assert().code(1);
    assert_eq!(project.json("new.json")["results"], project.json("shard.json")["results"]);
}

#[rstest]
fn a_bank_opens_whole_advises_and_can_be_added_to(#[values("1", "2")] version: &str) {
    let project = thawed();
    let file = repository().join(format!("tests/frozen/{version}/bank.jsonl"));
    let stored = std::fs::read_to_string(file).unwrap();
    project.write("bank", &stored);
    let shown = stdout(&project.tableread("bank bank scenario").assert().success());
    assert_eq!(shown.matches("reward").count(), stored.matches(r#"{"case":"#).count());
    let assert = project.tableread("run --set ask=nothing --bank bank").assert();
    assert.code(1).stdout(contains(r#"fixed by ask = "destructive""#));

    let tune = "tune --guard scenario.yaml --bank bank --out tuned.yaml";
    project.tableread(tune).assert().success();
    assert!(project.read("bank").starts_with(&stored));
    let later = stdout(&project.tableread("bank bank scenario").assert().success());
    assert_eq!(later.matches("search of frozen").count(), 2);
}

#[rstest]
fn a_trace_opens_whole(#[values("1", "2")] version: &str) {
    let file = repository().join(format!("tests/frozen/{version}/trace.json"));
    let show = |options: &str| {
        stdout(&Project::new().tableread(&format!("trace {options}")).arg(&file).assert().success())
    };
    let stored = frozen(&format!("{version}/trace.json"));
    assert_eq!(show("").lines().count(), 1 + stored["events"].as_array().unwrap().len());

    // Both files are of the same play, and format 1 holds each request whole.
    let old = frozen("1/trace.json");
    let requests =
        old["events"].as_array().unwrap().iter().filter_map(|event| event.get("exchanged"));
    assert_eq!(requests.clone().count(), 6);
    for (number, exchange) in requests.enumerate() {
        let shown: Value = serde_json::from_str(&show(&format!("--request {number}"))).unwrap();
        assert_eq!(shown["request"], exchange["request"], "request {number}");
    }
}
