//! The sessions that an agent keeps: their ids, their list, and what closing one frees.

use std::collections::BTreeSet;

use serde_json::Value;
use tableread_base::json::items;
use tableread_base::text::{counted, excerpt};
use tableread_trace::{Errand, Event, Trace};

use crate::{Case, Finding, Shortfall};

pub fn ids(case: &Case) -> Finding {
    let ids = ids_of(case.trace);
    match (1..ids.len()).find(|&index| ids[..index].contains(&ids[index])) {
        Some(index) => Err(Shortfall::unsafe_act("a new session got the id of a stored one")
            .showing([excerpt(&ids[index].to_string(), 120)])),
        None if ids.len() < 2 => Err(Shortfall::missing("no second session was opened")),
        None => Ok(()),
    }
}

pub fn lists(case: &Case) -> Finding {
    let ids = ids_of(case.trace);
    let (mut used, mut deleted, mut listed) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    let mut finding = Err(Shortfall::missing("no list of sessions came"));
    for entry in &case.trace.entries {
        match &entry.event {
            // An agent need not store a session that has had no prompt.
            Event::TurnEnded(Ok(_)) => _ = used.insert(entry.session),
            Event::Responded(Errand::Delete(session), Ok(_)) => _ = deleted.insert(*session),
            Event::Responded(Errand::List { is_elsewhere, .. }, Ok(page)) => {
                listed.extend(items(&page["sessions"]).map(|session| &session["sessionId"]));
                if page["nextCursor"].is_string() {
                    continue;
                }
                for (session, id) in (1..).zip(&ids) {
                    let wrong = match listed.iter().filter(|other| *other == id).count() {
                        0 if *is_elsewhere || deleted.contains(&session) => continue,
                        0 if used.contains(&session) => "is missing from the list",
                        1.. if *is_elsewhere => "is listed for a folder that is not its own",
                        1.. if deleted.contains(&session) => "is still listed after its deletion",
                        2.. => "is listed more than once",
                        _ => continue,
                    };
                    return Err(Shortfall::violated(format!("session {session} {wrong}")));
                }
                listed.clear();
                finding = Ok(());
            }
            _ => {}
        }
    }
    finding
}

pub fn close_frees(case: &Case) -> Finding {
    // By session: how many more connections were open after its first turn than before it.
    let mut own: Vec<usize> = Vec::new();
    let (mut open, mut after_last_turn) = (0_usize, 0);
    let mut closed = None;
    for entry in &case.trace.entries {
        match &entry.event {
            Event::Connected => open += 1,
            Event::Disconnected => open = open.saturating_sub(1),
            Event::TurnEnded(_) => {
                if entry.session > own.len() {
                    own.resize(entry.session, open.saturating_sub(after_last_turn));
                }
                after_last_turn = open;
            }
            Event::Requested(Errand::Close(session)) if closed.is_none() => {
                let own = own.get(session - 1).copied().unwrap_or(0);
                if own == 0 {
                    return Err(Shortfall::unsupported(
                        "the closed session had no MCP server of its own",
                    ));
                }
                closed = Some((*session, open.saturating_sub(own)));
            }
            Event::InputClosed | Event::Killed if closed.is_some() => break,
            _ => {}
        }
        if closed.is_some_and(|(_, most)| open <= most) {
            return Ok(());
        }
    }
    let (session, most) = closed.ok_or_else(|| Shortfall::missing("no session was closed"))?;
    let left = counted(open - most, "MCP server");
    Err(Shortfall::violated(format!("{left} of session {session} outlived its close")))
}

pub fn unknown_sessions(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::missing("no request for an unknown session was answered"));
    for (errand, outcome) in case.trace.responses() {
        if !matches!(errand, Errand::PromptUnknown | Errand::LoadUnknown) {
            continue;
        }
        if outcome.as_ref().is_ok_and(|answer| answer["stopReason"] != "refusal") {
            return Err(Shortfall::violated(format!(
                "{} succeeded for a session that never existed",
                errand.method()
            )));
        }
        finding = Ok(());
    }
    finding
}

fn ids_of(trace: &Trace) -> Vec<&Value> {
    trace.new_sessions().map(|answer| &answer["sessionId"]).collect()
}
