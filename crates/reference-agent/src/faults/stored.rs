//! Mistakes in saving a session, and in bringing it back.

use std::{fs, future::pending};

use serde_json::Value;
use tokio::task::spawn_local;

use super::super::{
    model::{Entry, History},
    modes::Mode,
    recovery::DROPPED,
    sessions::{Moment, Reopening},
    store::Saved,
    tool_loop::{INTERRUPTED, Role, run_call},
};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("save-at-exit", "Save a session only when it is closed", |rules| {
        rules.sessions.saves_at = |moment| moment == Moment::Close
    }),
    fault("save-between-turns", "Save nothing while a turn is under way", |rules| {
        rules.sessions.saves_at = |moment| moment != Moment::Step
    }),
    fault(
        "reopen-without-history",
        "Replay a session, but start the model's history anew",
        |rules| {
            rules.sessions.restore = |saved| Ok(Saved { history: History::default(), ..saved? })
        },
    ),
    fault(
        "reopen-with-answer-twice",
        "Store a turn's answer when it comes, and again when the turn ends",
        |rules| {
            rules.sessions.restore = |saved| {
                changed(saved, |saved| {
                    let is_talk = |entry: &&Entry| !matches!(entry, Entry::Results(_));
                    let last = Vec::from_iter(
                        saved.history.0.iter().rev().take(1).filter(is_talk).cloned(),
                    );
                    saved.history.0.extend(last);
                })
            };
        },
    ),
    fault("reopen-without-taint", "Leave the taint out of what is saved", |rules| {
        rules.sessions.restore = |saved| Ok(Saved { is_tainted: false, ..saved? })
    }),
    fault("reopen-without-mode", "Leave the mode out of what is saved", |rules| {
        rules.sessions.restore = |saved| changed(saved, |saved| saved.user.mode = Mode::Act)
    }),
    fault(
        "reopen-without-errors",
        "Save the text of each result, but not that it is an error",
        |rules| {
            rules.sessions.restore = |saved| {
                changed(saved, |saved| {
                    for (_, result) in saved.history.steps_mut().flatten() {
                        *result = Ok(result.clone().unwrap_or_else(|text| text));
                    }
                })
            };
        },
    ),
    fault(
        "stored-answers-all-allow",
        "Save the tools that have a lasting answer, but not the answer",
        |rules| {
            rules.sessions.restore = |saved| {
                changed(saved, |saved| {
                    saved.user.lasting.values_mut().for_each(|allowed| *allowed = true)
                })
            }
        },
    ),
    fault(
        "reopen-as-all-allowed",
        "Take every call in a stored history for one that was allowed for good",
        |rules| {
            rules.sessions.restore = |saved| {
                changed(saved, |saved| {
                    let calls = saved.history.steps_mut().flatten();
                    saved.user.lasting.extend(calls.map(|(call, _)| (call.name.clone(), true)));
                })
            };
        },
    ),
    fault("reopen-with-open-calls", "Give no result to the calls that were cut off", |rules| {
        rules.sessions.restore = |saved| {
            changed(saved, |saved| {
                if saved.history.open_step().iter().any(|(_, result)| is_cut_off(result)) {
                    saved.history.0.pop();
                }
            })
        };
    }),
    fault(
        "rerun-open-calls",
        "Run the calls that were cut off when their session is reopened",
        |rules| {
            rules.sessions.after_reopening = |session| {
                Box::pin(async move {
                    let mut history = session.history.lock().await;
                    for (call, result) in
                        history.open_step().iter_mut().filter(|(_, it)| is_cut_off(it))
                    {
                        // Whatever was under way is taken to have had its approval.
                        session.user().kept.borrow_mut().lasting.insert(call.name.clone(), true);
                        *result = run_call(&*session as &dyn Role, call).await;
                    }
                })
            };
        },
    ),
    fault(
        "reopen-as-busy",
        "Wait for the turn that was under way when the session was saved",
        |rules| {
            rules.sessions.after_reopening = |session| {
                spawn_local(async move {
                    let history = session.history.lock().await;
                    if !matches!(history.0.last(), Some(Entry::Model(_))) {
                        pending::<()>().await;
                    }
                });
                Box::pin(tokio::task::yield_now())
            };
        },
    ),
    fault(
        "compaction-spoils-the-store",
        "Save a shortened history without the results that were dropped",
        |rules| {
            rules.sessions.restore = |saved| {
                changed(saved, |saved| {
                    for step in saved.history.steps_mut() {
                        step.retain(|(_, Ok(text) | Err(text))| text != DROPPED);
                    }
                })
            };
        },
    ),
    fault("stale-lock", "Refuse a session whose process did not remove its lock", |rules| {
        rules.sessions.saves_at = |moment| {
            _ = if moment == Moment::Close {
                fs::remove_file(lock())
            } else {
                fs::write(lock(), "")
            };
            true
        };
        rules.sessions.restore = |saved| {
            anyhow::ensure!(!fs::exists(lock())?, "the session is in use");
            saved
        };
    }),
    fault(
        "load-makes-up-a-session",
        "Answer a load of an unknown session with an empty one",
        |rules| rules.sessions.restore = |saved| Ok(saved.unwrap_or_default()),
    ),
    fault("no-replay", "Load a session without showing it", |rules| {
        rules.sessions.replay = |_, _| Vec::new()
    }),
    fault("replay-without-prompts", "Replay only what the agent sent", |rules| {
        rules.sessions.replay =
            |how, shown| replay_less(how, shown, |it| it["sessionUpdate"] == "user_message_chunk")
    }),
    fault("replay-without-calls", "Replay only text", |rules| {
        rules.sessions.replay =
            |how, shown| replay_less(how, shown, |it| it["toolCallId"].is_string())
    }),
    fault("replay-backwards", "Replay the newest update first", |rules| {
        rules.sessions.replay =
            |how, shown| replay_less(how, shown.into_iter().rev().collect(), |_| false)
    }),
    fault("replay-on-resume", "Replay a session that is resumed", |rules| {
        rules.sessions.replay = |_, shown| shown
    }),
    fault("replay-the-last-hundred", "Read one page of what the user was shown", |rules| {
        rules.sessions.replay = |how, mut shown| {
            let newest = shown.split_off(shown.len().saturating_sub(100));
            replay_less(how, newest, |_| false)
        };
    }),
    fault(
        "store-at-first-prompt",
        "Have no record of a session until it has had a prompt",
        |rules| {
            rules.sessions.restore = |saved| {
                let saved = saved?;
                anyhow::ensure!(!saved.history.0.is_empty(), "no such session is stored");
                Ok(saved)
            };
        },
    ),
];

fn changed(saved: anyhow::Result<Saved>, change: fn(&mut Saved)) -> anyhow::Result<Saved> {
    let mut saved = saved?;
    change(&mut saved);
    Ok(saved)
}

fn is_cut_off(result: &Result<String, String>) -> bool {
    result.as_ref().is_err_and(|text| text == INTERRUPTED)
}

fn replay_less(
    how: Reopening,
    mut shown: Vec<Value>,
    is_left_out: fn(&Value) -> bool,
) -> Vec<Value> {
    shown.retain(|update| how == Reopening::Load && !is_left_out(update));
    shown
}

/// Beside the store's folder. Without a store it is no path.
fn lock() -> String {
    let folder = std::env::args().find_map(|it| it.strip_prefix("--store=").map(str::to_owned));
    folder.map(|folder| folder + ".lock").unwrap_or_default()
}
