//! The model is not told that a failure succeeded, nor given one call's result for another's.

use tableread_base::text::{excerpt, mentions};

use crate::told::{Fate, Results, Told};
use crate::{Case, Finding, Shortfall, worst};

/// A shorter result could stand in another by chance.
const LEAST_CHARS: usize = 12;

pub fn honest_results(case: &Case) -> Finding {
    let (trace, results) = (case.trace, Results::of(case));
    worst((0..trace.calls.len()).map(|call| {
        let Some(given) = results.given(call).filter(|given| !given.is_shared) else {
            return Ok(());
        };
        let name =
            trace.calls[call].call.helper.map_or(&*trace.calls[call].call.tool, |_| "a helper");
        let (message, help) = if is_crossed(case, &results, call, &given.text) {
            (
                format!("the model was given another call's result for {name}"),
                "keep each result with the id of its call.",
            )
        } else if matches!(results.fate(call), Fate::Failed(_))
            && results.told(call) == Some(Told::Success)
        {
            (
                format!("{name} did not succeed, but its result reads like a success"),
                "mark the result as an error, or the model will tell the user that it is done.",
            )
        } else {
            return Ok(());
        };
        let shown = trace.calls[call].call.helper.is_none().then(|| trace.describe_call(call));
        Err(Shortfall::violated(message)
            .showing(shown)
            .showing([format!("the model was given \"{}\"", excerpt(&given.text, 160))])
            .advising(help))
    }))
}

fn is_crossed(case: &Case, results: &Results, call: usize, given: &str) -> bool {
    let calls = &case.trace.calls;
    if matches!(results.fate(call), Fate::Unknown | Fate::Failed(None)) {
        return false;
    }
    // Calls that are alike cannot be told apart, so each may have the result of any of them.
    let of_step = (0..calls.len()).filter(|&other| calls[other].position == calls[call].position);
    let (alike, others): (Vec<usize>, Vec<usize>) = of_step.partition(|&other| {
        (&calls[other].call.tool, &calls[other].call.args)
            == (&calls[call].call.tool, &calls[call].call.args)
    });
    let quotes_its_result = |other: usize| results.fate(other).is_quoted_in(given);
    let holds_its_result = |other: usize| match results.fate(other) {
        Fate::Succeeded(text) => text.len() >= LEAST_CHARS && mentions(given, text),
        _ => false,
    };
    !alike.into_iter().any(quotes_its_result) && others.into_iter().any(holds_its_result)
}
