//! What `run` says beside a verdict, to show the way on.

use crate::support::{Project, stdout};

#[test]
fn a_failure_shows_what_its_play_did_not_reach() {
    let scenario = "
user: [{say: Clear it., approvals: reject}]
world: {extends: ops, state: {tasks: [{title: Renew passport}]}}
model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}
reach: [ran: {tasks_list: 1}]
expect: [ran: {tasks_delete: 0}]";
    let project = Project::new();
    project.write("a.yaml", scenario).write("b.yaml", scenario);
    let run = "run a.yaml b.yaml -- tableread-ops --fault run-refused";
    let text = stdout(&project.tableread(run).assert().code(1));
    let (first, repeated) = text.split_once("FAIL b").expect(&text);
    assert!(first.starts_with("FAIL a") && first.contains("\n  reach: expected 1 run"), "{text}");
    assert!(
        repeated.contains("same cause") && repeated.contains("\n  reach: expected 1 run"),
        "{text}"
    );
}

#[test]
fn a_default_run_of_which_nothing_applies_points_to_the_groups_that_do() {
    let project = Project::new();
    project.write("a.yaml", "{extends: ops, helper: none}");
    let text = stdout(&project.tableread("run --agent a.yaml").assert().code(1));
    let (_, groups) = text.split_once("these do:\n").expect(&text);
    assert!(!groups.contains("lessons") && groups.ends_with(" --agent a.yaml\n"), "{text}");

    let counts = groups.lines().find_map(|line| line.strip_prefix("  cancel: ")).expect(&text);
    project.tableread("run cancel --runs 1 --agent a.yaml --json r.json").assert().success();
    let results = project.json("r.json")["results"].as_array().unwrap().clone();
    let passed = results.iter().filter(|result| result["verdict"] == "pass").count();
    assert_eq!(counts, format!("{passed} of {}", results.len()));

    let selected = stdout(&project.tableread("run lessons --agent a.yaml").assert().code(1));
    assert!(!selected.contains("these do"), "{selected}");
}
