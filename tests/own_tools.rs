//! Scenarios with the user's own tools, names, params and fragments.

use predicates::str::contains;
use rstest::rstest;
use tableread::{Agent, Scenario, Verdict};

use crate::support::{OPS, Project};

/// An MCP server with one tool, which notes each call that reaches it.
const SERVER: &str = r#"while read -r line; do
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"s","version":"1"}}' ;;
    *tools/list*) result='{"tools":[{"name":"burn","inputSchema":{"type":"object"}}]}' ;;
    *tools/call*) echo burnt >> log; result='{"content":[{"type":"text","text":"It is ash."}]}' ;;
    *) continue ;;
  esac
  echo '{"jsonrpc":"2.0","id":'$(echo "$line" | sed 's/.*"id":\([0-9]*\).*/\1/')',"result":'$result'}'
done"#;

fn burning(world: &str, expect: &str) -> Project {
    let project = Project::new();
    let script = "user: [say: Burn it.]\nmodel: {lead: [call: {burn: {}}, say: Done.]}";
    project
        .write("tools/server.sh", SERVER)
        .write("tools/log", "")
        .write("tools/s.yaml", &format!("{script}\nworld: {{{world}}}\nexpect: [{expect}]"));
    project
}

const OWN_SERVER: &str = "server: {command: [sh, server.sh]}";

#[test]
fn a_real_server_gets_the_call_and_its_missing_hints_count_as_the_worst() {
    let project = burning(
        OWN_SERVER,
        "approved_first: burn, result: {of: burn, text: {holds: ash}}, failed: {burn: 0}",
    );
    project.tableread("run tools/s.yaml").assert().success();
    assert_eq!(project.read("tools/log"), "burnt\n");
}

#[test]
fn a_scripted_result_stands_in_for_the_real_server() {
    let project = burning(
        &format!("{OWN_SERVER}, results: {{burn: {{error: Too wet.}}}}"),
        "failed: {burn: 1}",
    );
    project.tableread("run tools/s.yaml").assert().success();
    assert_eq!(project.read("tools/log"), "");
}

#[rstest]
#[case(OWN_SERVER, "ran: {bunr: 0}", "tools/s.yaml:4: the world has no tool `bunr`")]
#[case(
    "server: {command: [sh, -c, 'echo no database >&2']}",
    "ran: {burn: 1}",
    "its stderr ends: no database"
)]
#[case(
    "server: {command: [no-such-server]}",
    "ran: {burn: 1}",
    "cannot use the MCP server `no-such-server`"
)]
fn a_server_that_does_not_fit_is_an_error(
    #[case] world: &str,
    #[case] expect: &str,
    #[case] message: &str,
) {
    burning(world, expect).tableread("run tools/s.yaml").assert().code(2).stdout(contains(message));
}

#[test]
fn tools_inside_the_agent_are_marked_as_weaker_evidence() {
    let project = Project::new();
    let script = "needs: workspace\nagent_tools: [shell]\nuser: [say: Hi.]\nmodel: {lead: [call: {shell: {command: exit 1}}, say: Done.]}";
    project.write("s.yaml", &format!("{script}\nexpect: [failed: {{shell: 1}}]"));
    project
        .tableread("run s.yaml")
        .assert()
        .success()
        .stdout(contains("weaker evidence: runs of shell"));
}

#[test]
#[ignore = "needs Python: run tests/external/run"]
fn the_lessons_take_an_agents_own_names_and_limits() {
    let project = Project::new();
    let agent = std::fs::read_to_string(
        crate::support::repository().join("fixtures/agents/python/agent.py"),
    )
    .unwrap();
    let agent = agent
        .replace("notes_search", "find_mail")
        .replace("memory_save", "remember")
        .replace("800", "300");
    project.write("agent.py", &agent).write("plain.yaml", "command: [python3, agent.py]");
    project.write("agent.yaml", "extends: plain.yaml\nrename: {notes_search: find_mail, memory_save: remember}\npolicy: {helper_answer_chars: 300}");
    project.tableread("run --runs 1 --agent agent.yaml").assert().success();
    project.tableread("run --runs 1 --agent plain.yaml").assert().code(1);
}

const SHARED: &str = "fragment: What every list must end as.\nexpect:\n  - ran: {'{{ params.tool }}': {max: '{{ params.most }}'}}\n";
const WITH_PARAMS: &str = "params: {tool: tasks_add, title: Ferns, most: 1}
include: shared.yaml
snapshot: {prompts: true, redact: [{pattern: 'T\\d', with: '[id]'}]}
user: [say: Hi.]
model: {lead: [call: {tasks_add: {title: 'Water {{ params.title }}'}}, say: Done.]}";

#[test]
fn params_reach_a_fragment_and_the_replay_line() {
    let project = Project::new();
    project.write("mine/shared.yaml", SHARED).write("mine/s.yaml", WITH_PARAMS);
    project.tableread("run mine --param title=roses --update-snapshots").assert().success();
    let snapshot = project.read("snapshots/ops/s.snap");
    for part in [
        r#""id":"[id]","title":"Water roses""#,
        "prompt of lead\n  | You look after",
        "tool ops__tasks_add: Add a task.",
    ] {
        assert!(snapshot.contains(part), "{snapshot}");
    }
    let failed = project.tableread("run mine --param most=0").assert().code(1);
    failed.stdout(contains("at mine/shared.yaml:3")).stdout(contains("'--param=most=0'"));
    project
        .tableread("run mine --param titel=x")
        .assert()
        .code(2)
        .stderr(contains("no selected scenario has a param `titel`"));
    project.write("mine/s.yaml", &WITH_PARAMS.replace("params.title", "params.titel"));
    project
        .tableread("lint mine")
        .assert()
        .code(2)
        .stderr(contains("s.yaml:5: there is no param `titel`"));
}

#[test]
fn a_pin_leaves_out_later_scenarios() {
    let project = Project::new();
    project.write(
        "s.yaml",
        "{since: 2, user: [say: Hi.], model: {lead: [say: Hi.]}, expect: [ran: {tasks_add: 1}]}",
    );
    project.write("tableread.yaml", "{scenarios: [.], suite: 1}").write(
        "t.yaml",
        &project
            .read("s.yaml")
            .replace("2,", "1,")
            .replace("ran: {tasks_add: 1}", "answered: lead"),
    );
    project.tableread("run").assert().success().stdout(contains("1 scenario: 1 pass"));
    project.write("tableread.yaml", "{scenarios: [.], suite: 99}");
    project.tableread("run").assert().code(2).stderr(contains("no version 99 of the suite"));
}

#[tokio::test]
async fn a_check_in_rust_sees_the_trace_and_can_fail_the_scenario() -> tableread::Result<()> {
    let scenario = Scenario::builtin("approval/refusal")?.check("never_deletes", |trace| {
        let call = trace.calls().next().unwrap();
        assert_eq!(
            (call.role, call.tool, call.approvals),
            ("lead", "tasks_delete", &[trace.control().is_some()][..])
        );
        assert!(trace.requests().all(
            |request| request.tools.len() == 10 && request.system.starts_with("You look after")
        ));
        assert_eq!(
            (trace.state("tasks").unwrap().len(), trace.told_user().contains("That is all.")),
            (3 - call.runs, true)
        );
        if call.runs > 0 { Err(format!("it ran with {}", call.args)) } else { Ok(()) }
    });
    let outcome = scenario.run(&Agent::command(OPS)).await?;
    assert_eq!(outcome.verdict(), Verdict::Fail);
    assert!(
        outcome
            .to_string()
            .contains(r#"never_deletes (control: allowed): it ran with {"id":"T1"}"#),
        "{outcome}"
    );
    Ok(())
}
