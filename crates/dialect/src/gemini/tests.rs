use std::time::Duration;

use rstest::rstest;
use serde_json::{Value, json};

use crate::test_client::*;
use crate::wire::{Dialect, Incoming};
use crate::{Received, Service};
use tableread_base::chat::{Ending, Failure, Reply};

const URL: &str = "/v1beta/models/gemini-2.5-flash:generateContent";
const GEMINI_3: &str = "/v1/models/gemini-3.1-pro:generateContent";
const STREAM: &str = "/v1beta/models/m:streamGenerateContent?alt=sse";

fn contents(contents: Value) -> Value {
    json!({"contents": contents})
}

fn hello() -> Value {
    contents(json!([user()]))
}

fn user() -> Value {
    json!({"parts": [{"text": "Hi"}]})
}

fn calls(count: usize) -> Value {
    json!({"role": "model", "parts": vec![json!({"functionCall": {"name": "f"}}); count]})
}

fn signed(signature: &str) -> Value {
    let call = json!({"role": "model", "parts": [{"functionCall": {"name": "f"}, "thoughtSignature": signature}]});
    contents(json!([user(), call, responses(1)]))
}

fn responses(count: usize) -> Value {
    json!({"role": "user", "parts": vec![json!({"functionResponse": {"name": "f", "response": {}}}); count]})
}

fn declares(declaration: Value) -> Value {
    json!({"contents": [user()], "tools": [{"functionDeclarations": [declaration]}]})
}

fn property(field: &str, schema: Value) -> Value {
    declares(json!({"name": "f", field: {"type": "OBJECT", "properties": {"const": schema}}}))
}

#[rstest]
#[case("malformed-body", "contents is not specified", contents(json!([])), hello())]
#[case("response-count", "number of function response parts",
    contents(json!([user(), calls(2), responses(1)])), contents(json!([user(), calls(1), calls(1), responses(2)])))]
#[case("orphan-response", "function response turn comes immediately after",
    contents(json!([user(), responses(1)])), contents(json!([user(), calls(1), responses(1)])))]
#[case("call-position", "function call turn comes immediately after",
    contents(json!([calls(1), responses(1)])), contents(json!([user(), calls(1), responses(1)])))]
#[case(
    "bad-signature",
    "Corrupted thought signature",
    signed("AAAA"),
    signed("skip_thought_signature_validator")
)]
#[case("system-role", "Role 'system' is not supported",
    contents(json!([{"role": "system", "parts": [{"text": "Hi"}]}, user()])),
    json!({"contents": [user()], "systemInstruction": {"role": "system", "parts": [{"text": "Hi"}]}}))]
#[case("schema-keyword", "Unknown name \"exclusiveMinimum\"",
    property("parameters", json!({"exclusiveMinimum": 0})), property("parameters", json!({"minimum": 0, "oneOf": []})))]
#[case("empty-parts", "contents.parts must not be empty", contents(json!([{"parts": []}])), hello())]
#[case("empty-part", "required oneof field 'data'",
    contents(json!([{"parts": [{}]}])), contents(json!([{"parts": [{"inlineData": {"data": ""}}]}])))]
#[case("tool-name", "Invalid function name", declares(json!({"name": "1f"})), declares(json!({"name": "_f.a:b-1"})))]
#[case("tool-name", "Invalid function name",
    declares(json!({"name": "f".repeat(129)})), declares(json!({"name": "f".repeat(128)})))]
#[case("schema-keyword", "Unknown name \"additionalProperties\"",
    property("parameters", json!({"additionalProperties": false})),
    property("parametersJsonSchema", json!({"additionalProperties": false})))]
#[case("schema-type-list", "Proto field is not repeating", property("parameters", json!({"type": ["string", "null"]})),
    property("parameters", json!({"type": "string", "nullable": true})))]
#[case("schema-items", "properties[const].items: missing field", property("parameters", json!({"type": "ARRAY"})),
    property("parameters", json!({"type": "ARRAY", "items": {"type": "STRING"}})))]
fn a_rule_tells_twins_apart(
    #[case] rule: &str,
    #[case] fragment: &str,
    #[case] refused: Value,
    #[case] twin: Value,
) {
    let (status, error) =
        Client::default().twins(URL, &format!("gemini/{rule}"), fragment, &refused, &twin);
    assert_eq!(
        (status, &error["code"], &error["status"]),
        (400, &json!(400), &json!("INVALID_ARGUMENT"))
    );
}

#[test]
fn a_key_is_needed_but_not_over_stdio() {
    let client = Client::default();
    let Received::Refused(refusal, outgoing) = client.send(URL, &hello(), None) else { panic!() };
    assert_eq!((refusal.rule.id, outgoing.status), ("gemini/no-auth", 403));
    assert_eq!(parsed(&outgoing)["error"]["status"], "PERMISSION_DENIED");
    let stdio = Service::default()
        .receive(&Incoming::from_stdio(Dialect::Gemini, hello().to_string().into()));
    let in_header = client.send(URL, &hello(), Some(("x-goog-api-key", "k")));
    for received in [stdio, in_header, client.send(&format!("{URL}?key=k"), &hello(), None)] {
        assert!(matches!(received, Received::Chat(_)), "{received:?}");
    }
}

#[test]
fn gemini_3_needs_the_signatures_of_the_current_turn() {
    let client = Client::default();
    let step =
        parsed(&client.play(GEMINI_3, &hello(), &full_reply()))["candidates"][0]["content"].take();
    let whole = contents(json!([user(), step, responses(2)]));
    let unsigned = contents(json!([user(), calls(2), responses(2)]));
    client.twins(GEMINI_3, "gemini/no-signature", "missing a thought_signature", &unsigned, &whole);
    client.decode(URL, &unsigned);
    client.decode(GEMINI_3, &contents(json!([user(), calls(2), responses(2), user()])));
    client.decode(GEMINI_3, &signed("c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="));

    let alone = |index: usize| json!({"role": "model", "parts": [step["parts"][index]]});
    let interleaved = contents(json!([user(), alone(2), responses(1), alone(3), responses(1)]));
    client.twins(GEMINI_3, "gemini/interleaved", "parallel calls", &interleaved, &whole);
}

#[test]
fn a_request_in_snake_case_decodes_whole() {
    let response =
        |name, response| json!({"function_response": {"name": name, "response": response}});
    let call = |id, name| json!({"function_call": {"id": id, "name": name}});
    let count = json!({"type": "INTEGER", "enum": ["1"], "nullable": true});
    let parameters = json!({"type": "OBJECT", "properties": {"n": {"type": "ARRAY", "min_items": "1", "items": count}}});
    let body = json!({
        "system_instruction": {"parts": {"text": "Be brief"}},
        "contents": [
            user(),
            {"role": "model", "parts": [{"text": "Hmm", "thought": true}, call("a", "f"), call("b", "g")]},
            {"parts": [response("g", json!({"error": "No"})), response("f", json!({"n": 1}))]},
        ],
        "tools": [{"function_declarations": [{"name": "f", "parameters": parameters}]}, {"google_search": {}}],
        "tool_config": {"function_calling_config": {"mode": "any", "allowed_function_names": ["f"]}},
        "generation_config": {"response_mime_type": "application/json", "response_schema": {"type": "STRING"}},
    });
    let list = json!({"type": "array", "minItems": 1, "items": {"type": ["integer", "null"], "enum": [1, null]}});
    let expected = json!({
        "model": "gemini-2.5-flash",
        "system": "Be brief",
        "tools": [
            {"name": "f", "description": "", "schema": {"type": "object", "properties": {"n": list}}},
            {"name": "google_search", "description": "", "schema": null},
        ],
        "messages": [
            {"speaker": "user", "parts": [{"text": "Hi"}]},
            {"speaker": "assistant", "parts": [
                {"thinking": "Hmm"},
                {"call": {"id": "a", "name": "f", "args": {}}},
                {"call": {"id": "b", "name": "g", "args": {}}},
            ]},
            {"speaker": "user", "parts": [
                {"result": {"id": "b", "text": "No", "is_error": true}},
                {"result": {"id": "a", "text": r#"{"n":1}"#, "is_error": false}},
            ]},
        ],
        "tool_choice": {"required": ["f"]},
        "output": {"name": "", "schema": {"type": "string"}},
    });
    assert_eq!(json!(Client::default().decode(URL, &body).request), expected);
}

#[test]
fn both_kinds_of_stream_hold_the_whole_reply() {
    let play = |url| Client::default().play(url, &hello(), &full_reply());
    let (whole, chunks) = (parsed(&play(URL)), events(&play(STREAM)));
    assert_eq!(parsed(&play("/v1beta/models/m:streamGenerateContent")), json!(chunks));
    let parts = |response: &Value| {
        response["candidates"][0]["content"]["parts"].as_array().unwrap().clone()
    };
    let streamed: Vec<_> = chunks.iter().flat_map(parts).collect();
    assert_eq!(
        String::from_iter(streamed.iter().filter_map(|part| part["text"].as_str())),
        "HmmLooking"
    );
    assert_eq!(streamed[3..5], parts(&whole)[2..]);
    assert_eq!(chunks.last().unwrap()["usageMetadata"], whole["usageMetadata"]);
    assert_eq!(whole["usageMetadata"]["cachedContentTokenCount"], 4);
}

#[rstest]
#[case(Ending::Complete, json!({"n": 1}), "STOP", json!({"n": 1}))]
#[case(Ending::Complete, json!("{oops"), "MALFORMED_FUNCTION_CALL", Value::Null)]
#[case(Ending::TokenLimit, json!({"n": 1}), "MAX_TOKENS", Value::Null)]
#[case(Ending::SilentCut, json!({"n": 1}), "STOP", json!({}))]
#[case(Ending::Refusal, json!({}), "SAFETY", json!({}))]
#[case(Ending::Unknown, json!({}), "unforeseen", json!({}))]
fn an_ending_decides_the_last_call(
    #[case] ending: Ending,
    #[case] args: Value,
    #[case] why: &str,
    #[case] sent: Value,
) {
    let mut reply = Reply { ending, ..full_reply() };
    reply.calls[1].args = args;
    let candidate = parsed(&Client::default().play(URL, &hello(), &reply))["candidates"][0].take();
    assert_eq!(candidate["finishReason"], why);
    assert_eq!(candidate["content"]["parts"][3]["functionCall"]["args"], sent);
}

#[rstest]
#[case(Failure::RateLimit { retry_after: Duration::from_millis(1500) }, 429, r#""retryDelay":"1.5s""#)]
#[case(Failure::BadRequest, 400, "INVALID_ARGUMENT")]
#[case(Failure::ServerError, 500, "INTERNAL")]
#[case(Failure::Overloaded, 503, "UNAVAILABLE")]
#[case(Failure::ContextOverflow, 400, "exceeds the maximum number of tokens allowed")]
#[case(Failure::Stall, 200, "functionCall")]
#[case(Failure::StreamError, 200, "\n\n{\n  \"error\": {\n    \"code\": 500")]
#[case(Failure::StreamClosed, 200, "functionCall")]
#[case(Failure::StreamReset, 200, "functionCall")]
fn a_failure_never_finishes(#[case] failure: Failure, #[case] status: u16, #[case] fragment: &str) {
    let outgoing =
        Client::default().play(STREAM, &hello(), &Reply { failure: Some(failure), ..full_reply() });
    let body = str::from_utf8(outgoing.body.bytes()).unwrap();
    assert!(
        outgoing.status == status && body.contains(fragment) && !body.contains("finishReason"),
        "{outgoing:?}"
    );
}

#[test]
fn a_stall_without_content_has_one_blank_chunk() {
    let reply = Reply { failure: Some(Failure::Stall), ..Reply::default() };
    let outgoing = Client::default().play(STREAM, &hello(), &reply);
    let body = str::from_utf8(outgoing.body.bytes()).unwrap();
    assert!(body.matches("data: ").count() == 1 && body.contains(r#"[{"text":""}]"#), "{body}");
}

#[test]
fn tokens_are_counted_and_models_listed() {
    let (client, url) = (Client::default(), "/v1beta/models/m:countTokens");
    assert_eq!(
        client.answer(url, &json!({"generateContentRequest": hello()})),
        json!({"totalTokens": 1})
    );
    assert!(client.answer(url, &contents(json!([responses(1)])))["totalTokens"].is_u64());
    assert_eq!(
        client.answer("/v1beta/models", &Value::Null)["models"][0]["name"],
        "models/tableread"
    );
    assert_eq!(client.answer("/v1/models/m?key=k", &Value::Null)["name"], "models/m");
}

#[test]
fn the_pieces_of_a_streamed_reply_read_as_one_text() {
    let pieces = json!({"role": "model", "parts": [{"text": "Hel"}, {"text": "lo."}]});
    let request = Client::default().decode(URL, &contents(json!([user(), pieces, user()]))).request;
    assert_eq!(request.messages[1].texts().collect::<Vec<_>>(), ["Hello."]);
}

#[test]
fn each_candidate_is_the_reply() {
    let body = json!({"contents": [user()], "generationConfig": {"candidateCount": 2}});
    let candidates =
        parsed(&Client::default().play(URL, &body, &full_reply()))["candidates"].take();
    assert_eq!(
        (&candidates[1]["index"], &candidates[1]["content"]),
        (&json!(1), &candidates[0]["content"])
    );
}

#[rstest]
fn unicodes_line_breaks_are_escaped(#[values(URL, STREAM)] url: &str) {
    let reply = Reply { text: Some("\u{85}\u{2028}\u{2029}".into()), ..Reply::default() };
    let outgoing = Client::default().play(url, &hello(), &reply);
    let body = str::from_utf8(outgoing.body.bytes()).unwrap();
    assert!(body.is_ascii(), "{body}");
    assert!([r"\u0085", r"\u2028", r"\u2029"].iter().all(|escape| body.contains(escape)), "{body}");
}
