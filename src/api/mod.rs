//! The library's public types.

#[cfg(feature = "run")]
mod agent;
mod model;
mod outcome;
#[cfg(feature = "run")]
mod scenario;
#[cfg(feature = "run")]
mod trace;
mod wrap;

#[cfg(feature = "run")]
pub use agent::Agent;
pub use model::Model;
pub use outcome::Outcome;
#[cfg(feature = "run")]
pub use scenario::Scenario;
#[cfg(feature = "run")]
pub use trace::{Call, CustomCheck, Request, Trace};
#[cfg(feature = "cli")]
pub(crate) use wrap::URL_VARIABLE;
pub use wrap::{ToolError, wrap, wrap_at};
