//! `tableread bank`, and what `run` does with a bank.

use std::path::PathBuf;

use super::tune::CACHED_PRICE;
use super::{Exit, output};
use crate::error::Problem;
use crate::tune::adapt::Adapter;
use crate::tune::bank::Bank;
use crate::tune::case::{Case, Symptom};
use crate::tune::differences;
use crate::tune::patterns::Patterns;
use crate::{Agent, Error, Outcome, Result, Scenario, Verdict, run};
use tableread_base::text::{assignments, counted, printable};
use tableread_report::ScenarioResult;
use tableread_script::manifest::Config;

#[derive(clap::Args)]
pub struct Arguments {
    /// The experience bank
    path: PathBuf,
    /// Show every run of the scenarios with this name prefix, and not only the last of each
    scenario: Option<String>,
}

#[derive(clap::Args)]
pub struct Knobs {
    /// Set one of the manifest's knobs; a value that is not JSON is text
    #[arg(long = "set", value_name = "KNOB=VALUE", value_parser = super::selection::param)]
    pub settings: Vec<(String, serde_json::Value)>,
    /// Say what fixed similar failures in this experience bank, which is only read
    #[arg(long, value_name = "PATH")]
    bank: Option<PathBuf>,
    /// Run each scenario with the cheapest settings under which the bank has seen it pass
    #[arg(long, requires = "bank")]
    adapt: bool,
}

/// A frozen bank, and the knobs that the command line sets.
pub struct Advisor {
    bank: Bank,
    patterns: Patterns,
    settings: Config,
    adapts: bool,
}

impl Knobs {
    pub fn advisor(&self, agents: &[Agent]) -> Result<Advisor> {
        let mut refusals = agents.iter().flat_map(|agent| {
            self.settings.iter().filter_map(|(name, value)| agent.manifest.refuses(name, value))
        });
        refusals.next().map_or(Ok(()), |setting| Err(Error::new(Problem::BadSetting(setting))))?;
        let bank = self.bank.as_deref().map(Bank::read).transpose()?.unwrap_or_default();
        Ok(Advisor {
            patterns: Patterns::distil(&bank.searches, |_| true),
            bank,
            settings: self.settings.iter().cloned().collect(),
            adapts: self.adapt,
        })
    }
}

impl Advisor {
    /// The scenarios that have passed under cheaper settings. The others are yet to be run under the
    /// agent's own, so that a bank that is out of date can lose no pass.
    pub async fn adapted(
        &self,
        scenarios: &[Scenario],
        agent: &Agent,
        jobs: usize,
    ) -> Vec<Outcome> {
        if !self.adapts {
            return Vec::new();
        }
        let adapter = Adapter::new(&self.bank, &agent.manifest, &self.settings, CACHED_PRICE);
        let (mut adapted, mut versions) = (Vec::new(), Vec::new());
        for scenario in scenarios {
            let Some(adaptation) = adapter.cheapest(scenario) else { continue };
            let mut scenario = scenario.clone();
            scenario.settings.knobs.extend(adaptation.change);
            adapted.push(scenario);
            versions.push(adaptation.agent_version);
        }
        let outcomes = run::all(&adapted, agent, jobs, |_| ()).await.into_iter().zip(versions);
        let held = outcomes.filter(|(outcome, version)| {
            outcome.verdict() == Verdict::Pass && outcome.agent_version == *version
        });
        held.map(|(outcome, _)| outcome).collect()
    }

    pub fn advise(&self, result: &mut ScenarioResult, agent: &Agent) {
        let settings =
            agent.manifest.settings.clone().into_iter().chain(self.settings.clone()).collect();
        let advice = Symptom::of(result)
            .and_then(|symptom| self.patterns.advice(&symptom, &agent.manifest, &settings));
        result.notes.extend(advice);
    }
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let (bank, prefix) =
        (Bank::read(&arguments.path)?, arguments.scenario.as_deref().unwrap_or(""));
    if !prefix.is_empty()
        && !bank
            .searches
            .iter()
            .flat_map(|search| &search.cases)
            .any(|case| case.scenario.starts_with(prefix))
    {
        return Err(Error::new(Problem::NotInBank(prefix.to_owned())));
    }
    for search in &bank.searches {
        let ending = search
            .winner
            .as_ref()
            .map_or("unfinished".to_owned(), |winner| format!("set {}", assignments(winner)));
        output::print(format!(
            "search of {}: {}; {ending}\n",
            printable(&search.agent),
            counted(search.cases.len(), "run")
        ));
        let mut cases: Vec<&Case> =
            search.cases.iter().filter(|case| case.scenario.starts_with(prefix)).collect();
        cases.sort_by_key(|case| &case.scenario);
        for runs in cases.chunk_by(|first, other| first.scenario == other.scenario) {
            let part = serde_json::json!(runs[0].part);
            output::print(format!(
                "  {} ({}, {})\n",
                printable(&runs[0].scenario),
                part.as_str().unwrap_or_default(),
                counted(runs.len(), "run")
            ));
            let shown = if arguments.scenario.is_some() { runs } else { &runs[runs.len() - 1..] };
            for case in shown {
                output::print(line(case));
            }
        }
    }
    let patterns = Patterns::distil(&bank.searches, |scenario| scenario.starts_with(prefix));
    output::print(format!("patterns\n{patterns}"));
    Ok(Exit::Success)
}

fn line(case: &Case) -> String {
    let Case { verdict, reward, cached, uncached, requests, .. } = case;
    let settings = differences(&case.settings, &Config::new());
    let failure = case.diagnosis.zip(case.broken.first()).map(|(diagnosis, (check, message))| {
        format!("      {diagnosis}: {}\n", printable(&format!("{check}: {message}")))
    });
    let summary = format!(
        "{verdict}, reward {reward}, {}, {uncached} uncached and {cached} cached",
        counted(*requests, "request")
    );
    let caveat = if case.timed_out { ", timed out" } else { "" };
    format!(
        "    {summary}{caveat}; with {}\n{}",
        assignments(&settings),
        failure.unwrap_or_default()
    )
}
