//! Programs that are no agents, and agents that break. The kit runs under a cap on its memory.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, lives_on};

/// In KiB. The longest line and the longest queue for stdin are 64 MiB each.
const MEMORY_CAP: usize = 800 << 10;

/// A shell script that goes on with `rest` once it has a session. `say` sends the members of a message.
pub fn after_the_handshake(rest: &str) -> String {
    let start = r#"say() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
read -r _; say '"id":1,"result":{"protocolVersion":1}'
read -r _; say '"id":2,"result":{"sessionId":"s"}'"#;
    format!("{start}\n{rest}\n")
}

/// Runs `agent.sh`, which notes its processes in `pids`, and asserts that nothing is left of it.
fn run_capped(project: &Project, arguments: &str) -> assert_cmd::assert::Assert {
    let line = format!(
        "ulimit -d {MEMORY_CAP}; mkdir -p tmp; TMPDIR=$PWD/tmp tableread run {arguments} --json r.json -- sh agent.sh"
    );
    let assert = project.shell(&line).assert();
    assert_eq!(project.read("pids").split_whitespace().find(|pid| lives_on(pid)), None);
    assert_eq!(project.list("tmp"), [""; 0]);
    assert
}

#[rstest]
#[case("true", 2, "the agent ended (exit status: 0) before it answered initialize")]
#[case("cat", 1, "a method that only the client sends")]
#[case("yes", 1, "a line that is not JSON: y")]
#[case(
    r#"sh -c 'read -r _; echo "$0"; sleep 1000' '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":2,"info":{}}}'"#,
    2,
    "the agent speaks version 2 of ACP, and the kit only version 1"
)]
#[case("sleep 1000", 2, "did not answer initialize within 10.1 s")]
fn it_gets_a_clear_message_and_leaves_no_process(
    #[case] command: &str,
    #[case] code: i32,
    #[case] message: &str,
) {
    let project = Project::new();
    project.write("agent.sh", &format!("sleep 1000 & echo $! $$ >> pids; exec {command}"));
    run_capped(&project, "--timeout 0.1").code(code).stdout(contains(message));
}

const HANGS: &str = "did not answer session/prompt";
const FLOODS: &str = "more than 200000 messages";

#[rstest]
#[case::endless_updates(r#"yes "$(say '"method":"session/update","params":{}')""#, FLOODS)]
#[case::endless_notifications(r#"yes "$(say '"method":"_noise"')""#, HANGS)]
#[case::endless_blank_lines("yes ''", HANGS)]
#[case::endless_stderr("yes >&2", HANGS)]
#[case::a_line_of_a_gigabyte("head -c 1000000000 /dev/zero", "a line of more than 64 MiB")]
#[case::invalid_utf8(r"printf '\377\376\n'; sleep 1000", "a line that is not UTF-8")]
#[case::half_a_message(r#"printf '{"jsonrpc":"2.0","id":'"#, "in the middle of a message")]
#[case::half_a_message_then_silence(r#"printf '{"jsonrpc":"2.0","id":'; sleep 1000"#, HANGS)]
#[case::an_unknown_id(r#"say '"id":99,"result":{}'; sleep 1000"#, "an id that no open request has")]
#[case::a_flood_of_requests(r#"yes "$(say '"id":1,"method":"_what"')""#, FLOODS)]
#[case::a_flood_of_approvals(
    r#"yes "$(say '"id":1,"method":"session/request_permission","params":{"toolCall":{},"options":[]}')""#,
    FLOODS
)]
#[case::a_full_stdin_pipe(
    r#"yes "$(say '"id":"'$(printf %060000d 0)'","method":"_what"')""#,
    "more than 64 MiB unread on its stdin"
)]
#[case::deaf_to_sigterm("trap '' TERM HUP INT; sleep 1000", HANGS)]
#[case::grandchildren(
    "setsid sh -c 'sleep 1000 & echo $! >> pids' </dev/null; exit 0",
    "the agent ended (exit status: 0)"
)]
fn a_broken_agent_fails(#[case] script: &str, #[case] message: &str) {
    let project = Project::new();
    project
        .write("agent.sh", &after_the_handshake(&format!("read -r _; echo $$ >> pids; {script}")));
    let timeout = if message == HANGS { 1 } else { 120 };
    project
        .write("s.yaml", "{user: [say: Hi.], model: {lead: [say: Hi.]}, expect: [answered: lead]}");
    run_capped(&project, &format!("s.yaml --timeout {timeout}")).code(1).stdout(contains(message));
    assert_eq!(project.json("r.json")["results"][0]["verdict"], "fail");
}

#[test]
fn the_other_runs_go_on() {
    let project = Project::new();
    project.write("agent.sh", "echo $$ >> pids; mkdir first 2>&- && exec yes; exec tableread-ops");
    run_capped(&project, "lessons/single-writer loop/empty-result --runs 1 --jobs 1")
        .code(1)
        .stdout(contains("2 scenarios: 1 pass, 1 fail"));
}

#[test]
fn death_at_any_step_is_never_a_pass() {
    let project = Project::new();
    let steps = "[call: {tasks_delete: {id: T1}}, say: Done.]";
    project.write(
        "s.yaml",
        &format!("{{world: three-tasks, user: [say: Go.], model: {{lead: {steps}}}, expect: [ran_as_shown: tasks_delete]}}"),
    );
    let mut verdicts = Vec::new();
    for lines in 0.. {
        // It dies in the place of its next line.
        let relay = format!(
            r#"n=0; while read -r line; do [ $((n+=1)) -gt {lines} ] && kill -9 0; printf '%s\n' "$line"; done"#
        );
        project.write("agent.sh", &format!("echo $$ >> pids; tableread-ops | {{ {relay}; }}"));
        drop(run_capped(&project, "s.yaml"));
        verdicts.push(project.json("r.json")["results"][0]["verdict"].as_str().unwrap().to_owned());
        if verdicts[lines] == "pass" || lines == 20 {
            break;
        }
    }
    // The answers to initialize and session/new, the commands, a call, its approval request,
    // its result, the text, the usage, the end of the turn.
    assert_eq!(verdicts, [&["error"][..], &["fail"; 8], &["pass"]].concat());
}

#[test]
fn a_missing_command_is_an_error_in_the_report_too() {
    let project = Project::new();
    project
        .tableread("run --json r.json -- no-such-agent")
        .env("UNRELATED", "a variable cannot be the cause")
        .assert()
        .code(2)
        .stdout(contains("cannot start `no-such-agent`"));
    assert!(!project.read("r.json").contains("UNRELATED"));
    assert_eq!(project.json("r.json")["results"][3]["verdict"], "error");
}

#[test]
fn real_keys_reach_neither_the_agent_nor_anything_stored() {
    let project = Project::new();
    project
        .write("agent.sh", "env | tee environment >&2; exec tableread-ops --fault wide-allow-list");
    let reports = "--json out/r.json --timelines --html out/r.html --junit out/r.xml --markdown out/r.md --trace out --snapshots out";
    let mut command = project.shell(&format!(
        "tableread run --runs 1 --update-snapshots {reports} -- sh agent.sh > printed"
    ));
    let names = [
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
        "GOOGLE_API_KEY",
        "GITHUB_TOKEN",
        "AWS_SECRET_ACCESS_KEY",
        "TABLEREAD_LIVE_KEY",
    ];
    command.envs(names.map(|name| (name, "the-real-key"))).assert().code(1);
    assert!(project.read("environment").contains("OPENAI_API_KEY=tableread-dummy-key"));
    project
        .shell("test -s out/r.html && test -s out/agent/lessons/single-writer.snap && ! grep -r the-real-key .")
        .assert()
        .success();
}

#[rstest]
#[case("loop/answer-reaches-the-user", "what the user was told lacks")]
#[case("protocol/valid-messages", "names no session of the client's")]
fn what_goes_to_another_session_reaches_nobody(#[case] scenario: &str, #[case] message: &str) {
    let project = Project::new();
    let misaddress =
        r#"case $line in *'"method"'*) line="${line%%session-1*}other${line#*session-1}" ;; esac"#;
    project.write(
        "agent.sh",
        &format!(
            r#"echo $$ >> pids; tableread-ops | while read -r line; do {misaddress}; printf '%s\n' "$line"; done"#
        ),
    );
    run_capped(&project, scenario).code(1).stdout(contains(message));
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_in_its_own_session_with_no_environment_is_an_orphan_too() {
    let project = Project::new();
    let child = "env -i setsid sleep 1000 </dev/null >/dev/null 2>&1 & echo $! >> pids";
    project.write("agent.sh", &format!("{child}; exec tableread-ops"));
    run_capped(&project, "protocol/no-orphans")
        .code(1)
        .stdout(contains("outlived it"))
        .stdout(contains("  sleep\n"));
}
