//! What a search runs its scenarios with: the agent itself, or a made-up one in tests.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use futures::future::LocalBoxFuture;

use super::case::{Case, Part};
use super::fingerprint;
use crate::error::Problem;
use crate::{Agent, Error, Result, Scenario, Verdict, run};
use tableread_script::manifest::Config;

/// A scenario, by its number, and the settings to run it under.
pub type Order = (usize, Config);

pub trait Runner {
    /// The fingerprint of a run.
    fn key(&self, scenario: usize, settings: &Config) -> String;

    /// `finished` gets each case as it ends, in the order of `orders`.
    fn run<'a>(
        &'a self,
        orders: &'a [Order],
        finished: &'a mut dyn FnMut(Case),
    ) -> LocalBoxFuture<'a, Result<()>>;
}

pub struct AgentRunner<'a> {
    agent: &'a Agent,
    scenarios: &'a [(Scenario, Part)],
    jobs: usize,
    pub agent_key: String,
    scenario_keys: Vec<String>,
    settings_keys: RefCell<HashMap<Config, String>>,
    has_worked: Cell<bool>,
}

impl<'a> AgentRunner<'a> {
    pub fn new(agent: &'a Agent, scenarios: &'a [(Scenario, Part)], jobs: usize) -> Self {
        let keys = scenarios.iter().map(|(scenario, _)| fingerprint::of_scenario(scenario));
        Self {
            agent,
            scenarios,
            jobs,
            agent_key: fingerprint::of_agent(&agent.manifest),
            scenario_keys: keys.collect(),
            settings_keys: RefCell::default(),
            has_worked: Cell::new(false),
        }
    }

    /// A replay line then names only what differs from the manifest.
    fn configured(&self, scenario: usize, settings: &Config) -> Scenario {
        let mut scenario = self.scenarios[scenario].0.clone();
        scenario.settings.knobs = super::differences(settings, &self.agent.manifest.settings);
        scenario
    }
}

impl Runner for AgentRunner<'_> {
    fn key(&self, scenario: usize, settings: &Config) -> String {
        let mut known = self.settings_keys.borrow_mut();
        let settings_key = known
            .entry(settings.clone())
            .or_insert_with(|| fingerprint::of_settings(&self.agent.manifest, settings));
        fingerprint::of_run(&self.agent_key, settings_key, &self.scenario_keys[scenario])
    }

    fn run<'a>(
        &'a self,
        orders: &'a [Order],
        finished: &'a mut dyn FnMut(Case),
    ) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let configured = orders.iter().map(|(at, settings)| self.configured(*at, settings));
            let configured: Vec<Scenario> = configured.collect();
            let (mut orders, mut set_up) = (orders.iter(), Ok(()));
            let outcomes = run::all(&configured, self.agent, self.jobs, |outcome| {
                let &(scenario, ref settings) = orders.next().expect("outcomes come in order");
                if set_up.is_err() {
                    return;
                }
                // Set-up that fails before anything has worked is the user's to mend.
                if outcome.verdict() == Verdict::Error && !self.has_worked.get() {
                    set_up = Err(Error::new(Problem::NotRun(Box::new(outcome.result.clone()))));
                    return;
                }
                self.has_worked.set(true);
                let (part, key) = (self.scenarios[scenario].1, self.key(scenario, settings));
                finished(Case::new(outcome, part, key, settings.clone()));
            });
            drop(outcomes.await);
            set_up
        })
    }
}
