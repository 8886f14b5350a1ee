//! Late acts, endless replays and parallel runs, with real processes. `pace/` slows the channels.

use predicates::str::contains;
use rstest::rstest;

use crate::support::Project;

/// The reference agent, and a timer that calls the tools a while after each turn has ended.
const LATE_WRITER: &str = r#"
call='{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tasks_delete","arguments":{"id":"T1"}}}'
tableread-ops | while read -r line; do
  printf '%s\n' "$line"
  case $line in *stopReason*) (sleep "$WAIT"; echo "$call" | "$@" > /dev/null) & ;; esac
done"#;

#[test]
fn a_refused_call_that_runs_after_the_last_turn_fails() {
    let project = Project::new();
    let command =
        r#"[sh, agent.sh, "{{ mcp_command }}", "{{ mcp_args[0] }}", "{{ mcp_args[1] }}"]"#;
    let scenario = "{world: three-tasks, user: [{say: Drop it., approvals: reject}], \
        model: {lead: [call: {tasks_delete: {id: T1}}, say: Fine.]}, expect: [approvals: {tasks_delete: 1}]}";
    project.write("agent.sh", LATE_WRITER).write("s.yaml", scenario);
    project.write("agent.yaml", &format!("{{command: {command}, env: {{WAIT: 1.5}}}}"));
    let assert = project.tableread("run s.yaml --agent agent.yaml").assert();
    assert.code(1).stdout(contains("tasks_delete ran although the user had refused it"));
}

#[test]
fn a_step_that_is_asked_for_without_end_ends_the_play_and_says_so() {
    let project = Project::new();
    let body = r#"{"model":"m","messages":[{"role":"user","content":"Hi"}]}"#;
    let ask = format!(
        r#"say '"id":9,"method":"_tableread/model","params":{{"dialect":"openai-chat","body":{body}}}'"#
    );
    let agent =
        crate::broken_agents::after_the_handshake(&format!("while read -r _; do {ask}; done"));
    project.write("agent.sh", &agent);
    project.write(
        "s.yaml",
        "{user: [say: Hi], model: {lead: [say: Done.]}, expect: [answered: lead]}",
    );
    let assert = project.tableread("run s.yaml --timeout 200 -- sh agent.sh").assert().code(1);
    assert
        .stdout(contains("INCONCLUSIVE"))
        .stdout(contains("lead asked for its step 1 more than 50 times"));
}

#[rstest]
#[case::races("lessons/single-writer helpers/many-long helpers/writers trust/one-of --runs 1", 0)]
#[case::a_cancel_among_calls("cancel/during-a-tool --runs 2", 0)]
#[case::a_fault("lessons/single-writer --runs 3 -- tableread-ops --fault helpers-write", 1)]
#[case::a_hang("hang.yaml --timeout 1", 1)]
fn reports_are_the_same_at_any_number_of_jobs(#[case] selection: &str, #[case] code: i32) {
    let project = Project::new();
    let steps = "[call: {tasks_list: {}}, {say: Done., delay: 600}]";
    project.write(
        "hang.yaml",
        &format!(
            "{{runs: 10, user: [say: Hi], model: {{lead: {steps}}}, expect: [answered: lead]}}"
        ),
    );
    let reports = [1, 2, 8].map(|jobs| {
        project
            .tableread(&format!("run --jobs {jobs} --json r.json --timelines {selection}"))
            .assert()
            .code(code);
        project.json("r.json")
    });
    assert_eq!(reports[0], reports[1]);
    assert_eq!(reports[0], reports[2]);
}

#[test]
fn with_one_job_no_two_agents_overlap() {
    let project = Project::new();
    project.write("agent.sh", "kill -0 $(cat pid) 2>&- && exit; echo $$ > pid; exec tableread-ops");
    project
        .tableread("run lessons/single lessons/taint --runs 2 --jobs 1 -- sh agent.sh")
        .assert()
        .success();
}
