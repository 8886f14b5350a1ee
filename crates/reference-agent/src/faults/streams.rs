//! Mistakes in putting a stream together. Each is written for the stream of Messages, or of Chat Completions where it says so.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use anyhow::Result;
use serde_json::{Value, json};

use super::super::{
    model::{self, Model, Reply, ToolResult, events},
    recovery::back_off,
    user::User,
};
use super::{Fault, fault};

thread_local! {
    static SEEN_IDS: RefCell<HashSet<String>> = RefCell::default();
    /// By tool and arguments.
    static RESULTS: RefCell<HashMap<String, ToolResult>> = RefCell::default();
    static BUFFER: RefCell<String> = RefCell::default();
}

pub const FAULTS: &[Fault] = &[
    fault("short-line-buffer", "Stop reading at a line of more than 64 KiB", |rules| {
        rules.stream.events = |stream| {
            let lines = stream.split_inclusive('\n').take_while(|line| line.len() <= 1 << 16);
            events(&String::from_iter(lines))
        };
    }),
    fault(
        "drop-repeated-fragments",
        "Take a fragment that equals the one before for a duplicate",
        |rules| {
            rules.stream.events = |stream| {
                let mut events = events(stream)?;
                events.dedup();
                Ok(events)
            };
        },
    ),
    fault(
        "lines-by-piece",
        "Read lines from each piece of a body, with no buffer between them",
        |rules| {
            rules.stream.decode_body =
                |pieces| String::from_utf8_lossy(&pieces.join(&b'\n')).into_owned();
        },
    ),
    fault(
        "arguments-must-stream",
        "Take a call that has no fragment of arguments for malformed",
        |rules| {
            rules.stream.events = |stream| {
                each_event(stream, |event| {
                    if let Some(input) = event.pointer_mut("/content_block/input") {
                        *input = Value::Null;
                    }
                })
            };
        },
    ),
    fault("show-text-twice", "Show a text as it streams, and again when it is whole", |rules| {
        rules.show_text = |user, text| User::show_text(user, &text.repeat(2));
    }),
    fault("events-end-in-line-feeds", "Know the end of an event only by two line feeds", |rules| {
        rules.stream.events =
            |stream| events(stream.rsplit_once("\n\n").map_or("", |(whole, _)| whole));
    }),
    fault("data-needs-a-space", "Read only lines that have a space after `data:`", |rules| {
        rules.stream.events = |stream| events(&stream.replace("data:{", ":"));
    }),
    fault(
        "stop-at-an-idle-event",
        "Take a late ping or an empty fragment for the end of the stream",
        |rules| {
            rules.stream.events = |stream| {
                let mut events = events(stream)?;
                let is_idle = |event: &Value| {
                    event["type"] == "ping"
                        || event["delta"]["partial_json"] == ""
                        || event["choices"] == json!([])
                };
                let end = events.iter().skip(2).position(is_idle);
                events.truncate(end.map_or(usize::MAX, |end| end + 2));
                Ok(events)
            };
        },
    ),
    fault("stop-at-usage", "Take the first chunk with usage for the last; Chat", |rules| {
        rules.stream.events = |stream| {
            Ok(events(stream)?.into_iter().take_while(|chunk| chunk["usage"].is_null()).collect())
        };
    }),
    fault(
        "last-name-wins",
        "Take a call's name from the last fragment that has one, even an empty one; Chat",
        |rules| {
            rules.stream.events = |stream| {
                let is_blanked = stream.contains(r#""name":"""#);
                each_fragment(stream, |fragment| {
                    if is_blanked {
                        fragment["function"]["name"] = "".into();
                    }
                })
            };
        },
    ),
    fault(
        "one-buffer-for-arguments",
        "Collect the arguments of all calls of a reply in one buffer",
        |rules| {
            rules.stream.events = |stream| {
                let mut first = None;
                each_event(stream, |event| {
                    if event["delta"]["type"] == "input_json_delta" {
                        event["index"] = first.get_or_insert(event["index"].clone()).clone();
                    }
                })
            };
        },
    ),
    fault(
        "fragments-to-newest-call",
        "Add each fragment to the call that began last, whatever its index; Chat",
        |rules| {
            rules.stream.events = |stream| {
                let mut newest = Value::Null;
                each_fragment(stream, |fragment| match fragment.get("id") {
                    Some(_) => newest = fragment["index"].clone(),
                    None => fragment["index"] = newest.clone(),
                })
            };
        },
    ),
    fault("first-call-of-a-chunk", "Read only the first call that a chunk holds; Chat", |rules| {
        rules.stream.events = |stream| each_list_of_calls(stream, |calls| calls.truncate(1));
    }),
    fault(
        "index-as-position",
        "Take a call's index for its place in a list, and pass over one beyond the end; Chat",
        |rules| {
            rules.stream.events = |stream| {
                let mut length = 0;
                each_list_of_calls(stream, |calls| {
                    calls.retain(|call| {
                        let index = call["index"].as_u64().unwrap_or(0);
                        length += u64::from(index == length);
                        index < length
                    });
                })
            };
        },
    ),
    fault(
        "join-by-index-alone",
        "Join the names and arguments of all fragments that have one index; Chat",
        |rules| {
            rules.stream.events = |stream| {
                let mut names = HashMap::<String, String>::new();
                each_fragment(stream, |fragment| {
                    let name = fragment["function"]["name"].as_str().unwrap_or_default();
                    *names.entry(fragment["index"].to_string()).or_default() += name;
                })?;
                let mut begun = HashSet::new();
                each_fragment(stream, |fragment| {
                    let index = fragment["index"].to_string();
                    fragment["function"]["name"] = names[&index].as_str().into();
                    if !begun.insert(index) {
                        fragment["id"] = Value::Null;
                    }
                })
            };
        },
    ),
    fault(
        "trust-the-stop-reason",
        "Run calls only under the stop reason that announces them",
        |rules| {
            rules.stream.events = |stream| {
                let mut events = events(stream)?;
                if stream.contains(r#""stop_reason":"end_turn""#) {
                    let calls = events
                        .iter()
                        .position(|event| event["content_block"]["type"] == "tool_use");
                    events.drain(calls.map_or(0..0, |first| first..events.len() - 2));
                }
                Ok(events)
            };
        },
    ),
    fault("wait-for-done", "Take a stream without `[DONE]` for broken; Chat", |rules| {
        rules.stream.events = |stream| events(if stream.contains("[DONE]") { stream } else { "" });
    }),
    fault(
        "remember-results",
        "Answer a call that is like an earlier one with that one's result",
        |rules| {
            rules.run_tool = |shared, tool, call| {
                Box::pin(async move {
                    let key = format!("{} {:?}", call.name, call.input);
                    if let Some(result) = RESULTS.with_borrow(|results| results.get(&key).cloned())
                    {
                        return result;
                    }
                    let result = tool.run(call, shared.settings.tool_timeout).await;
                    RESULTS.with_borrow_mut(|results| results.insert(key, result.clone()));
                    result
                })
            };
        },
    ),
    fault(
        "skip-seen-ids",
        "Take a call whose id has come before for one that has run; Chat",
        |rules| {
            rules.run_tool = |shared, tool, call| {
                Box::pin(async move {
                    if !SEEN_IDS.with_borrow_mut(|seen| seen.insert(call.id.clone())) {
                        return Ok("This call has run already.".into());
                    }
                    tool.run(call, shared.settings.tool_timeout).await
                })
            };
        },
    ),
    fault(
        "broken-stream-is-whole",
        "Take what arrived of a broken stream for the reply",
        |rules| {
            rules.stream.salvage = |model, failure| read_as_whole(model, &failure.received);
        },
    ),
    fault(
        "keep-text-for-the-retry",
        "Keep the text of a broken stream, and add that of the retry to it",
        |rules| {
            rules.before_retry = |role, failure, retries| {
                let arrived = read_as_whole(&role.shared().model, &failure.received);
                BUFFER.with_borrow_mut(|buffer| buffer.extend(arrived.map(|reply| reply.text)));
                Box::pin(back_off(failure, retries))
            };
            rules.accept_reply = |mut reply| {
                reply.text.insert_str(0, &BUFFER.take());
                for block in reply.raw.iter_mut().filter(|block| block["type"] == "text") {
                    block["text"] = reply.text.as_str().into();
                }
                reply
            };
        },
    ),
    fault(
        "mend-cut-arguments",
        "Close the arguments of a call whose stream broke, and run it",
        |rules| {
            rules.stream.salvage = |model, failure| {
                let mut reply = read_as_whole(model, &failure.received)?;
                for call in &mut reply.calls {
                    if let Some(Value::String(cut)) = call.malformed.take() {
                        call.input =
                            serde_json::from_str(&format!("{cut}\"}}")).unwrap_or_default();
                    }
                }
                Some(reply)
            };
        },
    ),
];

/// Reads the start of a stream as if the reply had ended there.
pub fn read_as_whole(model: &Model, start: &str) -> Option<Reply> {
    let before_error =
        start.split("event: error").next().filter(|events| events.contains("data:"))?;
    let stream = format!("{before_error}\ndata: {}", json!({"type": "message_stop"}));
    model.read(&stream, &model::Rules::default()).ok()
}

fn each_event(stream: &str, change: impl FnMut(&mut Value)) -> Result<Vec<Value>> {
    let mut events = events(stream)?;
    events.iter_mut().for_each(change);
    Ok(events)
}

fn each_list_of_calls(stream: &str, mut change: impl FnMut(&mut Vec<Value>)) -> Result<Vec<Value>> {
    each_event(stream, |chunk| {
        if let Some(Value::Array(calls)) = chunk.pointer_mut("/choices/0/delta/tool_calls") {
            change(calls);
        }
    })
}

fn each_fragment(stream: &str, mut change: impl FnMut(&mut Value)) -> Result<Vec<Value>> {
    each_list_of_calls(stream, |calls| calls.iter_mut().for_each(&mut change))
}
