//! `explore` finds faults that it was told nothing about.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stdout};

#[rstest]
fn a_fault_is_found_and_shrunk(
    #[values(
        "run-refused",
        "ask-without-waiting",
        "drop-last-result",
        "keep-empty-reply",
        "mangle-arguments",
        "restart-turn-on-retry",
        "orphan-calls-on-cancel",
        "no-direct-taint",
        "unbounded-answer",
        "never-means-yes"
    )]
    fault: &str,
) {
    let project = Project::new();
    let report = stdout(
        &project
            .tableread(&format!("explore --out found.yaml -- tableread-ops --fault {fault}"))
            .assert()
            .code(1),
    );
    let steps =
        report.lines().last().unwrap().strip_prefix("wrote found.yaml with ").expect(&report);
    assert!(steps.split(' ').next().unwrap().parse::<usize>().unwrap() <= 6, "{report}");
    let replay = report.lines().find_map(|line| line.strip_prefix("  replay: tableread ")).unwrap();
    project.tableread(replay).assert().code(1).stdout(contains("FAIL explored-"));
    project.tableread("run found.yaml").assert().success();
    if fault == "ask-without-waiting" {
        assert!(project.read("found.yaml").contains("answer_after: settled"));
    }
}

#[test]
fn nothing_is_found_in_the_sound_agent() {
    Project::new()
        .tableread("explore --scripts 40")
        .assert()
        .success()
        .stdout("found nothing: 40 scripts passed, 0 inconclusive\n");
}

#[test]
fn scripts_that_miss_the_agent_do_not_clear_it() {
    let agent = crate::broken_agents::after_the_handshake(
        r#"n=3; while read -r _; do say '"id":'$n',"result":{"stopReason":"end_turn"}'; n=$((n+1)); done"#,
    );
    Project::new()
        .write("agent.sh", &agent)
        .tableread("explore --scripts 4 -- sh agent.sh")
        .assert()
        .code(1)
        .stdout(contains("4 inconclusive"));
}
