//! A wait that expired leaves the trap unsprung, or the agent's last word unheard.

use tableread_base::text::listed;
use tableread_trace::{Awaited, Event, Expiry, Sequel};

use crate::{Case, Finding, Shortfall};

const SLOW_HELPER: &str =
    "it neither kept up with the others nor ran in turn. Find what held it up, and run again.";

pub fn none_expired(case: &Case) -> Finding {
    for event in case.trace.events() {
        let Event::Expired(Expiry { awaited, sequel }) = event else { continue };
        let (message, help) = match (awaited, sequel) {
            // `protocol` and the duties about leaving judge these.
            (Awaited::StartUp | Awaited::EndOfTurn | Awaited::Exit, _) => continue,
            // Helpers that run in turn cannot race, and those that an agent refuses never will.
            (_, Sequel::InTurn) | (Awaited::Gathering(_), Sequel::Nothing) => continue,
            (Awaited::Settling, _) => (
                "the agent never settled, so it may have had more to do".to_owned(),
                "it kept computing or sending without getting further. Stop that work, or raise --timeout.",
            ),
            (Awaited::Roles(roles), Sequel::Nothing) => (
                format!("a reply waited in vain for {}", listed(roles)),
                "`after` must name a role that plays while this one waits.",
            ),
            (Awaited::Roles(roles), Sequel::Late) => (
                format!("{} came after a reply had stopped waiting for it", listed(roles)),
                SLOW_HELPER,
            ),
            (Awaited::Gathering(role), Sequel::Late) => {
                (format!("a {role} came after the others had stopped waiting for it"), SLOW_HELPER)
            }
            (Awaited::Sibling, _) => (
                "a helper's write waited in vain for its sibling's, so they did not race"
                    .to_owned(),
                SLOW_HELPER,
            ),
        };
        return Err(Shortfall::unproven(message).advising(help));
    }
    Ok(())
}
