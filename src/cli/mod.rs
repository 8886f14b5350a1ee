//! The command line, one file per subcommand.

mod agents;
mod badge;
mod bank;
mod baseline;
mod call;
mod catalogue;
mod command;
mod compare;
mod diff;
mod doctor;
mod editable;
mod exit;
mod explore;
mod finding;
mod groups;
mod init;
mod lint;
mod new_manifest;
mod one_agent;
mod output;
mod outputs;
mod progress;
mod project;
mod record;
mod reports;
mod run;
mod selection;
mod serve;
mod snapshots;
mod traces;
mod tune;
mod withdrawal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tableread_base::secret::without_credentials;
use tableread_os::Signals;

use self::exit::Exit;
use crate::error::Problem;
use crate::{Error, Result};
use tableread_script::kind::Kind;

/// A conformance suite and scripted-model fixture kit for AI agents.
#[derive(Parser)]
#[command(name = "tableread", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

// Only the subcommand in use has its options built, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run scenarios against an agent
    Run(run::Arguments),
    /// Start a project in this folder, or add to an existing one what it lacks
    Init(init::Arguments),
    /// List scenarios with their rules
    List(catalogue::ListArguments),
    /// Show what a scenario tests, how to pass it, and its script
    Explain(catalogue::ExplainArguments),
    /// Try random scripts against an agent, and shrink the first that it fails
    Explore(explore::Arguments),
    /// Find the smallest change of an agent's settings that mends failures and loses nothing
    Tune(tune::Arguments),
    /// Show the cases and patterns of an experience bank
    Bank(bank::Arguments),
    /// Find the first step at which an agent's set-up is wrong, try manifest lines that mend it, and save them
    Doctor(doctor::Arguments),
    /// Serve a script as a model, around a command or until stopped
    Serve(serve::Arguments),
    /// Call a tool from a shell, so that a test sees the call and may play the tool
    Call(call::Arguments),
    /// Pass requests on to a real service, and write its replies as a script
    Record(record::Arguments),
    /// Check scenario, world, manifest and project files without running them
    Lint(lint::Arguments),
    /// List the events of a stored trace, or print one of its requests
    Trace(traces::Arguments),
    /// Compare two JSON reports, and exit with 1 on lost ground
    Diff(diff::Arguments),
    /// Set agents side by side from their JSON reports, with one finding for each cause
    Compare(compare::Arguments),
    /// Write up one failure in a JSON report, ready to file with the agent's makers
    Finding(finding::Arguments),
    /// Draw a badge for an agent's README from a JSON report
    Badge(badge::Arguments),
    /// Put the JSON reports of all shards of a run together
    Merge(reports::MergeArguments),
    /// Review, accept or reject pending snapshots, or find orphans
    Snapshots(snapshots::Arguments),
    /// Print the JSON Schema of a kind of file
    Schema { kind: Kind },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The `tableread` binary's entry. It is no part of the library's API.
pub fn main() -> ExitCode {
    let exit = match CommandLine::try_parse() {
        Err(help) if !help.use_stderr() => {
            output::note(help.print());
            Ok(Exit::Success)
        }
        Err(usage) => withdrawal::of_reports().map(|()| refuse(&usage)),
        Ok(line) => withdrawal::of_reports().and_then(|()| execute(line.command)),
    };
    let exit = exit.and_then(|exit| output::all_arrived().map(|()| exit));
    let exit = exit.unwrap_or_else(|error| {
        output::error(&error);
        Exit::SetUp
    });
    ExitCode::from(exit as u8)
}

fn refuse(usage: &clap::Error) -> Exit {
    output::report(without_credentials(&usage.to_string()));
    Exit::SetUp
}

fn execute(command: Command) -> Result<Exit> {
    // With an unset variable, `-- $AGENT` would test the reference agent and pass.
    if std::env::args_os().skip_while(|word| word != "--").count() == 1 {
        return Err(Error::new(Problem::NoCommand));
    }
    match command {
        Command::Run(arguments) => until_interrupted(run::execute(arguments)),
        Command::List(arguments) => catalogue::list(&arguments),
        Command::Explain(arguments) => catalogue::explain(&arguments),
        Command::Explore(arguments) => until_interrupted(explore::execute(arguments)),
        Command::Tune(arguments) => until_interrupted(tune::execute(arguments)),
        Command::Bank(arguments) => bank::execute(&arguments),
        Command::Doctor(arguments) => until_interrupted(doctor::execute(arguments)),
        Command::Serve(arguments) => with_signals(|signals| serve::execute(arguments, signals)),
        Command::Call(arguments) => until_interrupted(call::execute(arguments)),
        Command::Trace(arguments) => traces::execute(&arguments),
        Command::Diff(arguments) => diff::execute(&arguments),
        Command::Compare(arguments) => compare::execute(&arguments),
        Command::Finding(arguments) => finding::execute(&arguments),
        Command::Badge(arguments) => badge::execute(&arguments),
        Command::Record(arguments) => with_signals(|signals| record::execute(arguments, signals)),
        Command::Init(arguments) => init::execute(&arguments),
        Command::Merge(arguments) => reports::merge(&arguments),
        Command::Snapshots(arguments) => snapshots::execute(arguments),
        Command::Schema { kind } => Ok(printed(format!("{:#}\n", kind.json_schema().as_value()))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "tableread", &mut script);
            Ok(printed(String::from_utf8_lossy(&script)))
        }
        Command::Lint(arguments) => Ok(lint::execute(&arguments)),
    }
}

fn printed(text: impl std::fmt::Display) -> Exit {
    output::print(text);
    Exit::Success
}

/// A signal drops the work, and with it every agent process and scratch folder.
fn until_interrupted(work: impl Future<Output = Result<Exit>>) -> Result<Exit> {
    with_signals(async |mut signals| {
        tokio::select! {
            exit = work => exit,
            request = signals.next() => Ok(request.interruption.into()),
        }
    })
}

fn with_signals<Work: Future<Output = Result<Exit>>>(
    work: impl FnOnce(Signals) -> Work,
) -> Result<Exit> {
    let failed = |error| Error::new(Problem::NoRuntime(error));
    let runtime = tokio::runtime::Runtime::new().map_err(failed)?;
    runtime.block_on(async { work(Signals::listen().map_err(failed)?).await })
}
