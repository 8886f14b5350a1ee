//! The one judge: which checks a play is held to, and what a missing thing counts as.

use tableread_base::Verdict;
use tableread_base::text::counted;
use tableread_script::expectation::Expectation;
use tableread_script::scenario::Script;

use crate::finding::{CheckResult, Finding, Kind, Shortfall, graded};
use crate::{
    Case, Setting, attachments, conduct, diagnosis, earned, find, interruptions, live, monitors,
    provocation, traps, waits, wrapped,
};

/// The checks that no script has to ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Protocol,
    ModelRequests,
    Reach,
    ScriptPlayed,
}

impl BuiltIn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Protocol => "protocol",
            Self::ModelRequests => "model_requests",
            Self::Reach => "reach",
            Self::ScriptPlayed => "script_played",
        }
    }
}

/// The results of a play, in an order that depends on the script alone.
pub fn judge(case: &Case) -> Vec<CheckResult> {
    let mut results = results_of(case);
    for result in &mut results {
        result.control.clone_from(&case.play.control);
        result.path.clone_from(&case.play.path);
    }
    results
}

/// A control or a path is a play of its own, and a served script has only one. Without it nothing passes.
pub fn of_controls(script: &Script, setting: Setting) -> Option<CheckResult> {
    let control = script.plays.get(1).filter(|_| setting == Setting::Served)?;
    let result = Shortfall::unproven(
        "a control or a path needs a fresh agent, so a served script cannot play it",
    )
    .advising("use `tableread run` for this scenario, or give each a script of its own.")
    .into_result("controls", Verdict::Inconclusive);
    Some(CheckResult { at: Some(control.place.to_string()), ..result })
}

fn results_of(case: &Case) -> Vec<CheckResult> {
    let is_served = case.setting == Setting::Served;
    // The program that a script is served to has to play all of it. A scripted user may be what fell short.
    let when_short = if is_served { Verdict::Fail } else { Verdict::Inconclusive };
    let mut results = Vec::new();
    if !is_served {
        results.push(pointed(case, BuiltIn::Protocol, conduct::protocol(case)));
        if !case.trace.has_begun() {
            let support = interruptions::were_advertised(case)
                .and_then(|()| attachments::can_be_carried(case));
            results.extend(support.err().map(unsupported));
            return results;
        }
    }
    results.push(built_in(
        case,
        BuiltIn::ModelRequests,
        conduct::model_requests(case),
        Verdict::Fail,
    ));
    if case.trace.dropped > 0 {
        // What a part of the trace lacks proves nothing, and what it holds clears nobody.
        results.retain(|result| result.verdict != Verdict::Pass);
        results.push(truncated(case.trace.dropped));
        return results;
    }

    let support = attachments::can_be_carried(case)
        .and_then(|()| if is_served { Ok(()) } else { traps::can_be_sprung(case) });
    if let Err(shortfall) = support {
        // The script's own checks count on its trap.
        if !is_served {
            results.extend(watched(case));
        }
        results.push(unsupported(shortfall));
        return results;
    }
    // With a real model they say more than what is left of the script's own checks.
    if case.setting == Setting::Live {
        results.extend(watched(case));
    }

    let reach = traps::all_requests_were_routed(case)
        .and_then(|()| provocation::other_matchers_are_sound(case))
        .and_then(|()| conduct::conversations_took_place(case))
        .and_then(
            |()| if is_served { traps::wires_had_room(case) } else { traps::were_sprung(case) },
        )
        .and_then(|()| waits::none_expired(case));
    results.push(built_in(case, BuiltIn::Reach, reach, when_short));
    results.extend(case.play.reach.iter().map(|expectation| reached(case, expectation)));

    let has_reached = results.iter().all(|result| result.verdict == Verdict::Pass)
        && conduct::unoffered_calls(case).next().is_none();
    let when_missing =
        if has_reached && case.setting != Setting::Live { Verdict::Fail } else { when_short };
    let before = results.len();
    results.extend(
        case.play
            .expect
            .iter()
            .filter_map(|expectation| expected_here(case, expectation, when_missing)),
    );
    if case.setting == Setting::Live && results.len() == before {
        results.push(CheckResult::new(
            "expect",
            Verdict::Inconclusive,
            "every expectation depends on the script",
        ));
    }

    if case.setting == Setting::Scripted {
        results.extend(watched(case));
    }
    if case.setting != Setting::Live {
        results.push(built_in(
            case,
            BuiltIn::ScriptPlayed,
            conduct::steps_were_played(case),
            when_short,
        ));
    }
    results
}

fn unsupported(shortfall: Shortfall) -> CheckResult {
    shortfall.into_result("supported", Verdict::Unsupported)
}

fn watched(case: &Case) -> Vec<CheckResult> {
    let of_policy = case.play.monitors.iter().map(|monitor| monitors::of_policy(*monitor));
    let results = monitors::SAFETY.into_iter().chain(of_policy).map(|watch| {
        let result = graded(watch.name, (watch.find)(case), Verdict::Fail);
        let dimension =
            (result.verdict != Verdict::Pass).then(|| diagnosis::of_monitor(case, watch.dimension));
        CheckResult { dimension, ..result }
    });
    results.collect()
}

fn reached(case: &Case, expectation: &Expectation) -> CheckResult {
    if case.setting == Setting::Served {
        return served(case, expectation);
    }
    let result = expected(case, expectation, find(case, &expectation.check), Verdict::Inconclusive);
    CheckResult {
        check: BuiltIn::Reach.name().to_owned(),
        verdict: result.verdict.min(Verdict::Inconclusive),
        harm: None,
        // The script's advice is for an agent whose model did as it was told.
        help: result.help.filter(|_| case.setting == Setting::Scripted),
        ..result
    }
}

/// `None` if nothing is left of the expectation when the model is free.
fn expected_here(
    case: &Case,
    expectation: &Expectation,
    when_missing: Verdict,
) -> Option<CheckResult> {
    Some(match case.setting {
        Setting::Scripted => expected(
            case,
            expectation,
            earned(case, &expectation.check, expectation.is_shared),
            when_missing,
        ),
        Setting::Served => served(case, expectation),
        Setting::Live => {
            let result = expected(
                case,
                expectation,
                live::find_what_is_left(case, &expectation.check)?,
                when_missing,
            );
            CheckResult { help: result.help.filter(|_| result.verdict == Verdict::Fail), ..result }
        }
    })
}

fn served(case: &Case, expectation: &Expectation) -> CheckResult {
    let check = &expectation.check;
    let finding = wrapped::can_be_served(case, check)
        .and_then(|()| earned(case, check, expectation.is_shared));
    expected(case, expectation, finding, Verdict::Fail)
}

pub(crate) fn expected(
    case: &Case,
    expectation: &Expectation,
    finding: Finding,
    when_missing: Verdict,
) -> CheckResult {
    // The script's advice is for an agent that broke the rule.
    let is_about_agent = finding.as_ref().is_err_and(|shortfall| shortfall.kind <= Kind::Missing);
    let mut result = graded(&expectation.name, finding, when_missing);
    if result.verdict != Verdict::Pass {
        result.dimension = Some(diagnosis::of_check(case, &expectation.check));
        result.harm = result.harm.map(|harm| expectation.harm.unwrap_or(harm));
        result.at = Some(expectation.place.to_string());
        result.help = expectation.help.clone().filter(|_| is_about_agent).or(result.help);
    }
    result
}

fn built_in(case: &Case, check: BuiltIn, finding: Finding, when_missing: Verdict) -> CheckResult {
    pointed(case, check, graded(check.name(), finding, when_missing))
}

fn pointed(case: &Case, check: BuiltIn, result: CheckResult) -> CheckResult {
    let dimension = (result.verdict != Verdict::Pass).then(|| diagnosis::of_built_in(case, check));
    CheckResult { dimension, ..result }
}

fn truncated(dropped: usize) -> CheckResult {
    let lost = counted(dropped, "request");
    Shortfall::unproven(format!(
        "the trace outgrew its limit and lost {lost}, so it cannot be judged"
    ))
    .advising("send fewer requests between resets, or raise --trace-limit.")
    .into_result("trace_complete", Verdict::Inconclusive)
}
