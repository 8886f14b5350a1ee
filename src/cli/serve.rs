//! `tableread serve`

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::command::{self, Ending, Passing};
use super::reports::ReportFiles;
use super::{Exit, output, outputs};
use crate::document::{AgentReport, Report};
use crate::run::environment;
use crate::serve::{self, ONE_TEST_TRACE_MIB, Options, Served};
use crate::{Outcome, Result, Verdict};
use tableread_base::text::excerpt;
use tableread_check::CheckResult;
use tableread_os::{Shortage, Signals};
use tableread_report::terminal::{self, Colour, Style};
use tableread_runner::driven;
use tableread_script::manifest::Manifest;

/// How often the kit looks whether it can still accept a connection.
const SHORTAGE_POLL: Duration = Duration::from_millis(100);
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
    #[arg(long, value_name = "FILE", requires = "command", value_parser = outputs::report_path)]
    json: Option<PathBuf>,
    /// Show what the command sent to the model, in characters
    #[arg(long, requires = "command")]
    cost: bool,
    #[command(flatten)]
    passing: Passing,
    /// A command to run against the model and then judge [default: stay up]
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

impl Arguments {
    fn reports(&self) -> ReportFiles {
        ReportFiles::only_json(self.json.clone())
    }
}

pub async fn execute(arguments: Arguments, mut signals: Signals) -> Result<Exit> {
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
    let script = serve::read_script(&arguments.script, arguments.params.iter().cloned().collect())?;
    let manifest =
        (!stays_up).then(|| arguments.passing.manifest(&arguments.command)).transpose()?;
    let mut inputs: Vec<PathBuf> = manifest.iter().flat_map(outputs::inputs_of).collect();
    inputs.push(arguments.script.clone());
    arguments.reports().keep_apart_from(&inputs)?;
    let served = Served::start(script, options)?;
    output::print(format_args!("{}\n", served.url()));
    output::all_arrived()?;
    match manifest {
        Some(manifest) => judge_command(&arguments, &manifest, &served, &mut signals).await,
        None => tokio::select! {
            () = end_of_stdin(), if arguments.until_stdin_closes => Ok(Exit::Success),
            request = signals.next() => Ok(request.interruption.into()),
        },
    }
}

async fn end_of_stdin() {
    // Not Tokio's stdin, whose read the runtime would wait for after a signal.
    let (closed, on_close) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| closed.send(std::io::copy(&mut std::io::stdin(), &mut std::io::sink())));
    let _ = on_close.await;
}

async fn judge_command(
    arguments: &Arguments,
    manifest: &Manifest,
    served: &Served,
    signals: &mut Signals,
) -> Result<Exit> {
    let variables = driven::variables(&manifest.pass_env, &served.url());
    let (ending, shortage) =
        watching_descriptors(command::run(&manifest.command, variables, signals)).await;
    let program = excerpt(&manifest.command[0], 200);
    let shortage = shortage.or_else(|| match &ending {
        Ok(Ending::Exited(exit)) if exit.code != Some(0) => Shortage::now(&std::env::temp_dir()),
        Ok(_) => None,
        Err(error) => Shortage::behind(error),
    });
    let (verdict, message, help) = match (ending, shortage.map(driven::of_shortage)) {
        (Ok(Ending::Interrupted(interruption)), _) => return Ok(interruption.into()),
        (_, Some(breakage)) => (Verdict::Error, breakage.what, Some(breakage.help)),
        (Ok(Ending::Exited(exit)), _) if exit.code == Some(0) => {
            (Verdict::Pass, "held".into(), None)
        }
        (Ok(Ending::Exited(exit)), _) => {
            (Verdict::Fail, format!("`{program}` ended with {exit}"), None)
        }
        (Err(error), _) => {
            let help = "check that the program is installed and executable.".to_owned();
            (Verdict::Error, format!("cannot start `{program}`: {error}"), Some(help))
        }
    };
    let check = CheckResult { help, ..CheckResult::new("command", verdict, message) };
    let mut summary = served.summary(&manifest.name, Some(check));
    if shortage.is_none() && (verdict != Verdict::Pass || summary.failed_at_start) {
        summary.result.notes.extend(environment::withheld(manifest, ""));
    }
    let params = arguments.params.iter().map(|(name, value)| format!("{name}={value}"));
    let secrets = environment::secrets(manifest, &params.collect::<Vec<_>>());
    let results = vec![Outcome::new(summary, secrets).result];
    let style = Style { shows_cost: arguments.cost, ..Colour::Off.into() };
    output::report(terminal::result(&results[0], style));
    let agent = AgentReport { name: manifest.name.clone(), ..AgentReport::default() };
    let exit = Exit::for_results(&results, false);
    arguments.reports().write(Report::new(vec![agent], results)).map(|()| exit)
}

/// A server that cannot accept a connection makes a sound client fail.
async fn watching_descriptors<T>(work: impl Future<Output = T>) -> (T, Option<Shortage>) {
    let (mut work, mut shortage) = (std::pin::pin!(work), None);
    loop {
        match tokio::time::timeout(SHORTAGE_POLL, &mut work).await {
            Ok(done) => return (done, shortage),
            Err(_) => shortage = shortage.or_else(Shortage::of_descriptors),
        }
    }
}
