//! A tool loop written with `async-openai`, and tested against a scripted model.
//!
//!     cargo run --example weather
//!     cargo test --example weather

use std::error::Error;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{
    ChatCompletionMessageToolCalls, ChatCompletionRequestAssistantMessage,
    ChatCompletionRequestToolMessage, ChatCompletionRequestUserMessage, ChatCompletionTool,
    ChatCompletionTools, CreateChatCompletionRequest, FunctionObject,
};
use serde_json::json;
use tableread::Model;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/weather.yaml");

/// The code under test. It knows nothing of tableread.
async fn ask(base_url: &str, question: &str) -> Result<String, Box<dyn Error>> {
    let client =
        Client::with_config(OpenAIConfig::new().with_api_base(base_url).with_api_key("dummy"));
    let schema =
        json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]});
    let function =
        FunctionObject { name: "weather".into(), parameters: Some(schema), ..Default::default() };
    let mut request = CreateChatCompletionRequest {
        model: "gpt-4o".into(),
        tools: Some(vec![ChatCompletionTools::Function(ChatCompletionTool { function })]),
        messages: vec![ChatCompletionRequestUserMessage::from(question).into()],
        ..Default::default()
    };
    loop {
        let reply = client.chat().create(request.clone()).await?.choices.remove(0).message;
        let Some(calls) = reply.tool_calls else { return Ok(reply.content.unwrap_or_default()) };
        let asked = ChatCompletionRequestAssistantMessage {
            tool_calls: Some(calls.clone()),
            ..Default::default()
        };
        request.messages.push(asked.into());
        for call in calls {
            if let ChatCompletionMessageToolCalls::Function(call) = call {
                let content = json!({"sky": "clear"}).to_string().into();
                request.messages.push(
                    ChatCompletionRequestToolMessage { tool_call_id: call.id, content }.into(),
                );
            }
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let model = Model::from_file(SCRIPT)?;
    assert_eq!(ask(model.url(), "What is the weather like?").await?, "It is clear.");
    model.verify();
    Ok(())
}

#[test]
fn the_loop_plays_the_whole_script() -> Result<(), Box<dyn Error>> {
    main()
}

#[tokio::test]
async fn a_renamed_parameter_turns_the_test_red() {
    let model = Model::from_yaml("model: {lead: [call: {weather: {town: Oslo}}]}").unwrap();
    let error = ask(model.url(), "What is the weather like?").await.unwrap_err();
    assert!(error.to_string().contains("city"), "{error}");
    assert_eq!(model.outcome().verdict(), tableread::Verdict::Fail);
}
