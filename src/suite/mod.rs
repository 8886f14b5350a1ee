//! Sets of scenarios and their snapshots, for the command line and for `cargo test`.

pub mod folder;
mod harness;
pub mod select;
pub mod snapshot;
mod with_insta;

pub use harness::Suite;
