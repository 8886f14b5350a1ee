//! Makes one scenario cheaper, where the bank has seen that very scenario pass for less.
//!
//! Scenarios that merely look alike are no evidence: a first prompt says little of what follows.

use std::collections::HashMap;

use super::bank::Bank;
use super::case::Case;
use super::fingerprint;
use super::search::economy::is_cheaper;
use crate::Scenario;
use tableread_script::manifest::{Config, Manifest};

pub struct Adapter {
    agent_key: String,
    runs: HashMap<String, Case>,
    /// The fingerprint of the settings as they are.
    base: String,
    /// Each one change of a knob that only costs, with its fingerprint.
    changes: Vec<(Config, String)>,
    cached_price: f64,
}

pub struct Adaptation {
    pub change: Config,
    /// The version of the agent that the evidence is of.
    pub agent_version: Option<String>,
}

impl Adapter {
    /// The knobs in `fixed` stay as they are set there.
    pub fn new(bank: &Bank, manifest: &Manifest, fixed: &Config, cached_price: f64) -> Self {
        let mut changes = Vec::new();
        for (name, knob) in &manifest.knobs {
            for value in knob.values.iter().filter(|_| knob.only_costs()) {
                let change = Config::from([(name.clone(), value.clone())]);
                let settings = change.clone().into_iter().chain(fixed.clone()).collect();
                changes.push((change, fingerprint::of_settings(manifest, &settings)));
            }
        }
        let agent_key = fingerprint::of_agent(manifest);
        let base = fingerprint::of_settings(manifest, fixed);
        Self { runs: bank.reusable(&agent_key), agent_key, base, changes, cached_price }
    }

    pub fn cheapest(&self, scenario: &Scenario) -> Option<Adaptation> {
        let scenario_key = fingerprint::of_scenario(scenario);
        let pass_under = |settings_key: &str| {
            let key = fingerprint::of_run(&self.agent_key, settings_key, &scenario_key);
            self.runs.get(&key).filter(|case| case.has_passed())
        };
        let base = pass_under(&self.base)?;
        let (mut best, mut lowest) = (None, base.cost(self.cached_price));
        for (change, settings_key) in &self.changes {
            let Some(case) = pass_under(settings_key) else { continue };
            let cost = case.cost(self.cached_price);
            if case.agent_version == base.agent_version && is_cheaper(cost, lowest) {
                (best, lowest) = (Some(change.clone()), cost);
            }
        }
        Some(Adaptation { change: best?, agent_version: base.agent_version.clone() })
    }
}
