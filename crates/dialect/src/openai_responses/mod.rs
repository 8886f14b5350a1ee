//! The OpenAI Responses API. Its errors and model list have the shape of Chat Completions'.

mod decode;
mod encode;
mod item;
mod output;
mod request;
mod rules;
mod stored;
mod stream;
#[cfg(test)]
mod tests;
mod tools;

pub use decode::{Context, decode};
pub use encode::encode;
pub use rules::{RULES, check_headers};
