//! The Gemini API.

mod decode;
mod encode;
mod errors;
mod models;
mod repeated;
mod request;
mod rules;
mod schema;
#[cfg(test)]
mod tests;
mod turns;

pub use decode::decode;
pub use encode::encode;
pub use errors::error;
pub use models::{model, model_list};
pub use rules::{RULES, check_headers};
