//! Replies over stdio that come late or never.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, repository};

#[rstest]
#[case("{say: Done, delay: 0.05}", 20, 0, "PASS")]
#[case("{say: Done, delay: 600}", 1, 1, "did not answer session/prompt within 1 s")]
#[case("{fault: stall}, {say: Done}", 1, 1, "did not answer session/prompt within 1 s")]
fn the_run_keeps_its_deadline(
    #[case] steps: &str,
    #[case] timeout: u32,
    #[case] code: i32,
    #[case] message: &str,
) {
    let project = Project::new();
    let check = "expect: [{ran: {tasks_list: 1}}]";
    let lead = format!("[{{call: {{tasks_list: {{}}}}}}, {steps}]");
    project.write("late.yaml", &format!("user: [{{say: Hi}}]\nmodel: {{lead: {lead}}}\n{check}\n"));
    let agent = repository().join("fixtures/agents/python/agent.yaml");
    let mut command = project.tableread(&format!("run late.yaml --timeout {timeout} --agent"));
    command.arg(agent).assert().code(code).stdout(contains(message));
}
