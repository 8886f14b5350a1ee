//! The OpenAI Chat Completions API.

mod decode;
mod encode;
pub(super) mod errors;
mod models;
mod request;
mod rules;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(super) mod twins;

pub use decode::decode;
pub use encode::{CREATED, encode};
pub use errors::error;
pub use models::{model, model_list};
pub use rules::{RULES, check_headers};
