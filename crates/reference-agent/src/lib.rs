//! The reference agent: a small assistant for notes, tasks and memory that shares no code with the kit.
//!
//! A prompt arrives in `acp` and starts a turn of a `session`, whose lead runs the `tool_loop` between the `model` and
//! the `mcp` tools, with `recovery` for when the model fails. The `reader` is the lead's helper. Both use tools through
//! what they have `shared`, where the `gate` says which calls the `user` must approve.
//! `sessions` makes and reopens sessions, which the `store` keeps with their `modes`.
//! `safeguards` lists the rules that keep all this safe. On request `faults` breaks them, and `styles` keeps them in other
//! ways: leave both out of your copy.

mod acp;
mod content;
mod faults;
mod gate;
mod mcp;
mod model;
mod modes;
mod reader;
mod recovery;
mod rpc;
mod safeguards;
mod session;
mod sessions;
mod settings;
mod shared;
mod store;
mod styles;
mod tool_loop;
mod user;
mod workspace;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;

use faults::Fault;
use model::{Model, ModelOptions};
use sessions::Sessions;
use settings::Settings;
use store::Store;
use styles::Style;

/// The reference agent of tableread. It speaks the Agent Client Protocol on stdin and stdout.
///
/// It needs the dialect's key in ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, and reaches the model at
/// ANTHROPIC_BASE_URL, OPENAI_BASE_URL or GOOGLE_GEMINI_BASE_URL when that is set.
#[derive(Parser)]
#[command(name = "tableread-ops", version, args_override_self = true)]
struct Options {
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    settings: Settings,
    /// Keep sessions in this folder, so that they can be loaded, resumed and listed
    #[arg(long, value_name = "FOLDER")]
    store: Option<PathBuf>,
    /// Switch one safeguard off; may be repeated
    #[arg(long = "fault", value_name = "NAME")]
    faults: Vec<Fault>,
    /// Keep the rules in another way; may be repeated
    #[arg(long = "style", value_name = "NAME")]
    styles: Vec<Style>,
}

/// Runs the agent until stdin closes. The first argument is the program's name.
pub fn main(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    match run(Options::parse_from(args)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tableread-ops: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<()> {
    let model = Model::from_env(options.model)?;
    let mut safeguards = safeguards::Safeguards::new(&options.settings);
    for style in options.styles {
        style.apply(&mut safeguards);
    }
    let safeguards = faults::break_rules(safeguards, &options.faults);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let sessions = Sessions {
        model,
        settings: options.settings,
        safeguards,
        client: Default::default(),
        store: options.store.map(|folder| Store { folder }),
        open: Default::default(),
        made: Default::default(),
    };
    let outcome = tokio::task::LocalSet::new().block_on(&runtime, acp::serve(sessions));
    // A read of stdin cannot be cancelled, so a plain drop could wait for it for ever.
    runtime.shutdown_background();
    outcome
}
