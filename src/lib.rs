//! A conformance suite and scripted-model fixture kit for AI agents.
//!
//! A YAML script plays the model and the user, the kit supplies the tools, and the agent is any
//! program that speaks the stdio contract. Load a [`Scenario`], run it against an [`Agent`], and
//! assert on the [`Outcome`]:
//!
//! ```
//! use tableread::{Agent, Scenario, Verdict};
//!
//! # #[tokio::main]
//! # async fn main() -> tableread::Result<()> {
//! // `cat` is no agent: it sends the kit's own messages back.
//! let outcome = Scenario::builtin("lessons/allow-list")?.run(&Agent::command("cat")).await?;
//! assert_eq!(outcome.verdict(), Verdict::Fail);
//! # Ok(())
//! # }
//! ```
//!
//! [`Model`] needs no feature. `run` adds what drives an agent, `harness` adds `Suite`, and `cli`,
//! the default, the command line.
#![warn(missing_docs)]

mod api;
#[cfg(feature = "cli")]
mod board;
mod builtin;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod document;
mod error;
#[cfg(feature = "cli")]
mod explore;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "run")]
mod names;
#[cfg(feature = "cli")]
mod record;
#[cfg(feature = "run")]
mod run;
mod serve;
#[cfg(feature = "harness")]
mod suite;
#[cfg(feature = "cli")]
mod tune;
#[cfg(feature = "cli")]
mod upstream;

#[cfg(feature = "run")]
pub use api::{Agent, Call, Request, Scenario, Trace};
pub use api::{Model, Outcome, ToolError, wrap, wrap_at};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use error::{Error, Result};
#[cfg(feature = "harness")]
pub use suite::Suite;
pub use tableread_base::Verdict;

#[cfg(all(doctest, feature = "harness"))]
#[doc = include_str!("../docs/rust.md")]
struct ManualExamples;
