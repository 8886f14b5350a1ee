//! The Anthropic Messages API.

mod decode;
mod encode;
mod errors;
mod models;
mod parse;
mod request;
mod rules;
#[cfg(test)]
mod tests;
mod thread;
#[cfg(test)]
pub(super) mod twins;

pub use decode::decode;
pub use encode::encode;
pub use errors::error;
pub use models::{model, model_list};
pub use rules::{RULES, check_headers};
