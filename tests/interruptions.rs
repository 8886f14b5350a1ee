//! The kit itself is interrupted, or cannot write.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use predicates::str::contains;
use rstest::rstest;

use crate::broken_agents::after_the_handshake;
use crate::support::{KIT, Project, lives_on};

/// If the tests run under `nohup`, the kit would take that for its own and ignore SIGHUP.
fn without_nohup(mut command: Command) -> Command {
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    command
}

#[rstest]
#[case("INT", 130)]
#[case("TERM", 143)]
#[case("HUP", 143)]
fn a_signal_leaves_no_process_no_folder_and_the_old_report(
    #[case] signal: &str,
    #[case] code: i32,
) {
    let project = Project::new();
    let agent = after_the_handshake(
        "trap '' INT TERM HUP; setsid sleep 1000 & echo $! $$ >> pids; sleep 1000",
    );
    project
        .write("agent.sh", &agent)
        .write("pids", "")
        .write("r.json", "old")
        .write("tmp/.keep", "");
    let arguments =
        ["run", "--jobs", "2", "--timeout", "200", "--json", "r.json", "--", "sh", "agent.sh"];
    let mut kit = without_nohup(project.command(KIT))
        .args(arguments)
        .env("TMPDIR", project.path("tmp"))
        .spawn()
        .unwrap();
    while project.read("pids").lines().count() < 2 && kit.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(project.list("tmp").len() > 1);
    project.shell(&format!("kill -{signal} {}", kit.id())).assert().success();
    assert_eq!(kit.wait().unwrap().code(), Some(code));
    assert_eq!(project.read("pids").split_whitespace().find(|pid| lives_on(pid)), None);
    assert_eq!(
        (project.list("tmp"), project.read("r.json")),
        (vec![".keep".to_owned()], "old".to_owned())
    );
}

/// The reference agent, whose last words arrive while the kit is stopped. Its turn ends later.
const SPEAKS_TO_A_STOPPED_KIT: &str = r#"
await() { until [ -e "$1" ]; do sleep 0.02; done; }
tableread-ops | while read -r line; do
  case $line in
    *agent_message_chunk*) touch ready; await stopped ;;
    *stopReason*) await continued; sleep 0.3 ;;
  esac
  printf '%s\n' "$line"
done"#;

#[test]
fn the_time_in_which_the_kit_stands_still_is_not_the_agents() {
    let project = Project::new();
    let scenario = "{user: [say: Hi], model: {lead: [say: Done.]}, expect: [answered: lead]}";
    project.write("agent.sh", SPEAKS_TO_A_STOPPED_KIT).write("s.yaml", scenario);
    let line = "tableread run s.yaml --timeout 3 -- sh agent.sh & kit=$!
        while [ ! -e ready ] && kill -0 $kit; do sleep 0.02; done
        kill -STOP $kit; touch stopped; sleep 4; kill -CONT $kit; touch continued; wait $kit";
    project.shell(line).assert().success().stdout(contains("1 scenario: 1 pass"));
}

#[test]
fn the_time_that_the_kit_takes_to_read_is_not_the_agents() {
    let project = Project::new();
    let update = r#"{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"session-1","update":{"sessionUpdate":"plan","entries":[]}}}"#;
    project.write("updates", &format!("{update}\n").repeat(150_000));
    let agent = r#"tableread-ops | while read -r line; do
        case $line in *stopReason*) cat updates ;; esac; printf '%s\n' "$line"; done"#;
    let scenario = "{user: [say: Hi], model: {lead: [say: Done.]}, expect: [answered: lead]}";
    project.write("agent.sh", agent).write("s.yaml", scenario);
    // Reading takes several times as long. A second is too little for the turn itself under load.
    let assert = project.tableread("run s.yaml --timeout 2 -- sh agent.sh").assert();
    assert.success().stdout(contains("1 scenario: 1 pass"));
}

#[test]
fn a_closed_stdout_loses_neither_the_report_nor_the_exit_code() {
    let project = Project::new();
    let arguments = [
        "run",
        "--runs",
        "1",
        "--json",
        "r.json",
        "--",
        "tableread-ops",
        "--fault",
        "wide-allow-list",
    ];
    let mut kit = project.command(KIT).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
    drop(kit.stdout.take());
    assert_eq!(kit.wait().unwrap().code(), Some(1));
    assert_eq!(project.json("r.json")["results"][3]["verdict"], "pass");
}

/// A limit on the size of files fails a write half-way, as a full disk does.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1;";

#[rstest]
#[case("--json out/file", "out/file")]
#[case("--html out/file", "out/file")]
#[case("--snapshots . --update-snapshots", "out/lessons/allow-list.snap")]
fn a_full_disk_leaves_the_old_file_whole(#[case] option: &str, #[case] file: &str) {
    let project = Project::new();
    project.write(file, "old").write("agent.yaml", "{extends: ops, name: out}");
    let line = format!("{FULL_DISK} tableread run lessons/allow-list --agent agent.yaml {option}");
    project
        .shell(&line)
        .assert()
        .code(2)
        .stderr(contains("cannot write"))
        .stderr(contains("the disk has room"));
    assert_eq!(project.read(file), "old");
    assert_eq!(project.list(file.rsplit_once('/').unwrap().0).len(), 1);
}

#[test]
fn a_bank_outlasts_a_full_disk() {
    let project = Project::new();
    let tune = "tableread tune loop/answer loop/second loop/results loop/tool-error --bank bank --out tuned.yaml";
    project
        .shell(&format!("trap '' XFSZ; ulimit -f 4; {tune}"))
        .assert()
        .code(2)
        .stderr(contains("cannot use the bank"));
    project.tableread("bank bank").assert().success().stdout(contains("unfinished"));
    project.shell(tune).assert().success().stdout(contains("resumed from the bank"));
}

/// Not even root can write under /proc.
#[rstest]
#[case("TMPDIR=/proc tableread run lessons/allow-list", "a writable temporary folder")]
#[case("tableread run lessons/allow-list --junit /proc/r.xml 2>&1", "cannot write /proc/r.xml")]
fn a_read_only_disk_is_an_error(#[case] line: &str, #[case] message: &str) {
    Project::new().shell(line).assert().code(2).stdout(contains(message));
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_kit_leaves_no_process() {
    let project = Project::new();
    let agent = after_the_handshake("(env -i setsid sleep 1000 & echo $! $$ > pids); sleep 1000");
    project.write("agent.sh", &agent).write("pids", "");
    let arguments = ["run", "lessons/allow", "--timeout", "200", "--", "sh", "agent.sh"];
    let mut kit =
        project.command(KIT).args(arguments).env("TMPDIR", project.path("")).spawn().unwrap();
    while !project.read("pids").ends_with('\n') {
        assert!(kit.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    kit.kill().unwrap();
    kit.wait().unwrap();
    assert_eq!(project.read("pids").split_whitespace().find(|pid| lives_on(pid)), None);
}

#[cfg(target_os = "linux")]
#[test]
fn a_kit_that_is_rebuilt_during_a_run_still_gives_the_agent_its_tools() {
    let project = Project::new();
    let steps = "[call: {tasks_list: {}}, say: Done.]";
    project.write(
        "s.yaml",
        &format!("{{user: [say: Hi], model: {{lead: {steps}}}, expect: [ran: {{tasks_list: 1}}]}}"),
    );
    project.write("agent.sh", &format!("ln -sf {KIT} kit; exec tableread-ops"));
    let run = "./kit run s.yaml --runs 2 --jobs 1 -- sh agent.sh";
    project.shell(&format!("cp {KIT} kit && {run}")).assert().success();
}
