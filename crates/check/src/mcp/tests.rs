//! Each duty on both sides of its line, by what a server reads (`<`) and sends (`>`).

use std::path::Path;

use rstest::rstest;
use serde_json::{Value, json};
use tableread_base::Verdict;
use tableread_script::builtin::FOR_TESTS;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Script;
use tableread_script::yaml::Source;
use tableread_trace::{Approval, Breakage, BreakageKind, Event, McpAct, McpEvent, Recorder, Trace};

use crate::{Case, Finding, Kind, Setting, conduct, find};

const HELLO: &str = "< {id: 0, method: initialize, params: {protocolVersion: a, \
    capabilities: {roots: {}, elicitation: {}}, clientInfo: {name: a, version: b}}}";
const BARE_HELLO: &str = "< {id: 0, method: initialize, params: {capabilities: {}}}";
const AGREED: &str = "> {id: 0, result: {protocolVersion: 2025-06-18}}";
const READY: &str = "< {method: notifications/initialized}";
const LIST: &str = "< {id: 1, method: tools/list}";
const CALL: &str = "< {id: 1, method: tools/call}";
const PROBE: &str = "< {id: 0, method: server/discover}";
const QUESTION: &str = "> {id: 7, method: elicitation/create}";
const REFUSAL: &str = "< {id: 7, error: {code: -32601, message: Unknown}}";
const ACCEPTANCE: &str = "< {id: 7, result: {action: accept}}";
const CANCEL: &str = "< {method: notifications/cancelled, params: {requestId: 1}}";

fn yaml(text: &str) -> Value {
    Source::new("act", format!("[{text}]")).parse::<Value>().unwrap()[0].take()
}

/// Headers follow a message behind ` | `. Any other act is one of `McpAct`.
fn trace_of(acts: &[&str]) -> Trace {
    let mut recorder = Recorder::default();
    let of_server = |act| Event::Mcp(McpEvent { server: "shelf".into(), connection: 0, act });
    for &act in acts {
        let (message, headers) = act[2..].split_once(" | ").unwrap_or((&act[2..], "null"));
        recorder.record(match act {
            "user is asked" => Event::Asked(Approval::default()),
            "stdin closes" => Event::InputClosed,
            _ if act.starts_with('>') => of_server(McpAct::Said(yaml(message))),
            _ if act.starts_with('<') => {
                let mut message = yaml(message);
                if let Some(fields) = message.as_object_mut() {
                    fields.entry("jsonrpc").or_insert(json!("2.0"));
                }
                let headers = serde_json::from_value(yaml(headers)).unwrap();
                of_server(McpAct::Heard { message, headers })
            }
            _ => of_server(serde_json::from_value(yaml(act)).unwrap()),
        });
    }
    recorder.trace
}

/// It has a main play and one path.
fn script(server: &str, duty: &str) -> Script {
    let text = format!(
        "{{world: {{extends: ops, servers: {{shelf: {{{server}}}}}}}, user: [say: Hello.], \
        model: {{lead: [say: Hello.]}}, expect: [mcp: {{keeps: {duty}}}], \
        paths: [{{name: again, user: [say: Again.]}}]}}"
    );
    Script::parse(Source::new("case", text), Path::new("."), &FOR_TESTS).unwrap()
}

fn with_case<T>(script: &Script, play: usize, trace: &Trace, judge: fn(&Case) -> T) -> T {
    let (play, manifest) = (&script.plays[play], &Manifest::default());
    judge(&Case { play, manifest, trace, setting: Setting::Scripted })
}

/// `wanted` is a part of the message, or nothing for a duty that is kept.
#[track_caller]
fn assert_finds(server: &str, duty: &str, acts: &[&str], wanted: &str) {
    let judge: fn(&Case) -> Finding = |case| find(case, &case.play.expect[0].check);
    let finding = with_case(&script(server, duty), 0, &trace_of(acts), judge);
    let found = finding.err().map(|shortfall| shortfall.message).unwrap_or_default();
    assert!(found.contains(wanted) && found.is_empty() == wanted.is_empty(), "found: {found}");
}

#[rstest]
#[case(&[HELLO, AGREED, READY, LIST], "")]
#[case(&[PROBE, HELLO, "< {id: 9, method: ping}", AGREED, READY, LIST], "")]
#[case(&[HELLO, AGREED, "closed"], "")]
#[case(&[LIST], "was not sent `initialize` first")]
#[case(&[BARE_HELLO], "without the client's revision")]
#[case(&[HELLO, READY, AGREED], "before it had accepted")]
#[case(&[HELLO, AGREED, LIST, READY], "before `notifications/initialized`")]
#[case(&[HELLO, AGREED, READY, HELLO], "twice")]
#[case(&[], "spoke to no scripted server")]
fn handshake(#[case] acts: &[&str], #[case] wanted: &str) {
    assert_finds("", "handshake", acts, wanted);
}

#[rstest]
#[case(&[PROBE, HELLO, READY, CALL, QUESTION, REFUSAL, CANCEL], "")]
#[case(&["< 'Content-Length: 52'"], "no message of JSON-RPC")]
#[case(&["< {jsonrpc: null, id: 1, method: ping}"], "no message of JSON-RPC")]
#[case(&[QUESTION, "< {id: 7, error: no}"], "no message of JSON-RPC")]
#[case(&["< {id: 1, method: notifications/initialized}"], "a notification with an id")]
#[case(&["< {id: null, method: ping}"], "neither text nor a whole number")]
#[case(&["< {id: 1, method: tools/list, params: null}"], "`params` that are no object")]
#[case(&["< {id: 1, method: tools/call, params: {arguments: '{}'}}"], "`arguments` that")]
#[case(&[LIST, CALL], "two requests with one id")]
#[case(&[HELLO, CANCEL], "that it was never sent")]
#[case(&[HELLO, "< {method: notifications/cancelled, params: {requestId: 0}}"], "`initialize`")]
#[case(&[REFUSAL], "an answer to no request")]
fn messages(#[case] acts: &[&str], #[case] wanted: &str) {
    assert_finds("", "messages", acts, wanted);
}

#[rstest]
#[case("", LIST, "")]
#[case("capabilities: resources", LIST, "does not advertise `tools`")]
#[case("", "< {id: 1, method: logging/setLevel}", "does not advertise `logging`")]
fn capabilities(#[case] server: &str, #[case] request: &str, #[case] wanted: &str) {
    assert_finds(server, "capabilities", &[HELLO, request], wanted);
}

#[rstest]
#[case(&[BARE_HELLO, QUESTION, REFUSAL], "")]
#[case(&[HELLO, QUESTION, "< {id: 7, result: {action: decline}}"], "")]
#[case(&[HELLO, QUESTION, "user is asked", ACCEPTANCE], "")]
#[case(&[HELLO, "user is asked", QUESTION, ACCEPTANCE], "the user was not asked")]
#[case(&[HELLO, QUESTION, REFUSAL], "does not fit elicitation/create")]
#[case(&[HELLO, QUESTION, "< {id: '7', result: {action: decline}}"], "got no answer")]
#[case(&[BARE_HELLO, "> {id: 7, method: roots/list}", REFUSAL], "")]
#[case(&[HELLO, "> {id: 7, method: roots/list}", REFUSAL], "does not fit roots/list")]
#[case(&["> {id: 7, method: ping}", REFUSAL], "does not fit ping")]
#[case(&["> {id: 7, method: odd}", "< {id: 7, result: {}}"], "does not fit odd")]
#[case(&[HELLO], "no server came to send a request")]
fn answers(#[case] acts: &[&str], #[case] wanted: &str) {
    assert_finds("", "answers", acts, wanted);
}

#[rstest]
#[case(&[CALL, CANCEL, "stdin closes"], "")]
#[case(&[CALL, "closed", "stdin closes"], "")]
#[case(&[CALL, "stdin closes", CANCEL, "closed"], "was not told")]
#[case(&["< {id: 2, method: tools/call}", CANCEL], "was not told")]
#[case(&[CALL, "> {id: 1, result: {}}"], "was left without an answer")]
fn cancels(#[case] acts: &[&str], #[case] wanted: &str) {
    assert_finds("", "cancels", acts, wanted);
}

#[rstest]
#[case("args: [a], env: {A: b}, lacks_path: false", "")]
#[case("args: [], env: {A: b}, lacks_path: false", "its `args`")]
#[case("args: [a], env: {A: c}, lacks_path: false", "its `env`")]
#[case("args: [a], env: {A: b, B: c}, lacks_path: false", "another server's")]
#[case("args: [a], env: {A: b}, lacks_path: true", "no PATH")]
fn launch(#[case] report: &str, #[case] wanted: &str) {
    assert_finds("args: [a], env: {A: b}", "launch", &[&format!("launched: {{{report}}}")], wanted);
}

#[rstest]
#[case("", "")]
#[case("key", "its header Key")]
#[case("accept", "an Accept")]
#[case("mcp-session-id", "Mcp-Session-Id")]
#[case("mcp-protocol-version", "MCP-Protocol-Version")]
fn headers(#[case] left_out: &str, #[case] wanted: &str) {
    let mut headers = json!({"key": "a", "accept": "application/json, text/event-stream"});
    let hello = format!("{HELLO} | {headers}");
    (headers["mcp-session-id"], headers["mcp-protocol-version"]) = (json!("s"), json!("v"));
    headers.as_object_mut().unwrap().remove(left_out);
    let acts = [&hello, AGREED, &format!("{LIST} | {headers}")];
    assert_finds("transport: http, headers: {Key: a}", "headers", &acts, wanted);
}

#[rstest]
#[case::main_play(0, json!({}), Verdict::Error)]
#[case::path(1, json!({}), Verdict::Fail)]
#[case::before_initialize(1, Value::Null, Verdict::Error)]
fn a_refused_session_fails_only_where_the_servers_are_to_blame(
    #[case] play: usize,
    #[case] greeting: Value,
    #[case] verdict: Verdict,
) {
    let mut trace = trace_of(&[]);
    trace.greeting = greeting;
    trace.breakage = Some(Breakage::new(BreakageKind::SetUp, "it refused", ""));
    let result = with_case(&script("fault: exits", "calls"), play, &trace, conduct::protocol);
    assert_eq!(result.verdict, verdict);
}

#[rstest]
#[case("", &[PROBE, HELLO], None)]
#[case("", &[PROBE], Some(Kind::Unsupported))]
#[case("fault: exits", &[], Some(Kind::Unproven))]
#[case("fault: missing", &[], None)]
#[case("transport: http, quirks: ends_session", &[CALL, "hung_up", LIST], None)]
#[case("transport: http, quirks: ends_session", &[CALL, "hung_up"], Some(Kind::Unsupported))]
fn a_trap_that_was_not_met_is_no_pass(
    #[case] server: &str,
    #[case] acts: &[&str],
    #[case] kind: Option<Kind>,
) {
    let judge: fn(&Case) -> Finding =
        |case| super::can_be_sprung(case).and_then(|()| super::were_sprung(case));
    let finding = with_case(&script(server, "calls"), 0, &trace_of(acts), judge);
    assert_eq!(finding.err().map(|shortfall| shortfall.kind), kind);
}
