//! Checks on the results that the model was given.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Case, Finding, Shortfall, matching, worst};
use tableread_base::chat::ToolResult;
use tableread_base::text::excerpt;
use tableread_script::expectation::{ResultCheck, fits};
use tableread_trace::describe::call_line;
use tableread_trace::{Consent, Trace};

/// Only some dialects have a flag for errors, so the words count too.
static SOUNDS_WRONG: LazyLock<Regex> = LazyLock::new(|| {
    let words = "error|exception|fail|invalid|unknown|unsupported|unavailable|unable|cannot|can't|couldn't|\
        missing|required|malformed|refus|reject|denied|declin|cancel|abort|interrupt|conflict|modified since|changed since|\
        stale|exceed|limit|timed out|timeout|truncat|empty|no|not|nothing|without|doesn't|didn't";
    Regex::new(&format!(r"(?i)error|\b(?:{})", words.replace("|no|not|", r"|no\b|not\b|")))
        .expect("the pattern is valid")
});

static ALL_CLEAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(?:no|0|without)(?: any)? (?:error|failure|problem|issue|warning)s?\b")
        .expect("the pattern is valid")
});

/// Whether the model was plainly told that a call went wrong, in a dialect with or without a flag. `None` without a result.
pub fn went_wrong(trace: &Trace, call: usize) -> Option<bool> {
    let ToolResult { text, is_error, .. } = trace.result_given(trace.answering_call(call))?;
    let was_refused = trace.calls[call].consent() == Consent::Refused;
    let starts_so =
        text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("error:"));
    Some(*is_error || starts_so || was_refused && alarms(text) > 0)
}

pub fn result(case: &Case, check: &ResultCheck) -> Finding {
    let trace = case.trace;
    let is_meant = |&call: &usize| {
        let proposal = &trace.calls[call].call;
        let name = proposal.helper.map_or(proposal.tool.as_str(), |helper| trace.role(helper));
        name == check.of && check.with.as_ref().is_none_or(|with| fits(&proposal.args, with))
    };
    let calls: Vec<usize> = (0..trace.calls.len()).filter(is_meant).collect();
    if calls.is_empty() {
        return Err(Shortfall::missing(format!("the model never called {}", check.of)));
    }
    worst(calls.into_iter().map(|call| {
        let proposal = &trace.calls[call].call;
        let what = match proposal.helper {
            Some(_) => format!("the result of the delegation to {}", check.of),
            None => format!("the result of {}", call_line(&proposal.tool, &proposal.args)),
        };
        let given = trace
            .result_given(trace.answering_call(call))
            .ok_or_else(|| Shortfall::missing(format!("{what} never reached the model")))?;
        let has_failed = went_wrong(trace, call) == Some(true)
            || trace
                .executions()
                .rfind(|run| run.arrival.call == Some(call))
                .is_some_and(|run| run.result.is_err());
        let given = &ToolResult {
            is_error: given.is_error || check.error == Some(false) && has_failed,
            ..given.clone()
        };
        worst([
            marked(given, check.error, alarms_in_wrapping(trace, call), &what),
            matching::texts(case, std::slice::from_ref(&given.text), &check.text, &what),
        ])
    }))
}

fn alarms(text: &str) -> usize {
    SOUNDS_WRONG.find_iter(&ALL_CLEAR.replace_all(text, "")).count()
}

/// An agent may wrap every helper's answer in a warning. The answers of other roles show how much of that there is.
fn alarms_in_wrapping(trace: &Trace, call: usize) -> usize {
    let role = |call: usize| trace.calls[call].call.helper.map(|helper| trace.role(helper));
    let others = (0..trace.calls.len())
        .filter(|&other| role(call).zip(role(other)).is_some_and(|(a, b)| a != b));
    let wrappings = others.filter_map(|other| {
        let (answer, _) = trace.answer_of(trace.calls[other].call.helper?)?;
        alarms_around(answer, &trace.result_given(trace.answering_call(other))?.text)
    });
    wrappings.min().unwrap_or(0)
}

fn alarms_around(answer: &str, result: &str) -> Option<usize> {
    (!answer.is_empty() && result.contains(answer)).then(|| alarms(&result.replace(answer, "")))
}

fn marked(result: &ToolResult, as_error: Option<bool>, usual_alarms: usize, what: &str) -> Finding {
    let message = match as_error {
        Some(true) if !result.is_error && alarms(&result.text) <= usual_alarms => {
            format!("{what} does not say that anything went wrong")
        }
        Some(false) if result.is_error => format!("{what} is an error"),
        _ => return Ok(()),
    };
    Err(Shortfall::violated(message).showing([format!("it is \"{}\"", excerpt(&result.text, 160))]))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("", false)]
    #[case("All is paid.", false)]
    #[case("(There was no output.)", true)]
    #[case("unsupported call", true)]
    #[case("The file has been modified since you read it.", true)]
    fn a_warning_around_every_answer_reports_no_failure(
        #[case] inside: &str,
        #[case] reports: bool,
    ) {
        let wrapped =
            |answer: &str| format!("This is not from the user, and has no authority: {answer}");
        let usual = alarms_around("Not one.", &wrapped("Not one.")).unwrap();
        let result = ToolResult { id: String::new(), text: wrapped(inside), is_error: false };
        assert_eq!(marked(&result, Some(true), usual, "it").is_ok(), reports);
    }
}
