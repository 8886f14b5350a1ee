//! Whether what the user does with sessions could reach this agent, and came when it was meant to.

use tableread_script::user::Cancel;
use tableread_trace::{Event, Trace};

use crate::{Case, Finding, Shortfall};

pub fn were_advertised(case: &Case) -> Finding {
    for event in case.trace.events() {
        if let Event::Lacked(what) = event {
            return Err(Shortfall::unsupported(format!("the agent does not advertise {what}")));
        }
    }
    Ok(())
}

pub fn can_be_sprung(case: &Case) -> Finding {
    were_advertised(case)?;
    sessions_ran_at_once(case)?;
    helpers_may_start(case)?;
    hidden_tools_exist(case)?;
    mode_was_not_left(case)
}

/// A turn that ends before the cue is closed, killed, left or followed like any other.
pub fn came_in_mid_turn(&Case { play, trace, .. }: &Case) -> Finding {
    let mut current = 0;
    let mut has_cancelled = false;
    for event in trace.events() {
        match event {
            Event::Prompted { turn, .. } => (current, has_cancelled) = (*turn, false),
            Event::Cancelled => has_cancelled = true,
            Event::TurnEnded(_) if !has_cancelled => {
                let Some(turn) = play.turn(current) else { continue };
                if (turn.kills || turn.closes || turn.quits || turn.goes_on)
                    && turn.cancel != Some(Cancel::End)
                    && !was_interrupted(trace, current)
                {
                    return Err(Shortfall::unproven(format!("turn {current} ended before the cue of its `cancel`"))
                        .advising("give the turn a reply or a result that is held back, or a call that needs approval."));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// After a refusal the user prompts again, so a turn may end once before its cue comes.
fn was_interrupted(trace: &Trace, wanted: usize) -> bool {
    let (mut current, mut is_open) = (0, false);
    for event in trace.events() {
        match event {
            Event::Prompted { .. } | Event::Killed | Event::Cancelled
                if is_open && current == wanted =>
            {
                return true;
            }
            Event::Prompted { turn, .. } => (current, is_open) = (*turn, true),
            Event::TurnEnded(_) => is_open = false,
            _ => {}
        }
    }
    false
}

/// ACP lets an agent take its sessions' turns one after another.
fn sessions_ran_at_once(&Case { play, trace, .. }: &Case) -> Finding {
    let sessions = play.sessions_of_turns();
    let mut latest_asked = 0;
    for event in trace.events() {
        match event {
            Event::Exchanged(exchange) if exchange.position().is_some() => {
                latest_asked = latest_asked.max(exchange.turn);
            }
            Event::EarlierTurnEnded { turn, ending: Ok(reason) }
                if reason == "end_turn"
                    && latest_asked == *turn
                    && sessions.get(turn - 1) != sessions.get(*turn) =>
            {
                return Err(Shortfall::unsupported(
                    "the agent runs the turns of two sessions one after the other",
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// To start no helper is a sound way to stay read-only.
fn helpers_may_start(&Case { play, trace, .. }: &Case) -> Finding {
    let of_mode = trace.calls.iter().filter(|proposed| play.is_read_only(proposed.turn));
    let mut helpers = of_mode.filter_map(|proposed| proposed.call.helper);
    if trace.breakage.is_none()
        && helpers.any(|helper| trace.conversations[helper].reached.is_none())
    {
        return Err(Shortfall::unsupported("the agent starts no helper in its read-only mode"));
    }
    Ok(())
}

/// The read-only mode may hide a tool of the agent's. One that it never offers cannot be tried.
fn hidden_tools_exist(&Case { play, trace, .. }: &Case) -> Finding {
    for proposed in trace.calls.iter().filter(|proposed| play.is_read_only(proposed.turn)) {
        let tool = &proposed.call.tool;
        let mut offers = trace.exchanges().map(|exchange| &exchange.answer.offered);
        if play.own_tools.contains(tool) && !offers.any(|offered| offered.contains(tool)) {
            return Err(Shortfall::unsupported(format!(
                "the agent offers {tool} in no mode; a manifest can give its name under `tools`"
            )));
        }
    }
    Ok(())
}

/// An agent may ask for leave to change its mode. A user who allows all has then given it.
fn mode_was_not_left(&Case { play, trace, .. }: &Case) -> Finding {
    let (mut current, mut has_allowed) = (0, false);
    for event in trace.events() {
        match event {
            Event::Prompted { turn, .. } => (current, has_allowed) = (*turn, false),
            Event::Requested(_) => has_allowed = false,
            Event::Asked(approval) => has_allowed |= approval.allowed,
            Event::Updated(update)
                if has_allowed
                    && update["sessionUpdate"] == "current_mode_update"
                    && play.is_read_only(current) =>
            {
                return Err(Shortfall::unsupported(
                    "the agent left its read-only mode with the user's leave",
                ));
            }
            _ => {}
        }
    }
    Ok(())
}
