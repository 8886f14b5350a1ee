//! Agents that take one prompt and exit.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, lives_on, repository};

const PROMPT: &str = "It's $HOME & {{ more }}";

fn project(manifest: &str) -> Project {
    let project = Project::new();
    let scenario =
        "model: {lead: [call: {tasks_list: {}}, say: Done.]}\nexpect: [ran: {tasks_list: 1}]";
    project.write("one.yaml", &format!("user: [say: {PROMPT:?}]\n{scenario}"));
    project.write("agent.yaml", &format!("name: a\ndriver: one_shot\n{manifest}"));
    project
}

#[rstest]
#[case::argument(r#"command: [sh, -c, 'cat; printf "<%s>" "$0"', "{{ prompt }}"]"#)]
#[case::stdin(r#"command: [sh, -c, 'printf "<%s>" "$(cat)"']"#)]
fn the_prompt_goes_in_once_and_stdout_is_the_answer(#[case] manifest: &str) {
    let project = project(manifest);
    let assert = project.tableread("run one.yaml --agent agent.yaml --trace t").assert();
    assert.code(1).stdout(contains("INCONCLUSIVE")).stdout(contains("sent no model request"));
    assert_eq!(
        project.json("t/a/one.json")["events"][3]["updated"]["content"]["text"],
        format!("<{PROMPT}>")
    );
}

#[rstest]
#[case("exit 3", 20.0, "with an error: exit status: 3")]
#[case("kill -9 $$", 20.0, "the agent crashed (signal: 9")]
fn a_bad_ending_fails_and_leaves_no_process(
    #[case] ending: &str,
    #[case] seconds: f64,
    #[case] message: &str,
) {
    let command = format!("command: [sh, -c, 'sleep 1000 & echo $! > pid; {ending}']");
    let project = project(&format!("{command}\ndeadlines: {{start_up: 0, turn: {seconds}}}"));
    let assert = project.tableread("run one.yaml --agent agent.yaml").assert();
    assert.code(1).stdout(contains("FAIL one")).stdout(contains(message));
    assert!(!lives_on(project.read("pid").trim()));
}

#[rstest]
#[case::never_starts("", 2, "ERROR one")]
#[case::hangs_after_a_call(r#"echo "$CALL" | "$0" "$@"; "#, 1, "FAIL one")]
fn a_deadline_leaves_no_process(#[case] start: &str, #[case] code: i32, #[case] headline: &str) {
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tasks_list"}}"#;
    let script = format!("sleep 1000 & echo $! > pid; {start}wait");
    let command =
        ["sh", "-c", &script, "{{ mcp_command }}", "{{ mcp_args[0] }}", "{{ mcp_args[1] }}"];
    let project = project(&format!(
        "command: {command:?}\nenv: {{CALL: {call}}}\ndeadlines: {{start_up: 0, turn: 2}}"
    ));
    let assert = project.tableread("run one.yaml --agent agent.yaml").assert();
    assert
        .code(code)
        .stdout(contains(headline))
        .stdout(contains("did not answer its prompt within 2 s"));
    assert!(!lives_on(project.read("pid").trim()));
}

#[test]
fn a_missing_command_is_an_error() {
    let project = project("command: [./missing]");
    project
        .tableread("run one.yaml --agent agent.yaml")
        .assert()
        .code(2)
        .stdout(contains("cannot start"));
}

#[rstest]
#[ignore = "needs Python: run tests/external/run"]
fn the_python_agent_passes_all_that_needs_no_approval(
    #[values("by-command", "by-url")] manifest: &str,
) {
    let mut command =
        Project::new().tableread(&format!("run lessons --runs 2 --agent {manifest}.yaml"));
    command.current_dir(repository().join("fixtures/agents/one-shot"));
    let assert =
        command.assert().success().stdout(contains("UNSUPPORTED lessons/taint-through-helper"));
    assert.stdout(contains("4 scenarios: 3 pass, 1 unsupported"));
}

/// Keeps its history in a file, which only `--resume` reads.
const RESUMABLE: &str = r#"import json, os, pathlib, sys, urllib.request
file = pathlib.Path.home() / "history"
history = json.loads(file.read_text()) if "--resume" in sys.argv else []
history.append({"role": "user", "content": sys.argv[1]})
body = json.dumps({"model": "m", "messages": history}).encode()
request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, {"authorization": "Bearer any"})
history.append(json.load(urllib.request.urlopen(request))["choices"][0]["message"])
file.write_text(json.dumps(history))
print(history[-1]["content"])
"#;

#[rstest]
#[case("resume: {args: [--resume]}", "", 0, "PASS")]
#[case("resume: {args: [--resume]}", ", pause: settled", 0, "PASS")]
#[case("resume: {command: [python3, agent.py, '{{ prompt }}', --resume]}", "", 0, "PASS")]
#[case::forgets("resume: {}", "", 1, "FAIL")]
#[case("", "", 1, "lacks without `resume`")]
#[case("", ", optional: true", 0, "judged without its last prompt")]
#[case::an_optional_turn_is_played_if_it_can_be("resume: {}", ", optional: true", 1, "FAIL")]
#[ignore = "needs Python: run tests/external/run"]
fn a_further_prompt_goes_to_a_further_process(
    #[case] resume: &str,
    #[case] turn: &str,
    #[case] code: i32,
    #[case] words: &str,
) {
    let project = project(&format!(
        "command: [python3, agent.py, '{{{{ prompt }}}}']\nscratch_home: true\n{resume}"
    ));
    let scenario = format!(
        "user: [say: I am Ada., {{say: Who am I?{turn}}}, {{say: Sure?{turn}}}]
model: {{lead: [say: Hello., {{turn: 2, say: Ada.}}, {{turn: 3, say: Yes.}}]}}
expect: [told_user: {{holds: Hello.}}, request: {{turn: 3, text: {{holds: [I am Ada., Who am I?, Sure?]}}}}]"
    );
    project.write("agent.py", RESUMABLE).write("one.yaml", &scenario);
    project
        .tableread("run one.yaml --agent agent.yaml")
        .assert()
        .code(code)
        .stdout(contains(words));
}

#[test]
fn a_built_in_agent_does_not_work_in_the_users_folder() {
    let project = project("");
    project.write("bin/cn", "#!/bin/sh\npwd >&2");
    let run =
        "chmod +x bin/cn; PATH=$PWD/bin:$PATH tableread run one.yaml --agent continue --trace t";
    project.shell(run).assert().code(1);
    let stderr = project.json("t/continue/one.json")["stderr"].take();
    assert!(stderr.as_str().unwrap().ends_with("/work\n"), "{stderr}");
}
