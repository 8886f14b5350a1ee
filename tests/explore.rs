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

/// No built-in scenario fails these. The ignored test below holds them to that.
pub const SWEPT_FAULTS: [(&str, &str); 3] = [
    ("taint-saved-at-turn-end", "`taint` fails after:\n  a kill at "),
    ("reopen-drops-a-cut-turn", "`remembers` fails after:\n  a kill at "),
    ("cancel-keeps-last-answer", "`gate` fails after:\n  a cancel at approval request 2 of turn 1"),
];

#[rstest]
fn the_sweep_finds_and_shrinks(#[values(0, 1, 2)] row: usize) {
    let ((fault, finding), project) = (SWEPT_FAULTS[row], Project::new());
    project.write("agent.yaml", &format!("{{extends: ops, args: [--fault={fault}]}}"));
    let report = stdout(&project.tableread("explore --sweep --agent agent.yaml").assert().code(1));
    assert!(report.contains(finding), "{report}");
    let steps = report.lines().find_map(|line| line.strip_prefix("wrote swept-1.yaml with "));
    assert!(steps.unwrap().split(' ').next().unwrap().parse::<usize>().unwrap() <= 6, "{report}");
    let replay = report.lines().find_map(|line| line.strip_prefix("  replay: tableread ")).unwrap();
    project.tableread(replay).assert().code(1).stdout(contains("FAIL swept-1"));
    project.tableread("run swept-1.yaml").assert().success();
}

#[rstest]
#[ignore = "it runs the whole suite for each fault"]
fn no_scenario_finds_what_the_sweep_does(#[values(0, 1, 2)] row: usize) {
    let manifest = format!("args: [--fault={}]", SWEPT_FAULTS[row].0);
    assert_eq!(Project::new().short_of_a_pass("all", &manifest), Vec::<String>::new());
}

#[test]
fn the_sweep_finds_nothing_in_the_sound_agent() {
    Project::new()
        .tableread("explore --sweep")
        .assert()
        .success()
        .stdout("found nothing: 111 injections passed, 0 inconclusive\n");
}

const LENDING: &str = r#"
world: library.yaml
user: [say: Lend Emma.]
model:
  lead: [call: {books_lend: {id: B1, to: "{% raw %}{{ the club }}{% endraw %}"}}, say: It is lent.]
expect: [ran: {books_lend: 1}]
"#;
const LIBRARY: &str = "
tools: {books_lend: {description: Lend a book., args: {id: Its id., to: Whom.}, does: update, on: books}}
state: {books: [title: Emma]}
";

#[test]
fn a_scenario_is_swept_in_its_own_world() {
    let project = Project::new();
    project.write("own/lending.yaml", LENDING).write("own/library.yaml", LIBRARY);
    project.write("agent.yaml", "{extends: ops, args: [--fault=rerun-open-calls]}");
    project.tableread("explore --sweep own/lending.yaml").assert().success();
    project
        .tableread("explore --sweep own/lending.yaml --agent agent.yaml")
        .assert()
        .code(1)
        .stdout(contains("a kill at the result of books_lend of turn 1, in lending"));
    project
        .tableread("run own/swept-1.yaml --agent agent.yaml")
        .assert()
        .code(1)
        .stdout(contains(r#"books_lend ran twice"#))
        .stdout(contains("{{ the club }}"));
}

#[rstest]
#[case::a_scenario_that_fails(
    "lessons/allow-list",
    "wide-allow-list",
    "lessons/allow-list is not swept, since its verdict is `fail`"
)]
#[case::a_play_that_fails(
    "",
    "run-refused",
    "alone is not swept, since it does not pass undisturbed"
)]
#[case::a_monitor_that_fails(
    "trust/direct-read",
    "text-twice",
    "breaks message_updates undisturbed, and is swept without that"
)]
fn a_sweep_that_leaves_something_out_clears_nobody(
    #[case] selector: &str,
    #[case] fault: &str,
    #[case] words: &str,
) {
    Project::new()
        .tableread(&format!("explore --sweep {selector} -- tableread-ops --fault {fault}"))
        .assert()
        .code(1)
        .stdout(contains(words));
}

#[test]
fn a_pin_keeps_newer_rules_out_of_random_scripts() {
    let (project, command) =
        (Project::new(), "explore --scripts 3 -- tableread-ops --fault text-twice");
    project.tableread(command).assert().code(1).stdout(contains("fails `message_updates`"));
    project.write("tableread.yaml", "suite: 1").tableread(command).assert().success();
}
