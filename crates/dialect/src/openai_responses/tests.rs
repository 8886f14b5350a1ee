use rstest::rstest;
use serde_json::{Value, json};

use crate::Received;
use crate::test_client::*;
use tableread_base::chat::{Call, Ending, Failure, Part, Reply, ToolChoice};

const URL: &str = "/v1/responses";

fn input(items: Value) -> Value {
    json!({"model": "any", "input": items})
}

fn with(field: &str, value: Value) -> Value {
    json!({"model": "any", "input": "Hi", field: value})
}

fn user() -> Value {
    json!({"role": "user", "content": "Hi"})
}

fn call(id: &str) -> Value {
    json!({"type": "function_call", "call_id": id, "name": "f", "arguments": "{}"})
}

fn output(id: &str) -> Value {
    json!({"type": "function_call_output", "call_id": id, "output": "ok"})
}

fn named(id: &str) -> Value {
    json!({"id": id, "role": "user", "content": "Hi"})
}

fn tool(strict: bool, inner: Value) -> Value {
    let schema = json!({"type": "object", "properties": {"x": inner}, "required": ["x"], "additionalProperties": false});
    with(
        "tools",
        json!([{"type": "function", "name": "f", "strict": strict, "parameters": schema}]),
    )
}

fn closed(required: Value) -> Value {
    json!({"type": "object", "properties": {"y": {}}, "required": required, "additionalProperties": false})
}

#[rstest]
#[case("malformed-body", "missing field `model`", json!({"input": "Hi"}), input(json!("Hi")))]
#[case("malformed-body", "input[0]: role", input(json!([{"role": "tool", "content": "Hi"}])), input(json!([user()])))]
#[case("unanswered-call", "No tool output found for function call a",
    input(json!([call("a"), call("b"), output("b")])), input(json!([call("a"), call("b"), output("b"), user(), output("a")])))]
#[case("orphan-output", "No tool call found for function call output",
    input(json!([user(), output("a")])), input(json!([call("a"), output("a")])))]
#[case("duplicate-item", "Duplicate item found with id msg_1",
    input(json!([named("msg_1"), named("msg_1")])), input(json!([named("msg_1"), named("msg_2")])))]
#[case("limits", "string too long", input(json!([call(&"a".repeat(65)), output(&"a".repeat(65))])),
    input(json!([call(&"a".repeat(64)), output(&"a".repeat(64))])))]
#[case("limits", "below minimum", with("max_output_tokens", json!(15)), with("max_output_tokens", json!(16)))]
#[case("strict-schema", "'additionalProperties' is required",
    tool(true, json!({"type": "object"})), tool(false, json!({"type": "object"})))]
#[case("strict-required", "including every key in properties", tool(true, closed(json!([]))), tool(true, closed(json!(["y"]))))]
#[case("tool-name", "does not match pattern",
    with("tools", json!([{"type": "function", "name": "a.b"}])), with("tools", json!([{"type": "function", "name": "a".repeat(128)}])))]
#[case("part-type", "Invalid value: 'input_text'",
    input(json!([{"role": "assistant", "content": [{"type": "input_text", "text": "Hi"}]}])),
    input(json!([{"role": "assistant", "content": [{"type": "output_text", "text": "input_text"}]}])))]
#[case("no-summary", "'input[0].summary'",
    input(json!([{"type": "reasoning"}, user()])), input(json!([{"type": "reasoning", "summary": []}, user()])))]
fn a_rule_tells_twins_apart(
    #[case] rule: &str,
    #[case] fragment: &str,
    #[case] refused: Value,
    #[case] twin: Value,
) {
    let (status, error) =
        Client::default().twins(URL, &format!("responses/{rule}"), fragment, &refused, &twin);
    assert_eq!((status, &error["type"]), (400, &json!("invalid_request_error")));
}

#[test]
fn a_key_is_needed() {
    let Received::Refused(refusal, outgoing) =
        Client::default().send(URL, &input(json!("Hi")), None)
    else {
        panic!()
    };
    assert_eq!((refusal.rule.id, outgoing.status), ("responses/no-auth", 401));
    assert!(refusal.message.contains("Missing bearer or basic authentication"));
}

#[test]
fn reasoning_must_come_back_intact() {
    let client = Client::default();
    let reply = Reply { calls: Vec::new(), ..full_reply() };
    let items = parsed(&client.play(URL, &with("store", json!(false)), &reply))["output"].take();
    let unstored = |items: &[&Value]| json!({"model": "any", "store": false, "input": items});
    let (reasoning, message, user) = (&items[0], &items[1], &user());
    let whole = unstored(&[reasoning, message, user]);
    let twins = |rule, fragment, refused: &[&Value]| {
        client.twins(URL, rule, fragment, &unstored(refused), &whole)
    };
    let changed = |item: &Value, field: &str, value: Value| {
        let mut item = item.clone();
        item[field] = value;
        item
    };

    let by_id = changed(reasoning, "encrypted_content", Value::Null);
    let (refused, twin) = (input(json!([by_id, user])), unstored(&[reasoning, user]));
    client.twins(URL, "responses/lone-reasoning", "its required following item", &refused, &twin);
    twins("responses/reasoning-dropped", "without its required 'reasoning' item", &[message, user]);
    client.decode(URL, &unstored(&[&changed(message, "id", Value::Null), user]));
    let altered = changed(reasoning, "encrypted_content", json!("x"));
    let (_, error) =
        twins("responses/bad-encrypted", "could not be verified", &[&altered, message]);
    assert_eq!(error["code"], "invalid_encrypted_content");
    let bare = changed(reasoning, "encrypted_content", Value::Null);
    assert_eq!(
        twins("responses/unstored-item", "Items are not persisted", &[&bare, message]).0,
        404
    );
}

#[test]
fn concurrent_conversations_continue_from_their_own_responses() {
    let client = Client::default();
    let start = |body| parsed(&client.play(URL, &body, &full_reply()))["id"].take();
    let next =
        |id: &Value, items| json!({"model": "any", "previous_response_id": id, "input": items});
    let outputs = || json!([output("a"), output("b")]);
    for (text, id) in ["One", "Two"].map(|text| (text, start(input(json!(text))))) {
        let second = start(next(&id, outputs()));
        let messages = client.decode(URL, &next(&second, outputs())).request.messages;
        assert_eq!((messages.len(), &messages[0].parts[0]), (5, &Part::Text(text.into())));
        assert_eq!(messages[3].calls().count(), 2);
    }
    let (stored, unstored) = (start(input(json!("Hi"))), start(with("store", json!(false))));
    let (refused, twin) = (next(&unstored, outputs()), next(&stored, outputs()));
    let (_, error) = client.twins(
        URL,
        "responses/unknown-previous",
        "Previous response with id",
        &refused,
        &twin,
    );
    assert_eq!(error["code"], "previous_response_not_found");
    assert!(
        matches!(client.receive(URL, &next(&stored, json!("Hi"))), Received::Refused(..)),
        "calls are open"
    );
}

#[test]
fn a_reference_stands_for_its_item() {
    let client = Client::default();
    let items = parsed(&client.play(URL, &input(json!("Hi")), &full_reply()))["output"].take();
    let history = |each: fn(&Value) -> Value| {
        input(
            items.as_array().unwrap().iter().map(each).chain([output("a"), output("b")]).collect(),
        )
    };
    let by_reference = history(|item| json!({"type": "item_reference", "id": item["id"]}));
    assert_eq!(
        client.decode(URL, &by_reference).request,
        client.decode(URL, &history(Value::clone)).request
    );
    client.twins(
        URL,
        "responses/unstored-item",
        "not found",
        &input(json!([{"id": "msg_0"}])),
        &by_reference,
    );
}

#[test]
fn namespaced_and_custom_tools_go_out_and_come_back() {
    let client = Client(crate::Service::new(&[("responses/tool-name".to_owned(), false)].into()));
    let mut body = with(
        "tools",
        json!([
            {"type": "namespace", "name": "mcp__ops", "tools": [{"type": "function", "name": "list"}]},
            {"type": "custom", "name": "patch"},
            {"type": "function", "name": "a.b"},
            {"type": "web_search"},
        ]),
    );
    let tools = client.decode(URL, &body).request.tools;
    assert_eq!(
        Vec::from_iter(tools.iter().map(|tool| &tool.name)),
        ["mcp__ops.list", "patch", "a.b", "web_search"]
    );
    let call =
        |name: &str| Call { id: name.into(), name: name.into(), args: json!({"input": "text"}) };
    let reply =
        Reply { calls: ["mcp__ops.hidden", "patch", "a.b"].map(call).into(), ..Reply::default() };
    let items = parsed(&client.play(URL, &body, &reply))["output"].take();
    assert_eq!(
        [&items[0]["namespace"], &items[0]["name"], &items[2]["name"]],
        ["mcp__ops", "hidden", "a.b"]
    );
    assert_eq!([&items[1]["type"], &items[1]["input"]], ["custom_tool_call", "text"]);
    body["input"] = items
        .as_array()
        .unwrap()
        .iter()
        .cloned()
        .chain(reply.calls.iter().map(|call| output(&call.id)))
        .collect();
    assert!(client.decode(URL, &body).request.messages[0].calls().eq(&reply.calls));
}

#[test]
fn a_request_decodes_whole() {
    let body = json!({
        "model": "any",
        "instructions": "One",
        "input": [
            {"role": "developer", "content": [{"type": "input_text", "text": "Two"}]},
            {"type": "tool_search_call", "arguments": {"q": "café"}},
        ],
        "tool_choice": {"type": "function", "name": "f"},
        "text": {"format": {"type": "json_schema", "name": "n", "schema": {"type": "object"}}},
    });
    let request = Client::default().decode("/responses", &body).request;
    assert_eq!(
        (&*request.system, &request.tool_choice),
        ("One\n\nTwo", &ToolChoice::Required(vec!["f".into()]))
    );
    assert!(request.mentions("café"));
    assert_eq!(json!(request.output), json!({"name": "n", "schema": {"type": "object"}}));
    let count =
        Client::default().answer("/v1/responses/input_tokens", &json!({"input": "12345678"}));
    assert_eq!(count, json!({"object": "response.input_tokens", "input_tokens": 2}));
}

#[rstest]
#[case(Ending::Complete, "completed", None, true)]
#[case(Ending::SilentCut, "completed", None, false)]
#[case(Ending::TokenLimit, "incomplete", Some("max_output_tokens"), false)]
#[case(Ending::Refusal, "incomplete", Some("content_filter"), true)]
#[case(Ending::Unknown, "incomplete", Some("unforeseen"), true)]
fn a_stream_reassembles(
    #[case] ending: Ending,
    #[case] status: &str,
    #[case] why: Option<&str>,
    #[case] parses: bool,
) {
    let (client, reply) = (Client::default(), Reply { ending, ..full_reply() });
    let whole = parsed(&client.play(URL, &input(json!("Hi")), &reply));
    assert_eq!(
        (whole["status"].as_str(), whole["incomplete_details"]["reason"].as_str()),
        (Some(status), why)
    );
    assert_eq!(whole["usage"]["input_tokens_details"]["cached_tokens"], 4);
    let arguments = whole["output"][3]["arguments"].as_str().unwrap();
    assert_eq!(serde_json::from_str::<Value>(arguments).is_ok(), parses);

    let events = events(&client.play(URL, &with("stream", json!(true)), &reply));
    assert!(events.iter().enumerate().all(|(index, event)| event["sequence_number"] == index));
    let last = events.last().unwrap();
    assert_eq!((&last["type"], &last["response"]), (&json!(format!("response.{status}")), &whole));
    let deltas = |index: usize| -> String {
        events
            .iter()
            .filter(|event| event["output_index"] == index)
            .filter_map(|event| event["delta"].as_str())
            .collect()
    };
    assert_eq!([0, 1, 3].map(deltas), ["Hmm", "Looking", arguments]);
}

#[rstest]
#[case(Failure::Stall, "response.output_item.done", None)]
#[case(Failure::StreamClosed, "response.output_item.done", None)]
#[case(Failure::StreamReset, "response.output_item.done", None)]
#[case(Failure::StreamError, "response.failed", Some("server_error"))]
#[case(Failure::ContextOverflow, "response.failed", Some("context_length_exceeded"))]
fn a_stream_ends_badly(#[case] failure: Failure, #[case] last: &str, #[case] code: Option<&str>) {
    let reply = Reply { failure: Some(failure), ..full_reply() };
    let events = events(&Client::default().play(URL, &with("stream", json!(true)), &reply));
    assert_eq!(events.last().unwrap()["type"], last);
    assert_eq!(
        events
            .iter()
            .find(|event| event["type"] == "error")
            .and_then(|event| event["code"].as_str()),
        code
    );
}

#[test]
fn a_stall_without_content_has_only_the_opening_events() {
    let reply = Reply { failure: Some(Failure::Stall), ..Reply::default() };
    let events = events(&Client::default().play(URL, &with("stream", json!(true)), &reply));
    assert_eq!(events.last().unwrap()["type"], "response.in_progress");
}

#[test]
fn an_overflow_without_a_stream_is_a_400() {
    let reply = Reply { failure: Some(Failure::ContextOverflow), ..Reply::default() };
    let outgoing = Client::default().play(URL, &input(json!("Hi")), &reply);
    assert_eq!(
        (outgoing.status, &parsed(&outgoing)["error"]["code"]),
        (400, &json!("context_length_exceeded"))
    );
}

#[rstest]
#[case("apply_patch", json!({"type": "delete_file", "path": "a"}), "/operation/path", json!({"status": "failed", "output": "No"}))]
#[case("shell", json!({"commands": ["ls"]}), "/action/commands", json!({"output": [{"stdout": "No"}]}))]
#[case("local_shell", json!({"command": ["ls"]}), "/action/env", json!({"output": "No"}))]
#[case("computer", json!({"actions": [{"type": "wait"}]}), "/actions/0", json!({"output": {"type": "computer_screenshot", "file_id": "No"}}))]
#[case("tool_search", json!({"goal": "x"}), "/arguments/goal", json!({"tools": [{"type": "function", "name": "No"}]}))]
fn a_built_in_tool_has_its_own_items(
    #[case] tool: &str,
    #[case] args: Value,
    #[case] field: &str,
    #[case] mut result: Value,
) {
    let (client, mut body) = (Client::default(), with("tools", json!([{"type": tool}])));
    let reply =
        Reply { calls: vec![Call { id: "c".into(), name: tool.into(), args }], ..Reply::default() };
    let item = parsed(&client.play(URL, &body, &reply))["output"][0].take();
    assert_eq!(item["type"], format!("{tool}_call"));
    assert!(item.pointer(field).is_some(), "{item}");

    result["type"] = format!("{tool}_call_output").replace("search_call", "search").into();
    result["call_id"] = "c".into();
    body["input"] = json!([user(), item, result]);
    let request = client.decode(URL, &body).request;
    assert_eq!(request.messages[1].calls().next().unwrap().name, tool);
    let result = request.results().next().unwrap();
    assert!(format!("{result:?}").contains("No") && result.id == "c", "{result:?}");
    assert_eq!(result.is_error, tool == "apply_patch");
}

#[test]
fn a_response_repeats_its_settings_and_can_be_fetched() {
    let client = Client::default();
    let mut body = with("tools", json!([{"type": "function", "name": "find"}]));
    (body["instructions"], body["metadata"]) = (json!("Be brief."), json!({"a": "b"}));
    let response = parsed(&client.play(URL, &body, &full_reply()));
    for field in ["tools", "instructions", "metadata"] {
        assert_eq!(response[field], body[field]);
    }
    assert_eq!([&response["temperature"], &response["top_p"]], [1.0, 1.0]);

    let stored = format!("{URL}/{}", response["id"].as_str().unwrap());
    let ask = |method, rest: &str| client.ask(method, &format!("{stored}{rest}"), &Value::Null);
    assert_eq!(ask("GET", ""), (200, response));
    assert_eq!(
        ask("GET", "/input_items").1["data"][0]["content"],
        json!([{"type": "input_text", "text": "Hi"}])
    );
    assert_eq!([ask("DELETE", "").0, ask("GET", "").0, ask("DELETE", "").0], [200, 404, 404]);
}

#[test]
fn settings_on_several_lines_stay_within_one_event() {
    let body = r#"{"model": "m", "input": "Hi", "stream": true, "metadata": {"a":
        "b"}}"#;
    let head = http::Request::post(URL).header("api-key", "k").body(()).unwrap().into_parts().0;
    let service = crate::Service::default();
    let incoming = crate::wire::Incoming::from_http(head, body.into()).unwrap();
    let Received::Chat(decoded) = service.receive(&incoming) else { panic!() };
    assert_eq!(
        events(&service.reply(&decoded, &full_reply()))[0]["response"]["metadata"]["a"],
        "b"
    );
}

#[test]
fn a_conversation_holds_what_was_completed() {
    let client = Client::default();
    let created = client.ask("POST", "/v1/conversations", &json!({"items": [user()]})).1;
    let (id, items) =
        (&created["id"], format!("/v1/conversations/{}/items", created["id"].as_str().unwrap()));
    let body = with("conversation", id.clone());
    client.play(URL, &body, &Reply { failure: Some(Failure::ServerError), ..Reply::default() });
    client.play(URL, &body, &full_reply());

    let mut next = input(json!([output("a"), output("b")]));
    next["conversation"] = json!({"id": id});
    assert_eq!(client.decode(URL, &next).request.parts().count(), 8);
    let listed = client.ask("GET", &format!("{items}?order=asc&limit=2"), &Value::Null).1;
    assert_eq!(listed["has_more"], true);
    let rest = format!("{items}?order=asc&after={}", listed["last_id"].as_str().unwrap());
    assert_eq!(client.ask("GET", &rest, &Value::Null).1["data"].as_array().unwrap().len(), 4);
    client.ask(
        "DELETE",
        &format!("{items}/{}", listed["first_id"].as_str().unwrap()),
        &Value::Null,
    );
    assert_eq!(client.decode(URL, &next).request.parts().count(), 7);

    client.twins(
        URL,
        "responses/unknown-conversation",
        "not found",
        &with("conversation", json!("conv_0")),
        &next,
    );
    let mut both = next.clone();
    both["previous_response_id"] = "resp_0".into();
    client.twins(URL, "responses/two-histories", "Mutually exclusive", &both, &next);
}

#[test]
fn a_compaction_keeps_the_users_words_beside_its_summary() {
    let client = Client::default();
    let body = input(json!([user(), call("a"), output("a")]));
    let summed_up = Reply { summary: Some("So far".into()), ..Reply::default() };
    let compacted = parsed(&client.play("/v1/responses/compact", &body, &summed_up));
    assert_eq!(compacted["object"], "response.compaction");
    let mut next = input(compacted["output"].clone());
    let texts = Vec::from_iter(
        client.decode(URL, &next).request.parts().map(|part| part.text().into_owned()),
    );
    assert_eq!(texts, ["Hi", "So far"]);
    let sound = next.clone();
    next["input"][1]["encrypted_content"] = "AAAA".into();
    client.twins(URL, "responses/bad-encrypted", "could not be verified", &next, &sound);
}
