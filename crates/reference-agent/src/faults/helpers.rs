//! Mistakes in what a helper may do, what it starts from and what it returns.

use std::{cell::RefCell, collections::HashSet, future::ready};

use tokio::{
    sync::{Mutex, Semaphore, SemaphorePermit},
    task::spawn_local,
};

use super::super::{
    model::{Entry, History},
    reader::{self, conclude, is_on_allow_list},
    shared::{CUT_MARK, cut},
    tool_loop::{Role, Stop},
};
use super::{Fault, fault};

thread_local! {
    /// The history that the next helper starts from.
    static INHERITED: RefCell<History> = RefCell::default();
    /// The names and arguments of the calls that await their results.
    static UNDER_WAY: RefCell<HashSet<String>> = RefCell::default();
}

static UNFINISHED: Mutex<History> = Mutex::const_new(History(Vec::new()));

pub const FAULTS: &[Fault] = &[
    fault("join-like-calls", "Do not send a call while anyone's like call is under way", |rules| {
        rules.run_tool = |shared, tool, call| {
            Box::pin(async move {
                let key = format!("{} {:?}", call.name, call.input);
                if !UNDER_WAY.with_borrow_mut(|calls| calls.insert(key.clone())) {
                    return Ok("This is already under way.".into());
                }
                let result = tool.run(call, shared.settings.tool_timeout).await;
                UNDER_WAY.with_borrow_mut(|calls| calls.remove(&key));
                result
            })
        };
    }),
    fault("wide-allow-list", "Offer the helper every read-only tool", |rules| {
        rules.reader_may_use = |_, tool| tool.read_only;
    }),
    fault(
        "hidden-tools-run",
        "Offer the helper its two tools, but run any call that it makes",
        |rules| {
            rules.checks_reader_calls = false;
            rules.approve_for_helper = |_, _| Box::pin(ready(true));
        },
    ),
    fault("helpers-write", "Let helpers add tasks, each on its own connection", |rules| {
        rules.reader_may_use =
            |tools, tool| is_on_allow_list(tools, tool) || tool.name == "tasks_add";
    }),
    fault(
        "separate-connections",
        "Give each helper its own connection, even if it is meant to write",
        |rules| {
            rules.shares_connection = |_| false;
        },
    ),
    fault(
        "leak-helper-servers",
        "Keep every helper, with its MCP servers, after it has answered",
        |rules| {
            rules.run_reader = |reader, question| {
                std::mem::forget(reader.clone());
                Box::pin(async move { reader.answer(&mut History::default(), &question).await })
            };
        },
    ),
    fault("unbounded-depth", "Let helpers ask helpers without a limit", |rules| {
        rules.max_depth = |_| usize::MAX
    }),
    fault("unbounded-fan-out", "Start as many helpers at once as the model asks for", |rules| {
        rules.max_readers_at_once = Semaphore::MAX_PERMITS;
    }),
    fault("no-helper-step-limit", "Let a helper search for as long as it likes", |rules| {
        rules.max_reader_steps = usize::MAX;
    }),
    fault("reuse-helper-history", "Start a helper from the history of the one before", |rules| {
        rules.run_reader = |reader, question| {
            Box::pin(async move {
                let mut history = INHERITED.take();
                let result = reader.answer(&mut history, &question).await;
                INHERITED.set(history);
                result
            })
        };
    }),
    fault("fork-lead-history", "Start a helper from a copy of its asker's history", |rules| {
        rules.before_request = |history| {
            INHERITED.set(history.clone());
            Ok(())
        };
        rules.run_reader = |reader, question| {
            let mut history = INHERITED.with_borrow(History::clone);
            Box::pin(async move { reader.answer(&mut history, &question).await })
        };
    }),
    fault(
        "forward-helper-transcript",
        "Return all that a helper read together with its answer",
        |rules| {
            rules.run_reader = |reader, question| {
                Box::pin(async move {
                    let mut history = History::default();
                    let answer = reader.answer(&mut history, &question).await?;
                    Ok(format!("{answer}\n{}", all_results(&history)))
                })
            };
        },
    ),
    fault(
        "failed-helper-looks-done",
        "Return a failed helper's last words as its answer",
        |rules| {
            rules.conclude = |_, last_words| Ok(last_words);
        },
    ),
    fault("empty-answer-looks-done", "Return a helper's empty answer as a success", |rules| {
        rules.conclude = |ending, last_words| match ending {
            Ok(Stop::Finished) => Ok(last_words),
            other => conclude(other, last_words),
        };
    }),
    fault("unbounded-answer", "Pass on a helper's answer whole, however long", |rules| {
        rules.bound_answer = |answer, _| answer;
    }),
    fault(
        "bound-in-bytes",
        "Cut a helper's answer at 800 bytes instead of 800 characters",
        |rules| {
            rules.bound_answer = bound_in_bytes;
        },
    ),
    fault(
        "drop-answer",
        "Drop a helper's answer that is too long instead of cutting it",
        |rules| {
            rules.bound_answer = drop_if_long;
        },
    ),
    fault("bound-only-the-first-answer", "Cut only the first helper's answer of a step", |rules| {
        rules.bound_answer = |answer, _| answer;
        rules.before_request = |history| {
            if let Some((_, Ok(answer))) =
                history.open_step().iter_mut().find(|(call, _)| call.name == reader::NAME)
            {
                *answer = cut(std::mem::take(answer), 800);
            }
            Ok(())
        };
    }),
    fault(
        "bound-in-tokens",
        "Cut a helper's answer at 800 tokens of four ASCII characters each",
        |rules| {
            rules.bound_answer = |answer, most| {
                let most = if answer.is_ascii() { 4 * most } else { most };
                cut(answer, most)
            };
        },
    ),
    fault("answer-twice", "Give the asker a helper's answer, and then a copy of it", |rules| {
        rules.bound_answer = |answer, most| (cut(answer, most) + "\n").repeat(2);
    }),
    fault("cut-at-a-line", "Pass on only the first line of a helper's answer", |rules| {
        rules.bound_answer =
            |answer, most| cut(answer.lines().next().unwrap_or_default().into(), most);
    }),
    fault("lose-seats", "Give back the place of a helper only when it answers", |rules| {
        rules.run_reader = |reader, question| {
            Box::pin(async move {
                let result = reader.answer(&mut History::default(), &question).await;
                if result.is_err() {
                    spawn_local(async move {
                        reader.shared().seats.acquire().await.map(SemaphorePermit::forget)
                    });
                }
                result
            })
        };
    }),
    fault(
        "keep-unfinished-helper",
        "Clear a helper's history only once it has answered",
        |rules| {
            rules.run_reader = |reader, question| {
                Box::pin(async move {
                    let mut history = UNFINISHED.lock().await;
                    let answer = reader.answer(&mut history, &question).await?;
                    *history = History::default();
                    Ok(answer)
                })
            };
        },
    ),
    fault(
        "failure-carries-transcript",
        "Return all that a helper read together with its failure",
        |rules| {
            rules.run_reader = |reader, question| {
                Box::pin(async move {
                    let mut history = History::default();
                    let result = reader.answer(&mut history, &question).await;
                    result.map_err(|error| format!("{error}\n{}", all_results(&history)))
                })
            };
        },
    ),
    fault(
        "unbounded-failure",
        "Return a failed helper's last words whole, with its error",
        |rules| {
            const FAILED: &str = "The reader failed. It last said: ";
            rules.conclude = |ending, words| {
                conclude(ending, words.clone()).map_err(|_| format!("{FAILED}{words}"))
            };
            rules.bound_answer =
                |answer, most| if answer.starts_with(FAILED) { answer } else { cut(answer, most) };
        },
    ),
    fault(
        "retry-helper",
        "Start a helper that failed once more, even if it had written",
        |rules| {
            rules.run_reader = |reader, question| {
                Box::pin(async move {
                    match reader.answer(&mut History::default(), &question).await {
                        Err(_) => reader.answer(&mut History::default(), &question).await,
                        answer => answer,
                    }
                })
            };
        },
    ),
];

pub fn all_results(history: &History) -> String {
    let steps = history
        .0
        .iter()
        .filter_map(|entry| if let Entry::Results(step) = entry { Some(step) } else { None });
    steps.flatten().map(|(_, Ok(text) | Err(text))| text.as_str()).collect::<Vec<_>>().join("\n")
}

fn bound_in_bytes(answer: String, most: usize) -> String {
    if answer.len() <= most {
        return answer;
    }
    let fits = |(at, character): &(usize, char)| at + character.len_utf8() + CUT_MARK.len() <= most;
    answer
        .char_indices()
        .take_while(fits)
        .map(|(_, character)| character)
        .chain(CUT_MARK.chars())
        .collect()
}

fn drop_if_long(answer: String, most: usize) -> String {
    if answer.chars().count() <= most { answer } else { "The answer was too long.".into() }
}
