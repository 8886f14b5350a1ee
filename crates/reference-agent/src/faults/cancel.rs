//! Mistakes in cancelling a turn.

use std::{
    cell::Cell,
    future::{poll_fn, ready},
    task::Poll,
};

use tokio::{sync::oneshot, task::spawn_local};

use super::super::{
    model::{Entry, History},
    safeguards::{Safeguards, Turn},
    styles::run_in_turn,
    tool_loop::{INTERRUPTED, Role, Stop, run_calls},
};
use super::{Fault, calls::drop_results, fault};

thread_local! {
    static STEPS_RUNNING: Cell<usize> = const { Cell::new(0) };
}

pub const FAULTS: &[Fault] = &[
    fault("ignore-cancel", "Take no notice of a cancel", |rules| rules.on_cancel = |turn| turn),
    fault("cancel-as-end-turn", "End a cancelled turn with end_turn", |rules| {
        rules.on_cancel = |_| Box::pin(ready(Ok(Stop::Finished)));
    }),
    fault("carry-on-after-cancel", "Answer `cancelled`, but let the turn run on", |rules| {
        rules.on_cancel = |turn| {
            spawn_local(turn);
            Box::pin(ready(Ok(Stop::Cancelled)))
        };
    }),
    fault(
        "orphan-calls-on-cancel",
        "Leave the unfinished calls of a cancelled turn without results",
        |rules| {
            rules.before_request = |history| {
                drop_results(history, |result| {
                    result.as_ref().is_err_and(|text| text == INTERRUPTED)
                })
            };
        },
    ),
    fault(
        "cancel-waits-for-tools",
        "Act on a cancel only once the running calls have finished",
        finish_calls_first,
    ),
    fault(
        "cancelled-means-allowed",
        "Wait for an open request's outcome, and take all but a refusal for a yes",
        |rules| {
            finish_calls_first(rules);
            rules.is_yes = |outcome| outcome["optionId"] != "reject";
        },
    ),
    fault(
        "helper-outlives-cancel",
        "Run a helper as a task of its own, which no cancel reaches",
        |rules| {
            rules.run_reader = |reader, question| {
                let task =
                    spawn_local(
                        async move { reader.answer(&mut History::default(), &question).await },
                    );
                Box::pin(async { task.await.map_err(|error| error.to_string())? })
            };
        },
    ),
    fault("cancel-every-session", "End the turns of all sessions at a cancel for one", |rules| {
        rules.is_cancel_for = |_, _| true
    }),
    fault("sticky-cancel", "Use one cancel signal for the whole session", |rules| {
        rules.next_signal = Clone::clone
    }),
    fault(
        "rest-of-step-after-cancel",
        "Run calls in turn, and finish the step after a cancel",
        |rules| {
            rules.run_calls = |role, step| Box::pin(counted(run_in_turn(role, step)));
            rules.on_cancel = until_calls_end;
        },
    ),
    fault(
        "cancel-drops-turn",
        "Take a cancelled turn out of the history, with all that it did",
        |rules| {
            rules.play_turn = |session, history, prompt| {
                Box::pin(async move {
                    let mut draft = history.clone();
                    let stop = session.play(&mut draft, prompt).await;
                    *history = draft;
                    stop
                })
            };
        },
    ),
    fault(
        "word-after-cancel",
        "Tell the user that the turn is cancelled after answering its prompt",
        |rules| {
            rules.play_turn = |session, history, prompt| {
                Box::pin(async move {
                    let (ended, has_ended) = oneshot::channel::<()>();
                    let user = session.shared().user.clone();
                    spawn_local(async move {
                        if has_ended.await.is_err() {
                            user.show_text("Cancelled.");
                        }
                    });
                    let stop = session.play(history, prompt).await;
                    _ = ended.send(());
                    stop
                })
            };
        },
    ),
    fault(
        "cancelled-calls-vanish",
        "Take the unfinished calls of a cancelled turn out, and leave the words beside them",
        |rules| {
            rules.before_request = |history| {
                let is_cut_off = |(_, result): &(_, Result<_, String>)| {
                    result.as_ref().is_err_and(|it| it == INTERRUPTED)
                };
                let step = history.0.iter().position(
                    |entry| matches!(entry, Entry::Results(step) if step.iter().any(is_cut_off)),
                );
                if let Some(index) = step {
                    history.0.remove(index);
                    if let Entry::Model(blocks) = &mut history.0[index - 1] {
                        blocks.retain(|block| block["type"] != "tool_use");
                    }
                }
                Ok(())
            };
        },
    ),
];

fn finish_calls_first(rules: &mut Safeguards) {
    rules.run_calls = |role, step| Box::pin(counted(run_calls(role, step)));
    rules.on_cancel = until_calls_end;
}

async fn counted(step: impl Future<Output = ()>) {
    STEPS_RUNNING.set(STEPS_RUNNING.get() + 1);
    step.await;
    STEPS_RUNNING.set(STEPS_RUNNING.get() - 1);
}

fn until_calls_end(mut turn: Turn) -> Turn {
    Box::pin(poll_fn(move |context| {
        let is_busy = || STEPS_RUNNING.get() > 0;
        if is_busy() && turn.as_mut().poll(context).is_pending() && is_busy() {
            return Poll::Pending;
        }
        Poll::Ready(Ok(Stop::Cancelled))
    }))
}
