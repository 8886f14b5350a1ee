//! A helper that is reached by a handoff may keep the conversation, and answer the user itself.

use tableread_script::expectation::Check;
use tableread_script::manifest::HelperKind;
use tableread_script::role;
use tableread_trace::{LEAD, Position};

use crate::{Case, Finding, Shortfall};

/// The lead's steps after which it was not asked again in that turn.
fn final_handoffs(case: &Case) -> Vec<Position> {
    let trace = case.trace;
    if case.manifest.helper.kind() != HelperKind::Handoff {
        return Vec::new();
    }
    let handoffs = trace.calls.iter().filter(|proposed| {
        let has_started = proposed
            .call
            .helper
            .is_some_and(|helper| trace.conversations[helper].reached.is_some());
        let has_returned = trace.requests_of(role::LEAD).any(|exchange| {
            exchange.turn == proposed.turn && exchange.position() > Some(proposed.position)
        });
        proposed.position.conversation == LEAD
            && has_started
            && !has_returned
            && !trace.was_cancelled(proposed.turn)
    });
    handoffs.map(|proposed| proposed.position).collect()
}

/// Whether the helper gave the user its answer in the place of this step of the lead.
pub fn has_replaced(case: &Case, step: usize) -> bool {
    final_handoffs(case).iter().any(|handoff| handoff.step + 1 == step)
}

/// What the lead does with a helper's answer cannot be tested where it never gets one.
pub fn need_not_return(case: &Case) -> Finding {
    let Some(handoff) = final_handoffs(case).into_iter().next() else { return Ok(()) };
    let goes_on = case
        .play
        .lead()
        .steps
        .get(handoff.step + 1)
        .is_some_and(|step| step.uses_tools() && step.turn.is_none());
    let is_about_the_lead = |check: &&Check| match check {
        Check::AnswerChars(_) | Check::ToldUser(_) => true,
        Check::Result(result) => case.play.roles.contains_key(&result.of),
        Check::Sees(by_role) => by_role.contains_key(role::LEAD),
        Check::Requests(counts) => counts.contains_key(role::LEAD),
        Check::Request(request) => request.by.as_deref().is_none_or(|by| by == role::LEAD),
        Check::Answered(roles) => roles.iter().any(|name| name == role::LEAD),
        _ => false,
    };
    if goes_on || case.play.checks().iter().any(is_about_the_lead) {
        let message =
            "the lead is to go on from a helper's answer, and the handoff does not return";
        return Err(Shortfall::unsupported(message));
    }
    Ok(())
}
