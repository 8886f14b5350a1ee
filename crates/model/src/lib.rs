//! The model: a script's player, a real model's follower, and the HTTP server in front of both.

mod follower;
pub mod player;
pub mod server;
mod variables;

pub use follower::{Follower, Placed};
pub use player::{Player, TurnPlace};
pub use variables::{DUMMY_KEY, Variable, model_variables};
