//! From `chat` to a Messages response.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{errors, thread};
use crate::sse::{self, Events};
use crate::store::Store;
use crate::wire::Outgoing;
use crate::{Decoded, fault, signature};
use tableread_base::chat::{self, Ending, Failure, Reply};

#[derive(Serialize)]
#[serde(tag = "type", rename = "message")]
struct Message<'a> {
    id: String,
    role: &'static str,
    model: &'a str,
    content: &'a [Block<'a>],
    #[serde(flatten)]
    stop: Stop,
    usage: Usage,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Thinking { thinking: &'a str, signature: &'a str },
    Text { text: &'a str },
    ToolUse { id: &'a str, name: &'a str, input: &'a Value },
}

#[derive(Default, Serialize)]
struct Stop {
    stop_reason: Option<&'static str>,
    stop_sequence: (),
}

#[derive(Serialize)]
struct Usage {
    /// Unlike other vendors' counts, it leaves out what the cache served.
    input_tokens: usize,
    cache_creation_input_tokens: usize,
    cache_read_input_tokens: usize,
    output_tokens: usize,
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
        Outgoing::json(200, &Message { content, stop: stop(reply), ..opening(id, decoded, reply) })
    })
}

/// Lends out the blocks of the whole reply.
fn with_content<T>(decoded: &Decoded, reply: &Reply, read: impl FnOnce(&[Block]) -> T) -> T {
    let signed = decoded.thinking(reply).map(|thinking| (thinking, signature::sign(thinking)));
    let no_input = Value::Object(Map::new());
    let mut content = Vec::new();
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
        content.push(Block::ToolUse { id: &call.id, name: &call.name, input });
    }
    read(&content)
}

fn stream(id: String, decoded: &Decoded, reply: &Reply) -> Outgoing {
    let mut events = Events::new();
    let message = Message {
        usage: Usage { output_tokens: 1, ..usage(reply.usage) },
        ..opening(id, decoded, reply)
    };
    events.named("message_start", &Event::MessageStart { message });
    events.named("ping", &Event::Ping);
    if !reply.stalls_at_once() {
        stream_content(&mut events, decoded, reply);
    }
    match reply.failure {
        None => {
            events.named(
                "message_delta",
                &Event::MessageDelta { delta: stop(reply), usage: usage(reply.usage) },
            );
            events.named("message_stop", &Event::MessageStop);
        }
        Some(Failure::StreamError) => events.named("error", &errors::error(errors::overloaded())),
        Some(_) => {}
    }
    events.finish()
}

fn stream_content(events: &mut Events, decoded: &Decoded, reply: &Reply) {
    let mut index = 0;
    let mut block = |content_block: Block, deltas: &mut dyn Iterator<Item = Delta>| {
        events.named("content_block_start", &Event::ContentBlockStart { index, content_block });
        deltas.for_each(|delta| {
            events.named("content_block_delta", &Event::ContentBlockDelta { index, delta })
        });
        events.named("content_block_stop", &Event::ContentBlockStop { index });
        index += 1;
    };
    if let Some(thinking) = decoded.thinking(reply) {
        let signature = &signature::sign(thinking);
        let deltas =
            sse::deltas(thinking, &reply.wire).map(|thinking| Delta::Thinking { thinking });
        block(
            Block::Thinking { thinking: "", signature: "" },
            &mut deltas.chain([Delta::Signature { signature }]),
        );
    }
    if let Some(text) = text(reply) {
        block(
            Block::Text { text: "" },
            &mut sse::deltas(text, &reply.wire).map(|text| Delta::Text { text }),
        );
    }
    for (at, call) in reply.calls.iter().enumerate() {
        block(
            Block::ToolUse { id: &call.id, name: &call.name, input: &Value::Object(Map::new()) },
            &mut sse::deltas(&fault::arguments(reply, at), &reply.wire)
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
        usage: usage(reply.usage),
    }
}

/// The service refuses an empty text block in a history, so it never sends one.
fn text(reply: &Reply) -> Option<&str> {
    reply.text.as_deref().filter(|text| !text.is_empty())
}

fn stop(reply: &Reply) -> Stop {
    let reason = match reply.ending {
        Ending::Complete | Ending::SilentCut if reply.calls.is_empty() => "end_turn",
        Ending::Complete | Ending::SilentCut => "tool_use",
        Ending::TokenLimit => "max_tokens",
        Ending::Refusal => "refusal",
        Ending::Unknown => fault::UNKNOWN_STOP,
    };
    Stop { stop_reason: Some(reason), stop_sequence: () }
}

fn usage(usage: chat::Usage) -> Usage {
    Usage {
        input_tokens: usage.input.saturating_sub(usage.cached),
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: usage.cached,
        output_tokens: usage.output,
    }
}
