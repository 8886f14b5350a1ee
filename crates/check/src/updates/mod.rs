//! What the user is shown of a turn, as it happens.

mod calls;
mod messages;
mod usage;

use tableread_trace::{Entry, Errand, Event, Trace};

pub use self::calls::{calls_shown_first, of_calls};
pub use self::messages::{failure_is_told, of_messages};
pub use self::usage::usage;

/// The events of a play, less the updates that a load replays.
fn live_entries(trace: &Trace) -> impl Iterator<Item = &Entry> {
    let mut is_loading = false;
    trace.entries.iter().filter(move |entry| {
        match &entry.event {
            Event::Requested(Errand::Load(_)) => is_loading = true,
            Event::Responded(..) => is_loading = false,
            _ => {}
        }
        !(is_loading && matches!(entry.event, Event::Updated(_)))
    })
}
