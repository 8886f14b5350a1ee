use rstest::rstest;
use serde_json::{Value, json};

use super::twins::*;
use crate::tests::*;
use crate::wire::Dialect::Anthropic;
use tableread_base::chat::{Ending, OutputFormat, Part, Purpose, Reply, ToolChoice};

#[rstest]
#[case::last(json!([user(), calls(&["a"])]), json!([user(), calls(&["a"]), results(&["a"])]))]
#[case::one_of_two(
    json!([user(), calls(&["a", "b"]), results(&["b"])]),
    json!([user(), calls(&["a", "b"]), results(&["b"]), results(&["a"]), user()]),
)]
#[case::merged_calls(
    json!([user(), calls(&["a"]), calls(&["b"]), results(&["b"])]),
    json!([user(), calls(&["a"]), calls(&["b"]), assistant(), results(&["a", "b"])]),
)]
fn unanswered_tool_use(#[case] refused: Value, #[case] twin: Value) {
    let fragment =
        "messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: a.";
    assert_twins(Anthropic, "anthropic/unanswered-tool-use", fragment, refused, twin);
}

#[rstest]
#[case::first(json!([results(&["a"])]), json!([user(), calls(&["a"]), results(&["a"])]))]
#[case::extra(json!([user(), calls(&["b"]), results(&["b", "a"])]), json!([user(), calls(&["b"]), results(&["b"])]))]
#[case::late(
    json!([user(), calls(&["a"]), results(&["a"]), assistant(), results(&["a"])]),
    json!([user(), calls(&["a"]), running("a"), assistant(), results(&["a"])]),
)]
fn orphan_result(#[case] refused: Value, #[case] twin: Value) {
    let fragment = "unexpected `tool_use_id` found in `tool_result` blocks: a.";
    assert_twins(Anthropic, "anthropic/orphan-result", fragment, refused, twin);
}

#[test]
fn a_result_belongs_to_the_user() {
    let misplaced = says("assistant", results(&["a"])["content"].take());
    let (refused, twin) = (
        json!([user(), calls(&["a"]), misplaced]),
        json!([user(), calls(&["a"]), results(&["a"])]),
    );
    assert_twins(Anthropic, "anthropic/malformed-body", "messages.2.content.0", refused, twin);
}

#[test]
fn a_request_decodes_whole() {
    let text = |text| json!({"type": "text", "text": text});
    let result = json!({"type": "tool_result", "tool_use_id": "a", "is_error": true, "content": [text("x"), text("y")]});
    let mut body = request(json!([
        user(),
        calls(&["a"]),
        says("user", vec![result]),
        says("system", "Two"),
        user()
    ]));
    body["system"] = json!([text("One")]);
    body["tools"] = json!([
        {"name": "f", "description": "Finds", "input_schema": {"type": "object"}, "input_examples": [{"q": 1}]},
        {"type": "web_search_20250305", "name": "web_search"},
    ]);
    let expected = json!({
        "model": "any",
        "system": "One\n\nTwo",
        "tool_choice": "auto",
        "output": null,
        "tools": [
            {"name": "f", "description": "Finds\n[{\"q\":1}]", "schema": {"type": "object"}},
            {"name": "web_search", "description": "", "schema": null},
        ],
        "messages": [
            {"speaker": "user", "parts": [{"text": "Hi"}]},
            {"speaker": "assistant", "parts": [{"call": {"id": "a", "name": "f", "args": {}}}]},
            {"speaker": "user", "parts": [{"result": {"id": "a", "text": "x\ny", "is_error": true}}, {"text": "Hi"}]},
        ],
    });
    assert_eq!(json!(post(Anthropic, body).unwrap().request), expected);
}

#[test]
fn a_reply_holds_its_text_and_calls() {
    let reply = reply(Some("Hello"), 1);
    let message = whole(Anthropic, &reply);
    let call = json!({"type": "tool_use", "id": "c0", "name": "find", "input": reply.calls[0].args, "caller": {"type": "direct"}});
    assert_eq!(message["content"], json!([{"type": "text", "text": "Hello"}, call]));
    assert_eq!(message["stop_reason"], "tool_use");
}

#[rstest]
fn a_stream_reassembles(
    #[values(None, Some(""), Some("é"), Some("a\n\n日本語"))] text: Option<&str>,
    #[values(0, 2)] calls: usize,
    #[values(None, Some("Hmm"))] thinking: Option<&str>,
) {
    let reply = Reply { thinking: thinking.map(Into::into), ..reply(text, calls) };
    let frames = frames(Anthropic, &reply, false);
    assert!(frames.last().unwrap().starts_with("event: message_stop\n"));
    let (mut message, mut block, mut input) = (Value::Null, Value::Null, Value::Null);
    for frame in frames {
        let (name, data) = frame.strip_prefix("event: ").unwrap().split_once("\ndata: ").unwrap();
        let mut event: Value = serde_json::from_str(data).unwrap();
        assert_eq!(event["type"], name);
        if name.starts_with("content_block") {
            assert_eq!(event["index"], message["content"].as_array().unwrap().len());
        }
        match (name, event["delta"]["type"].as_str()) {
            ("message_start", _) => message = event["message"].take(),
            ("content_block_start", _) => block = event["content_block"].take(),
            (_, Some("thinking_delta")) => {
                extend(&mut block["thinking"], &event["delta"]["thinking"])
            }
            (_, Some("signature_delta")) => block["signature"] = event["delta"]["signature"].take(),
            (_, Some("text_delta")) => extend(&mut block["text"], &event["delta"]["text"]),
            (_, Some("input_json_delta")) => extend(&mut input, &event["delta"]["partial_json"]),
            ("content_block_stop", _) => {
                if let Value::String(input) = input.take() {
                    block["input"] = serde_json::from_str(&input).unwrap();
                }
                message["content"].as_array_mut().unwrap().push(block.take());
            }
            ("message_delta", _) => {
                message["stop_reason"] = event["delta"]["stop_reason"].take();
                for count in [
                    "input_tokens",
                    "cache_creation_input_tokens",
                    "cache_read_input_tokens",
                    "output_tokens",
                ] {
                    message["usage"][count] = event["usage"][count].take();
                }
            }
            ("ping", _) => {}
            _ => assert_eq!(name, "message_stop"),
        }
    }
    assert_eq!(message, whole(Anthropic, &reply));
}

#[rstest]
#[case(Ending::TokenLimit, 1)]
#[case(Ending::SilentCut, 0)]
fn only_a_call_that_the_token_limit_cuts_off_stays_open(
    #[case] ending: Ending,
    #[case] open: usize,
) {
    let stream = frames(Anthropic, &Reply { ending, ..reply(Some("Hi"), 2) }, false).concat();
    let count = |event: &str| stream.matches(&format!("event: content_block_{event}")).count();
    assert_eq!(count("start") - count("stop"), open);
}

#[rstest]
#[case(json!({"type": "auto"}), ToolChoice::Auto)]
#[case(json!({"type": "none"}), ToolChoice::None)]
#[case(json!({"type": "any"}), ToolChoice::Required(vec![]))]
#[case(json!({"type": "tool", "name": "f"}), ToolChoice::Required(vec!["f".into()]))]
fn the_tool_choice_is_read(#[case] sent: Value, #[case] expected: ToolChoice) {
    assert_eq!(hello().with("tool_choice", sent).decoded().request.tool_choice, expected);
}

#[test]
fn the_output_format_is_read_from_either_place() {
    let format = json!({"type": "json_schema", "schema": {"type": "object"}});
    let expected = Some(OutputFormat { name: String::new(), schema: json!({"type": "object"}) });
    assert_eq!(
        hello().with("output_config", json!({"format": format})).decoded().request.output,
        expected
    );
    assert_eq!(hello().with("output_format", format).decoded().request.output, expected);
    assert_eq!(
        hello().with("output_config", json!({"effort": "low"})).decoded().request.output,
        None
    );
}

#[rstest]
#[case(json!({"type": "adaptive"}), None, Some("Working out the next step."))]
#[case(thinks(1024), Some("Hmm"), Some("Hmm"))]
#[case(Value::Null, Some("Hmm"), Some("Hmm"))]
#[case(json!({"type": "disabled"}), None, None)]
fn thinking_goes_out_and_is_taken_back(
    #[case] setting: Value,
    #[case] scripted: Option<&str>,
    #[case] expected: Option<&str>,
) {
    let decoded = hello().with("max_tokens", 2000).with("thinking", setting).decoded();
    let reply = Reply { thinking: scripted.map(Into::into), ..reply(Some("Hello"), 0) };
    let content = json_of(encode(&decoded, &reply).body)["content"].take();
    let next = history(json!([user(), says("assistant", content), user()])).decoded();
    let thinking = expected.map(|text| Part::Thinking(text.into()));
    assert_eq!(
        next.request.messages[1].parts,
        Vec::from_iter(thinking.into_iter().chain([Part::Text("Hello".into())]))
    );
}

#[rstest]
#[case::added(json!([{"type": "tool_addition", "tool": {"definition": {"name": "b", "input_schema": {"type": "object"}}}}]), &["a", "b"])]
#[case::removed(json!([{"type": "tool_removal", "tool": {"name": "a"}}]), &[])]
#[case::brought_back(
    json!([{"type": "tool_removal", "tool": {"name": "a"}}, {"type": "tool_addition", "tool": {"name": "a"}}]),
    &["a"],
)]
fn tools_that_change_in_mid_conversation_count_as_offered(
    #[case] blocks: Value,
    #[case] offered: &[&str],
) {
    let mut body = request(json!([user(), says("system", blocks)]));
    body["tools"] = json!([{"name": "a", "input_schema": {"type": "object"}}]);
    let tools = post(Anthropic, body).unwrap().request.tools;
    assert_eq!(tools.iter().map(|tool| tool.name.as_str()).collect::<Vec<_>>(), offered);
}

#[rstest]
#[case("max_tokens", json!(0), Purpose::WarmUp)]
#[case("compaction", json!({"type": "summarize"}), Purpose::Summary)]
#[case("context_management", json!({"edits": [{"type": "compact_20260112"}]}), Purpose::Reply)]
#[case("context_management", json!({"edits": [{"type": "compact_20260112", "trigger": {"value": 0}}]}), Purpose::SummaryAndReply)]
#[case("context_management",
    json!({"edits": [{"type": "compact_20260112", "trigger": {"value": 0}, "pause_after_compaction": true}]}), Purpose::Summary)]
fn a_request_may_want_something_else_than_a_reply(
    #[case] field: &str,
    #[case] value: Value,
    #[case] purpose: Purpose,
) {
    assert_eq!(hello().with(field, value).decoded().request.purpose, purpose);
}

#[test]
fn a_compaction_block_stands_for_all_before_it() {
    let decoded = hello().with("compaction", json!({"type": "summarize"})).decoded();
    let summed_up = Reply { summary: Some("So far".into()), ..Reply::default() };
    let message = json_of(encode(&decoded, &summed_up).body);
    assert_eq!(message["stop_reason"], "compaction");
    let next = history(json!([user(), says("assistant", message["content"].clone())]));
    let request = next.with("model", "claude-opus-5").decoded().request;
    assert_eq!(Vec::from_iter(request.parts()), [&Part::Text("So far".into())]);
}
