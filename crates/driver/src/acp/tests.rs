use std::time::Duration;

use futures::FutureExt;
use rstest::rstest;

use super::*;

/// `say MEMBERS` writes a message with those members.
async fn agent(script: &str) -> AcpAgent {
    let script = format!(r#"say() {{ printf '{{"jsonrpc":"2.0",%s}}\r\n\n' "$1"; }}; {script}"#);
    AcpAgent::start(&Launch {
        command: vec!["sh".into(), "-c".into(), script],
        dir: ".".into(),
        env: vec![],
        network: None,
    })
    .await
    .unwrap()
}

fn hello() -> Prompt {
    Prompt { text: "Hello".into(), ..Prompt::default() }
}

async fn next(agent: &mut AcpAgent) -> FromAgent {
    tokio::time::timeout(Duration::from_secs(60), agent.next()).await.expect("the agent is silent")
}

/// The messages that an agent ending in `cat >&2` was sent.
async fn received(mut agent: AcpAgent) -> Vec<Value> {
    agent.close_stdin();
    assert!(matches!(next(&mut agent).await, FromAgent::Exited(_)));
    agent.process.end().await.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[tokio::test]
async fn a_session_runs_from_start_to_exit() {
    let mut agent = agent(
        r#"say '"id":1,"result":{"protocolVersion":1},"error":null'
        say '"id":2,"result":{"sessionId":"s"},"extra":1'
        say '"method":"_other/notice"'
        say '"method":"session/update","params":{"update":{"sessionUpdate":"plan"}}'
        say '"id":"m","method":"_tableread/model","params":{"dialect":"anthropic","body":{"b": 1,"a":2}}'
        say '"id":1,"method":"fs/read_text_file"'
        say '"id":3,"result":{"stopReason":"end_turn"}'
        cat >&2"#,
    )
    .await;
    agent.initialize();
    assert!(matches!(next(&mut agent).await, FromAgent::Initialized { .. }));
    let servers = vec![McpServer {
        name: "ops".into(),
        command: vec!["relay".into(), "here".into()],
        ..McpServer::default()
    }];
    agent.new_session(&Surroundings { cwd: "/scratch".into(), servers, ..Surroundings::default() });
    assert!(matches!(next(&mut agent).await, FromAgent::SessionStarted(_)));
    agent.prompt(1, &hello());
    assert!(
        matches!(next(&mut agent).await, FromAgent::Update { update, .. } if update["sessionUpdate"] == "plan")
    );
    let FromAgent::Model { id, dialect, body } = next(&mut agent).await else {
        panic!("no model request")
    };
    assert_eq!((&*dialect, &*body), ("anthropic", &br#"{"b": 1,"a":2}"#[..]));
    agent.answer_model(id.clone(), 200, b"{\n\"ok\": true}");
    agent.reject_params(id, "no");
    assert!(
        matches!(next(&mut agent).await, FromAgent::UnknownRequest { method } if method == "fs/read_text_file")
    );
    assert!(
        matches!(next(&mut agent).await, FromAgent::TurnEnded(Ok(reason)) if reason == "end_turn")
    );

    let sent = received(agent).await;
    assert_eq!(
        sent[1]["params"]["mcpServers"],
        json!([{"name": "ops", "command": "relay", "args": ["here"], "env": []}])
    );
    assert_eq!(
        sent[2]["params"],
        json!({"sessionId": "s", "prompt": [{"type": "text", "text": "Hello"}]})
    );
    assert_eq!(
        sent[3],
        json!({"jsonrpc": "2.0", "id": "m", "result": {"status": 200, "body": {"ok": true}}})
    );
    assert_eq!(
        (&sent[4]["error"]["code"], &sent[5]["error"]["code"]),
        (&json!(-32602), &json!(-32601))
    );
}

#[rstest]
#[case(&["allow_always", "allow_once", "reject_once"], Some(Answer::Allow), Some("allow_once"))]
#[case(&["allow_once", "reject_always"], Some(Answer::RejectAlways), Some("reject_always"))]
#[case(&["allow_once", "ask_later"], None, None)]
#[tokio::test]
async fn the_chosen_option_is_sent_by_its_id(
    #[case] kinds: &[&str],
    #[case] chosen: Option<Answer>,
    #[case] picked: Option<&str>,
) {
    let options: Vec<_> =
        kinds.iter().map(|kind| json!({"optionId": kind, "kind": kind})).collect();
    let params = json!({"toolCall": {"toolCallId": "c1"}, "options": options});
    let mut agent = agent(&format!(
        r#"say '"id":0,"method":"session/request_permission","params":{params}'; cat >&2"#
    ))
    .await;
    let FromAgent::Permission(request) = next(&mut agent).await else {
        panic!("no permission request")
    };
    assert_eq!(request.tool_call["toolCallId"], "c1");
    agent.answer_permission(&request, chosen);
    let outcome = picked.map_or(
        json!({"outcome": "cancelled"}),
        |id| json!({"outcome": "selected", "optionId": id}),
    );
    assert_eq!(received(agent).await[0]["result"]["outcome"], outcome);
}

#[rstest]
#[case("cat", "only the client sends: initialize")]
#[case("yes", "not JSON: y")]
#[case("printf ready", "not JSON: ready")]
#[case("echo '[1]'", "not a JSON-RPC message")]
#[case(r#"echo '{"id":1,"result":{"protocolVersion":1}}'"#, "not a JSON-RPC message")]
#[case(r#"say '"id":1'"#, "not a JSON-RPC message")]
#[case(r"printf '\377\n'", "not UTF-8")]
#[case("cat /dev/zero", "more than 64 MiB")]
#[case(r#"printf '{"jsonrpc":"2.'"#, "middle of a message")]
#[case(r#"say '"id":9,"result":{}'"#, "no open request")]
#[case(r#"say '"id":1,"result":{"protocolVersion":"1"}'"#, "lacks protocolVersion 1")]
#[case(r#"say '"id":2,"result":{}'"#, "lacks a sessionId")]
#[case(r#"say '"id":3,"error":"oops"'"#, "malformed error")]
#[case(r#"say '"id":3,"result":null'"#, "lacks a stopReason")]
#[case(
    r#"say '"id":1,"method":"session/request_permission","params":{"options":[]}'"#,
    "`toolCall`"
)]
#[case(
    r#"say '"id":1,"method":"session/request_permission","params":{"toolCall":{}}'"#,
    "`options`"
)]
#[case(
    r#"say '"id":1,"method":"_tableread/model","params":{"body":{}}'"#,
    "malformed _tableread/model"
)]
#[case(r#"say '"method":"_tableread/model"'"#, "without an id")]
#[tokio::test]
async fn a_break_of_the_protocol_is_named(#[case] script: &str, #[case] reason: &str) {
    let mut agent = agent(script).await;
    agent.initialize();
    agent.new_session(&Surroundings::default());
    agent.prompt(1, &hello());
    let event = next(&mut agent).await;
    assert!(matches!(&event, FromAgent::Broke { what, .. } if what.contains(reason)), "{event:?}");
}

#[rstest]
#[case(r#"{"code":-32601,"message":"No"}"#, true)]
#[case(r#"{"code":-32000,"message":"No (code -32601)"}"#, false)]
#[case(r#"{"code":"-32601","message":"No"}"#, false)]
#[tokio::test]
async fn only_its_code_makes_an_error_the_one_for_an_unknown_method(
    #[case] error: &str,
    #[case] is_right: bool,
) {
    let mut agent = agent(&format!(r#"say '"id":1,"error":{error}'"#)).await;
    agent.probe();
    let FromAgent::Probed(answer) = next(&mut agent).await else { panic!("no answer") };
    assert_eq!(answer == tableread_trace::ProbeAnswer::MethodNotFound, is_right);
}

#[tokio::test]
async fn an_error_is_a_refusal_or_ends_the_turn() {
    let mut agent = agent(
        r#"for id in 1 2; do say '"id":'$id',"error":{"code":-32000,"message":"Log in"}'; done"#,
    )
    .await;
    agent.initialize();
    agent.prompt(1, &hello());
    assert!(matches!(next(&mut agent).await, FromAgent::SetupRefused { method: "initialize", .. }));
    assert!(
        matches!(next(&mut agent).await, FromAgent::TurnEnded(Err(error)) if error == "Log in (code -32000)")
    );
}

/// The `cat` outlives the agent and holds both output pipes until stdin closes.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn all_output_comes_before_the_exit_though_the_pipe_stays_open() {
    let mut agent = agent(
        r#"exec 3<&0; env -i setsid cat <&3 &
        yes '{"jsonrpc":"2.0","method":"session/update"}' | head -n 5000; echo bye >&2; exit 3"#,
    )
    .await;
    for _ in 0..5000 {
        assert!(matches!(next(&mut agent).await, FromAgent::Update { .. }));
    }
    assert!(
        matches!(next(&mut agent).await, FromAgent::Exited(exit) if exit.to_string() == "exit status: 3")
    );
    assert!(agent.next().now_or_never().is_none());
    assert!(agent.process.end().await.ends_with("bye\n"));
}

#[tokio::test]
async fn a_cancelled_wait_loses_nothing() {
    let mut agent =
        agent(r#"printf '{"jsonrpc":"2.0",'; read _; echo '"method":"session/update"}'"#).await;
    assert!(tokio::time::timeout(Duration::from_millis(100), agent.next()).await.is_err());
    agent.initialize();
    assert!(matches!(next(&mut agent).await, FromAgent::Update { .. }));
}

#[tokio::test]
async fn a_full_stdin_neither_blocks_nor_grows_for_ever() {
    let mut agent = agent("sleep 1000").await;
    for _ in 0..66 {
        agent.send("x".repeat(1 << 20));
    }
    assert!(
        matches!(next(&mut agent).await, FromAgent::Broke { what, .. } if what.contains("unread"))
    );
}

#[tokio::test]
async fn two_sessions_cannot_have_one_id() {
    let mut agent =
        agent(r#"for id in 1 2; do say '"id":'$id',"result":{"sessionId":"s"}'; done"#).await;
    agent.new_session(&Surroundings::default());
    agent.new_session(&Surroundings::default());
    assert!(matches!(next(&mut agent).await, FromAgent::SessionStarted(_)));
    assert!(
        matches!(next(&mut agent).await, FromAgent::Broke { what, .. } if what.contains("one id"))
    );
}

#[tokio::test]
async fn a_link_is_a_file_uri() {
    let mut agent = agent("cat >&2").await;
    agent.prompt(1, &Prompt { links: vec!["/scratch/my plan.txt".into()], ..hello() });
    let link = json!({"type": "resource_link", "name": "my plan.txt", "uri": "file:///scratch/my%20plan.txt"});
    assert_eq!(received(agent).await[0]["params"]["prompt"][1], link);
}
