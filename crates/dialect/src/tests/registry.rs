//! Dialects by name, and how a request to each real service is addressed.

use http::Request;
use rstest::rstest;
use serde_json::json;

use crate::wire::{Dialect, Incoming, Operation, key_header, key_headers};
use crate::{Decoded, Service};

#[test]
fn each_dialect_is_found_by_its_name_and_by_its_own_head() {
    for &dialect in Dialect::ALL {
        assert_eq!(Dialect::named(dialect.name()), Ok(dialect));
        assert_eq!(json!(dialect), dialect.name());
        let head = dialect.chat_head("m").unwrap();
        assert_eq!(head.headers["content-type"], "application/json");
        assert!(key_headers().any(|name| name == key_header(&head, "k").0));
        let incoming = Incoming::from_http(head, "".into()).unwrap();
        assert_eq!((incoming.dialect, incoming.operation), (dialect, Operation::Chat));
    }
}

#[test]
fn an_unknown_name_is_told_the_known_ones() {
    let error = Dialect::named("openai").unwrap_err().to_string();
    assert!(
        error.starts_with("unknown dialect `openai`; use one of `anthropic`, `openai-chat`"),
        "{error}"
    );
    let error = serde_json::from_value::<Dialect>(json!("openai")).unwrap_err().to_string();
    assert!(error.contains("`openai-chat`"), "{error}");
}

#[rstest]
#[case(Dialect::Anthropic, "/v1/messages", "x-api-key", "k")]
#[case(Dialect::OpenaiChat, "/v1/chat/completions", "authorization", "Bearer k")]
#[case(Dialect::OpenaiResponses, "/v1/responses", "authorization", "Bearer k")]
#[case(Dialect::Gemini, "/v1beta/models/m:generateContent", "x-goog-api-key", "k")]
fn a_request_over_stdio_gets_its_path_and_key(
    #[case] dialect: Dialect,
    #[case] path: &str,
    #[case] header: &str,
    #[case] value: &str,
) {
    let head = dialect.chat_head("models/m").unwrap();
    assert_eq!((head.uri.path(), key_header(&head, "k")), (path, (header, value.to_owned())));
}

#[test]
fn a_key_in_the_url_outranks_another_vendors_header() {
    let head =
        Request::get("/v1/models?key=k").header("x-api-key", "k").body(()).unwrap().into_parts().0;
    assert_eq!(Incoming::from_http(head, "".into()).unwrap().dialect, Dialect::Gemini);
}

#[test]
fn threads_may_share_a_service_and_a_request() {
    fn assert_shared<T: Send + Sync>() {}
    assert_shared::<(Service, Decoded)>();
}
