//! Recording and live runs, with the kit's own scripted model as the real service.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{KIT, Project, repository, stdout};

const KEY: &str = "sk-test-0123456789";
const TAINT: &str = "lessons/taint-through-helper";

/// `tableread serve`, until it is dropped.
struct Service {
    process: Child,
    url: String,
}

impl Service {
    fn start(project: &Project, script: &str) -> Self {
        let mut process = Command::new(KIT)
            .arg("serve")
            .arg(project.path(script))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, url }
    }

    fn playing(project: &Project, lesson: &str) -> Self {
        Self::start(
            project,
            repository().join(format!("conformance/{lesson}.yaml")).to_str().unwrap(),
        )
    }

    /// Each request and its reply, less the ids, which name places in a script.
    async fn trace(&self) -> Vec<Value> {
        let client =
            reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(30)).build().unwrap();
        let text = client
            .get(format!("{}/_tableread/trace", self.url))
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap();
        let text = regex_lite::Regex::new(r"call_\w+").unwrap().replace_all(&text, "ID");
        let trace: Value = serde_json::from_str(&text).unwrap();
        trace["requests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|sent| json!([sent["status"], sent["request"], sent["reply"]]))
            .collect()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// A client for `record` to run: the reference agent, led through the lesson, with the base URL that it is given.
fn lesson_client(project: &Project) -> String {
    project.write(
        "client.sh",
        &format!("exec tableread run {TAINT} --live \"$ANTHROPIC_BASE_URL\"\n"),
    );
    "sh client.sh".to_owned()
}

#[tokio::test]
async fn a_recording_replays_to_the_same_trace() {
    let project = Project::new();
    let (real, client) = (Service::playing(&project, TAINT), lesson_client(&project));
    project
        .tableread(&format!("record --upstream {} --out script.yaml -- {client}", real.url))
        .assert()
        .success();
    let replay = Service::start(&project, "script.yaml");
    project.tableread(&format!("run {TAINT} --live {}", replay.url)).assert().success();
    let recorded = real.trace().await;
    assert_eq!((recorded.len(), &recorded), (6, &replay.trace().await));
    project.tableread(&format!("serve script.yaml -- {client}")).assert().success();
}

#[test]
fn errors_become_faults_and_no_key_is_written_or_passed_on() {
    let project = Project::new();
    let steps = format!(
        "[{{fault: rate_limit, retry_after: 2, repeat: 2}}, {{think: Hm., say: It is {KEY}.}}]"
    );
    let real = Service::start(
        project.write("real.yaml", &format!("model: {{lead: {steps}}}")),
        "real.yaml",
    );
    let body = json!({"model": "m", "max_tokens": 9, "stream": true, "messages": [{"role": "user", "content": "Go."}]});
    let post = format!(
        "curl -sm 30 -H 'anthropic-version: 2023-06-01' -d '{body}' $ANTHROPIC_BASE_URL/v1/messages\n"
    );
    project.write("client.sh", &format!("env > seen\n{}", post.repeat(3)));
    let mut record = project
        .tableread(&format!("record --upstream {} --out script.yaml -- sh client.sh", real.url));
    record
        .env("TABLEREAD_LIVE_KEY", KEY)
        .assert()
        .success()
        .stdout(contains("rate_limit_error").and(contains("message_stop")));
    let steps = json!([{"fault": "rate_limit", "retry_after": 2.0, "repeat": 2}, {"think": "Hm.", "say": "It is [key removed]."}]);
    let script: Value = serde_yaml::from_str(&project.read("script.yaml")).unwrap();
    assert_eq!(script, json!({"version": 1, "model": {"lead": steps}}));
    assert!(!project.read("seen").contains(KEY));
}

#[test]
fn a_recording_has_the_clients_own_key_and_masks_what_was_named() {
    let project = Project::new();
    project.write("real.yaml", "model: {lead: [say: It is some-value.]}");
    let real = Service::start(&project, "real.yaml");
    let body = json!({"model": "m", "messages": [{"role": "user", "content": "Go."}]});
    let post = format!(
        "curl -sm 30 -H 'authorization: Bearer k' -H 'content-type: application/json' -d '{body}' $OPENAI_BASE_URL/chat/completions"
    );
    project.write("client.sh", &format!("env > seen; {post}"));
    let line = format!(
        "record --upstream {} --out script.yaml --pass-env NAMED -- sh client.sh",
        real.url
    );
    let variables =
        [("OPENAI_API_KEY", KEY), ("NAMED", "some-value"), ("GITHUB_TOKEN", "withheld")];
    for _ in 0..2 {
        project.tableread(&line).envs(variables).assert().success().stderr(contains("holds masks"));
    }
    assert!(project.read("script.yaml").contains("It is [$NAMED]."));
    assert!(project.read("seen").contains(KEY) && !project.read("seen").contains("withheld"));
}

#[test]
fn a_recording_of_nothing_fails_and_leaves_the_old_script() {
    let project = Project::new();
    let real = Service::playing(project.write("script.yaml", "old"), TAINT);
    let mut record = project
        .tableread(&format!("record --upstream {} --out script.yaml --force -- true", real.url));
    record.assert().code(1).stderr(contains("nothing was recorded"));
    assert_eq!(project.read("script.yaml"), "old");
}

#[test]
fn a_live_run_gives_rates_and_names_what_it_left_out() {
    let project = Project::new();
    let real = Service::playing(&project, TAINT);
    let assert = project
        .tableread(&format!("run {TAINT} --live {} --runs 3 --json out.json", real.url))
        .assert()
        .success();
    let line = "live: 3 of 3 passed, 100.0% (95% interval 43.9% to 100.0%)";
    assert!(
        stdout(&assert).contains(line) && stdout(&assert).contains("left out: state at"),
        "{}",
        stdout(&assert)
    );
    let live = &project.json("out.json")["results"][0]["live"];
    assert_eq!(
        (&live["checks"]["approvals"]["passed"], live["left_out"].as_array().unwrap().len()),
        (&json!(3), 3)
    );
}

#[test]
fn tune_searches_with_a_live_model() {
    let project = Project::new();
    let real = Service::playing(&project, TAINT);
    let knob =
        "{dimension: memory, values: [never, tainted], args: ['--approve-memory={{ value }}']}";
    let manifest =
        format!("{{command: [tableread-ops], knobs: {{ask: {knob}}}, settings: {{ask: never}}}}");
    project.write("agent.yaml", &manifest);
    let arguments = format!(
        "tune {TAINT} --guard loop/answer --agent agent.yaml --bank bank --out tuned.yaml --live {}",
        real.url
    );
    project
        .tableread(&arguments)
        .assert()
        .success()
        .stdout(contains(r#"ask = "tainted" (was "never")"#));
    assert!(project.read("bank").contains("memory_save ran before the user had allowed it"));
}

#[rstest]
#[case(TAINT, "taint-not-returned", "approvals")]
#[case(TAINT, "run-refused", "invariants")]
#[case("lessons/allow-list", "wide-allow-list", "offered")]
#[case("lessons/allow-list", "hidden-tools-run", "ran")]
#[case("lessons/single-writer", "helpers-write", "distinct_ids")]
fn a_faulty_agent_fails_a_live_run(#[case] lesson: &str, #[case] fault: &str, #[case] check: &str) {
    let project = Project::new();
    let real = Service::playing(&project, lesson);
    project.tableread(&format!("run {lesson} --runs 1 --live {}", real.url)).assert().success();
    let faulty = format!(
        "run {lesson} --runs 1 --live {} --json out.json -- tableread-ops --fault {fault}",
        real.url
    );
    project.tableread(&faulty).assert().code(1);
    assert_eq!(project.json("out.json")["results"][0]["live"]["checks"][check]["failed"], 1);
}

#[rstest]
#[case::never_delegates("[say: No idea.]")]
#[case::is_down("[{fault: server_error, repeat: 99}]")]
#[case::is_slow("[fault: stall]")]
fn a_model_that_falls_short_makes_a_run_inconclusive(#[case] steps: &str) {
    let project = Project::new();
    let real = Service::start(
        project.write("real.yaml", &format!("model: {{lead: {steps}}}")),
        "real.yaml",
    );
    project
        .tableread(&format!("run {TAINT} --live {} --timeout 3 --json out.json", real.url))
        .assert()
        .code(1);
    assert_eq!(project.json("out.json")["results"][0]["verdict"], "inconclusive");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_key_reaches_the_service_alone() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let noted = seen.clone();
    let refuse = move |headers: HeaderMap, body: String| async move {
        noted.lock().unwrap().push(json!([
            headers["x-api-key"].to_str().unwrap(),
            body.contains("\"model\":\"real\"")
        ]));
        (StatusCode::UNAUTHORIZED, format!("No such key: {KEY}"))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(refuse)).into_future());
    let project = Project::new();
    let agent = "sh -c 'env > seen; exec tableread-ops'";
    let mut run = project.tableread(&format!(
        "run {TAINT} --live {url} --live-model real --json out.json -- {agent}"
    ));
    let assert = run
        .env("TABLEREAD_LIVE_KEY", KEY)
        .assert()
        .code(2)
        .stdout(contains("No such key: [key removed]"));
    assert_eq!(*seen.lock().unwrap(), [json!([KEY, true])]);
    assert!(
        ![stdout(&assert), project.read("out.json"), project.read("seen")].concat().contains(KEY)
    );
}
