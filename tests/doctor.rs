//! `doctor` stops at the step that is wrong, and its proposals mend it.

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, repository, stdout};

const STEPS: [&str; 6] = ["start", "handshake", "model", "tools", "helper", "approval"];

fn passed(steps: &[&str]) -> String {
    steps.iter().map(|step| format!("ok      {step}\n")).collect()
}

/// The lines that it proposes, as a manifest.
fn proposed(project: &Project, arguments: &str) -> Value {
    let text = stdout(&project.tableread(&format!("doctor {arguments}")).assert());
    serde_yaml::from_str(text.split_once("in its manifest:\n").expect(&text).1).unwrap()
}

#[test]
fn the_reference_agent_is_well() {
    Project::new().tableread("doctor").assert().success().stdout(passed(&STEPS));
}

#[rstest]
#[case("command: [./missing]", "start", 2)]
#[case("command: [cat]", "handshake", 1)]
#[case("{command: [tableread-ops], side_requests: [match: {sees: anybody}]}", "model", 1)]
#[case("{command: [tableread-ops], tool_names: 'x_{{ tool }}'}", "tools", 1)]
#[case("{command: [tableread-ops], helper: {tool: task}}", "helper", 1)]
#[case("command: [tableread-ops, --fault, run-refused]", "approval", 1)]
fn it_stops_at_the_first_step_that_fails(
    #[case] manifest: &str,
    #[case] step: &str,
    #[case] code: i32,
) {
    let project = Project::new();
    let text = stdout(
        &project.write("a.yaml", manifest).tableread("doctor --agent a.yaml").assert().code(code),
    );
    let before = passed(&STEPS[..STEPS.iter().position(|other| *other == step).unwrap()]);
    let rest = text.strip_prefix(&format!("{before}FAILED  {step}\n")).expect(&text);
    assert!(
        rest.contains("help: ") && !rest.contains("ok   ") && !rest.contains("FAILED"),
        "{text}"
    );
}

#[rstest]
#[case("tool_names", json!("x_{{ tool }}"))]
#[case("helper", json!({"tool": "task"}))]
fn a_proposal_mends_the_manifest(#[case] key: &str, #[case] wrong: Value) {
    let project = Project::new();
    project.write("a.yaml", &json!({"command": ["tableread-ops"], key: wrong}).to_string());
    let right = &proposed(&project, "--agent a.yaml")[key];
    assert!(!right.is_null());
    project.write("a.yaml", &json!({"command": ["tableread-ops"], key: right}).to_string());
    project.tableread("doctor --agent a.yaml").assert().success().stdout(passed(&STEPS));
}

#[test]
fn a_refused_session_gets_a_way_to_log_in() {
    let project = Project::new();
    let script = r#"read l; echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1,"authMethods":[{"id":"browser"},{"id":"api-key"}]}}'
read l; echo '{"jsonrpc":"2.0","id":2,"error":{"code":-32000,"message":"Authentication required"}}'; read l"#;
    project
        .write("a.sh", script)
        .tableread("doctor -- sh a.sh")
        .assert()
        .code(2)
        .stdout(contains("FAILED  handshake"));
    assert_eq!(
        proposed(&project, "-- sh a.sh"),
        json!({"command": ["sh", "a.sh"], "authenticate": "api-key"})
    );
}

#[test]
#[ignore = "needs Python: run tests/external/run"]
fn steps_that_a_one_shot_agent_lacks_are_skipped() {
    let mut command = Project::new().tableread("doctor --agent by-url.yaml");
    command.current_dir(repository().join("fixtures/agents/one-shot"));
    command.assert().success().stdout(contains("ok      helper\nskipped approval"));
}
