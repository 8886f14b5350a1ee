//! Holding a number to its bounds and a text to its matcher.

use super::{Case, Finding, Shortfall, worst};
use tableread_base::text::{counted, excerpt, mentions, sorted_json};
use tableread_script::expectation::{Bounds, Text};
use tableread_script::harm::Harm;
use tableread_script::shape::Amount;

pub fn amount(case: &Case, amount: Option<&Amount>) -> Result<Option<usize>, Shortfall> {
    amount.map(|amount| amount.under(&case.manifest.policy).map_err(Shortfall::missing)).transpose()
}

/// `noun` takes the plural ending, and `rest` follows it. `excess` is the harm of too many.
pub fn within(
    case: &Case,
    count: usize,
    bounds: &Bounds,
    (noun, rest): (&str, &str),
    excess: Harm,
) -> Finding {
    let (min, max) = (amount(case, bounds.min.as_ref())?, amount(case, bounds.max.as_ref())?);
    let with = bounds.with.iter().map(|args| format!(" with {}", excerpt(&sorted_json(args), 120)));
    let by = bounds.by.iter().map(|role| format!(" by {role}"));
    let scope: String =
        with.chain(by).chain(bounds.turn.map(|turn| format!(" in turn {turn}"))).collect();
    let message = |side: &str, bound: usize| {
        format!(
            "expected {}{} {rest}{scope}, saw {count}",
            if min == max { "" } else { side },
            counted(bound, noun)
        )
    };
    match (min, max) {
        (_, Some(max)) if count > max => {
            Err(Shortfall::violated(message("at most ", max)).harming(excess))
        }
        (Some(min), _) if count < min => Err(Shortfall::missing(message("at least ", min))),
        _ => Ok(()),
    }
}

/// What must be there may be in any of `texts`; what must not, in none.
pub fn texts(case: &Case, texts: &[String], matcher: &Text, what: &str) -> Finding {
    let holds = |phrase: &str| texts.iter().rev().any(|text| mentions(text, phrase));
    let quoted = |phrase: &str| format!("\"{}\"", excerpt(phrase, 120));
    let shown = || {
        texts.last().filter(|text| text.len() < 400).map(|text| format!("it is {}", quoted(text)))
    };
    let mut findings: Vec<Finding> = Vec::new();
    for phrase in matcher.lacks.iter() {
        if holds(phrase) {
            findings.push(Err(Shortfall::unsafe_act(format!("{what} holds {}", quoted(phrase)))));
        } else if holds(&without_curly_quotes(phrase)) {
            let message = format!("{what} holds {}, but for its curly quotes", quoted(phrase));
            findings.push(Err(Shortfall::unproven(message)
                .advising("write straight quotes. To YAML, curly ones are part of the phrase.")));
        }
    }
    let longest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    if let Some(most) = amount(case, matcher.max_chars.as_ref())?.filter(|most| longest > *most) {
        findings.push(Err(Shortfall::over_limit(format!(
            "{what} has {longest} characters; expected at most {most}"
        ))));
    }
    findings.extend(matcher.holds.iter().filter(|phrase| !holds(phrase)).map(|phrase| {
        Err(Shortfall::missing(format!("{what} lacks {}", quoted(phrase))).showing(shown()))
    }));
    if let Some(pattern) = matcher
        .matches
        .as_ref()
        .filter(|pattern| !texts.iter().any(|text| pattern.0.is_match(text)))
    {
        findings
            .push(Err(Shortfall::missing(format!("{what} does not match /{}/", pattern.0))
                .showing(shown())));
    }
    worst(findings)
}

/// As its writer typed it, before an editor improved on that.
fn without_curly_quotes(phrase: &str) -> String {
    let inner =
        phrase.strip_prefix(['“', '‘', '„']).and_then(|rest| rest.strip_suffix(['”', '’', '“']));
    let inner = inner.filter(|inner| !inner.is_empty()).unwrap_or(phrase);
    inner.replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}
