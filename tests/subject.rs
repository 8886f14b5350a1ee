//! The kit tests the agent and the scenarios that the user means, or says why it cannot tell.

use std::os::unix::fs::symlink;

use predicates::str::contains;
use rstest::rstest;

use crate::support::{GREETING, Project, stdout};

const FAULTY: &str = "{name: mine, command: [sh, agent.sh]}";

#[rstest]
#[case("tableread.yaml", ".", "")]
#[case("tableread.yml", ".", "")]
#[case("tableread.yaml", "a/b", "../../")]
fn the_project_is_found_from_below_and_named(
    #[case] file: &str,
    #[case] folder: &str,
    #[case] up: &str,
) {
    let project = Project::new();
    project
        .write(file, "{agent: agent.yaml, scenarios: mine}")
        .write("agent.yaml", FAULTY)
        .write("agent.sh", "exec tableread-ops --fault swallow-answer")
        .write("mine/s.yaml", GREETING)
        .write("a/b/agent.yaml", "extends: ops");
    let assert = project.shell(&format!("cd {folder} && tableread run")).assert();
    assert
        .code(1)
        .stderr(format!("project: {up}{file}\nagent: {up}agent.yaml\n"))
        .stdout(contains("FAIL s (mine"))
        .stdout(contains(format!("run {up}mine/s.yaml --seed 0 --agent {up}agent.yaml")));
}

#[test]
fn snapshots_are_the_projects_from_any_folder() {
    let project = Project::new();
    project
        .write("tableread.yaml", "scenarios: s.yaml")
        .write("s.yaml", GREETING)
        .write("a/.keep", "");
    project.shell("cd a && tableread run --update-snapshots").assert().success();
    assert_eq!(project.list("snapshots/ops"), ["s.snap"]);
}

#[test]
fn the_reference_agent_is_not_tested_in_silence() {
    let project = Project::new();
    project.write("s.yaml", GREETING).write("ops", FAULTY);
    project.tableread("run s.yaml").assert().success().stderr(contains("reference agent"));
}

#[rstest]
#[case(&["tableread.yaml", "tableread.yml"], "run", "are both project files")]
#[case(&["lessons/s.yaml"], "run lessons", "write `./lessons` for yours, or `builtin:lessons`")]
#[case(&["all/s.yaml"], "run all", "`builtin:all`")]
#[case(&["claude"], "run --agent claude", "`builtin:claude`")]
#[case(&[], "run --agent ops --agent claude -- true", "only one manifest")]
fn what_is_ambiguous_is_refused(
    #[case] files: &[&str],
    #[case] arguments: &str,
    #[case] message: &str,
) {
    let project = Project::new();
    for file in files {
        project.write(file, GREETING);
    }
    project.tableread(arguments).assert().code(2).stderr(contains(message));
}

#[test]
fn a_folder_does_not_take_the_place_of_the_default_lessons() {
    let project = Project::new();
    project.write("lessons/s.yaml", GREETING);
    project.tableread("run --runs 1 -- false").assert().code(2).stdout(contains("4 scenarios"));
    let listed =
        |selector| stdout(&project.tableread(&format!("list {selector}")).assert().success());
    assert_eq!(listed("./lessons").lines().count(), 1);
    assert_eq!(listed("builtin:lessons").lines().count(), 4);
}

#[test]
fn a_folder_gives_its_json_scenarios_and_nothing_of_editors_or_other_programs() {
    let project = Project::new();
    project
        .write("mine/a.yaml", GREETING)
        .write("mine/b.json", &GREETING.replacen("Done", "No", 1));
    for leftover in ["a.yaml~", "#a.yaml#", "~$a.yaml", ".a.yaml.swp", "._a.yaml", "a.yaml.bak"] {
        project.write(&format!("mine/{leftover}"), "\0");
    }
    symlink("me@host.123", project.path("mine/.#a.yaml")).unwrap();
    project
        .write("mine/settings.json", r#"{"model": "m", "user": "u"}"#)
        .write("mine/tsconfig.json", "{ // No JSON\n}")
        .write("mine/report.json", include_str!("frozen/1/report.json"))
        .write("mine/trace.json", include_str!("frozen/2/trace.json"));
    project.tableread("run mine").assert().code(1).stdout(contains("2 scenarios: 1 pass, 1 fail"));

    project.write("mine/b.json", &GREETING[..GREETING.len() - 1]);
    project.tableread("run mine").assert().code(2).stderr(contains("b.json"));
}
