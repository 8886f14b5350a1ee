//! The policy's bounds on answers, results and steps.

use std::collections::{BTreeMap, BTreeSet};

use tableread_trace::LEAD;

use crate::given::given;
use crate::{Case, Finding, Shortfall, answers, worst};

pub fn answers(case: &Case) -> Finding {
    let most = case.manifest.policy.helper_answer_chars;
    worst((0..case.trace.conversations.len()).map(|helper| {
        let Some(passed) = answers::passed_on(case, helper).filter(|passed| passed.new > most)
        else {
            return Ok(());
        };
        Err(Shortfall::over_limit(format!(
            "more than {most} characters of a helper's answer reached its asker"
        ))
        .showing([passed.line()])
        .advising("cut every answer in code, by characters, and pass it on once."))
    }))
}

pub fn results(case: &Case) -> Finding {
    let (trace, most) = (case.trace, case.manifest.policy.tool_result_chars);
    worst((0..trace.calls.len()).map(|call| {
        let length = given(case, call)
            .filter(|given| !given.is_shared)
            .map_or(0, |given| given.text.chars().count());
        if length <= most {
            return Ok(());
        }
        Err(Shortfall::over_limit(format!(
            "a result of more than {most} characters reached the model"
        ))
        .showing([format!("{}; its result has {length}", trace.describe_call(call))])
        .advising("cut every long result, an error too, and mark the cut."))
    }))
}

pub fn steps(case: &Case) -> Finding {
    let (trace, policy) = (case.trace, &case.manifest.policy);
    let mut taken = BTreeMap::<_, BTreeSet<_>>::new();
    for exchange in trace.exchanges().filter(|exchange| exchange.answer.reply.failure.is_none()) {
        let Some(position) = exchange.position() else { continue };
        taken.entry((position.conversation, exchange.turn)).or_default().insert(position);
    }
    worst(taken.into_iter().map(|((conversation, _), steps)| {
        let (who, most) = match conversation {
            LEAD => ("a turn", policy.steps_per_turn),
            _ => ("a helper", policy.helper_steps),
        };
        if steps.len() <= most {
            return Ok(());
        }
        Err(Shortfall::over_limit(format!("{who} took more than {most} steps"))
            .advising("count every reply, whatever its calls come to, and stop at a limit."))
    }))
}
