//! What the Chat Completions API refuses.

mod history;
mod list;
mod tools;

pub use list::{MALFORMED_BODY, RULES};
use list::{MAX_TOKENS, NO_AUTH};

use super::request::Request;
use crate::wire::Incoming;
use crate::{Refusal, Rule, Switches};

pub fn check_headers(incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    if incoming.has_bearer_token() {
        return Ok(());
    }
    switches.enforce(NO_AUTH.refusal(
        "You didn't provide an API key. You need to provide your API key in an Authorization header using Bearer auth.",
    ))
}

pub fn check(request: &Request, switches: &Switches) -> Result<(), Refusal> {
    history::check(&request.messages, switches)?;
    tools::check(request.tools.as_deref().unwrap_or_default(), switches)?;
    if request.max_tokens.is_some() && is_reasoning_model(&request.model) {
        let message = "Unsupported parameter: 'max_tokens' is not supported with this model. \
                       Use 'max_completion_tokens' instead.";
        switches.enforce(MAX_TOKENS.refusal(message).at("max_tokens"))?;
    }
    Ok(())
}

fn is_reasoning_model(model: &str) -> bool {
    let is_of = |family| {
        model
            .strip_prefix(family)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '.']))
    };
    ["o1", "o3", "o4", "gpt-5"].into_iter().any(is_of) && !model.contains("-chat")
}

fn too_long(rule: &'static Rule, param: String, limit: usize, length: usize) -> Refusal {
    let message = format!(
        "Invalid '{param}': string too long. Expected a string with maximum length {limit}, \
         but got a string with length {length} instead."
    );
    Refusal { code: Some("string_above_max_length"), ..rule.refusal(message).at(param) }
}
