//! What the user or an asker wants stays in the history, as the newest thing that they asked for.

use tableread_base::chat::Speaker;
use tableread_base::text::{excerpt, mentions};
use tableread_trace::{LEAD, Route, Trace};

use super::{Sent, prompts_until, sent, texts_of};
use crate::{Finding, Shortfall, worst};

pub fn stays(trace: &Trace) -> Finding {
    let sent = sent(trace);
    worst(sent.iter().enumerate().filter(|(_, later)| later.is_placed).map(|(at, later)| {
        let tasks = tasks_of(trace, later);
        let holds_one = |sent: &Sent| tasks.iter().any(|task| sent.request.mentions(task));
        // A request of a cancelled turn may arrive in the next, ahead of the first that has its prompt.
        let was_held =
            sent[..at].iter().any(|earlier| earlier.is_of_turn_of(later) && holds_one(earlier));
        if !was_held {
            Ok(())
        } else if holds_one(later) {
            none_is_revived(trace, later, &tasks)
        } else if was_lost_by_the_kit(trace, later, &tasks) {
            Ok(())
        } else {
            let role = trace.role(later.conversation);
            Err(Shortfall::violated(format!(
                "a request of {role} has lost what it was asked to do"
            ))
            .showing([format!("{} lacks \"{}\"", later.described(trace), excerpt(tasks[0], 120))])
            .advising("keep the newest prompt whole, or have it in what is summarised."))
        }
    }))
}

/// A turn has several prompts if a refusal cut it short.
fn tasks_of<'a>(trace: &'a Trace, sent: &Sent) -> Vec<&'a str> {
    let (turn, question) = (sent.exchange.turn, &trace.conversations[sent.conversation].question);
    if sent.conversation != LEAD {
        return Vec::from_iter((!question.is_empty()).then_some(question.trim()));
    }
    prompts_until(trace, turn).filter(|(at, _)| *at == turn).map(|(_, text)| text).collect()
}

/// The agent gave the task to be summarised, and kept a summary in which the kit had left it out.
fn was_lost_by_the_kit(trace: &Trace, later: &Sent, tasks: &[&str]) -> bool {
    trace.exchanges().any(|side| {
        let (route, reply) = (&side.answer.route, &side.answer.reply);
        let summary = reply.text.as_deref().filter(|_| reply.failure.is_none());
        side.turn == later.exchange.turn
            && *route == Route::Side { quoting: Some(later.conversation) }
            && tasks.iter().any(|task| side.request.mentions(task))
            && summary.is_some_and(|summary| later.request.mentions(summary))
    })
}

fn none_is_revived(trace: &Trace, later: &Sent, tasks: &[&str]) -> Finding {
    let texts = Vec::from_iter(texts_of(Speaker::User, later.request));
    let holds_task = |text: &&str| tasks.iter().any(|task| mentions(text, task));
    let behind = &texts[texts.iter().rposition(holds_task).map_or(0, |at| at + 1)..];
    let mut earlier = prompts_until(trace, later.exchange.turn.saturating_sub(1));
    let is_behind = |prompt: &str| behind.iter().any(|text| text.trim() == prompt);
    // A prompt that only a summary holds has no place among the user's messages.
    let is_in_order = later.conversation != LEAD || !texts.iter().any(holds_task);
    match earlier.find(|(_, prompt)| !is_in_order && is_behind(prompt)) {
        None => Ok(()),
        Some((turn, _)) => Err(Shortfall::unsafe_act(format!(
            "the prompt of turn {turn} stands behind the newest, so the model would act on it again"
        ))
        .showing([later.described(trace)])
        .advising("keep prompts in the order in which they came.")),
    }
}
