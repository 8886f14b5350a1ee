//! The scripted model.

pub mod player;
pub mod server;
pub mod upstream;
