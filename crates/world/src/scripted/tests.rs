//! What no scenario shows, since a sound agent does not try it.

use rstest::rstest;
use serde_json::json;
use tableread_script::world::Transport;

use super::*;

#[rstest]
#[case::hello("initialize", ("origin", "http://localhost:3000"), 200)]
#[case::web_page("initialize", ("origin", "http://localhost.example"), 403)]
#[case::no_session("tools/list", ("accept", "*/*"), 400)]
#[case::unknown_session("tools/list", ("mcp-session-id", "session-9"), 404)]
#[tokio::test]
async fn a_request_over_http_needs_a_session_and_no_foreign_origin(
    #[case] method: &str,
    #[case] header: (&str, &str),
    #[case] status: u16,
) {
    let mut script = ScriptedServer::default();
    script.transport = Transport::HttpJson;
    let world = World { servers: [("shelf".to_owned(), script)].into(), ..World::default() };
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (sender, _events) = mpsc::channel(16);
    let endpoint = ScriptedEndpoint::start(
        listener,
        (&world, "shelf"),
        &BTreeMap::new(),
        sender,
        Arc::default(),
    )
    .unwrap();
    let Address::Url(url) = &endpoint.address else { panic!("it has no URL") };
    let request = reqwest::Client::builder().no_proxy().build().unwrap().post(url);
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method});
    let response = request.header(header.0, header.1).json(&body).send().await.unwrap();
    assert_eq!(response.status(), status);
}
