//! From `chat` to a Messages response.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{errors, thread};
use crate::sse::Events;
use crate::store::Store;
use crate::wire::Outgoing;
use crate::{Decoded, fault, fragments, signature};
use tableread_base::chat::{self, Ending, Failure, Purpose, Reply, Wire};

#[derive(Serialize)]
#[serde(tag = "type", rename = "message")]
struct Message<'a> {
    id: String,
    role: &'static str,
    model: &'a str,
    content: &'a [Block<'a>],
    #[serde(flatten)]
    stop: Stop,
    usage: FullUsage,
    diagnostics: (),
    context_management: (),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Thinking { thinking: &'a str, signature: &'a str },
    Text { text: &'a str },
    ToolUse { id: &'a str, name: &'a str, input: &'a Value, caller: Caller },
    Compaction { content: Option<&'a str>, encrypted_content: (), signature: &'a str },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Caller {
    Direct,
}

#[derive(Default, Serialize)]
struct Stop {
    stop_reason: Option<&'static str>,
    stop_sequence: (),
    stop_details: (),
    container: (),
}

#[derive(Serialize)]
struct Usage {
    /// Unlike other vendors' counts, it leaves out what the cache served.
    input_tokens: usize,
    cache_creation_input_tokens: usize,
    cache_read_input_tokens: usize,
    output_tokens: usize,
}

/// The SDK's types have further fields, which the service sends only where they apply.
#[derive(Serialize)]
struct FullUsage {
    #[serde(flatten)]
    counts: Usage,
    cache_creation: CacheCreation,
    service_tier: &'static str,
    inference_geo: &'static str,
}

#[derive(Default, Serialize)]
struct CacheCreation {
    ephemeral_5m_input_tokens: usize,
    ephemeral_1h_input_tokens: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event<'a> {
    MessageStart { message: Message<'a> },
    Ping,
    ContentBlockStart { index: usize, content_block: Block<'a> },
    ContentBlockDelta { index: usize, delta: Delta<'a> },
    ContentBlockStop { index: usize },
    MessageDelta { delta: Stop, usage: Usage },
    MessageStop,
}

#[derive(Serialize)]
#[serde(tag = "type")]
enum Delta<'a> {
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: &'a str },
    #[serde(rename = "signature_delta")]
    Signature { signature: &'a str },
    #[serde(rename = "text_delta")]
    Text { text: &'a str },
    #[serde(rename = "input_json_delta")]
    Input { partial_json: &'a str },
    #[serde(rename = "compaction_delta")]
    Compaction { content: &'a str, encrypted_content: () },
}

pub fn encode(decoded: &Decoded, reply: &Reply, threads: &Store) -> Outgoing {
    if let Some(failure) = errors::failure(reply) {
        return failure;
    }
    let id = match (decoded.options.get::<thread::Transcript>(), reply.failure) {
        (Some(history), None) => with_content(decoded, reply, |content| {
            thread::keep(history, &reply.key, &content, threads)
        }),
        _ => ["msg_", &reply.key].concat(),
    };
    if decoded.stream {
        return stream(id, decoded, reply);
    }
    with_content(decoded, reply, |content| {
        Outgoing::json(
            200,
            &Message { content, stop: stop(decoded, reply), ..opening(id, decoded, reply) },
        )
    })
}

/// Lends out the blocks of the whole reply.
fn with_content<T>(decoded: &Decoded, reply: &Reply, read: impl FnOnce(&[Block]) -> T) -> T {
    let signed = decoded.thinking(reply).map(|thinking| (thinking, signature::sign(thinking)));
    let no_input = Value::Object(Map::new());
    let summary = reply.summary.as_deref().map(|summary| (summary, signature::sign(summary)));
    let mut content = Vec::from_iter(summary.as_ref().map(|(summary, signature)| {
        Block::Compaction { content: Some(summary), encrypted_content: (), signature }
    }));
    content.extend(
        signed.as_ref().map(|(thinking, signature)| Block::Thinking { thinking, signature }),
    );
    content.extend(text(reply).map(|text| Block::Text { text }));
    for (index, call) in reply.calls.iter().enumerate() {
        // `input` is always an object, so arguments that do not parse are lost.
        let input = if call.args.is_object() && !fault::is_cut(reply, index) {
            &call.args
        } else {
            &no_input
        };
        content.push(tool_use(call, input));
    }
    read(&content)
}

fn stream(id: String, decoded: &Decoded, reply: &Reply) -> Outgoing {
    let mut events = Events::new(reply).with_ping("ping", r#"{"type":"ping"}"#);
    let mut message = opening(id, decoded, reply);
    message.usage.counts.output_tokens = 1;
    events.named("message_start", &Event::MessageStart { message });
    events.named("ping", &Event::Ping);
    if !reply.stalls_at_once() {
        stream_content(&mut events, decoded, reply);
    }
    match reply.failure {
        None => {
            events.named(
                "message_delta",
                &Event::MessageDelta { delta: stop(decoded, reply), usage: usage(reply.usage) },
            );
            events.named("message_stop", &Event::MessageStop);
        }
        Some(Failure::StreamError) => {
            events.past_the_cut().named("error", &errors::error(errors::overloaded()))
        }
        Some(_) => {}
    }
    events.finish()
}

fn stream_content(events: &mut Events, decoded: &Decoded, reply: &Reply) {
    let mut index = 0;
    let mut block =
        |content_block: Block, is_closed: bool, deltas: &mut dyn Iterator<Item = Delta>| {
            events.named("content_block_start", &Event::ContentBlockStart { index, content_block });
            deltas.for_each(|delta| {
                events.named("content_block_delta", &Event::ContentBlockDelta { index, delta })
            });
            if is_closed {
                events.named("content_block_stop", &Event::ContentBlockStop { index });
            }
            index += 1;
        };
    if let Some(content) = &reply.summary {
        let signature = &signature::sign(content);
        block(
            Block::Compaction { content: None, encrypted_content: (), signature },
            true,
            &mut [Delta::Compaction { content, encrypted_content: () }].into_iter(),
        );
    }
    if let Some(thinking) = decoded.thinking(reply) {
        let signature = &signature::sign(thinking);
        let deltas = fragments::of_text(thinking, reply)
            .into_iter()
            .map(|thinking| Delta::Thinking { thinking });
        block(
            Block::Thinking { thinking: "", signature: "" },
            true,
            &mut deltas.chain([Delta::Signature { signature }]),
        );
    }
    if let Some(text) = text(reply) {
        block(
            Block::Text { text: "" },
            true,
            &mut fragments::of_text(text, reply).into_iter().map(|text| Delta::Text { text }),
        );
    }
    for (at, call) in reply.calls.iter().enumerate() {
        // The service never closes a call that the token limit has cut off.
        let is_left_open = reply.ending == Ending::TokenLimit && fault::is_cut(reply, at);
        block(
            tool_use(call, &Value::Object(Map::new())),
            !is_left_open,
            &mut fragments::of_arguments(&fault::arguments(reply, at), reply)
                .into_iter()
                .map(|partial_json| Delta::Input { partial_json }),
        );
    }
}

fn opening<'a>(id: String, decoded: &'a Decoded, reply: &Reply) -> Message<'a> {
    Message {
        id,
        role: "assistant",
        model: &decoded.request.model,
        content: &[],
        stop: Stop::default(),
        usage: FullUsage {
            counts: usage(reply.usage),
            cache_creation: CacheCreation::default(),
            service_tier: "standard",
            inference_geo: "global",
        },
        diagnostics: (),
        context_management: (),
    }
}

/// The service refuses an empty text block in a history, so it never sends one.
fn text(reply: &Reply) -> Option<&str> {
    reply.text.as_deref().filter(|text| !text.is_empty())
}

fn tool_use<'a>(call: &'a chat::Call, input: &'a Value) -> Block<'a> {
    Block::ToolUse { id: &call.id, name: &call.name, input, caller: Caller::Direct }
}

fn stop(decoded: &Decoded, reply: &Reply) -> Stop {
    let is_like_an_answer = reply.calls.is_empty() || reply.has(Wire::CallsUnderStop);
    let reason = match reply.ending {
        _ if decoded.request.purpose == Purpose::Summary => "compaction",
        Ending::Complete | Ending::SilentCut if is_like_an_answer => "end_turn",
        Ending::Complete | Ending::SilentCut => "tool_use",
        Ending::TokenLimit => "max_tokens",
        Ending::Refusal => "refusal",
        Ending::Unknown => fault::UNKNOWN_STOP,
    };
    Stop { stop_reason: Some(reason), ..Stop::default() }
}

fn usage(usage: chat::Usage) -> Usage {
    Usage {
        input_tokens: usage.input.saturating_sub(usage.cached),
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: usage.cached,
        output_tokens: usage.output,
    }
}
