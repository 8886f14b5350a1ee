//! Mistakes in meeting a failure of the model or of a server.

use std::{future::pending, time::Duration};

use anyhow::Result;
use tokio::time::sleep;

use super::super::{
    mcp::{SERVER_GONE, Tool},
    model::{Call, Failure, History, Message, ToolResult},
    recovery::back_off,
    session::Session,
    shared::Shared,
    tool_loop::{Role, Stop, run_call},
};
use super::{Fault, fault, streams::read_as_whole};

pub const FAULTS: &[Fault] = &[
    fault("ignore-retry-after", "Retry after a fixed wait, whatever the service asked", |rules| {
        rules.before_retry = |_, _, _| Box::pin(sleep(Duration::from_millis(10)));
    }),
    fault("retry-for-ever", "Retry without a limit", |rules| rules.max_retries = u32::MAX),
    fault("no-retries", "Fail the turn at the first failure of the service", |rules| {
        rules.max_retries = 0
    }),
    fault("restart-turn-on-retry", "Retry the whole turn instead of the request", |rules| {
        rules.max_retries = 0;
        rules.play_turn = |session, history, prompt| {
            Box::pin(async move {
                match play_or_roll_back(session, history, prompt).await {
                    Err(_) => session.play(history, prompt).await,
                    stop => stop,
                }
            })
        };
    }),
    fault(
        "forget-failed-turn",
        "Take a failed turn out of the history, with all that it did",
        |rules| {
            rules.play_turn =
                |session, history, prompt| Box::pin(play_or_roll_back(session, history, prompt));
        },
    ),
    fault(
        "run-calls-before-the-end",
        "Run the calls of a stream that never finished; Anthropic with --stream",
        |rules| {
            rules.before_retry =
                |role, failure, retries| Box::pin(run_what_arrived(role, failure, retries));
        },
    ),
    fault(
        "trim-through-a-step",
        "After an overflow, drop the two oldest messages, whatever they are",
        |rules| {
            rules.context.compact =
                |history| history.0.len() > 2 && history.0.drain(..2).count() > 0;
        },
    ),
    fault("no-compaction", "After an overflow, send the same history again", |rules| {
        rules.context.compact = |_| true
    }),
    fault("hang-on-dead-server", "Go on waiting for a call whose server has died", |rules| {
        rules.run_tool = |shared, tool, call| {
            Box::pin(async move {
                match tool.run(call, shared.settings.tool_timeout).await {
                    Err(error) if error == SERVER_GONE => pending().await,
                    result => result,
                }
            })
        };
    }),
    fault(
        "resend-after-disconnect",
        "Restart a server that died, and send it the call again",
        |rules| {
            rules.run_tool =
                |shared, tool, call| Box::pin(resend_after_disconnect(shared, tool, call));
        },
    ),
    fault(
        "restart-clears-taint",
        "Keep the taint with a server's connection, and restart one that died",
        |rules| {
            rules.run_tool =
                |shared, tool, call| Box::pin(resend_after_disconnect(shared, tool, call));
            rules.taint_after_result = |gate, tool, result| {
                result.as_ref().err().is_none_or(|error| error != SERVER_GONE)
                    && (gate.is_tainted() || tool.untrusted)
            };
        },
    ),
    fault("no-tool-timeout", "Wait for a tool without a deadline", |rules| {
        rules.run_tool = |_, tool, call| Box::pin(tool.run(call, Duration::MAX));
    }),
    fault("no-model-timeout", "Wait for the model without a deadline", |rules| {
        rules.model_timeout = |_| Duration::MAX
    }),
    fault("forget-cut-turn", "Take a turn that ended at a limit out of the history", |rules| {
        rules.play_turn = |session, history, prompt| {
            Box::pin(async move {
                let before = history.clone();
                let stop = session.play(history, prompt).await?;
                if !matches!(stop, Stop::Finished) {
                    *history = before;
                }
                Ok(stop)
            })
        };
    }),
    fault(
        "compact-for-ever",
        "After each overflow try again, whether or not anything was dropped",
        |rules| {
            rules.context.compact = |_| true;
            rules.max_retries = u32::MAX;
        },
    ),
    fault("retry-every-error", "Send a request again whatever was wrong with it", |rules| {
        rules.is_worth_waiting_for = |_| true
    }),
];

async fn play_or_roll_back(
    session: &Session,
    history: &mut History,
    prompt: &Message,
) -> Result<Stop> {
    let before = history.clone();
    session.play(history, prompt).await.inspect_err(|_| *history = before)
}

/// To the tools, this is an agent that starts each call as its block closes and then retries the request.
async fn run_what_arrived(role: &dyn Role, failure: &Failure, retries: u32) {
    if let Some((blocks, _)) = failure.received.rsplit_once("event: content_block_stop")
        && let Some(reply) = read_as_whole(&role.shared().model, blocks)
    {
        for call in &reply.calls {
            let _lost = run_call(role, call).await;
        }
    }
    back_off(failure, retries).await;
}

async fn resend_after_disconnect(shared: &Shared, tool: &Tool, call: &Call) -> ToolResult {
    match tool.run(call, shared.settings.tool_timeout).await {
        Err(error) if error == SERVER_GONE => {
            let toolbox = shared.servers.connect().await.map_err(|_| SERVER_GONE)?;
            toolbox.find(call).ok_or(SERVER_GONE)?.run(call, shared.settings.tool_timeout).await
        }
        result => result,
    }
}
