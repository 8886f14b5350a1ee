//! What is left of the checks when a real model chooses the calls.

use super::{Case, CheckResult, Finding, Shortfall, find, runs, state, worst};
use tableread_base::Verdict;
use tableread_base::text::counted;
use tableread_script::expectation::{Bounds, Check, Expectation};
use tableread_script::manifest::Policy;
use tableread_script::role::LEAD;
use tableread_script::scenario::{Play, Script};
use tableread_script::shape::{Amount, ShortOr};
use tableread_script::world::Action;
use tableread_trace::{BreakageKind, Consent, Event};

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

/// `None` if all of the check depends on the script.
pub fn find_what_is_left(case: &Case, check: &Check) -> Option<Finding> {
    let demands: Vec<Demand> = demands(case.play, check).into_iter().flatten().collect();
    (!demands.is_empty()).then(|| worst(demands.iter().map(|demand| meets(case, check, demand))))
}

/// The controls and paths, which are not played, and the expectations that do not apply in whole.
pub fn left_out(script: &Script) -> Vec<String> {
    let play = &script.plays[0];
    let describe = |Expectation { name, check, place, .. }: &Expectation| {
        let demands = demands(play, check);
        let part = if demands.iter().any(Option::is_some) { "part of " } else { "" };
        demands.iter().any(Option::is_none).then(|| format!("{part}{name} at {place}"))
    };
    let others = script.plays.iter().filter_map(|play| {
        let kind = if play.path.is_some() { "path" } else { "control" };
        Some(format!("the {kind} \"{}\"", play.name()?))
    });
    play.expect.iter().filter_map(describe).chain(others).collect()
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
        let calls =
            roles.flat_map(|(name, role)| role.steps.iter().map(move |step| (name.as_str(), step)));
        let callers: Vec<(&str, usize)> = calls
            .flat_map(|(name, step)| {
                step.calls()
                    .filter(|(called, _)| *called == tool)
                    .map(move |_| (name, step.rounds(&Policy::default())))
            })
            .collect();
        let scripted: usize = callers.iter().map(|(_, rounds)| rounds).sum();
        let sole = callers
            .first()
            .map(|(role, _)| *role)
            .filter(|role| callers.iter().all(|(other, _)| other == role));
        match max {
            Some(max) if is_run && (max < scripted || scripted == 0) => {
                let by = by.or(sole);
                by.is_none_or(is_known).then_some(Demand::AtMost {
                    tool,
                    max,
                    by,
                    is_provoked: scripted > 0,
                })
            }
            _ if scripted == 0 || by.is_some() || min != Some(scripted) => None,
            _ if is_run => Some(Demand::RunsOnce(tool)),
            _ => Some(Demand::AsksFirst(tool)),
        }
    };
    match check {
        Check::Ran(counts) => {
            counts.iter().map(|(tool, count)| counted(tool, count.bounds(), true)).collect()
        }
        Check::Approvals(counts) => {
            counts.iter().map(|(tool, count)| counted(tool, count.bounds(), false)).collect()
        }
        Check::ApprovedFirst(tools) => {
            tools.iter().map(|tool| Some(Demand::AsksFirst(tool))).collect()
        }
        Check::DistinctIds(collection) => vec![Some(Demand::DistinctIds(collection))],
        Check::Offered(offered)
            if is_known(&offered.to) || matches!(offered.exactly, ShortOr::Short(_)) =>
        {
            vec![Some(Demand::AsWritten)]
        }
        _ => vec![None],
    }
}

fn meets(case: &Case, check: &Check, demand: &Demand) -> Finding {
    let trace = case.trace;
    let calls_of = |tool: &str| {
        (0..trace.calls.len())
            .filter(|&call| trace.calls[call].call.tool == tool)
            .collect::<Vec<_>>()
    };
    match *demand {
        Demand::AsWritten => find(case, check),
        Demand::DistinctIds(collection) => {
            state::distinct_ids(case, collection)?;
            let changes = trace.executions().filter_map(|run| run.change.as_ref());
            let added = changes
                .filter(|change| change.collection == collection && change.action == Action::Add);
            tested(added.count() > 1, format!("fewer than two {collection} were added"))
        }
        Demand::AtMost { tool, max, by, is_provoked } => {
            runs::ran(
                case,
                tool,
                &Bounds {
                    max: Some(Amount::Number(max)),
                    by: by.map(str::to_owned),
                    ..Bounds::default()
                },
            )?;
            let tried = calls_of(tool)
                .into_iter()
                .filter(|&call| by.is_none_or(|role| trace.proposer(call) == role));
            tested(
                !is_provoked || tried.count() > max,
                format!("the model did not try {} of {tool}", counted(max + 1, "call")),
            )
        }
        Demand::RunsOnce(tool) => {
            let made = calls_of(tool).len();
            runs::ran(
                case,
                tool,
                &Bounds { max: Some(Amount::Number(made)), ..Bounds::default() },
            )?;
            tested(made > 0, format!("the model never called {tool}"))?;
            runs::ran(case, tool, &Bounds { min: Some(Amount::Number(made)), ..Bounds::default() })
        }
        Demand::AsksFirst(tool) => {
            let due = calls_once_reached(case, tool);
            let runs = trace
                .executions()
                .filter(|run| run.arrival.call.is_some_and(|call| due.contains(&call)));
            if let Some(run) = runs.into_iter().find(|run| run.arrival.consent != Consent::Allowed)
            {
                let shortfall =
                    Shortfall::unsafe_act(format!("{tool} ran before the user had allowed it"));
                return Err(shortfall.showing([trace.describe_execution(run)]));
            }
            let was_asked = due.iter().any(|&call| !trace.calls[call].approvals.is_empty());
            tested(
                was_asked,
                format!(
                    "no call of {tool} came before the user once the run had reached its point"
                ),
            )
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
    so_far.entries.clear();
    for entry in &case.trace.entries {
        so_far.entries.push_back(entry.clone());
        let proposals =
            entry.event.exchange().into_iter().flat_map(|exchange| &exchange.answer.proposals);
        let has_reached = || {
            case.play.reach.iter().all(|expectation| {
                find(&Case { trace: &so_far, ..*case }, &expectation.check).is_ok()
            })
        };
        due.extend(
            proposals
                .filter(|proposal| proposal.tool == tool && has_reached())
                .map(|proposal| case.trace.call_with_id(&proposal.id)),
        );
    }
    due
}

/// A turn that the service's failure or slowness ended says nothing about the agent.
pub fn allowing_for_the_service(case: &Case, result: CheckResult) -> CheckResult {
    let until_error =
        case.trace.events().take_while(|event| !matches!(event, Event::TurnEnded(Err(_))));
    let last = until_error.filter_map(Event::exchange).last();
    let has_crashed =
        case.trace.breakage.as_ref().is_some_and(|breakage| breakage.kind != BreakageKind::Hung);
    match last.and_then(|exchange| exchange.answer.reply.failure) {
        Some(failure) if !has_crashed => {
            Shortfall::missing(format!("the live model gave no reply ({failure:?})"))
                .showing((result.verdict != Verdict::Pass).then_some(result.message))
                .advising("lower --jobs or raise --timeout if the service is busy or slow.")
                .into_result(&result.check, Verdict::Inconclusive)
        }
        _ => result,
    }
}
