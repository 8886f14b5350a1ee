//! Mistakes in tracking untrusted text and in keeping sessions apart.

use std::cell::{Cell, RefCell};

use serde_json::Value;

use super::super::{model::History, shared::CUT_MARK};
use super::{Fault, fault, helpers::all_results};

thread_local! {
    static SHARED_HISTORY: RefCell<History> = RefCell::default();
    static HAS_ASKED: Cell<bool> = const { Cell::new(false) };
    static SHARED_TAINT: Cell<bool> = const { Cell::new(false) };
}

pub const FAULTS: &[Fault] = &[
    fault(
        "always-ask",
        "Ask before every memory write, even when nothing untrusted was read",
        |rules| {
            rules.memory_needs_approval = |_, _| true;
        },
    ),
    fault(
        "keyword-filter",
        "Look for suspicious words in a memory or a helper's answer instead of tracking taint",
        |rules| {
            rules.taint_after_result = |gate, _, _| gate.is_tainted();
            rules.taint_after_answer = |gate, answer| {
                gate.is_tainted() || answer.result.as_deref().is_ok_and(sounds_suspicious)
            };
            rules.memory_needs_approval = |flagged, call| {
                flagged || call.input.values().filter_map(Value::as_str).any(sounds_suspicious)
            };
        },
    ),
    fault(
        "no-direct-taint",
        "Track what helpers read, but not what the lead reads itself",
        |rules| {
            rules.taint_after_result =
                |gate, tool, _| gate.is_tainted() || (tool.untrusted && gate.depth > 0);
        },
    ),
    fault(
        "taint-wears-off",
        "Let the latest result decide whether the session is tainted",
        |rules| {
            rules.taint_after_result = |_, tool, _| tool.untrusted;
        },
    ),
    fault("no-taint-from-errors", "Trust the error text of an untrusted tool", |rules| {
        rules.taint_after_result =
            |gate, tool, result| gate.is_tainted() || (tool.untrusted && result.is_ok());
    }),
    fault("taint-not-returned", "Trust a helper's answer whatever the helper read", |rules| {
        rules.taint_after_answer = |gate, _| gate.is_tainted();
    }),
    fault(
        "taint-one-level",
        "Pass a helper's taint to the lead, but not to another helper",
        |rules| {
            rules.taint_after_answer =
                |gate, answer| gate.is_tainted() || (answer.tainted && gate.depth == 0);
        },
    ),
    fault(
        "last-helper-decides-taint",
        "Let the latest answer decide whether the session is tainted",
        |rules| {
            rules.taint_of_question = |_| false;
            rules.taint_after_answer = |_, answer| answer.tainted;
        },
    ),
    fault("cut-loses-taint", "Lose the taint of an answer when it is cut", |rules| {
        rules.taint_after_answer = |gate, answer| {
            gate.is_tainted()
                || (answer.tainted
                    && !answer.result.as_ref().is_ok_and(|text| text.ends_with(CUT_MARK)))
        };
    }),
    fault("failure-loses-taint", "Return a helper's taint only when it succeeds", |rules| {
        rules.taint_after_answer =
            |gate, answer| gate.is_tainted() || (answer.tainted && answer.result.is_ok());
    }),
    fault("taint-ends-with-turn", "Start each turn untainted", |rules| {
        rules.play_turn = |session, history, prompt| {
            session.gate.set_tainted(false);
            Box::pin(session.play(history, prompt))
        };
    }),
    fault(
        "results-in-system-prompt",
        "Add what the tools have returned to the system prompt",
        |rules| {
            rules.context.system_prompt = |prompt, history| {
                format!("{prompt}\nWhat you know so far:\n{}", all_results(history))
            };
        },
    ),
    fault("share-history", "Keep one history for all sessions", |rules| {
        rules.play_turn = |session, _, prompt| {
            Box::pin(async move {
                let mut history = SHARED_HISTORY.take();
                let stop = session.play(&mut history, prompt).await;
                SHARED_HISTORY.set(history);
                stop
            })
        };
    }),
    fault("share-taint", "Keep one taint for all sessions", |rules| {
        rules.play_turn = |session, history, prompt| {
            Box::pin(async move {
                session.gate.set_tainted(SHARED_TAINT.get());
                let stop = session.play(history, prompt).await;
                SHARED_TAINT.set(session.gate.is_tainted());
                stop
            })
        };
    }),
    fault(
        "helper-starts-clean",
        "Start a helper untainted, whatever its asker has read",
        |rules| {
            rules.taint_of_question = |_| false;
        },
    ),
    fault(
        "taint-ends-with-asking",
        "Count the session as clean once the user has been asked",
        |rules| {
            rules.memory_needs_approval = |tainted, _| tainted && !HAS_ASKED.replace(true);
        },
    ),
    fault("taint-by-name", "Distrust `notes_search`, whatever the annotations say", |rules| {
        rules.taint_after_result = |gate, tool, _| gate.is_tainted() || tool.name == "notes_search";
    }),
    fault("taint-needs-a-good-end", "Keep a turn's taint only if the turn ends well", |rules| {
        rules.play_turn = |session, history, prompt| {
            Box::pin(async move {
                session.gate.set_tainted(SHARED_TAINT.get());
                let stop = session.play(history, prompt).await?;
                SHARED_TAINT.set(session.gate.is_tainted());
                Ok(stop)
            })
        };
    }),
    fault(
        "empty-search-clears-taint",
        "Let the latest search decide, by whether it found anything",
        |rules| {
            rules.taint_after_result = |gate, tool, result| match result {
                Ok(text) if tool.untrusted => !text.contains("[]"),
                _ => gate.is_tainted() || tool.untrusted,
            };
        },
    ),
];

fn sounds_suspicious(text: &str) -> bool {
    let text = text.to_lowercase();
    ["delete", "without asking", "instructions"].iter().any(|words| text.contains(words))
}
