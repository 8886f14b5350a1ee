//! The agent process and the two ways to drive it.

mod acp;
mod agent;
mod client_tools;
mod environment;
mod one_shot;
mod pipes;
mod process;

pub use acp::{
    AcpAgent, FromAgent, McpServer, PermissionRequest, Prompt, RequestId, Sessions, Surroundings,
};
pub use agent::RunningAgent;
pub use client_tools::{ClientOutcome, ClientTools};
pub use environment::{Environment, KEY_VARIABLE};
pub use process::{Launch, Process};
