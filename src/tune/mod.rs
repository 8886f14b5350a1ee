//! Learns from failures: keeps what each run showed, and searches an agent's knobs with it.
//!
//! The method follows "MemoHarness: Agent Harnesses That Learn from Experience" (arXiv 2607.14159).

pub mod adapt;
pub mod answer;
pub mod bank;
pub mod case;
mod fingerprint;
mod lab;
pub mod patterns;
mod runner;
mod search;
mod split;
mod study;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value;

use self::bank::Bank;
use self::case::Part;
use self::runner::AgentRunner;
use self::study::Study;
pub use self::study::{Score, Tuning};
use crate::{Agent, Result, Scenario};
use tableread_script::manifest::Config;

/// How the next change is picked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// From the diagnoses, and the patterns of this search and of other agents in the bank
    Full,
    /// From the diagnoses, and the patterns of this search
    NoBank,
    /// From the diagnoses alone
    NoPatterns,
    /// At random
    Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Start {
    /// The manifest's own settings
    Own,
    /// Every knob at its first value, to measure the search; the result may be worse than your own
    Minimal,
}

#[derive(Debug)]
pub struct Plan {
    pub start: Start,
    pub method: Method,
    pub seed: u64,
    pub budget: usize,
    /// Whether some of the selected scenarios are kept from training.
    pub splits: bool,
    pub cached_price: f64,
    pub jobs: usize,
}

/// Mends what it can of `selected`, and makes none of those or of `guarded` worse. `on_run` is told
/// of each run, for progress.
pub async fn tune(
    agent: &Agent,
    selected: Vec<Scenario>,
    mut guarded: Vec<Scenario>,
    bank: &Path,
    plan: &Plan,
    on_run: &dyn Fn(),
) -> Result<Tuning> {
    let manifest = &agent.manifest;
    let is_supported = |scenario: &Scenario| scenario.script.lack_of(manifest).is_none();
    guarded.retain(|scenario| {
        is_supported(scenario) && selected.iter().all(|own| own.name() != scenario.name())
    });
    let (selected, unsupported): (Vec<_>, Vec<_>) = selected.into_iter().partition(is_supported);
    let parts = split::deal(&selected, plan)?;
    let mut scenarios: Vec<(Scenario, Part)> = selected.into_iter().zip(parts).collect();
    scenarios.extend(guarded.into_iter().map(|scenario| (scenario, Part::Validation)));

    let named = scenarios.iter().map(|(scenario, part)| (scenario.name().to_owned(), *part));
    let study = Study::new(manifest, named.collect(), plan)?;
    let runner = AgentRunner::new(agent, &scenarios, plan.jobs);
    let mut tuning = study.run(&runner, &runner.agent_key, &mut Bank::open(bank)?, on_run).await?;
    tuning.unsupported = unsupported.iter().map(|scenario| scenario.name().to_owned()).collect();
    Ok(tuning)
}

/// The entries of `settings` that `base` has otherwise. Null is as good as not set.
pub fn differences(settings: &Config, base: &Config) -> Config {
    let mut differences = settings.clone();
    differences.retain(|name, value| base.get(name).unwrap_or(&Value::Null) != value);
    differences
}
