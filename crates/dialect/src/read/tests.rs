use rstest::rstest;

use super::*;

fn read(
    dialect: Dialect,
    status: u16,
    kind: &'static str,
    body: &str,
) -> Result<Reply, Unreadable> {
    let headers = [(CONTENT_TYPE, HeaderValue::from_static(kind))].into_iter().collect();
    let status = StatusCode::from_u16(status).unwrap();
    Response { status, headers, body: body.to_owned().into(), broke_off: false }.read(dialect)
}

/// One piece is a whole body, and several are a stream.
fn read_pieces(dialect: Dialect, pieces: &[Value]) -> Reply {
    let stream: String =
        pieces.iter().map(|piece| format!(": ping\r\n\r\ndata: {piece}\r\n\r\n")).collect();
    match pieces {
        [whole] => read(dialect, 200, "application/json", &whole.to_string()).unwrap(),
        _ => read(dialect, 200, "text/event-stream; charset=utf-8", &stream).unwrap(),
    }
}

fn response() -> Value {
    json!({"id": "r", "status": "completed", "error": null, "output": [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {"type": "message", "content": [{"type": "output_text", "text": "Hi."}]},
        {"type": "function_call", "id": "fc", "call_id": "c", "name": "add", "arguments": "{\"n\":1}"}]})
}

#[rstest]
#[case(Dialect::Anthropic, json!([{"type": "message", "id": "r", "stop_reason": "tool_use", "content": [
    {"type": "thinking", "thinking": "Hm.", "signature": "s"}, {"type": "text", "text": "Hi."},
    {"type": "tool_use", "id": "c", "name": "add", "input": {"n": 1}}]}]))]
#[case(Dialect::Anthropic, json!([{"type": "message_start", "message": {"id": "r"}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hm."}},
    {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "Hi."}},
    {"type": "content_block_start", "index": 2, "content_block": {"type": "tool_use", "id": "c", "name": "add", "input": {}}},
    {"type": "content_block_delta", "index": 2, "delta": {"type": "input_json_delta", "partial_json": "{\"n\""}},
    {"type": "content_block_delta", "index": 2, "delta": {"type": "input_json_delta", "partial_json": ":1}"}},
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"}}]))]
#[case(Dialect::OpenaiChat, json!([{"id": "r", "choices": [{"index": 0, "finish_reason": "tool_calls", "message": {
    "reasoning_content": "Hm.", "content": "Hi.", "refusal": null,
    "tool_calls": [{"id": "c", "function": {"name": "add", "arguments": "{\"n\":1}"}}]}}]}]))]
#[case(Dialect::OpenaiChat, json!([{"id": "r", "choices": [{"delta": {"reasoning": "Hm.", "content": "Hi."}}]},
    {"choices": [{"delta": {"tool_calls": [{"index": 0, "id": "c", "function": {"name": "add", "arguments": "{\"n\""}}]}}]},
    {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"arguments": ":1}"}}]}}]},
    {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}, {"choices": [], "usage": {}}]))]
#[case(Dialect::OpenaiResponses, json!([response()]))]
#[case(Dialect::OpenaiResponses, json!([{"type": "response.output_item.done", "item": response()["output"][1]},
    {"type": "response.completed", "response": response()}]))]
#[case(Dialect::Gemini, json!([{"responseId": "r", "candidates": [{"finishReason": "STOP", "content": {"parts": [
    {"text": "Hm.", "thought": true}, {"text": "Hi."}, {"functionCall": {"id": "c", "name": "add", "args": {"n": 1}}}]}}]}]))]
#[case(Dialect::Gemini, json!([
    {"responseId": "r", "candidates": [{"content": {"parts": [{"text": "Hm.", "thought": true}, {"text": "Hi"}]}}]},
    {"candidates": [{"finishReason": "STOP", "content": {"parts": [
        {"text": "."}, {"functionCall": {"id": "c", "name": "add", "args": {"n": 1}}}]}}]}]))]
fn every_form_reads_as_the_same_reply(#[case] dialect: Dialect, #[case] pieces: Value) {
    let calls = vec![Call { id: "c".into(), name: "add".into(), args: json!({"n": 1}) }];
    let reply = Reply {
        key: "r".into(),
        thinking: Some("Hm.".into()),
        text: Some("Hi.".into()),
        calls,
        ..Reply::default()
    };
    assert_eq!(read_pieces(dialect, items(&pieces)), reply);
}

#[rstest]
#[case(json!({"choices": []}), Failure::StreamClosed)]
#[case(json!({"error": {"message": "Busy."}}), Failure::StreamError)]
fn a_stream_without_its_end_is_a_failure(#[case] last: Value, #[case] failure: Failure) {
    let reply = read_pieces(
        Dialect::OpenaiChat,
        &[json!({"choices": [{"delta": {"content": "Hi"}}]}), last],
    );
    assert_eq!((reply.text.as_deref(), reply.failure), (Some("Hi"), Some(failure)));
}

#[rstest]
#[case(529, "", Some(Failure::Overloaded))]
#[case(502, "<html>", Some(Failure::ServerError))]
#[case(400, "prompt is too long", Some(Failure::ContextOverflow))]
#[case(401, "bad key", None)]
#[case(200, "<html>", None)]
fn an_error_is_a_known_failure_or_no_reply(
    #[case] status: u16,
    #[case] body: &str,
    #[case] failure: Option<Failure>,
) {
    let reply = read(Dialect::Anthropic, status, "text/plain", body);
    assert_eq!(reply.ok().map(|reply| reply.failure), failure.map(Some));
}

#[test]
fn what_cannot_be_read_is_quoted() {
    let error = read(Dialect::Anthropic, 401, "text/plain", "bad key").unwrap_err();
    assert_eq!(error.to_string(), "the service answered 401 Unauthorized: bad key");
}
