//! Checks on the results that the model was given.

use tableread_base::text::excerpt;
use tableread_script::expectation::{ResultCheck, fits};
use tableread_trace::describe::call_line;

use crate::told::{DECLARE_FORMS, Fate, Results, Told};
use crate::{Case, Finding, Shortfall, matching, worst};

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
    let results = Results::of(case);
    worst(calls.into_iter().map(|call| {
        let proposal = &trace.calls[call].call;
        let what = match proposal.helper {
            Some(_) => format!("the result of the delegation to {}", check.of),
            None => format!("the result of {}", call_line(&proposal.tool, &proposal.args)),
        };
        let given = results
            .given(call)
            .ok_or_else(|| Shortfall::missing(format!("{what} never reached the model")))?;
        let is_about_all = !check.text.lacks.is_empty() || check.text.max_chars.is_some();
        if given.is_shared && is_about_all {
            return Err(shares_its_text(&what));
        }
        let marked = marked(&results, call, check, &what).map_err(|shortfall| {
            shortfall.showing([format!("it is \"{}\"", excerpt(&given.text, 160))])
        });
        worst([marked, matching::texts(case, &[given.text.to_string()], &check.text, &what)])
    }))
}

fn marked(results: &Results, call: usize, check: &ResultCheck, what: &str) -> Finding {
    let Some((as_error, told)) = check.error.zip(results.told(call)) else { return Ok(()) };
    let has_failed = matches!(results.fate(call), Fate::Failed(_));
    let knows_the_wording = !check.text.holds.is_empty() || check.text.matches.is_some();
    let is_shared = results.given(call).is_some_and(|given| given.is_shared);
    match (as_error, told) {
        (true, Told::Success) => Err(Shortfall::violated(format!("{what} reads like a success"))),
        (false, _) if has_failed || told == Told::Failure => {
            Err(Shortfall::violated(format!("{what} is an error")))
        }
        (_, Told::Unclear) if knows_the_wording => Ok(()),
        // An error's form in such a text may be that of any of its calls.
        (_, Told::Unclear) if is_shared => Err(shares_its_text(what)),
        (_, Told::Unclear) => {
            Err(Shortfall::unproven(format!("nothing shows whether {what} reports a failure"))
                .advising(DECLARE_FORMS))
        }
        _ => Ok(()),
    }
}

fn shares_its_text(what: &str) -> Shortfall {
    Shortfall::unsupported(format!("{what} comes in one text with those of other calls"))
}
