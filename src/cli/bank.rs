//! `tableread bank`, and what `run` does with a bank.

use std::path::PathBuf;

use super::tune::CACHED_PRICE;
use super::{Exit, output};
use crate::error::Problem;
use crate::tune::adapt::Adapter;
use crate::tune::bank::{Bank, Case, Symptom};
use crate::tune::patterns::Patterns;
use crate::{Agent, Error, Result, Scenario};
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
    /// Adjust the knobs for each scenario from the bank's nearest cases
    #[arg(long, requires = "bank")]
    adapt: bool,
}

/// A frozen bank, and the knobs that the command line sets.
pub struct Advisor {
    cases: Vec<Case>,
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
        if let Some(agent) =
            agents.iter().find(|agent| self.adapt && agent.manifest.settings.is_empty())
        {
            return Err(Error::new(Problem::NoSettings(agent.manifest.name.clone())));
        }
        let bank = self.bank.as_deref().map(Bank::read).transpose()?;
        let cases: Vec<Case> = bank.iter().flat_map(Bank::training_cases).cloned().collect();
        Ok(Advisor {
            patterns: Patterns::distil(&cases),
            cases,
            settings: self.settings.iter().cloned().collect(),
            adapts: self.adapt,
        })
    }
}

impl Advisor {
    pub fn set_knobs(&self, scenarios: &mut [Scenario], agent: &Agent) {
        let adapter = Adapter::new(
            self.cases.iter().filter(|_| self.adapts),
            &agent.manifest.knobs,
            CACHED_PRICE,
        );
        for scenario in scenarios {
            let adapted = adapter.changes(scenario, &agent.manifest.settings);
            scenario.settings.knobs = adapted.into_iter().chain(self.settings.clone()).collect();
        }
    }

    pub fn advise(&self, result: &mut ScenarioResult, agent: &Agent) {
        let settings =
            agent.manifest.settings.clone().into_iter().chain(self.settings.clone()).collect();
        result.notes.extend(
            Symptom::of(result).and_then(|symptom| self.patterns.advice(&symptom, &settings)),
        );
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
            .map_or("unfinished".to_owned(), |winner| format!("chose {}", assignments(winner)));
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
            runs.iter()
                .skip(if arguments.scenario.is_some() { 0 } else { runs.len() - 1 })
                .for_each(|case| output::print(line(case)));
        }
    }
    let cases = bank.training_cases().filter(|case| case.scenario.starts_with(prefix));
    output::print(format!("patterns\n{}", Patterns::distil(cases)));
    Ok(Exit::Success)
}

fn line(case: &Case) -> String {
    let Case { verdict, reward, cached, uncached, requests, .. } = case;
    let changed = case.settings.iter().filter(|(name, _)| {
        case.before.as_ref().is_none_or(|before| before.changed.contains_key(*name))
    });
    let failure = case.diagnosis.zip(case.broken.first()).map(|(diagnosis, (check, message))| {
        format!("      {diagnosis}: {}\n", printable(&format!("{check}: {message}")))
    });
    let summary = format!(
        "{verdict}, reward {reward}, {}, {uncached} uncached and {cached} cached",
        counted(*requests, "request")
    );
    let verb = if case.before.is_some() { "changed" } else { "with" };
    format!("    {summary}; {verb} {}\n{}", assignments(changed), failure.unwrap_or_default())
}
