//! From `chat` to a Chat Completions response. The API shows no thinking.

use std::borrow::Cow;

use super::completion::{Choice, Completion, Invocation, Message, ToolCall, Usage};
use super::errors;
use crate::sse::Events;
use crate::wire::Outgoing;
use crate::{Decoded, custom, fault, fragments, script_error};
use tableread_base::chat::{Ending, Failure, Reply, Wire};

/// Fixed, so that a reply depends on the script alone.
pub const CREATED: u64 = 1_700_000_000;

/// How a request wants its reply written.
#[derive(PartialEq)]
pub struct Form {
    /// Each is the same reply.
    pub choices: usize,
    /// In a stream.
    pub wants_usage: bool,
    pub custom_tools: Vec<String>,
    /// It offers `functions`, and so gets a `function_call`.
    pub is_legacy: bool,
}

impl Form {
    pub const PLAIN: Self =
        Self { choices: 1, wants_usage: false, custom_tools: Vec::new(), is_legacy: false };
}

struct Writer<'a> {
    reply: &'a Reply,
    form: &'a Form,
}

pub fn encode(decoded: &Decoded, reply: &Reply) -> Outgoing {
    if let Some(failure) = errors::failure(reply) {
        return failure;
    }
    let plain = Form::PLAIN;
    let writer = Writer { reply, form: decoded.options.get().unwrap_or(&plain) };
    if writer.form.is_legacy && reply.calls.len() > 1 {
        let why = "The step has several calls, and a request with `functions` can take only one.";
        return script_error(decoded.dialect, why);
    }
    let blank = Completion {
        id: &["chatcmpl-", &reply.key].concat(),
        object: if decoded.stream { "chat.completion.chunk" } else { "chat.completion" },
        created: CREATED,
        model: &decoded.request.model,
        choices: &[],
        usage: None,
    };
    if decoded.stream { writer.stream(blank) } else { writer.whole(blank) }
}

impl<'a> Writer<'a> {
    fn whole(&self, blank: Completion) -> Outgoing {
        let calls = Vec::from_iter((0..self.reply.calls.len()).map(|call| self.whole_call(call)));
        let message = Some(self.with_calls(opening(self.content()), &calls));
        let finish_reason = Some(self.finish_reason());
        let choice = |index| Choice { index, message, finish_reason, ..Choice::default() };
        let choices = &Vec::from_iter((0..self.form.choices).map(choice));
        Outgoing::json(200, &Completion { choices, usage: Some(Some(self.usage())), ..blank })
    }

    fn stream(&self, blank: Completion) -> Outgoing {
        let reply = self.reply;
        let usage = if reply.has(Wire::UsageChunks) {
            Some(Some(self.usage()))
        } else {
            self.form.wants_usage.then_some(None)
        };
        let blank = Completion { usage, ..blank };
        let mut events = Events::new(reply);
        if reply.has(Wire::EmptyChunks) {
            events.data(&blank);
        }
        let mut send = |delta: Message, finish_reason| {
            let delta = if reply.has(Wire::EmptyFields) { with_empty_fields(delta) } else { delta };
            for index in 0..self.form.choices {
                let choice =
                    Choice { index, delta: Some(delta), finish_reason, ..Choice::default() };
                events.data(&Completion { choices: &[choice], ..blank });
            }
        };
        send(opening(self.content().map(|_| "")), None);
        let chunks = self.call_chunks();
        let words = |text| Message { content: Some(Some(text)), ..Message::default() };
        let texts = fragments::of_text(self.content().unwrap_or_default(), reply);
        let mut deltas = Vec::from_iter(texts.into_iter().map(words));
        deltas.extend(chunks.iter().map(|calls| self.with_calls(Message::default(), calls)));
        let last = deltas.pop_if(|_| reply.has(Wire::Packed) && reply.failure.is_none());
        for delta in deltas {
            send(delta, None);
            if reply.has(Wire::EmptyChunks) {
                send(Message::default(), None);
            }
        }
        match reply.failure {
            None => send(last.unwrap_or_default(), Some(self.finish_reason())),
            Some(Failure::StreamError) => {
                events.past_the_cut().data(&errors::error(errors::server_error()))
            }
            Some(_) => {}
        }
        if reply.failure.is_none() && !reply.has(Wire::EndsAtStop) {
            if blank.usage.is_some() {
                events.data(&Completion { usage: Some(Some(self.usage())), ..blank });
            }
            events.done(None);
        }
        events.finish()
    }

    /// The fragments of calls that each chunk carries.
    fn call_chunks(&self) -> Vec<Vec<ToolCall<'a>>> {
        let calls = 0..self.reply.calls.len();
        let whole = |call| ToolCall { index: self.index(call), ..self.whole_call(call) };
        if self.reply.has(Wire::Joined) && !calls.is_empty() {
            return vec![calls.map(whole).collect()];
        }
        if self.reply.has(Wire::SameIndex) || self.reply.has(Wire::NoIndex) {
            return calls.map(|call| vec![whole(call)]).collect();
        }
        let mut pieces = Vec::new();
        for call in calls {
            let written = self.written(call);
            let rest = fragments::of_arguments(&written, self.reply).into_iter();
            let rest = rest.map(|text| self.later_fragment(call, text.to_owned().into()));
            let of_call = [self.head(call, "".into())].into_iter().chain(rest);
            pieces.extend(
                of_call.map(|piece| ToolCall { index: self.index(call), ..piece }).enumerate(),
            );
        }
        if self.reply.has(Wire::Interleaved) {
            pieces.sort_by_key(|(place_in_call, _)| *place_in_call);
        }
        pieces.into_iter().map(|(_, piece)| vec![piece]).collect()
    }

    fn index(&self, call: usize) -> Option<usize> {
        if self.reply.has(Wire::NoIndex) {
            None
        } else if self.reply.has(Wire::SameIndex) {
            Some(0)
        } else {
            Some(call + usize::from(self.reply.has(Wire::IndexFromOne)))
        }
    }

    fn later_fragment(&self, call: usize, text: Cow<'a, str>) -> ToolCall<'a> {
        if self.reply.has(Wire::RepeatedNames) {
            self.head(call, text)
        } else if self.reply.has(Wire::EmptyFields) {
            ToolCall { id: Some("".into()), ..self.invoking(call, Some(""), text) }
        } else {
            self.invoking(call, None, text)
        }
    }

    fn with_calls<'b>(&self, message: Message<'b>, calls: &'b [ToolCall<'b>]) -> Message<'b> {
        match calls.first().filter(|_| self.form.is_legacy) {
            Some(call) => Message { function_call: call.function.as_ref(), ..message },
            None if calls.is_empty() => message,
            None => Message { tool_calls: Some(Some(calls)), ..message },
        }
    }

    fn whole_call(&self, call: usize) -> ToolCall<'a> {
        self.head(call, self.written(call))
    }

    fn head(&self, call: usize, written: Cow<'a, str>) -> ToolCall<'a> {
        let id = if self.reply.has(Wire::NoIds) {
            "".into()
        } else if self.reply.has(Wire::ReusedIds) {
            format!("call_{call}").into()
        } else {
            self.reply.calls[call].id.as_str().into()
        };
        let r#type = Some(if self.is_custom(call) { "custom" } else { "function" });
        let name = Some(self.reply.calls[call].name.as_str());
        ToolCall { id: Some(id), r#type, ..self.invoking(call, name, written) }
    }

    fn invoking(&self, call: usize, name: Option<&'a str>, written: Cow<'a, str>) -> ToolCall<'a> {
        if self.is_custom(call) {
            let custom = Some(Invocation { name, arguments: None, input: Some(written) });
            return ToolCall { custom, ..ToolCall::default() };
        }
        let function = Some(Invocation { name, arguments: Some(written), input: None });
        ToolCall { function, ..ToolCall::default() }
    }

    fn written(&self, call: usize) -> Cow<'a, str> {
        if self.is_custom(call) {
            custom::input(self.reply, call)
        } else {
            fault::arguments(self.reply, call)
        }
    }

    fn is_custom(&self, call: usize) -> bool {
        self.form.custom_tools.contains(&self.reply.calls[call].name)
    }

    /// Null only beside calls: the service refuses a history with neither.
    fn content(&self) -> Option<&'a str> {
        self.reply.text.as_deref().or(self.reply.calls.is_empty().then_some(""))
    }

    fn finish_reason(&self) -> &'static str {
        let is_like_an_answer = self.reply.calls.is_empty() || self.reply.has(Wire::CallsUnderStop);
        match self.reply.ending {
            Ending::Complete | Ending::SilentCut if is_like_an_answer => "stop",
            Ending::Complete | Ending::SilentCut if self.form.is_legacy => "function_call",
            Ending::Complete | Ending::SilentCut => "tool_calls",
            Ending::TokenLimit => "length",
            Ending::Refusal => "content_filter",
            Ending::Unknown => fault::UNKNOWN_STOP,
        }
    }

    fn usage(&self) -> Usage {
        Usage::new(self.reply.usage, self.form.choices)
    }
}

fn opening(content: Option<&str>) -> Message<'_> {
    Message {
        role: Some("assistant"),
        content: Some(content),
        refusal: Some(()),
        ..Message::default()
    }
}

/// Servers differ in how they write that there are no calls, so one stream has both ways.
fn with_empty_fields(delta: Message<'_>) -> Message<'_> {
    let has_words = delta.content.flatten().is_some_and(|text| !text.is_empty());
    let no_calls = has_words.then_some(&[][..]);
    Message {
        content: delta.content.or(Some(None)),
        tool_calls: delta.tool_calls.or(Some(no_calls)),
        ..delta
    }
}
