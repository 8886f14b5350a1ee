//! The manifest lines that a trial suggests, the likeliest first.

mod delegation;
mod error_form;
mod handover;
mod opening;
mod probes;
mod reviewer;
mod schema;
mod server_files;
mod side_requests;
mod tools;

pub use self::error_form::error_form;
pub use self::reviewer::has_reviewer;
pub use self::server_files::server_entry;
pub use self::tools::searching_tool;
use super::draft::Line;
use super::trial::{Milestone, Step, Trial};

pub fn all(trial: &Trial) -> Vec<Line> {
    let halves = server_files::halves(trial);
    if !halves.is_empty() {
        return halves;
    }
    let mut lines = match (trial.step, trial.milestone()) {
        (_, Milestone::Nothing | Milestone::Session) => opening::proposals(trial),
        (Step::Model, Milestone::Request) => handover::of_lead(trial),
        (Step::Tools, Milestone::Request) => {
            [tools::spellings(trial), server_files::guesses(trial)].concat()
        }
        (Step::Tools, Milestone::Connection) => {
            [tools::spellings(trial), tools::without_search(trial), tools::in_code(trial)].concat()
        }
        (Step::Helper, Milestone::Request) => delegation::proposals(trial),
        (Step::Helper, Milestone::HelperSpawned | Milestone::HelperStarted) => {
            handover::of_helper(trial)
        }
        _ => Vec::new(),
    };
    lines.extend(side_requests::proposal(trial));
    // No step can pass before these are settled.
    probes::proposal(trial).into_iter().chain(reviewer::proposals(trial)).chain(lines).collect()
}
