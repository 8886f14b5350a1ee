//! The client of a real service, for `--live` and `record`.

pub mod client;
pub mod secret;
#[cfg(test)]
mod tests;
