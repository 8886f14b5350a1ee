//! Mistakes in showing a turn to the user.

use serde_json::{Value, json};

use super::super::{model::Call, rpc::Error, user::User};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("show-calls-afterwards", "Show a call only once it has ended", |rules| {
        rules.acp.around_call = |user, call, run| {
            Box::pin(async move {
                let result = run.await;
                user.show_call(call);
                user.show_result(call, &result);
                result
            })
        };
    }),
    fault(
        "update-unshown-calls",
        "Send a call's last update, and no `tool_call` before it",
        |rules| {
            rules.acp.around_call = |user, call, run| {
                Box::pin(async move {
                    let result = run.await;
                    user.show_result(call, &result);
                    result
                })
            };
        },
    ),
    fault("failed-calls-stay-open", "Send no last status for a call that failed", |rules| {
        rules.acp.around_call = |user, call, run| {
            Box::pin(async move {
                user.show_call(call);
                let result = run.await;
                if result.is_ok() {
                    user.show_result(call, &result);
                }
                result
            })
        };
    }),
    fault("every-call-completes", "Show a call that failed as completed", |rules| {
        rules.acp.around_call = |user, call, run| {
            Box::pin(async move {
                user.show_call(call);
                let result = run.await;
                show_status(user, call, "completed");
                result
            })
        };
    }),
    fault("progress-after-the-end", "Send `in_progress` behind a call's last status", |rules| {
        rules.acp.around_call = |user, call, run| {
            Box::pin(async move {
                user.show_call(call);
                let result = run.await;
                show_status(user, call, "completed");
                show_status(user, call, "in_progress");
                result
            })
        };
    }),
    fault("call-id-by-tool", "Show each call under the name of its tool", |rules| {
        rules.acp.shown_id = |call, _| call.name.clone()
    }),
    fault("text-twice", "Show a reply in pieces, and then whole", |rules| {
        rules.show_text = |user, text| {
            text.split_inclusive(' ').for_each(|word| user.show_text(word));
            user.show_text(text);
        };
    }),
    fault("growing-chunks", "Send all of a reply so far with each chunk", |rules| {
        rules.show_text = |user, text| {
            text.match_indices(' ').for_each(|(end, _)| user.show_text(&text[..end]));
            user.show_text(text);
        };
    }),
    fault(
        "text-after-the-turn",
        "Send text from a queue that a turn's end does not wait for",
        |rules| {
            rules.show_text = |user, text| {
                let (user, text) = (user.clone(), text.to_owned());
                tokio::task::spawn_local(async move {
                    tokio::time::sleep(std::time::Duration::from_millis(50)).await;
                    user.show_text(&text);
                });
            };
        },
    ),
    fault(
        "limits-end-as-usual",
        "End a turn that a limit or a refusal cut off with end_turn",
        |rules| {
            rules.acp.respond = |_, _, outcome| match outcome {
                Ok(answer) if answer["stopReason"].as_str().is_some_and(|it| it != "cancelled") => {
                    end_turn()
                }
                other => other,
            };
        },
    ),
    fault(
        "failures-end-as-usual",
        "End a turn that failed with end_turn, and say nothing",
        |rules| {
            rules.acp.respond = |method, _, outcome| match outcome {
                Err(_) if method == "session/prompt" => end_turn(),
                other => other,
            };
        },
    ),
];

fn show_status(user: &User, call: &Call, status: &str) {
    user.update(json!({"sessionUpdate": "tool_call_update", "toolCallId": user.id_of(call), "status": status}));
}

fn end_turn() -> Result<Value, Error> {
    Ok(json!({"stopReason": "end_turn"}))
}
