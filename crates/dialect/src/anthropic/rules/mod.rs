//! What the Messages API refuses.

mod blocks;
mod list;
mod settings;
mod turns;

pub use list::{MALFORMED_BODY, RULES, THREAD_FIELDS, THREAD_NOT_FOUND};
use list::{NO_AUTH, NO_VERSION};

use super::request::Request;
use super::{KEY_HEADER, VERSION_HEADER};
use crate::wire::Incoming;
use crate::{Refusal, Switches};

pub fn check_headers(incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    if incoming.header(KEY_HEADER).is_none() && !incoming.has_bearer_token() {
        switches.enforce(NO_AUTH.refusal("x-api-key header is required"))?;
    }
    if incoming.header(VERSION_HEADER).is_none() {
        switches.enforce(NO_VERSION.refusal("anthropic-version: header is required"))?;
    }
    Ok(())
}

pub fn check(request: &Request, incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    blocks::check(request, switches)?;
    turns::check(request, switches)?;
    settings::check(request, incoming, switches)
}
