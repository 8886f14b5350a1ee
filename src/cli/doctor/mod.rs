//! `tableread doctor`

mod delegation;
mod proposals;

use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;

use super::{Exit, agents, output, project};
use crate::builtin::BUILTINS;
use crate::builtin::DOCTOR;
use crate::run::{self, Settings};
use crate::{Agent, Result, Scenario, Verdict};
use tableread_base::text::{listed, printable};
use tableread_report::{ScenarioResult, terminal};
use tableread_script::manifest::Driver;
use tableread_script::scenario::Script;
use tableread_trace::{BreakageKind, Trace};

/// The first script also shows how the start and the handshake go.
const SCRIPTS: [&str; 4] = ["model", "tools", "helper", "approval"];

#[derive(clap::Args)]
pub struct Arguments {
    /// How long the agent may go without getting further; start-up gets 10 seconds more [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = agents::seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    agent: agents::AgentChoice,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let (agent, timeout) = (arguments.agent.one(&project::find()?)?, arguments.timeout);
    let (mut results, mut proposed) = (Vec::new(), IndexMap::<&str, String>::new());
    for name in SCRIPTS {
        let script = Script::parse(
            DOCTOR.get(name).expect("each step has a script"),
            Path::new("."),
            &BUILTINS,
        )?;
        let settings = Settings { timeout, keeps_traces: true, ..Settings::default() };
        let scenario = Scenario { script: script.into(), selector: name.to_owned(), settings };
        let outcome = run::all(std::slice::from_ref(&scenario), &agent, 1, |_| ()).await.remove(0);
        let mut step = name;
        for (_, trace) in &outcome.traces {
            if results.is_empty() {
                step = report_opening(&agent, trace).unwrap_or(name);
            }
            proposed.extend(proposals::all(&agent.manifest, &scenario.script.plays[0], trace));
        }
        let goes_on = report_step(step, &outcome.result);
        results.push(outcome.result);
        if !goes_on {
            break;
        }
    }
    if !proposed.is_empty() {
        output::print("\nFrom what the agent sent, try these lines in its manifest:\n");
        if agent.manifest.is_bare {
            proposed.shift_insert(
                0,
                "command",
                serde_json::json!(agent.manifest.command).to_string(),
            );
        }
        let secrets = run::environment::secrets(&agent.manifest, &[]);
        for (key, value) in &proposed {
            output::print(format!("  {key}: {}\n", printable(&secrets.scrub(value))));
        }
    }
    Ok(Exit::for_results(&results, false))
}

/// Prints the steps before the first prompt that went well, and returns the one that did not.
fn report_opening(agent: &Agent, trace: &Trace) -> Option<&'static str> {
    if trace.greeting.is_null()
        && trace.breakage.as_ref().is_some_and(|breakage| breakage.kind == BreakageKind::SetUp)
    {
        return Some("start");
    }
    output::print("ok      start\n");
    if !trace.has_begun() {
        return Some("handshake");
    }
    output::print(match agent.manifest.driver {
        Driver::Acp => "ok      handshake\n",
        Driver::OneShot => "skipped handshake: a one-shot agent has none\n",
    });
    None
}

/// Whether the next step is worth taking.
fn report_step(step: &str, result: &ScenarioResult) -> bool {
    match result.verdict {
        Verdict::Pass => output::print(format!("ok      {step}\n")),
        Verdict::Unsupported => output::print(format!(
            "skipped {step}: {}\n",
            listed(result.checks.iter().map(|check| &check.message))
        )),
        _ => {
            // `run` cannot replay these scripts, and the rule is the script's, not the opening's.
            let about = if SCRIPTS.contains(&step) { result.about.clone() } else { String::new() };
            let details =
                terminal::details(&ScenarioResult { replay: None, about, ..result.clone() });
            output::print(format!("FAILED  {step}\n{}", details.join("\n")));
            for note in &result.notes {
                output::print(format!("  note: {}\n", printable(note)));
            }
            return false;
        }
    }
    true
}
