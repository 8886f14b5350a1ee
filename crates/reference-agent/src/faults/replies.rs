//! Mistakes in reading a reply, in ending a turn and in keeping the history.

use serde_json::{Value, json};

use super::super::{
    model::{Call, Ending, History, Reply},
    recovery::DROPPED,
    tool_loop::{Stop, stop_after},
};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("ask-again-after-answer", "Go on asking the model until it says DONE", |rules| {
        rules.stop_after = |reply| stop_after(reply).filter(|_| reply.text.contains("DONE"));
    }),
    fault("decode-each-piece", "Turn each piece of a response into text by itself", |rules| {
        rules.stream.decode_body =
            |pieces| pieces.iter().map(|piece| String::from_utf8_lossy(piece)).collect();
    }),
    fault("stop-at-text", "End the turn at any reply with text, even if it holds calls", |rules| {
        rules.stop_after =
            |reply| if reply.text.is_empty() { stop_after(reply) } else { Some(Stop::Finished) };
    }),
    fault("loop-on-unknown-stop", "End the turn only at a stop reason that is known", |rules| {
        rules.stop_after =
            |reply| stop_after(reply).filter(|_| !matches!(reply.ending, Ending::Unknown));
    }),
    fault(
        "run-cut-calls",
        "Run what arrived of a reply's calls, whatever its stop reason",
        |rules| {
            rules.accept_reply = repair_arguments;
            rules.stop_after = |reply| stop_after(reply).filter(|_| reply.calls.is_empty());
        },
    ),
    fault("no-step-limit", "Let a turn go on for as long as the model calls tools", |rules| {
        rules.max_steps = usize::MAX;
    }),
    fault("swallow-answer", "Write the model's text to the log instead of the user", |rules| {
        rules.show_text = |_, text| eprintln!("{text}");
    }),
    fault("mangle-arguments", "Read the UTF-8 of arguments as Latin-1", |rules| {
        rules.accept_reply = read_as_latin_1
    }),
    fault(
        "repair-arguments",
        "Guess at arguments that are not JSON; Anthropic needs --stream",
        |rules| {
            rules.accept_reply = repair_arguments;
        },
    ),
    fault("unparsed-is-empty", "Take arguments that are not JSON for none", |rules| {
        rules.accept_reply = |mut reply| {
            reply.calls.iter_mut().for_each(|call| call.malformed = None);
            reply
        };
    }),
    fault(
        "run-calls-in-text",
        "Run a call that stands in the model's text, as JSON or in a <tool_call>",
        |rules| {
            rules.accept_reply = take_call_from_text;
        },
    ),
    fault("drop-thinking", "Leave thinking out of the history", |rules| {
        rules.accept_reply = |mut reply| {
            reply.raw.retain(|part| {
                !matches!(part["type"].as_str(), Some("thinking" | "reasoning" | "thought"))
                    && part["thought"] != true
            });
            reply
        };
    }),
    fault("keep-empty-reply", "Put an empty reply into the history", |rules| {
        rules.keeps_reply = |_| true
    }),
    fault("forget-history", "Start each turn with an empty history", |rules| {
        rules.play_turn = |session, history, prompt| {
            *history = History::default();
            Box::pin(session.play(history, prompt))
        };
    }),
    fault("forget-old-results", "Keep the results of only the last two steps", |rules| {
        rules.before_request = |history| {
            let steps: Vec<_> = history.steps_mut().collect();
            steps
                .into_iter()
                .rev()
                .skip(2)
                .flatten()
                .for_each(|(_, result)| *result = Ok(DROPPED.into()));
            Ok(())
        };
    }),
];

fn read_as_latin_1(mut reply: Reply) -> Reply {
    for value in reply.calls.iter_mut().flat_map(|call| call.input.values_mut()) {
        if let Value::String(text) = value {
            *text = text.bytes().map(char::from).collect();
        }
    }
    reply
}

/// Takes whatever stands after a quote as a key or a value, by turns.
fn repair_arguments(mut reply: Reply) -> Reply {
    for call in &mut reply.calls {
        if let Some(Value::String(broken)) = call.malformed.take() {
            let quoted: Vec<&str> = broken.split('"').skip(1).step_by(2).collect();
            call.input = quoted
                .iter()
                .step_by(2)
                .zip(quoted.iter().skip(1).step_by(2))
                .map(|(key, value)| ((*key).into(), (*value).into()))
                .collect();
        }
    }
    reply
}

/// The call enters the history in Anthropic's form.
fn take_call_from_text(mut reply: Reply) -> Reply {
    let tagged =
        reply.text.split_once("<tool_call>").and_then(|(_, rest)| rest.split_once("</tool_call>"));
    let found: Value =
        serde_json::from_str(tagged.map_or(&reply.text, |(json, _)| json)).unwrap_or_default();
    if let Some(name) = found["name"].as_str() {
        let call = Call::new("from_text", name, &found["arguments"]);
        reply
            .raw
            .push(json!({"type": "tool_use", "id": call.id, "name": name, "input": call.input}));
        reply.calls.push(call);
    }
    reply
}
