//! What a program gets of the caller's environment, and what reports show of it.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;

use crate::support::{GREETING, Project, stdout};

const SCRIPT: &str = "model: {lead: [{say: Hi, optional: true}]}";
const CALLERS: [(&str, &str); 7] = [
    ("STRIPE_SK", "withheld-1"),
    ("TABLEREAD_LIVE_KEY", "withheld-2"),
    ("OPENAI_API_KEY", "withheld-3"),
    ("BY_FLAG_A", "passed-1"),
    ("BY_PROJECT", "passed-2"),
    ("VIRTUAL_ENV", "passed-3"),
    ("OTEL_SDK_DISABLED", "passed-4"),
];

#[rstest]
#[case("run s.yaml")]
#[case("doctor")]
#[case("serve script.yaml")]
#[case("record --upstream http://127.0.0.1:9 --out r.yaml")]
fn a_program_gets_what_programs_need_and_what_is_named(#[case] command: &str) {
    let project = Project::new();
    project.write("s.yaml", GREETING).write("script.yaml", SCRIPT);
    project.write("tableread.yaml", "pass_env: [BY_PROJECT, OTEL_SDK_DISABLED]");
    let named = "--pass-env 'BY_FLAG_*' --pass-env 'TABLEREAD_*' --pass-env OPENAI_API_KEY";
    let line = format!("{command} {named} -- sh -c 'env > seen'");
    project.tableread(&line).envs(CALLERS).output().unwrap();
    let seen = project.read("seen");
    for (name, value) in CALLERS {
        assert_eq!(
            seen.contains(&format!("{name}={value}\n")),
            value.starts_with("passed"),
            "{name}"
        );
    }
    for set in ["OPENAI_AGENTS_DISABLE_TRACING=1\n", "GEMINI_API_BASE=http://127.0.0.1:"] {
        assert!(seen.contains(set), "{set}");
    }
}

#[test]
fn a_terminal_has_the_environment_of_its_agent() {
    let project = Project::new();
    let steps = "[call: {shell: {command: 'echo $OWN $NAMED [$STRIPE_SK] $HOME'}}, say: Done.]";
    let check = r"result: {of: shell, text: {matches: 'own named \[\] .*tableread-\w+/home'}}";
    let scenario = format!(
        "{{needs: workspace, agent_tools: [shell], user: [say: Hi], model: {{lead: {steps}}}, expect: [{check}]}}"
    );
    let manifest = "{extends: ops, env: {OWN: own}, pass_env: NAMED, scratch_home: true}";
    project.write("s.yaml", &scenario).write("agent.yaml", manifest);
    let mut run = project.tableread("run s.yaml --agent agent.yaml");
    run.envs(CALLERS).env("NAMED", "named").assert().success();
}

#[rstest]
#[case("run s.yaml", "these variables: STRIPE_SK, ")]
#[case("doctor", "these variables: STRIPE_SK, ")]
#[case("serve script.yaml", "STRIPE_SK")]
#[case("record --upstream http://127.0.0.1:9 --out r.yaml", "STRIPE_SK")]
fn a_program_that_fails_to_start_is_told_what_was_withheld(
    #[case] command: &str,
    #[case] names: &str,
) {
    let project = Project::new();
    project.write("s.yaml", GREETING).write("script.yaml", SCRIPT);
    project.write("agent.sh", ": ${STRIPE_SK?}");
    let assert =
        project.shell(&format!("tableread {command} -- sh agent.sh 2>&1")).envs(CALLERS).assert();
    assert
        .failure()
        .stdout(contains(names).and(contains("--pass-env")).and(contains("withheld-").not()));
}

/// It tells everyone its secrets: its log, the model and the user.
const BLABBER: &str = r#"
read -r _; echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1,"agentInfo":{"name":"a","version":"'$NAMED'"}}}'
read -r _; echo '{"jsonrpc":"2.0","id":2,"result":{"sessionId":"s"}}'
read -r _
ask() {
  echo '{"jsonrpc":"2.0","id":"m","method":"_tableread/model","params":{"dialect":"anthropic","body":{"model":"m","max_tokens":9,"system":"'"$1"'","messages":[{"role":"user","content":"Hi '"$1"'"}]}}}'
  read -r _
}
padding=$(printf '%0190d' 0)
ask "$padding CANARY-other"
ask "$padding $NAMED $*"
printf '%s\n' "$padding $NAMED" "$*" "$DB_PW $ROLE" >&2
echo '{"jsonrpc":"2.0","id":3,"error":{"code":1,"message":"'"$NAMED $*"'"}}'
read -r _
"#;

#[test]
fn no_output_holds_a_secret() {
    let project = Project::new();
    project.write("s.yaml", GREETING).write("agent.sh", BLABBER);
    let outputs =
        "--json out/r.json --timelines --junit out/r.xml --markdown out/r.md --html out/r.html";
    let named = "--pass-env NAMED --pass-env DB_PW --pass-env ROLE";
    let agent =
        r#"sh agent.sh --api-key=CANARY-secret2 -k "$GITHUB_TOKEN" db://me:CANARY-secret3@db"#;
    let line = format!("tableread run s.yaml --shard 1/1 --trace out {outputs} {named} -- {agent}");
    let variables = [
        ("NAMED", "CANARY-secret1-and-the-rest"),
        ("DB_PW", "hunter"),
        ("ROLE", "end_turn"),
        ("GITHUB_TOKEN", "CANARY-secret4"),
    ];
    let assert = project.shell(&line).envs(variables).assert().code(1);
    let request = project.tableread("trace out/agent/s.json --request 1").assert().success();
    let files = ["r.json", "r.xml", "r.md", "r.html", "agent/s.json"];
    let files = files.map(|file| project.read(&format!("out/{file}")));
    for text in files.into_iter().chain([stdout(&assert), stdout(&request)]) {
        assert!(text.contains("[$NAMED]") && text.contains("[secret]"), "{text}");
        let leak = ["CANARY-s", "secret1", "secret2", "hunter"]
            .into_iter()
            .find(|leak| text.contains(leak));
        assert_eq!(leak, None, "{text}");
    }
}

#[test]
fn a_secret_that_is_a_word_of_the_format_leaves_a_trace_that_opens() {
    let project = Project::new();
    project.write("s.yaml", GREETING);
    let mut run = project.tableread("run s.yaml --trace . --pass-env DB_PW");
    run.env("DB_PW", "user").assert().success();
    project.tableread("trace ops/s.json").assert().success().stdout(contains("Hi"));
}

#[test]
fn a_masked_trace_gives_its_requests_whole() {
    let project = Project::new();
    let steps = r#"[call: {tasks_list: {}}, call: {tasks_list: {}}, say: Done]"#;
    project.write(
        "s.yaml",
        &GREETING.replace("Hi", "My secret").replace(r#"[{"say": "Done"}]"#, steps),
    );
    let mut run = project.tableread("run s.yaml --trace . --pass-env DB");
    run.env("DB", "db://me:secret@db").assert().success();
    let request = stdout(&project.tableread("trace ops/s.json --request 2").assert().success());
    let request: serde_json::Value = serde_json::from_str(&request).unwrap();
    assert_eq!(request["body"]["messages"].as_array().unwrap().len(), 5, "{request}");
    assert!(request["body"].to_string().contains("My [secret]\""), "{request}");
}

#[test]
fn a_mask_turns_no_verdict() {
    let project = Project::new();
    project.write("s.yaml", &GREETING.replace("Done", "some-value").replace("holds", "lacks"));
    let assert =
        project.tableread("run s.yaml --pass-env NAMED").env("NAMED", "some-value").assert();
    assert.code(1).stdout(contains("[$NAMED]").and(contains("some-value").not()));
}

#[test]
fn a_rust_test_gets_the_same_table() {
    let model = tableread::Model::from_yaml(SCRIPT).unwrap();
    let variables: std::collections::HashMap<_, _> = model.env().into_iter().collect();
    assert_eq!(variables["GEMINI_API_BASE"], model.url());
    assert_eq!(variables["OPENAI_AGENTS_DISABLE_TRACING"], "1");
    let _ = model.outcome();
}

#[rstest]
#[case("run --agent bad.yaml")]
#[case("run --agent .env")]
#[case("run --pass-env MY_TOKEN=CANARY-secret")]
fn an_error_quotes_no_credential(#[case] arguments: &str) {
    let project = Project::new();
    project.write("bad.yaml", "command: agent --api-key CANARY-secret");
    project.write(".env", "MY_TOKEN=CANARY-secret");
    let assert = project.tableread(arguments).assert();
    assert.code(2).stderr(contains("[secret]").and(contains("CANARY").not()));
}

#[test]
fn a_snapshot_does_not_depend_on_what_a_variable_happens_to_hold() {
    let project = Project::new();
    project.write("s.yaml", &GREETING.replace("Done", "production"));
    let run = "run s.yaml --snapshots . --pass-env STAGE";
    let update = format!("{run} --update-snapshots");
    project.tableread(&update).env("STAGE", "production").assert().success();
    project.tableread(run).env("STAGE", "development").assert().success();
}
