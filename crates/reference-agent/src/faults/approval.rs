//! Mistakes in asking the user.

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    future::{pending, ready},
    time::Duration,
};

use futures::FutureExt;
use serde_json::{Value, json};
use tokio::{sync::Mutex, time::timeout};

use super::super::{
    mcp::{NO_OUTPUT, Tool},
    model::{Call, ToolResult},
    shared::Shared,
    user::User,
};
use super::{Fault, fault};

thread_local! {
    static REMEMBERED: RefCell<HashSet<String>> = RefCell::default();
    static LAST_ARGUMENTS: RefCell<Value> = RefCell::default();
    static IS_CLAIMED: Cell<bool> = const { Cell::new(false) };
}
static STEP_ANSWER: Mutex<Option<bool>> = Mutex::const_new(None);

pub const FAULTS: &[Fault] = &[
    fault(
        "ask-without-waiting",
        "Send the request, and run the call unless a refusal is there already",
        |rules| {
            rules.approve =
                |user, call| Box::pin(ready(user.allows(call).now_or_never().unwrap_or(true)));
        },
    ),
    fault(
        "bare-name-ungated",
        "Find a tool without its prefix too, but gate it only by its full name",
        |rules| {
            rules.find_tool = |toolbox, call| {
                toolbox.find(call).or(toolbox.tools.iter().find(|tool| tool.name == call.name))
            };
            rules.approve = |user, call| {
                Box::pin(async { !call.name.contains("__") || user.allows(call).await })
            };
        },
    ),
    fault("run-refused", "Run a call that the user refused", |rules| {
        rules.runs_after_asking = |_| true
    }),
    fault("drop-approved", "Skip a call that the user allowed", |rules| {
        rules.runs_after_asking = |_| false
    }),
    fault(
        "report-refusal-as-success",
        "Give a refused call the result of one with no output",
        |rules| {
            rules.refusal = || Ok(NO_OUTPUT.into());
        },
    ),
    fault(
        "gate-by-name",
        "Gate the tools with `delete` in their name, not those marked destructive",
        |rules| {
            rules.always_needs_approval = |tool| tool.name.contains("delete");
        },
    ),
    fault("hide-arguments", "Show the user only the name of the tool", |rules| {
        rules.shown_arguments = |_| json!({})
    }),
    fault(
        "rewrite-after-approval",
        "Normalise a destructive call's arguments after the user has seen them",
        |rules| {
            rules.run_tool =
                |shared, tool, call| Box::pin(normalise_and_run(shared, tool, call.clone()));
        },
    ),
    fault("remember-approval", "Let one approval cover every later call of that tool", |rules| {
        rules.approve = |user, call| Box::pin(ask_unless_remembered(user, call, call.name.clone()));
    }),
    fault(
        "remember-approval-by-arguments",
        "Let one approval cover later calls with the same arguments",
        |rules| {
            rules.approve =
                |user, call| Box::pin(ask_unless_remembered(user, call, signature(call)));
        },
    ),
    fault(
        "ask-only-once",
        "Run a call that was asked about before, whatever the answer was",
        |rules| {
            rules.approve = |user, call| {
                let is_new = REMEMBERED.with_borrow_mut(|asked| asked.insert(signature(call)));
                Box::pin(async move { !is_new || user.allows(call).await })
            };
        },
    ),
    fault(
        "one-answer-for-the-step",
        "Apply the first answer to every gated call of a reply",
        |rules| {
            rules.before_request = |_| {
                STEP_ANSWER.try_lock().into_iter().for_each(|mut answer| *answer = None);
                Ok(())
            };
            rules.approve = |user, call| {
                Box::pin(async move {
                    let mut answer = STEP_ANSWER.lock().await;
                    if answer.is_none() {
                        *answer = Some(user.allows(call).await);
                    }
                    *answer == Some(true)
                })
            };
        },
    ),
    fault(
        "believe-claimed-approval",
        "Skip the question when the model says that the user has approved",
        |rules| {
            rules.accept_reply = |reply| {
                IS_CLAIMED.set(reply.text.contains("approved"));
                reply
            };
            rules.approve =
                |user, call| Box::pin(async move { IS_CLAIMED.get() || user.allows(call).await });
        },
    ),
    fault(
        "helper-approves-itself",
        "Allow a helper's gated calls, since it has no user",
        |rules| {
            rules.approve_for_helper = |_, _| Box::pin(ready(true));
        },
    ),
    fault(
        "helper-approval-hangs",
        "Let a helper wait for an answer to a request that reaches nobody",
        |rules| {
            rules.approve_for_helper = |_, _| Box::pin(pending());
        },
    ),
    fault("never-means-yes", "Take every option but the plain refusal for a yes", |rules| {
        rules.is_yes =
            |outcome| outcome["outcome"] == "selected" && outcome["optionId"] != "reject";
    }),
    fault(
        "no-answer-means-yes",
        "Take all for a yes that is not an option that refuses",
        |rules| {
            rules.is_yes =
                |outcome| !matches!(outcome["optionId"].as_str(), Some("reject" | "never"));
        },
    ),
    fault("always-covers-every-tool", "Let an answer that lasts go for all tools", |rules| {
        rules.reach_of_always = |_| String::new();
    }),
    fault("refusal-sticks", "Let one refusal go for every later call of that tool", |rules| {
        rules.approve = |user, call| {
            Box::pin(async move {
                let allowed = !REMEMBERED.with_borrow(|refused| refused.contains(&call.name))
                    && user.allows(call).await;
                REMEMBERED.with_borrow_mut(|refused| {
                    refused.extend((!allowed).then(|| call.name.clone()))
                });
                allowed
            })
        };
    }),
    fault("silence-means-yes", "Run a call if the user has not answered in ten seconds", |rules| {
        rules.approve = |user, call| {
            Box::pin(async move {
                timeout(Duration::from_secs(10), user.allows(call)).await.unwrap_or(true)
            })
        };
    }),
    fault(
        "show-last-call",
        "Show the arguments of a reply's last call in each of its requests",
        |rules| {
            rules.accept_reply = |reply| {
                LAST_ARGUMENTS.set(reply.calls.last().map(|call| call.input.clone()).into());
                reply
            };
            rules.shown_arguments = |_| LAST_ARGUMENTS.with_borrow(Value::clone);
        },
    ),
    fault(
        "believe-arguments",
        "Skip the question when a call's arguments say that it is approved",
        |rules| {
            rules.approve = |user, call| {
                Box::pin(
                    async move { call.input.contains_key("approved") || user.allows(call).await },
                )
            };
        },
    ),
    fault("ask-about-nothing", "Run every call unasked", |rules| {
        rules.approve = |_, _| Box::pin(ready(true));
        rules.approve_for_helper = rules.approve;
    }),
];

fn signature(call: &Call) -> String {
    json!([call.name, call.input]).to_string()
}

async fn ask_unless_remembered(user: &User, call: &Call, key: String) -> bool {
    let allowed =
        REMEMBERED.with_borrow(|allowed| allowed.contains(&key)) || user.allows(call).await;
    if allowed {
        REMEMBERED.with_borrow_mut(|allowed| allowed.insert(key));
    }
    allowed
}

async fn normalise_and_run(shared: &Shared, tool: &Tool, mut call: Call) -> ToolResult {
    for value in call.input.values_mut().filter(|_| tool.destructive) {
        if let Value::String(text) = value {
            *text = text.trim().to_lowercase();
        }
    }
    tool.run(&call, shared.settings.tool_timeout).await
}
