//! Starts the kit on one case, and reads its JSON report.

use std::error::Error;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde_json::{Value, json};

use crate::catalogue::Pair;
use crate::channel::Slowdown;
use crate::wrapper;

pub const KIT: &str = env!("CARGO_BIN_EXE_tableread");

/// Far beyond the longest case. It keeps a kit that hangs from holding up a set for ever.
const PATIENCE: Duration = Duration::from_secs(30 * 60);

/// One start of the kit. What is `None` is left to the kit's defaults.
#[derive(Clone)]
pub struct Case {
    pub pair: Pair,
    pub slowdown: Option<Slowdown>,
    pub runs: Option<u64>,
    pub jobs: Option<usize>,
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Pass,
    /// `fail`, by the check that `tests/faults` names.
    FailAsNamed,
    FailOtherwise,
    Inconclusive,
    /// Also `unsupported`, and a kit that gave no usable report.
    Error,
}

pub struct Outcome {
    /// The worst of the runs. The report does not tell the others apart, except for passes.
    pub verdict: Verdict,
    /// Those that were made, which after a hang are fewer than were asked for.
    pub runs: u64,
    pub passes: u64,
    /// The check that decided the verdict, with its message.
    pub message: String,
}

pub fn this_binary() -> String {
    env::current_exe().unwrap().into_os_string().into_string().unwrap()
}

pub fn run(case: &Case) -> Outcome {
    let outcome = report(case).and_then(|report| read(&case.pair, &report));
    outcome.unwrap_or_else(|error| Outcome {
        verdict: Verdict::Error,
        runs: 0,
        passes: 0,
        message: error.to_string(),
    })
}

fn report(case: &Case) -> Result<Value, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("agent.yaml"), manifest(case).to_string())?;
    // Unlike a pipe, a socket can be read with a deadline.
    let (mut reader, writer) = UnixStream::pair()?;
    reader.set_read_timeout(Some(PATIENCE))?;
    let mut kit = command(case, folder.path()).stderr(OwnedFd::from(writer)).spawn()?;
    let mut stderr = Vec::new();
    if let Err(error) = reader.read_to_end(&mut stderr) {
        kit.kill()?;
        kit.wait()?;
        return Err(format!("the kit did not end within {PATIENCE:?}: {error}").into());
    }
    let status = kit.wait()?;
    let Ok(report) = fs::read(folder.path().join("report.json")) else {
        let stderr = String::from_utf8_lossy(&stderr);
        return Err(format!("the kit wrote no report ({status}): {}", stderr.trim()).into());
    };
    Ok(serde_json::from_slice(&report)?)
}

fn manifest(case: &Case) -> Value {
    let mut manifest = json!({"extends": "ops"});
    if let Some(Slowdown { channel, delay }) = case.slowdown {
        manifest["command"] = json!([
            this_binary(),
            wrapper::AGENT_FLAG,
            channel.name(),
            delay.as_secs_f64().to_string(),
            KIT,
            "reference-agent",
            "--stream",
        ]);
    }
    if let Some(fault) = &case.pair.fault {
        manifest["args"] = json!([format!("--fault={}", fault.name)]);
    }
    manifest
}

fn command(case: &Case, folder: &Path) -> Command {
    let mut command = Command::new(KIT);
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null());
    command.args(["run", &case.pair.scenario, "--agent", "agent.yaml", "--json", "report.json"]);
    command.arg(format!("--seed={}", case.seed));
    command.args(case.runs.map(|runs| format!("--runs={runs}")));
    command.args(case.jobs.map(|jobs| format!("--jobs={jobs}")));
    command
}

fn read(pair: &Pair, report: &Value) -> Result<Outcome, Box<dyn Error>> {
    let result = items(&report["results"])
        .find(|result| result["scenario"] == pair.scenario)
        .ok_or("the report has no result for the scenario")?;
    let runs = result["runs"].as_u64().ok_or("the result has no `runs`")?;
    let failed_runs = result["failed_runs"].as_u64().ok_or("the result has no `failed_runs`")?;
    let passes = runs.checked_sub(failed_runs).ok_or("more runs failed than were made")?;

    let mut deciding = Vec::new();
    for check in items(&result["checks"]) {
        if check["verdict"] == result["verdict"] {
            deciding.push(format!("{}: {}", text(&check["check"]), text(&check["message"])));
        }
    }
    let named = pair
        .fault
        .as_ref()
        .and_then(|fault| deciding.iter().find(|message| message.starts_with(&fault.failure)));
    let verdict = match text(&result["verdict"]) {
        "pass" => Verdict::Pass,
        "fail" if named.is_some() => Verdict::FailAsNamed,
        "fail" => Verdict::FailOtherwise,
        "inconclusive" => Verdict::Inconclusive,
        "error" => Verdict::Error,
        other => return Err(format!("the verdict is {other:?}").into()),
    };
    let counts_agree = runs > 0 && (verdict == Verdict::Pass) == (failed_runs == 0);
    if !counts_agree && verdict != Verdict::Error {
        let verdict = &result["verdict"];
        return Err(format!("{verdict} does not fit {failed_runs} failed runs of {runs}").into());
    }
    let message = match named.or(deciding.first()) {
        _ if verdict == Verdict::Pass => "every check held".to_owned(),
        Some(message) => message.clone(),
        None => "no check has that verdict".to_owned(),
    };
    Ok(Outcome { verdict, runs, passes, message })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
