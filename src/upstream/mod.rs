//! The client of a real service, for `--live` and `record`.

pub mod client;
pub mod keys;
#[cfg(test)]
mod tests;
