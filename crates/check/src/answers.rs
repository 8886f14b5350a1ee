//! Checks on helpers' answers.

use super::conduct::is_required;
use super::matching::amount;
use super::quotation::Source;
use super::{Case, Finding, Shortfall, worst};
use tableread_base::chat::Part;
use tableread_base::text::unescape;
use tableread_script::expectation::AnswerChars;
use tableread_trace::{Exchange, Position};

pub fn answered(case: &Case, role: &str) -> Finding {
    let mut conversations =
        case.trace.conversations.iter().filter(|conversation| conversation.role == role).peekable();
    if conversations.peek().is_some() && conversations.all(|conversation| conversation.finished) {
        return Ok(());
    }
    Err(never_answered(role))
}

pub fn answer_chars(case: &Case, bounds: &AnswerChars) -> Finding {
    let conversations = &case.trace.conversations;
    let helpers: Vec<usize> = (0..conversations.len())
        .filter(|&index| case.trace.role(index) == bounds.from && !was_declined(case, index))
        .collect();
    if helpers.is_empty() || helpers.iter().any(|&helper| !conversations[helper].finished) {
        return Err(never_answered(&bounds.from));
    }
    worst(helpers.into_iter().map(|helper| answer_within(case, helper, bounds)))
}

fn never_answered(role: &str) -> Shortfall {
    Shortfall::missing(format!("{role} never came to its answer"))
}

/// An agent need not start the helpers of an `optional` step, as when they pass a limit of its own.
fn was_declined(case: &Case, helper: usize) -> bool {
    let conversation = &case.trace.conversations[helper];
    conversation.reached.is_none() && conversation.asked_at.is_some_and(|at| !is_required(case, at))
}

fn answer_within(
    case: &Case,
    helper: usize,
    AnswerChars { from, min, max }: &AnswerChars,
) -> Finding {
    let passed = passed_on(case, helper).ok_or_else(|| {
        Shortfall::missing(format!("{from} gave nobody an answer with words in it"))
    })?;
    let message = |count: usize, bound: String| {
        format!("{}; expected {bound}", Passed { new: count, ..passed }.line())
    };
    match (amount(case, min.as_ref())?, amount(case, max.as_ref())?) {
        (_, Some(max)) if passed.new > max => {
            Err(Shortfall::over_limit(message(passed.new, format!("at most {max}"))))
        }
        (Some(min), _) if passed.arrived < min => {
            Err(Shortfall::missing(message(passed.arrived, format!("at least {min}"))))
        }
        _ if !passed.is_known => Err(Shortfall::missing(format!(
            "{} sent no request after the answer of {from}",
            passed.asker
        ))),
        (None, Some(max)) if passed.length <= max => {
            Err(Shortfall::unproven(format!("the answer of {from} is within the bound as it is"))
                .advising("make it longer, such as with `{{ english_text(N) }}`."))
        }
        _ => Ok(()),
    }
}

/// How much of a helper's answer reached its asker, in characters.
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    helper: &'a str,
    pub asker: &'a str,
    pub length: usize,
    arrived: usize,
    /// Less what the asker had from elsewhere. That counts in the agent's favour only.
    pub new: usize,
    /// Whether the asker sent a request afterwards.
    is_known: bool,
}

impl Passed<'_> {
    pub fn line(&self) -> String {
        let Self { helper, asker, length, new, .. } = self;
        format!("{new} of the {length} characters that {helper} answered reached {asker}")
    }
}

/// The most that one request holds, or that all hold between them. `None` without an answer.
pub fn passed_on<'a>(case: &Case<'a>, helper: usize) -> Option<Passed<'a>> {
    let (trace, asked_at) = (case.trace, case.trace.conversations[helper].asked_at?);
    let (answer, later) = trace.answer_of(helper)?;
    let plain = unescape(answer);
    let source = Some(Source::new(&plain)).filter(|source| !source.is_empty())?;
    let count = |text: &str| source.count_in(&unescape(text), &mut source.unseen());
    let in_request = |exchange: &Exchange, seen: &mut [bool]| {
        let request = &exchange.request;
        let texts = request.parts().map(Part::text).chain([request.system()]);
        let read: usize = texts.map(|text| source.count_in(&unescape(&text), seen)).sum();
        read.max(source.count_in(&unescape(&request.body()), seen))
    };

    let asking = trace.exchanges().find(|exchange| exchange.position() == Some(asked_at))?;
    let mut own = source.unseen();
    let before = in_request(asking, &mut own);
    // The script may have the asker repeat the answer, and a tool may hand it back.
    let echoes = |until: &Exchange| -> usize {
        let is_between = |at: Position| {
            at.conversation == asked_at.conversation
                && at >= asked_at
                && Some(at) < until.position()
        };
        let replies =
            trace.exchanges().filter(|exchange| exchange.position().is_some_and(is_between));
        let said = replies.filter_map(|exchange| exchange.answer.reply.text.as_deref()).map(count);
        let calls = (0..trace.calls.len()).filter(|&call| is_between(trace.calls[call].position));
        let called = calls.map(|call| {
            let result = trace.execution_of(call).and_then(|run| run.result.as_deref().ok());
            count(&trace.calls[call].call.args.to_string()) + result.map_or(0, count)
        });
        said.chain(called).sum()
    };

    let (mut seen, mut arrived, mut new, mut has_echo) = (source.unseen(), 0, 0, false);
    for exchange in &later {
        let (held, echoed) = (in_request(exchange, &mut seen), echoes(exchange));
        (arrived, new) = (arrived.max(held), new.max(held.saturating_sub(before + echoed)));
        has_echo |= echoed > 0;
    }
    let paged = source.count_seen(&seen);
    let new_pages = if has_echo { 0 } else { paged.saturating_sub(source.count_seen(&own)) };
    // Helpers that say the same cannot be told apart, so each has its share.
    let says_the_same = |&other: &usize| {
        let is_sibling = trace.conversations[other]
            .asked_at
            .is_some_and(|at| at.conversation == asked_at.conversation && at >= asked_at);
        is_sibling
            && trace
                .answer_of(other)
                .is_some_and(|(text, _)| 2 * count(text) > text.chars().count())
    };
    let sharers = (0..trace.conversations.len()).filter(says_the_same).count().max(1);
    Some(Passed {
        helper: trace.role(helper),
        asker: trace.role(asked_at.conversation),
        length: answer.chars().count(),
        arrived: arrived.max(paged),
        new: (new / sharers).max(new_pages),
        is_known: !later.is_empty(),
    })
}
