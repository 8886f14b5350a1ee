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
#![warn(missing_docs)]

mod api;
mod builtin;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod driver;
#[cfg(feature = "cli")]
mod explore;
#[cfg(feature = "harness")]
mod files;
mod model;
#[cfg(feature = "cli")]
mod record;
mod report;
mod run;
mod serve;
#[cfg(feature = "harness")]
mod suite;
mod trace;
#[cfg(feature = "cli")]
mod tune;
mod world;

pub use api::{Agent, Call, Error, Model, Outcome, Request, Result, Scenario, Trace};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
#[cfg(feature = "harness")]
pub use suite::Suite;
pub use tableread_base::Verdict;

#[cfg(all(doctest, feature = "harness"))]
#[doc = include_str!("../docs/rust.md")]
struct ManualExamples;
