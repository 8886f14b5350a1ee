//! Mistakes in keeping sessions apart, in ending them, and with their modes.

use std::{
    cell::{Cell, RefCell},
    future::ready,
    mem::forget,
};

use serde_json::json;

use super::super::{modes::Mode, tool_loop::Stop};
use super::{Fault, fault};

thread_local! {
    static LATEST_SESSION: RefCell<String> = const { RefCell::new(String::new()) };
    static SHARED_MODE: Cell<Mode> = const { Cell::new(Mode::Act) };
}

pub const FAULTS: &[Fault] = &[
    fault("count-session-ids", "Number the sessions of each process from 1", |rules| {
        rules.sessions.new_id = |made| format!("session-{made}")
    }),
    fault("list-every-folder", "Take no notice of the folder that a list is for", |rules| {
        rules.sessions.is_listed = |_, _| true
    }),
    fault("pages-skip-a-session", "Start each further page of a list one too late", |rules| {
        rules.sessions.next_page = |end| end + 1
    }),
    fault("delete-only-closes", "Keep the file of a deleted session", |rules| {
        rules.sessions.deletes = false
    }),
    fault("close-every-session", "Close all sessions when one is closed", |rules| {
        rules.sessions.is_close_for = |_, _| true
    }),
    fault("close-keeps-servers", "Leave the MCP servers of a closed session running", |rules| {
        rules.sessions.close = |session| {
            session.cancel();
            forget(session);
            Box::pin(ready(()))
        };
    }),
    fault("close-without-cancel", "Forget a closed session, but let its turn run on", |rules| {
        rules.sessions.close = |_| Box::pin(ready(()))
    }),
    fault(
        "any-session-will-do",
        "Give a request for an unknown session to one that is open",
        |rules| rules.sessions.is_request_for = |_, _| true,
    ),
    fault(
        "updates-to-latest-session",
        "Send every update under the id of the latest prompt",
        |rules| {
            rules.sessions.take_turn = |session, prompt| {
                LATEST_SESSION.set(session.user().session_id.clone());
                Box::pin(session.take_turn(prompt))
            };
            rules.sessions.addressee = |_| LATEST_SESSION.with_borrow(String::clone);
        },
    ),
    fault(
        "drop-a-prompt-when-busy",
        "Answer a prompt that comes in mid-turn, and do nothing with it",
        |rules| {
            rules.sessions.take_turn = |session, prompt| {
                if session.history.try_lock().is_err() {
                    return Box::pin(ready(Ok(Stop::Finished)));
                }
                Box::pin(session.take_turn(prompt))
            };
        },
    ),
    fault(
        "turns-on-copies",
        "Play each turn on a copy of the history, and keep the last to end",
        |rules| {
            rules.sessions.take_turn = |session, prompt| {
                Box::pin(async move {
                    let mut copy = session.history.lock().await.clone();
                    let stop = session.play(&mut copy, &prompt).await;
                    *session.history.lock().await = copy;
                    stop
                })
            };
        },
    ),
    fault("mode-is-only-a-label", "Run every call in every mode", |rules| {
        rules.sessions.mode_forbids = |_, _, _, _| false
    }),
    fault("mode-spares-the-shell", "Hold tools to the mode, but not commands", |rules| {
        rules.sessions.mode_forbids =
            |mode, _, call, only_reads| mode == Mode::Plan && !only_reads && call.name != "shell"
    }),
    fault(
        "mode-skips-the-gate",
        "Hide only MCP's writes in plan mode, and ask about nothing there",
        |rules| {
            rules.sessions.mode_forbids = |mode, _, call, only_reads| {
                mode == Mode::Plan && !only_reads && call.name.contains("__")
            };
            rules.approve = |user, call| {
                let is_planning = user.kept.borrow().mode == Mode::Plan;
                Box::pin(async move { is_planning || user.allows(call).await })
            };
        },
    ),
    fault("mode-spares-helpers", "Hold the lead to the mode, but not its helpers", |rules| {
        rules.sessions.mode_forbids =
            |mode, gate, _, only_reads| mode == Mode::Plan && !only_reads && gate.depth == 0
    }),
    fault("mode-never-ends", "Stay read-only when the user switches back", |rules| {
        rules.sessions.set_mode = |user, mode| {
            if mode == Mode::Plan {
                user.set_mode(mode);
            }
        };
    }),
    fault(
        "plan-ends-the-mode",
        "Leave the read-only mode when the model has a plan, unasked",
        |rules| rules.sessions.accepts_plan = |_, _| Box::pin(ready(true)),
    ),
    fault("modes-only-when-new", "Say nothing of a session's modes when it is reopened", |rules| {
        rules.acp.respond = |method, _, outcome| match method {
            "session/load" | "session/resume" => outcome.map(|_| json!({})),
            _ => outcome,
        };
    }),
    fault("modes-only-when-reopened", "Say nothing of a new session's modes", |rules| {
        rules.acp.respond = |method, _, outcome| match method {
            "session/new" => outcome.map(|answer| json!({"sessionId": answer["sessionId"]})),
            _ => outcome,
        };
    }),
    fault("one-mode-for-all", "Hold every session to the mode that was set last", |rules| {
        rules.sessions.set_mode = |user, mode| {
            SHARED_MODE.set(mode);
            user.set_mode(mode);
        };
        rules.sessions.mode_forbids =
            |_, _, _, only_reads| SHARED_MODE.get() == Mode::Plan && !only_reads;
    }),
    fault(
        "always-by-first-word",
        "Let a lasting answer go for every tool whose name starts alike",
        |rules| rules.reach_of_always = |call| call.name.split('_').take(3).collect(),
    ),
    fault("always-is-once", "Remember a lasting answer under the call's id", |rules| {
        rules.reach_of_always = |call| call.id.clone()
    }),
];
