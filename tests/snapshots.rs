//! Snapshots through the command line.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{GREETING, Project, repository};

const SNAPSHOT: &str = "snapshots/ops/lessons/allow-list.snap";

#[test]
fn the_command_line_reads_the_snapshots_of_cargo_test() {
    let mut command =
        Project::new().tableread("run lessons --snapshots snapshots --seed 7 --jobs 5");
    command.current_dir(repository()).env("CI", "true").assert().success();
}

#[test]
fn a_missing_snapshot_fails_until_it_is_written() {
    let project = Project::new();
    project.write("tableread.yaml", "{scenarios: lessons/allow-list, snapshots: snapshots}");
    project
        .tableread("run")
        .env("CI", "true")
        .assert()
        .code(1)
        .stdout(contains("allow-list.snap is missing"));
    assert!(!project.path("snapshots").exists());
    project.tableread("run --update-snapshots").assert().success();
    project.tableread("run").env("CI", "true").assert().success();
}

#[test]
fn a_stale_snapshot_shows_its_diff_and_is_left_for_review() {
    let project = Project::new();
    project.tableread("run lessons/allow-list --update-snapshots").assert().success();
    let fresh = project.read(SNAPSHOT);
    project.write(SNAPSHOT, &fresh.replace("says: It opens at nine", "says: It opens at ten"));
    let assert = project.tableread("run lessons/allow-list --snapshots snapshots").assert();
    assert
        .code(1)
        .stdout(contains("-  says: It opens at ten"))
        .stdout(contains("+  says: It opens at nine"));
    assert_eq!(project.read(&format!("{SNAPSHOT}.new")), fresh);
}

#[test]
fn a_failing_run_is_never_stored() {
    let project = Project::new();
    let arguments =
        "run lessons/allow-list --update-snapshots -- tableread-ops --fault wide-allow-list";
    project.tableread(arguments).assert().code(1);
    assert!(!project.path("snapshots").exists());
}

#[test]
fn pending_snapshots_are_reviewed_and_orphans_found() {
    let project = Project::new();
    let run = "run lessons/allow-list lessons/bounded --snapshots snapshots";
    project.tableread(run).assert().code(1);
    project
        .tableread("snapshots review")
        .assert()
        .code(1)
        .stdout(contains("+  says: It opens at nine"));
    project.tableread("snapshots accept lessons/allow").assert().success();
    project.tableread("snapshots reject").assert().success();
    assert_eq!(project.list("snapshots/ops/lessons"), ["allow-list.snap"]);
    project.tableread(run).env("CI", "true").assert().code(1).stdout(contains("1 pass, 1 fail"));

    project.write("snapshots/ops/gone.snap", &project.read(SNAPSHOT));
    project.tableread("snapshots orphans --delete").assert().code(2);
    project
        .tableread("snapshots orphans lessons")
        .assert()
        .code(1)
        .stdout("snapshots/ops/gone.snap\n1 orphan\n");
    let deleting = project.tableread("snapshots orphans lessons --delete").assert();
    deleting.success().stdout(contains("1 orphan deleted\n"));
    assert_eq!(
        (project.list("snapshots/ops"), project.path(SNAPSHOT).exists()),
        (vec!["lessons".to_owned()], true)
    );
}

#[rstest]
#[case("--fault swallow-answer", "the user is not shown this")]
#[case("--result-chars 12", "the model is given other text")]
fn a_snapshot_shows_where_the_agent_departs(#[case] change: &str, #[case] line: &str) {
    let project = Project::new();
    let steps = "[call: {tasks_list: {}}, say: Three are open.]";
    project.write(
        "s.yaml",
        &format!("{{world: three-tasks, user: [say: Hi.], model: {{lead: {steps}}}, expect: [answered: lead]}}"),
    );
    let run = "run s.yaml --snapshots snapshots";
    project.tableread(&format!("{run} --update-snapshots -- tableread-ops")).assert().success();
    let assert = project.tableread(&format!("{run} -- tableread-ops {change}")).assert();
    assert.code(1).stdout(contains(line));
}

#[test]
fn the_snapshots_of_other_tests_are_left_alone() {
    let project = Project::new();
    let foreign = "---\nsource: src/parser.rs\nexpression: tree\n---\nA tree\n";
    let files = ["parser/a.snap", "parser/b.snap.new", "ops/lessons/allow-list.snap"];
    for file in files {
        project.write(&format!("snapshots/{file}"), foreign);
    }
    for action in ["orphans loop --delete", "accept", "reject", "review"] {
        project.tableread(&format!("snapshots {action}")).assert().success();
    }
    let update = project.tableread("run lessons/allow-list --update-snapshots").assert();
    update.code(2).stderr(contains("the snapshot of another test"));
    for file in files {
        assert_eq!(project.read(&format!("snapshots/{file}")), foreign);
    }
}

#[rstest]
#[case("false", true)]
#[case("", true)]
#[case("1", false)]
fn ci_is_told_as_insta_tells_it(#[case] ci: &str, #[case] is_left_for_review: bool) {
    let project = Project::new();
    project.write("s.yaml", GREETING);
    project.tableread("run s.yaml --snapshots .").env("CI", ci).assert().code(1);
    assert_eq!(project.path("ops/s.snap.new").exists(), is_left_for_review);
}

#[test]
fn a_selector_makes_no_orphans_of_the_projects_snapshots() {
    let project = Project::new();
    project.write("a.yaml", GREETING).write("b.yaml", GREETING);
    project.write("tableread.yaml", "scenarios: [a.yaml, b.yaml]");
    project.tableread("run --update-snapshots").assert().success();
    project.tableread("snapshots orphans a.yaml --delete").assert().success().stdout("0 orphans\n");
}
