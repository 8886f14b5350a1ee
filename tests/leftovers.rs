//! No process and no folder outlasts the kit, and what the kit runs out of is not the agent's fault.

use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;

use crate::support::{GREETING, KIT, Project, lives_on, until};

const SERVE: &str = "serve script.yaml";
const RECORD: &str = "record --upstream http://127.0.0.1:9 --out r.yaml";

fn project() -> Project {
    let project = Project::new();
    project.write("script.yaml", "model: {lead: [{say: Hi, optional: true}]}");
    project.write("s.yaml", GREETING).write("pids", "").write("tmp/tableread-mine/file", "");
    project
}

/// Starts `line`, and returns once its program has written `pids`.
fn started(project: &Project, line: &str) -> std::process::Child {
    let mut shell = project.command("sh");
    shell.args(["-c", line]).env("TMPDIR", project.path("tmp")).stdout(Stdio::null());
    let kit = shell.spawn().unwrap();
    until(|| project.read("pids").ends_with('\n'));
    kit
}

fn signal(project: &Project, name: &str, kit: &std::process::Child) {
    project.shell(&format!("kill -{name} {}", kit.id())).assert().success();
}

fn survivor(project: &Project) -> Option<String> {
    project.read("pids").split_whitespace().find(|pid| lives_on(pid)).map(String::from)
}

#[rstest]
fn a_command_gets_the_signal_and_its_tree_is_ended(
    #[values(SERVE, RECORD)] command: &str,
    #[values(("INT", 130), ("QUIT", 131), ("TERM", 143))] (name, code): (&str, i32),
) {
    let project = project();
    let script = format!(
        "trap 'sleep 0.2; touch cleaned; exit' {name}; sleep 1000 & echo $! $$ > pids; wait"
    );
    project.write("app.sh", &script);
    let mut kit = started(&project, &format!("exec {KIT} {command} -- sh app.sh"));
    signal(&project, name, &kit);
    assert_eq!(kit.wait().unwrap().code(), Some(code));
    assert!(project.path("cleaned").exists());
    assert_eq!(survivor(&project), None);
}

#[rstest]
#[case::that_mostly_waits("bash", "INT", 130)]
#[case::that_dies_at_once("sh", "QUIT", 131)]
fn a_program_behind_a_shell_gets_the_signal_and_cleans_up(
    #[case] shell: &str,
    #[case] name: &str,
    #[case] code: i32,
) {
    let project = project();
    let script = format!(
        "trap 'sleep 0.2; touch cleaned; exit' {name}; echo $$ > pids; while :; do sleep 0.1; done"
    );
    project.write("app.sh", &script);
    let mut kit = started(&project, &format!("exec {KIT} {SERVE} -- {shell} -c 'sh app.sh; true'"));
    signal(&project, name, &kit);
    assert_eq!((kit.wait().unwrap().code(), project.path("cleaned").exists()), (Some(code), true));
}

#[test]
fn a_second_signal_ends_a_command_that_will_not_stop() {
    let project = project();
    project.write("app.sh", "trap 'touch asked' TERM; echo $$ > pids; while :; do sleep 0.1; done");
    let mut kit = started(&project, &format!("exec {KIT} {SERVE} -- sh app.sh"));
    signal(&project, "TERM", &kit);
    until(|| project.path("asked").exists());
    signal(&project, "INT", &kit);
    assert_eq!((kit.wait().unwrap().code(), survivor(&project)), (Some(143), None));
}

#[test]
fn a_second_signal_ends_what_outlives_the_command() {
    let project = project();
    let script = "trap : QUIT; trap 'touch waited' TERM; echo $PPID > shell; echo $$ > pids; while :; do sleep 0.1; done";
    project.write("app.sh", script);
    let mut kit = started(&project, &format!("exec {KIT} {SERVE} -- sh -c 'sh app.sh; true'"));
    signal(&project, "QUIT", &kit);
    until(|| !lives_on(project.read("shell").trim()));
    signal(&project, "INT", &kit);
    assert_eq!((kit.wait().unwrap().code(), survivor(&project)), (Some(131), None));
    assert!(!project.path("waited").exists());
}

#[rstest]
fn what_a_command_leaves_running_is_ended(#[values(SERVE, RECORD)] command: &str) {
    let project = project();
    project.write("app.sh", "trap '' TERM; sleep 1000 > /dev/null 2>&1 & echo $! > pids");
    project.tableread(&format!("{command} -- sh app.sh")).output().unwrap();
    assert!(!project.read("pids").is_empty());
    assert_eq!(survivor(&project), None);
}

#[rstest]
#[case("serve script.yaml -- sh app.sh")]
#[case("run s.yaml -- sh app.sh tableread-ops")]
fn nohup_holds_for_the_kit_and_its_program(#[case] command: &str) {
    let project = project();
    let script = "echo $$ > pids; until [ -e go ]; do sleep 0.02; done; kill -HUP $$; touch went; exec \"$@\"";
    project.write("app.sh", script);
    let mut kit = started(&project, &format!("exec nohup {KIT} {command}"));
    signal(&project, "HUP", &kit);
    project.write("go", "");
    assert_ne!(kit.wait().unwrap().code(), Some(143));
    assert!(project.path("went").exists());
}

#[rstest]
#[case("run s.yaml", "KILL")]
#[case("run s.yaml", "QUIT")]
#[case(SERVE, "KILL")]
fn a_killed_kit_leaves_nothing_past_the_next_run(#[case] command: &str, #[case] name: &str) {
    let project = project();
    project.write("app.sh", "sleep 1000 & echo $! $$ > pids; wait");
    let mut kit = started(&project, &format!("exec {KIT} {command} -- sh app.sh"));
    let next_run =
        || project.tableread("run s.yaml").env("TMPDIR", project.path("tmp")).assert().success();
    let in_use = project.list("tmp");
    next_run();
    assert_eq!(project.list("tmp"), in_use);
    signal(&project, name, &kit);
    kit.wait().unwrap();
    assert_eq!(survivor(&project), None);
    next_run();
    assert_eq!(project.list("tmp"), ["tableread-mine"]);
}

#[test]
fn more_jobs_than_the_limit_on_files_allows_wait_their_turn() {
    let project = project();
    let line = "ulimit -n 256; TMPDIR=$PWD/tmp tableread run s.yaml --runs 40 --jobs 40";
    project.shell(line).assert().success();
    assert_eq!(project.list("tmp"), ["tableread-mine"]);
}

#[test]
fn running_out_of_files_is_the_kits_error() {
    let project = project();
    project.write("agent.sh", r#"port=${OPENAI_BASE_URL##*:}
for _ in 1 2 3 4 5 6 7 8; do
  (for _ in 1 2 3 4 5 6 7 8; do exec {socket}<> "/dev/tcp/127.0.0.1/${port%/v1}"; done; sleep 1000) &
done
wait"#);
    let assert = project.shell("ulimit -n 48; tableread run s.yaml -- bash agent.sh").assert();
    assert.code(2).stdout(contains("ran out of open files").and(contains("ulimit -n")));
}
