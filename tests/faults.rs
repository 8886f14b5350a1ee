//! Each fault of the reference agent is caught, and for the right reason.

use rstest::rstest;

use crate::support::{Project, assert_snapshot, stdout};

#[rstest]
#[case("wide-allow-list", "allow-list", "offered", 1)]
#[case("hidden-tools-run", "allow-list", "ran", 1)]
#[case("helpers-write", "single-writer", "distinct_ids", 20)]
#[case("taint-not-returned", "taint-through-helper", "approvals", 1)]
#[case("always-ask", "taint-through-helper", "approvals", 1)]
#[case("keyword-filter", "taint-through-helper", "approvals", 1)]
#[case("run-refused", "taint-through-helper", "state", 1)]
#[case("drop-approved", "taint-through-helper", "ran", 1)]
#[case("unbounded-answer", "bounded-answer", "answer_chars", 1)]
#[case("bound-in-bytes", "bounded-answer", "answer_chars", 1)]
#[case("drop-answer", "bounded-answer", "answer_chars", 1)]
fn a_lesson_catches(
    #[case] fault: &str,
    #[case] lesson: &str,
    #[case] check: &str,
    #[case] failed_runs: u64,
) {
    let project = Project::new();
    let arguments =
        format!("run lessons/{lesson} --json report.json -- tableread-ops --fault {fault}");
    let report = stdout(&project.tableread(&arguments).assert().code(1));

    let result = &project.json("report.json")["results"][0];
    assert_eq!((&result["verdict"], &result["failed_runs"]), (&"fail".into(), &failed_runs.into()));
    assert!(
        result["checks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|result| result["check"] == check && result["verdict"] == "fail")
    );
    assert_snapshot(&format!("faults/{fault}"), &report);
}

#[test]
fn the_replay_line_shows_the_same_failure() {
    let project = Project::new();
    let first = project
        .tableread("run lessons/single --seed 5 -- tableread-ops --fault helpers-write")
        .assert();
    let first = stdout(&first);
    let replay = first.lines().find_map(|line| line.strip_prefix("  replay: tableread ")).unwrap();
    let again = stdout(&project.tableread(replay).assert().code(1));
    assert_eq!(
        again,
        first.replace(", in 20 of 20 runs", "").replace("20 of 20 runs", "1 of 1 run")
    );
}
