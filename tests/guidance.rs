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
