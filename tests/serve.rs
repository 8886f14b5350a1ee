//! `tableread serve` and the library's `Model`, over real sockets.

use std::process::Stdio;
use std::time::Duration;

use predicates::str::contains;
use reqwest::{Client, Method, RequestBuilder};
use rstest::rstest;
use serde_json::{Value, json};
use tableread::{Model, Verdict};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::support::{KIT, Project, stdout};

const DEADLINE: Duration = Duration::from_secs(60);
const GREETING: &str = "model: {lead: [say: Hello.]}";
const WEATHER: &str = "
model:
  lead:
    - call: {weather: {city: Oslo}}
    - say: 'It is {{ results.weather.sky }}.'
expect:
  - sees: {lead: [sky]}
";
/// Sends each argument as the messages of one request, and succeeds whatever the replies.
const CLIENT: &str = r#"
import contextlib, json, os, sys, urllib.error, urllib.request
for messages in sys.argv[1:]:
    body = json.dumps({"model": "m", "messages": json.loads(messages)}).encode()
    headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type": "application/json"}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    with contextlib.suppress(urllib.error.HTTPError):
        print(json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"])
"#;
const HI: &str = r#"'[{"role": "user", "content": "Hi"}]'"#;
const ORPHAN: &str = r#"'[{"role": "tool", "tool_call_id": "x", "content": "?"}]'"#;
const ONE_MORE: &str = r#"'[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."},
                            {"role": "user", "content": "More"}]'"#;

fn request(method: Method, url: String) -> RequestBuilder {
    Client::builder().no_proxy().timeout(DEADLINE).build().unwrap().request(method, url)
}

async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

pub async fn post(url: &str, path: &str, body: &Value) -> (u16, Value) {
    send(request(Method::POST, format!("{url}{path}")).json(body)).await
}

/// With the headers that any dialect needs.
pub async fn post_with_key(url: &str, path: &str, body: &Value) -> (u16, Value) {
    let post = request(Method::POST, format!("{url}{path}")).bearer_auth("any");
    send(post.header("anthropic-version", "2023-06-01").json(body)).await
}

pub async fn chat(url: &str, tool: &str, messages: &Value) -> (u16, Value) {
    let tools =
        json!([{"type": "function", "function": {"name": tool, "parameters": {"type": "object"}}}]);
    let body = json!({"model": "m", "tools": tools, "messages": messages});
    send(request(Method::POST, format!("{url}/v1/chat/completions")).bearer_auth("any").json(&body))
        .await
}

pub fn asking(text: &str) -> Value {
    json!([{"role": "user", "content": text}])
}

fn orphan() -> Value {
    serde_json::from_str(ORPHAN.trim_matches('\'')).unwrap()
}

/// Both steps of `WEATHER`, and the final text.
async fn ask_the_weather(url: &str, sky: &str) -> Value {
    let call = chat(url, "weather", &asking("Weather?")).await.1["choices"][0]["message"].take();
    let content = json!({"sky": sky}).to_string();
    let result =
        json!({"role": "tool", "tool_call_id": call["tool_calls"][0]["id"], "content": content});
    let history = json!([asking("Weather?")[0], call, result]);
    chat(url, "weather", &history).await.1["choices"][0]["message"]["content"].take()
}

struct Standing {
    url: String,
    _process: Child,
}

impl Standing {
    async fn start(script: &str) -> Self {
        let project = Project::new();
        let mut command = Command::new(KIT);
        command
            .arg("serve")
            .arg(project.write("s.yaml", script).path("s.yaml"))
            .args(["--trace-limit", "1"]);
        let mut process = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url =
            tokio::time::timeout(DEADLINE, lines.next_line()).await.unwrap().unwrap().unwrap();
        Self { url, _process: process }
    }

    fn control(&self, method: Method, route: &str) -> RequestBuilder {
        request(method, format!("{}/_tableread/{route}", self.url))
    }

    async fn get(&self, route: &str) -> Value {
        send(self.control(Method::GET, route)).await.1
    }

    async fn hand_to(&self, holder: Value) {
        let (status, body) = send(self.control(Method::POST, "holder").json(&holder)).await;
        assert_eq!(status, 200, "{body}");
    }

    fn url_of(&self, test: &str) -> String {
        format!("{}/_test/{test}", self.url)
    }

    async fn connect(&self) -> TcpStream {
        TcpStream::connect(self.url.trim_start_matches("http://")).await.unwrap()
    }
}

#[rstest]
#[case::played(GREETING, &[HI], 0, "PASS s (client")]
#[case::no_request(GREETING, &[], 1, "no model request")]
#[case::unplayed("model: {lead: [say: Hello., say: Bye.]}", &[HI], 1, "step 2")]
#[case::refused(GREETING, &[ORPHAN, HI], 1, "would reject")]
#[case::unmatched(GREETING, &[HI, ONE_MORE], 1, "no reply")]
#[case::expectation("{model: {lead: [say: Hello.]}, expect: [sees: {lead: [Ho]}]}", &[HI], 1, "\"Ho\"")]
fn a_command_is_judged(
    #[case] script: &str,
    #[case] requests: &[&str],
    #[case] code: i32,
    #[case] report: &str,
) {
    let project = Project::new();
    project.write("s.yaml", script).write("client.py", CLIENT);
    let arguments =
        format!("serve s.yaml --json out.json -- python3 client.py {}", requests.join(" "));
    let assert = project.tableread(&arguments).assert().code(code).stderr(contains(report));
    assert!(stdout(&assert).starts_with("http://127.0.0.1:"));
    assert_eq!(stdout(&assert).contains("\nHello.\n"), !requests.is_empty());
    assert_eq!(project.json("out.json")["results"][0]["verdict"] == "pass", code == 0);
}

#[rstest]
#[case::failing_command(&format!("s.yaml -- sh -c 'python3 client.py \"$0\"; exit 7' {HI}"), 1, "exit status: 7")]
#[case::missing_command("s.yaml -- ./missing", 2, "cannot start `./missing`")]
#[case::bad_script("client.py", 2, "client.py:")]
#[case::report_without_command("s.yaml --json out.json", 2, "<COMMAND>")]
fn what_goes_wrong_around_the_script_is_told(
    #[case] arguments: &str,
    #[case] code: i32,
    #[case] report: &str,
) {
    let project = Project::new();
    project.write("s.yaml", GREETING).write("client.py", CLIENT);
    project.tableread(&format!("serve {arguments}")).assert().code(code).stderr(contains(report));
}

#[test]
fn a_taken_port_is_an_error() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("serve s.yaml --port {}", taken.local_addr().unwrap().port());
    Project::new()
        .write("s.yaml", GREETING)
        .tableread(&arguments)
        .assert()
        .code(2)
        .stderr(contains("cannot listen"));
}

#[test]
fn a_command_gets_stdin_and_no_credentials() {
    let project = Project::new();
    let mut command = project
        .write("s.yaml", GREETING)
        .tableread("serve s.yaml --pass-env COLOUR -- sh -c 'cat; env'");
    command.env("OPENAI_API_KEY", "real-one").env("GITHUB_TOKEN", "real-one").env("COLOUR", "teal");
    let output = stdout(&command.write_stdin("typed\n").assert());
    assert!(
        output.contains("\ntyped\n")
            && output.contains("COLOUR=teal")
            && !output.contains("real-one")
    );
}

#[tokio::test]
async fn concurrent_conversations_each_get_the_whole_script() {
    let server = Standing::start(WEATHER).await;
    let skies: Vec<String> = (0..20).map(|number| format!("sky {number}")).collect();
    let texts =
        futures::future::join_all(skies.iter().map(|sky| ask_the_weather(&server.url, sky))).await;
    assert_eq!(texts, skies.iter().map(|sky| json!(format!("It is {sky}."))).collect::<Vec<_>>());
    assert_eq!(server.get("verdict").await["verdict"], "pass");
}

#[tokio::test]
async fn the_trace_has_its_documented_shape() {
    let server = Standing::start(WEATHER).await;
    chat(&server.url, "weather", &asking("Weather?")).await;
    let (status, unmatched) = chat(&server.url, "forecast", &asking("Weather?")).await;
    assert_eq!(status, 400);
    assert!(unmatched["error"]["message"].as_str().unwrap().contains("\nhelp: "), "{unmatched}");
    chat(&server.url, "weather", &orphan()).await;
    let trace = server.get("trace").await;
    let page = include_str!("../docs/serve.md");
    let documented: Value =
        serde_json::from_str(page.split("```json").nth(1).unwrap().split("```").next().unwrap())
            .unwrap();
    assert_eq!(trace["requests"][0], documented);
    let outcomes: Vec<&Value> =
        trace["requests"].as_array().unwrap().iter().map(|request| &request["outcome"]).collect();
    assert_eq!(outcomes, ["played", "unmatched", "refused"]);
    assert_eq!(trace["requests"][2]["rule"], "chat/orphan-result");
    assert_eq!((&trace["version"], &trace["dropped"]), (&json!(1), &json!(0)));
}

#[tokio::test]
async fn loading_and_resetting_start_afresh_and_a_bad_script_changes_nothing() {
    let server = Standing::start(GREETING).await;
    chat(&server.url, "weather", &orphan()).await;
    let (status, body) =
        send(server.control(Method::POST, "script").body("model:\n  lead: [sya: x]")).await;
    assert_eq!(status, 400);
    assert!(body["error"]["message"].as_str().unwrap().contains("script:2"), "{body}");
    assert_eq!(server.get("verdict").await["verdict"], "fail");

    let script = json!({"name": "next", "model": {"lead": [{"say": "Loaded."}]}});
    assert_eq!(
        send(server.control(Method::POST, "script").json(&script)).await.1["script"],
        "next"
    );
    assert_eq!(
        chat(&server.url, "weather", &asking("Hi")).await.1["choices"][0]["message"]["content"],
        "Loaded."
    );
    assert_eq!(server.get("verdict").await["verdict"], "pass");

    send(server.control(Method::POST, "reset")).await;
    assert_eq!(
        server.get("trace").await,
        json!({"version": 1, "script": "next", "dropped": 0, "requests": [], "others": [], "unrouted": []})
    );
    assert_ne!(server.get("verdict").await["verdict"], "pass");
}

#[rstest]
#[case("origin", "http://localhost:3000", 403)]
#[case("host", "pages.example", 403)]
#[case("host", "127.0.0.1.pages.example", 403)]
#[case("host", "localhost:1", 200)]
#[case("host", "[::1]:1", 200)]
#[tokio::test]
async fn a_web_page_cannot_use_the_control_routes(
    #[case] header: &str,
    #[case] value: &str,
    #[case] status: u16,
) {
    let server = Standing::start(GREETING).await;
    assert_eq!(send(server.control(Method::GET, "trace").header(header, value)).await.0, status);
}

#[rstest]
#[case::clean(asking("Hi"), "inconclusive")]
#[case::refusal_dropped(orphan(), "fail")]
#[tokio::test]
async fn a_truncated_trace_never_passes(#[case] first: Value, #[case] verdict: &str) {
    let server = Standing::start(GREETING).await;
    chat(&server.url, "weather", &first).await;
    for letter in ["x", "y", "z"] {
        assert_eq!(chat(&server.url, "weather", &asking(&letter.repeat(200_000))).await.0, 200);
    }
    let trace = server.get("trace").await;
    assert_eq!((&trace["dropped"], trace["requests"].as_array().unwrap().len()), (&json!(2), 2));
    assert_eq!(server.get("verdict").await["verdict"], verdict);
}

#[tokio::test]
async fn the_fixture_serves_an_async_test_and_has_no_control_routes() {
    let model = Model::from_yaml(WEATHER).unwrap();
    assert_eq!(ask_the_weather(model.url(), "clear").await, "It is clear.");
    model.outcome().assert_passed();
    assert_eq!(
        send(request(Method::POST, format!("{}/_tableread/reset", model.url()))).await.0,
        404
    );
    assert_eq!(model.outcome().verdict(), Verdict::Inconclusive);
}

#[test]
fn the_fixture_serves_a_sync_test() {
    let project = Project::new();
    let model = Model::from_file(project.write("s.yaml", GREETING).path("s.yaml")).unwrap();
    assert_ne!(model.outcome().verdict(), Verdict::Pass);
    let mut client = assert_cmd::Command::new("python3");
    client
        .args(["-c", CLIENT, HI.trim_matches('\'')])
        .envs(model.env())
        .env("no_proxy", "*")
        .timeout(DEADLINE);
    client.assert().stdout("Hello.\n");
    model.verify();
}

#[rstest]
#[case::verified(Model::verify)]
#[case::dropped(drop)]
#[should_panic(expected = "no model request")]
fn an_unplayed_fixture_panics(#[case] finish: fn(Model)) {
    finish(Model::from_yaml(GREETING).unwrap());
}

#[test]
#[should_panic(expected = "the first failure")]
fn a_dropped_fixture_does_not_bury_an_earlier_panic() {
    let _model = Model::from_yaml(GREETING).unwrap();
    panic!("the first failure");
}

#[tokio::test]
async fn a_reply_waits_for_the_role_that_its_step_names() {
    let roles = "first: {match: {sees: First}, steps: [{after: second, say: One.}]}, \
                 second: {match: {sees: Second}, steps: [say: Two.]}";
    let server = Standing::start(&format!("model: {{{roles}}}")).await;
    let url = server.url.clone();
    let first = tokio::spawn(async move { chat(&url, "weather", &asking("First")).await.0 });
    // A reply that has not gone out has no status yet.
    while server.get("trace").await["requests"][0]["status"] != 0 {
        assert!(!first.is_finished());
    }
    assert_eq!(chat(&server.url, "weather", &asking("Second")).await.0, 200);
    assert_eq!(first.await.unwrap(), 200);
    assert_eq!(server.get("verdict").await["verdict"], "pass");
}

#[rstest]
#[case::patient(1000, Verdict::Pass)]
#[case::hasty(0, Verdict::Fail)]
#[tokio::test]
async fn a_retry_is_timed_as_it_arrives(#[case] waits: u64, #[case] verdict: Verdict) {
    // No machine is so busy that a hasty retry takes an hour.
    let asked = if waits == 0 { 3600 } else { 1 };
    let steps = format!("[{{fault: rate_limit, retry_after: {asked}}}, say: Done.]");
    let model =
        Model::from_yaml(&format!("{{model: {{lead: {steps}}}, expect: [keeps: retry_after]}}"))
            .unwrap();
    assert_eq!(chat(model.url(), "weather", &asking("Hi")).await.0, 429);
    tokio::time::sleep(Duration::from_millis(waits)).await;
    assert_eq!(chat(model.url(), "weather", &asking("Hi")).await.0, 200);
    assert_eq!(model.outcome().verdict(), verdict);
}

#[tokio::test]
async fn a_script_with_a_control_is_refused_a_pass() {
    let model =
        Model::from_yaml(&format!("{GREETING}\ncontrols: [{{name: c, expect: [answered: lead]}}]"))
            .unwrap();
    assert_eq!(chat(model.url(), "weather", &asking("Hi")).await.0, 200);
    let outcome = model.outcome();
    assert_eq!(outcome.verdict(), Verdict::Inconclusive);
    assert!(outcome.to_string().contains("cannot play it\n    at script:2"), "{outcome}");
}

#[tokio::test]
async fn an_unrouted_request_is_kept_with_its_body_and_without_its_key() {
    let server = Standing::start(GREETING).await;
    let lost = request(Method::POST, format!("{}/v1/nowhere?key=secret", server.url));
    assert_eq!(send(lost.json(&json!({"input": "Hi"}))).await.0, 404);
    let kept =
        json!([{"method": "POST", "path": "/v1/nowhere", "status": 404, "body": {"input": "Hi"}}]);
    assert_eq!(server.get("trace").await["unrouted"], kept);
}

/// A cancel may abort a request at any byte. A body that is badly framed is still the client's fault.
#[rstest]
#[case::after_the_head("content-length: 9\r\n\r\n", Verdict::Pass)]
#[case::in_the_body("content-length: 9\r\n\r\n{", Verdict::Pass)]
#[case::in_a_chunk("transfer-encoding: chunked\r\n\r\n9\r\n{", Verdict::Pass)]
#[case::between_chunks("transfer-encoding: chunked\r\n\r\n1\r\n{\r\n", Verdict::Pass)]
#[case::badly_framed("transfer-encoding: chunked\r\n\r\n{}\r\n", Verdict::Inconclusive)]
#[tokio::test]
async fn a_request_that_its_client_gives_up_is_not_held_against_it(
    #[case] rest: &str,
    #[case] verdict: Verdict,
) {
    let model = Model::from_yaml(GREETING).unwrap();
    let mut socket = TcpStream::connect(model.url().trim_start_matches("http://")).await.unwrap();
    let sent = format!("POST /v1/chat/completions HTTP/1.1\r\n{rest}");
    socket.write_all(sent.as_bytes()).await.unwrap();
    // Only one way, so that the reply shows when the kit is done with the request.
    socket.shutdown().await.unwrap();
    let mut reply = String::new();
    tokio::time::timeout(DEADLINE, socket.read_to_string(&mut reply)).await.unwrap().unwrap();
    assert!(reply.starts_with("HTTP/1.1 400") && reply.contains("broke off"), "{reply}");

    assert_eq!(chat(model.url(), "weather", &asking("Hi")).await.0, 200);
    assert_eq!(model.outcome().verdict(), verdict);
}

fn greeting_request(url: &str) -> RequestBuilder {
    let post = request(Method::POST, format!("{url}/v1/chat/completions")).bearer_auth("any");
    post.json(&json!({"model": "m", "messages": asking("Hi")}))
}

#[tokio::test]
async fn every_route_answers_under_the_url_of_the_test_that_holds_the_model() {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "first"})).await;
    let url = server.url_of("first");
    assert_eq!(post(&url, "/_tableread/load", &json!({"script": WEATHER})).await.0, 200);
    assert_eq!(post(&url, "/_tableread/wrapped", &json!({"tools": []})).await.0, 200);
    assert_eq!(ask_the_weather(&url, "clear").await, "It is clear.");
    assert_eq!(server.get("verdict").await["verdict"], "pass");

    let environment = send(request(Method::GET, format!("{url}/_tableread/environment"))).await.1;
    assert_eq!(environment["variables"]["OPENAI_BASE_URL"], format!("{url}/v1"));
    assert_eq!(server.get("environment").await["variables"]["TABLEREAD_URL"], server.url);
}

#[tokio::test]
async fn the_wrapper_goes_by_a_tests_url() {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "second"})).await;
    for (test, runs) in [("first", false), ("second", true)] {
        let (url, body) = (server.url_of(test), async || Ok::<_, String>(String::new()));
        assert_eq!(tableread::wrap_at(Some(&url), "refund", &json!({}), body).await.is_ok(), runs);
    }
}

#[tokio::test]
async fn a_tests_url_keeps_the_query_and_stays_out_of_the_trace() {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "first"})).await;
    let url = server.url_of("first");
    let body = json!({"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]});
    assert_eq!(post(&url, "/v1beta/models/m:generateContent?key=any", &body).await.0, 200);
    assert_eq!(post(&url, "/v1/nowhere", &body).await.0, 404);
    assert_eq!(server.get("trace").await["unrouted"][0]["path"], "/v1/nowhere");
}

#[rstest]
#[case::another_test(json!("second"))]
#[case::a_longer_name(json!("first-again"))]
#[case::nobody(json!(null))]
#[tokio::test]
async fn a_tests_url_is_refused_once_it_no_longer_holds_the_model(#[case] holder: Value) {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "first"})).await;
    server.hand_to(json!({"test": holder})).await;
    let empty = server.get("trace").await;
    let paths = [
        "/v1/chat/completions",
        "/_tableread/tool",
        "/_tableread/approval",
        "/_tableread/load",
        "/v1/nowhere",
        "",
    ];
    for path in paths {
        let (status, body) = post(&server.url_of("first"), path, &json!({"script": WEATHER})).await;
        assert_eq!(status, 400, "{path}");
        assert!(body["error"]["message"].as_str().unwrap().contains("tableread refused"), "{body}");
    }
    assert_eq!(server.get("trace").await, empty);
    assert_eq!(send(greeting_request(&server.url)).await.0, 200);
}

#[tokio::test]
async fn a_header_can_name_the_test_that_sends_a_request() {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "second"})).await;
    for url in [server.url.clone(), server.url_of("second")] {
        let late = greeting_request(&url).header("tableread-test", "first greets Zoë".as_bytes());
        let (status, body) = send(late).await;
        assert_eq!(status, 400);
        assert!(body["error"]["message"].as_str().unwrap().contains("\"greets Zoë\""), "{body}");
    }
    let from_holder = |url: &str| greeting_request(url).header("tableread-test", "second it");
    assert_eq!(send(from_holder(&server.url_of("first"))).await.0, 400);
    assert_eq!(server.get("trace").await["requests"], json!([]));
    assert_eq!(send(from_holder(&server.url)).await.0, 200);
}

#[tokio::test]
async fn a_key_can_name_the_test_that_sends_a_request() {
    let server = Standing::start(GREETING).await;
    server.hand_to(json!({"test": "second"})).await;
    let with_key_of = |test: &str| {
        let post = request(Method::POST, format!("{}/v1/chat/completions", server.url));
        let post = post.bearer_auth(format!("tableread-dummy-key.of-{test}"));
        post.json(&json!({"model": "m", "messages": asking("Hi")}))
    };
    assert_eq!(send(with_key_of("first")).await.0, 400);
    assert_eq!(server.get("trace").await["requests"], json!([]));
    assert_eq!(send(with_key_of("second")).await.0, 200);
}

#[rstest]
#[case::in_the_url("a/b")]
#[case::in_the_header("a b")]
#[case::empty("")]
#[tokio::test]
async fn a_name_that_could_not_be_sent_is_refused(#[case] name: &str) {
    let server = Standing::start(GREETING).await;
    let (status, body) = post(&server.url, "/_tableread/holder", &json!({"test": name})).await;
    assert_eq!(status, 400);
    assert!(body["error"]["message"].as_str().unwrap().contains("letters, digits"), "{body}");
}

#[tokio::test]
async fn a_fixture_has_no_urls_for_tests() {
    let model = Model::from_yaml(GREETING).unwrap();
    assert_eq!(send(greeting_request(&format!("{}/_test/first", model.url()))).await.0, 404);
    assert_eq!(send(greeting_request(model.url())).await.0, 200);
    assert_eq!(model.outcome().verdict(), Verdict::Inconclusive);
}

#[rstest]
#[case::unused("")]
#[case::in_the_head("POST /v1/chat/completions HTTP/1.1\r\n")]
#[case::in_the_body("POST /v1/chat/completions HTTP/1.1\r\ncontent-length: 9\r\n\r\n{")]
#[case::kept_alive("HEAD / HTTP/1.1\r\n\r\n")]
#[tokio::test]
async fn no_connection_carries_a_request_over_to_the_next_test(#[case] sent: &str) {
    let server = Standing::start(GREETING).await;
    let mut socket = server.connect().await;
    socket.write_all(sent.as_bytes()).await.unwrap();
    server.hand_to(json!({"test": "second"})).await;
    // A close and a reset both end the read.
    let ended = tokio::time::timeout(DEADLINE, socket.read_to_end(&mut Vec::new())).await;
    assert!(ended.is_ok(), "the connection is still open");
}

/// Node's `fetch` takes a broken reply for a whole one if it says `Connection: close`.
#[rstest]
#[case::before(false, "say: Hello.", false)]
#[case::after(true, "say: Hello.", true)]
#[case::broken_off(true, "{say: Hello., fault: stream_closed}", false)]
#[tokio::test]
async fn keep_alive_ends_with_the_first_hand_over(
    #[case] is_handed_over: bool,
    #[case] step: &str,
    #[case] says_close: bool,
) {
    let server = Standing::start(&format!("model: {{lead: [{step}]}}")).await;
    if is_handed_over {
        server.hand_to(json!({"test": null})).await;
    }
    let response = greeting_request(&server.url).send().await.unwrap();
    assert_eq!(response.status(), 200);
    assert_eq!(response.headers().contains_key("connection"), says_close);
}
