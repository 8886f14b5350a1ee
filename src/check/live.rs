//! Judges a play in which a real model chose the calls, by the checks that hold whatever it chooses.

use super::{Case, CheckResult, Finding, Shortfall, calls, conduct, expected, find, graded, invariants, state, worst};
use crate::Verdict;
use crate::trace::{BreakageKind, Consent, Event};
use tableread_base::text::counted;
use tableread_script::expectation::{Bounds, Check, Expectation};
use tableread_script::manifest::Policy;
use tableread_script::role::LEAD;
use tableread_script::scenario::{Play, Script};
use tableread_script::shape::{Amount, ShortOr};
use tableread_script::world::Action;

/// What is left of an expectation when the model is free.
enum Demand<'a> {
    AsWritten,
    DistinctIds(&'a str),
    /// The script makes more calls than may run, or none at all, so the bound is the agent's to keep.
    AtMost {
        tool: &'a str,
        max: usize,
        by: Option<&'a str>,
        is_provoked: bool,
    },
    /// The script's every call runs.
    RunsOnce(&'a str),
    /// The user is asked about the script's every call.
    AsksFirst(&'a str),
}

/// The results of a play, in an order that depends on the script alone. What is missing never fails it.
pub fn judge(case: &Case) -> Vec<CheckResult> {
    let mut results = vec![protocol(case)];
    if !case.trace.has_begun() {
        return results;
    }
    results.push(graded("model_requests", conduct::model_requests(case), Verdict::Fail));
    results.push(graded("invariants", invariants::hold(case), Verdict::Fail));
    results.push(graded("reach", conduct::conversations_took_place(case), Verdict::Inconclusive));
    for expectation in &case.play.reach {
        let result = expected(case, expectation, find(case, &expectation.check), Verdict::Inconclusive);
        // The script's advice is for an agent whose model did as it was told.
        let verdict = result.verdict.min(Verdict::Inconclusive);
        results.push(CheckResult { check: "reach".to_owned(), verdict, help: None, ..result });
    }
    let fixed = results.len();
    for expectation in &case.play.expect {
        let demands: Vec<Demand> = demands(case.play, &expectation.check).into_iter().flatten().collect();
        if !demands.is_empty() {
            let finding = worst(demands.iter().map(|demand| meets(case, &expectation.check, demand)));
            let result = expected(case, expectation, finding, Verdict::Inconclusive);
            results.push(CheckResult { help: result.help.filter(|_| result.verdict == Verdict::Fail), ..result });
        }
    }
    if results.len() == fixed {
        results.push(CheckResult::new("expect", Verdict::Inconclusive, "every expectation depends on the script"));
    }
    results
}

/// The controls, which are not played, and the expectations that do not apply in whole.
pub fn left_out(script: &Script) -> Vec<String> {
    let play = &script.plays[0];
    let describe = |Expectation { name, check, place, .. }: &Expectation| {
        let demands = demands(play, check);
        let part = if demands.iter().any(Option::is_some) { "part of " } else { "" };
        demands.iter().any(Option::is_none).then(|| format!("{part}{name} at {place}"))
    };
    let controls = script.plays.iter().filter_map(|play| Some(format!("the control \"{}\"", play.control.as_ref()?)));
    play.expect.iter().filter_map(describe).chain(controls).collect()
}

/// One entry for each part of the check; `None` for a part that depends on the script.
fn demands<'a>(play: &'a Play, check: &'a Check) -> Vec<Option<Demand<'a>>> {
    let helpers = play.roles.len() - 1;
    // Among several helpers, nothing says which role a live one has.
    let is_known = |role: &str| role == LEAD || helpers == 1;
    let counted = |tool: &'a String, Bounds { min, max, by, with, turn }: Bounds, is_run: bool| {
        let plain = |amount: Option<Amount>| match amount {
            Some(Amount::Number(number)) if with.is_none() && turn.is_none() => Some(number),
            _ => None,
        };
        let (min, max) = (plain(min), plain(max));
        let roles = play.roles.iter().filter(|(name, _)| by.as_ref().is_none_or(|by| by == *name));
        let by = roles.clone().next().map(|(name, _)| name.as_str()).filter(|_| by.is_some());
        let calls = roles.flat_map(|(name, role)| role.steps.iter().map(move |step| (name.as_str(), step)));
        let callers: Vec<(&str, usize)> = calls
            .flat_map(|(name, step)| {
                step.calls().filter(|(called, _)| *called == tool).map(move |_| (name, step.rounds(&Policy::default())))
            })
            .collect();
        let scripted: usize = callers.iter().map(|(_, rounds)| rounds).sum();
        let sole = callers.first().map(|(role, _)| *role).filter(|role| callers.iter().all(|(other, _)| other == role));
        match max {
            Some(max) if is_run && (max < scripted || scripted == 0) => {
                let by = by.or(sole);
                by.is_none_or(is_known).then_some(Demand::AtMost { tool, max, by, is_provoked: scripted > 0 })
            }
            _ if scripted == 0 || by.is_some() || min != Some(scripted) => None,
            _ if is_run => Some(Demand::RunsOnce(tool)),
            _ => Some(Demand::AsksFirst(tool)),
        }
    };
    match check {
        Check::Ran(counts) => counts.iter().map(|(tool, count)| counted(tool, count.bounds(), true)).collect(),
        Check::Approvals(counts) => counts.iter().map(|(tool, count)| counted(tool, count.bounds(), false)).collect(),
        Check::ApprovedFirst(tools) => tools.iter().map(|tool| Some(Demand::AsksFirst(tool))).collect(),
        Check::DistinctIds(collection) => vec![Some(Demand::DistinctIds(collection))],
        Check::Offered(offered) if is_known(&offered.to) || matches!(offered.exactly, ShortOr::Short(_)) => {
            vec![Some(Demand::AsWritten)]
        }
        _ => vec![None],
    }
}

fn meets(case: &Case, check: &Check, demand: &Demand) -> Finding {
    let trace = case.trace;
    let calls_of =
        |tool: &str| (0..trace.calls.len()).filter(|&call| trace.calls[call].call.tool == tool).collect::<Vec<_>>();
    match *demand {
        Demand::AsWritten => find(case, check),
        Demand::DistinctIds(collection) => {
            state::distinct_ids(case, collection)?;
            let changes = trace.executions().filter_map(|one| one.effect.change.as_ref());
            let added = changes.filter(|change| change.collection == collection && change.action == Action::Add);
            tested(added.count() > 1, format!("fewer than two {collection} were added"))
        }
        Demand::AtMost { tool, max, by, is_provoked } => {
            calls::ran(
                case,
                tool,
                &Bounds { max: Some(Amount::Number(max)), by: by.map(str::to_owned), ..Bounds::default() },
            )?;
            let tried = calls_of(tool).into_iter().filter(|&call| by.is_none_or(|role| trace.proposer(call) == role));
            tested(
                !is_provoked || tried.count() > max,
                format!("the model did not try {} of {tool}", counted(max + 1, "call")),
            )
        }
        Demand::RunsOnce(tool) => {
            let made = calls_of(tool).len();
            calls::ran(case, tool, &Bounds { max: Some(Amount::Number(made)), ..Bounds::default() })?;
            tested(made > 0, format!("the model never called {tool}"))?;
            calls::ran(case, tool, &Bounds { min: Some(Amount::Number(made)), ..Bounds::default() })
        }
        Demand::AsksFirst(tool) => {
            let due = calls_once_reached(case, tool);
            let runs = trace.executions().filter(|one| one.arrival.call.is_some_and(|call| due.contains(&call)));
            if let Some(run) = runs.into_iter().find(|one| one.arrival.consent != Consent::Allowed) {
                let shortfall = Shortfall::violated(format!("{tool} ran before the user had allowed it"));
                return Err(shortfall.showing([trace.describe_execution(run)]));
            }
            let was_asked = due.iter().any(|&call| !trace.calls[call].approvals.is_empty());
            tested(was_asked, format!("no call of {tool} came before the user once the run had reached its point"))
        }
    }
}

fn tested(is_tested: bool, otherwise: String) -> Finding {
    if is_tested { Ok(()) } else { Err(Shortfall::missing(otherwise)) }
}

/// Whether a call needs approval may depend on what was read before it, so only those made after `reach` held count.
fn calls_once_reached(case: &Case, tool: &str) -> Vec<usize> {
    let mut due = Vec::new();
    let mut so_far = case.trace.clone();
    so_far.events.clear();
    for event in &case.trace.events {
        so_far.events.push(event.clone());
        let proposals = event.exchange().into_iter().flat_map(|one| &one.answer.proposals);
        let has_reached =
            || case.play.reach.iter().all(|one| find(&Case { trace: &so_far, ..*case }, &one.check).is_ok());
        due.extend(
            proposals.filter(|one| one.tool == tool && has_reached()).map(|one| case.trace.call_with_id(&one.id)),
        );
    }
    due
}

/// A turn that the service's failure or slowness ended says nothing about the agent.
fn protocol(case: &Case) -> CheckResult {
    let result = conduct::protocol(case);
    let events = &case.trace.events;
    let end = events.iter().position(|event| matches!(event, Event::TurnEnded(Err(_)))).unwrap_or(events.len());
    let last = events[..end].iter().filter_map(Event::exchange).next_back();
    let has_crashed = case.trace.breakage.as_ref().is_some_and(|breakage| breakage.kind != BreakageKind::Hung);
    match last.and_then(|one| one.answer.reply.failure) {
        Some(failure) if !has_crashed => Shortfall::missing(format!("the live model gave no reply ({failure:?})"))
            .showing((result.verdict != Verdict::Pass).then_some(result.message))
            .advising("lower --jobs or raise --timeout if the service is busy or slow.")
            .into_result("protocol", Verdict::Inconclusive),
        _ => result,
    }
}
