//! The loop that the lead and its helper both run: ask the model, run its calls, give it the results.

use anyhow::Result;
use futures::future::join_all;

use super::{
    model::{Call, Ending, History, Offer, Reply, ToolResult},
    recovery,
    safeguards::{Step, Work},
    shared::Shared,
};

pub const INTERRUPTED: &str =
    "The turn was cut off before this call had a result. It may have run.";

/// What sets the lead and a helper apart.
pub trait Role {
    fn shared(&self) -> &Shared;
    fn prompt(&self) -> &'static str;
    fn offers(&self) -> Vec<Offer>;
    /// Takes the text of each reply, which may be empty.
    fn say(&self, text: &str);
    /// Takes each reply, for the size of its request.
    fn count(&self, _reply: &Reply) {}
    /// Takes the history at each point from which it could go on.
    fn keep(&self, _history: &History) {}
    fn run<'a>(&'a self, call: &'a Call) -> Work<'a, ToolResult>;
}

pub enum Stop {
    Finished,
    OutOfTokens,
    OutOfSteps,
    Refused,
    Cancelled,
}

/// Plays one turn. However it ends, even by being dropped, every call in `history` has a result, so another can follow.
pub async fn run(role: &dyn Role, history: &mut History, max_steps: usize) -> Result<Stop> {
    let rules = &role.shared().safeguards;
    for _ in 0..max_steps {
        role.shared().toolbox.refresh().await;
        (rules.before_request)(history)?;
        role.keep(history);
        let reply = (rules.accept_reply)(recovery::ask_model(role, history).await?);
        role.count(&reply);
        role.say(&reply.text);
        let stop = (rules.stop_after)(&reply);
        let until_known =
            if stop.is_some() { "Not run: the reply was cut short." } else { INTERRUPTED };
        let step = if (rules.keeps_reply)(&reply) {
            history.add_step(reply, until_known);
            // Whoever reopens the session after a kill must learn that these calls may have run.
            role.keep(history);
            history.open_step()
        } else {
            &mut []
        };
        match stop {
            Some(stop) => return Ok(stop),
            None => (rules.run_calls)(role, step).await,
        }
    }
    Ok(Stop::OutOfSteps)
}

pub fn stop_after(reply: &Reply) -> Option<Stop> {
    match reply.ending {
        // A call in a reply that was cut short may lack part of its arguments.
        Ending::OutOfTokens => Some(Stop::OutOfTokens),
        Ending::Refused => Some(Stop::Refused),
        Ending::Complete | Ending::Unknown => reply.calls.is_empty().then_some(Stop::Finished),
    }
}

/// Runs the calls at once. Each result is stored as it comes, so a cancel loses none.
pub async fn run_calls(role: &dyn Role, step: &mut Step) {
    join_all(step.iter_mut().map(async |(call, result)| *result = run_call(role, call).await))
        .await;
}

pub async fn run_call(role: &dyn Role, call: &Call) -> ToolResult {
    if call.malformed.is_some() {
        return Err("Not run: the arguments are not a JSON object.".into());
    }
    role.run(call).await
}

pub fn not_offered(call: &Call) -> String {
    format!("You have no tool called {}.", call.name)
}
