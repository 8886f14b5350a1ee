//! What every other part of tableread builds on.

pub mod chat;
pub mod hash;
pub mod json;
pub mod secret;
pub mod service;
pub mod text;
mod verdict;

pub use verdict::Verdict;
