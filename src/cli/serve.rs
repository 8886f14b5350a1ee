//! `tableread serve`

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use tokio::process::Command;

use super::{Exit, output};
use crate::document::{AgentReport, Report};
use crate::serve::{self, ONE_TEST_TRACE_MIB, Options, Served};
use crate::{Result, Verdict};
use tableread_base::text::excerpt;
use tableread_check::CheckResult;
use tableread_driver::inherited;
use tableread_model::model_variables;
use tableread_report::terminal::{self, Colour, Style};
use tableread_script::manifest::Manifest;

const STANDING_TRACE_MIB: usize = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// The script to play
    script: PathBuf,
    /// The loopback port [default: any free one]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Set one of the script's params; a value that is not JSON is text
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = super::selection::param)]
    params: Vec<(String, serde_json::Value)>,
    /// Stop when stdin closes, so as not to outlive the process that started it
    #[arg(long, conflicts_with = "command")]
    until_stdin_closes: bool,
    /// How much of the trace to keep [default: 16, or 512 with a command]
    #[arg(long, value_name = "MIB", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    trace_limit: Option<usize>,
    /// Write a JSON report once the command has ended
    #[arg(long, value_name = "FILE", requires = "command")]
    json: Option<PathBuf>,
    /// Show what the command sent to the model, in characters
    #[arg(long, requires = "command")]
    cost: bool,
    /// A command to run against the model and then judge [default: stay up]
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let stays_up = arguments.command.is_empty();
    let options = Options {
        port: arguments.port.unwrap_or(0),
        trace_mib: arguments.trace_limit.unwrap_or(if stays_up {
            STANDING_TRACE_MIB
        } else {
            ONE_TEST_TRACE_MIB
        }),
        has_control_routes: stays_up,
    };
    let served = Served::start(
        serve::read_script(&arguments.script, arguments.params.into_iter().collect())?,
        options,
    )
    .await?;
    output::print(format_args!("{}\n", served.url()));
    if arguments.until_stdin_closes {
        // Not Tokio's stdin, whose read the runtime would wait for after a signal.
        let (closed, on_close) = tokio::sync::oneshot::channel();
        std::thread::spawn(|| {
            closed.send(std::io::copy(&mut std::io::stdin(), &mut std::io::sink()))
        });
        let _ = on_close.await;
        return Ok(Exit::Success);
    }
    let Some((program, args)) = arguments.command.split_first() else {
        return std::future::pending().await;
    };
    let ending = run(program, args, &served.url()).await;
    let outcome = served.outcome(&Manifest::bare(arguments.command.clone()).name, Some(ending));
    let style = Style { shows_cost: arguments.cost, ..Colour::Off.into() };
    output::report(terminal::result(&outcome.result, style));
    let agent = AgentReport { name: outcome.result.agent.clone(), ..AgentReport::default() };
    let results = vec![outcome.result];
    let exit = Exit::for_results(&results, false);
    if let Some(path) = &arguments.json {
        Report::new(vec![agent], results).write(path)?;
    }
    Ok(exit)
}

/// The command stays in our process group, so that it can use the terminal.
async fn run(program: &str, args: &[String], url: &str) -> CheckResult {
    let mut command = Command::new(program);
    command
        .args(args)
        .env_clear()
        .envs(inherited(std::env::vars_os()))
        .envs(model_variables(url))
        .kill_on_drop(true);
    let program = excerpt(program, 200);
    match command.status().await {
        Ok(status) if status.success() => CheckResult::new("command", Verdict::Pass, "held"),
        Ok(status) => {
            CheckResult::new("command", Verdict::Fail, format!("`{program}` ended with {status}"))
        }
        Err(error) => CheckResult {
            help: Some("check that the program is installed and executable.".to_owned()),
            ..CheckResult::new(
                "command",
                Verdict::Error,
                format!("cannot start `{program}`: {error}"),
            )
        },
    }
}
