//! One search from beginning to end: its budget, its use of the bank, and its figures.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::answer::{self, Credit, Failure, Pair, Setting, TradeOff};
use super::bank::Bank;
use super::case::{Case, Part};
use super::lab::{Lab, Reuse, Stop};
use super::patterns::Patterns;
use super::runner::Runner;
use super::search::propose::Proposer;
use super::search::{Found, Task, search};
use super::{Method, Plan, Start, differences};
use crate::error::Problem;
use crate::{Error, Result};
use tableread_report::rates::Rate;
use tableread_script::manifest::{Config, Manifest};
use tableread_script::shape::FormatVersion;

/// The held-out scenarios run as `stock`, `minimal` and `tuned`.
const HELD_OUT_ROUNDS: usize = 3;

#[derive(Debug, Serialize)]
pub struct Tuning {
    version: FormatVersion,
    pub runs: usize,
    /// Of those, the ones taken from the bank.
    pub resumed_runs: usize,
    /// The runs after which the last of `changes` had been found.
    pub found_after: Option<usize>,
    pub is_out_of_budget: bool,
    /// A fresh run contradicted the bank, so none of its runs was used.
    pub was_stale: bool,
    /// Those that differ from the manifest's own.
    pub settings: Config,
    /// From the start to the result.
    pub changes: Vec<Setting>,
    pub trade_offs: Vec<TradeOff>,
    pub failures: Vec<Failure>,
    /// Scenarios that gave different results under the same settings.
    pub unsteady: Vec<String>,
    /// The manifest's expected failures that now pass.
    pub no_longer_failing: Vec<String>,
    /// Of the training scenarios.
    pub start: Score,
    pub training: Score,
    /// None if nothing was changed, since they are then not run.
    pub validation: Option<Score>,
    pub held_out: IndexMap<&'static str, Score>,
    pub scenarios: BTreeMap<Part, Vec<String>>,
    pub unsupported: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub rate: Rate,
    pub not_passed: Vec<String>,
    /// Characters for each case, with the cached ones at their price.
    pub cost: f64,
    pub cached: f64,
    pub uncached: f64,
}

pub struct Study<'a> {
    manifest: &'a Manifest,
    plan: &'a Plan,
    /// By the scenario's number.
    names: Vec<String>,
    training: Vec<usize>,
    validation: Vec<usize>,
    held_out: Vec<usize>,
}

impl Score {
    /// A scenario that turned out to be unsupported does not count.
    fn of(cases: &[Case], cached_price: f64) -> Self {
        let cases =
            Vec::from_iter(cases.iter().filter(|case| case.has_passed() || case.falls_short()));
        let (mut rate, mut not_passed) = (Rate::default(), Vec::new());
        let (mut cached, mut uncached) = (0.0, 0.0);
        for case in &cases {
            rate.add(case.verdict);
            not_passed.extend(case.falls_short().then(|| case.scenario.clone()));
            cached += case.cached as f64 / cases.len() as f64;
            uncached += case.uncached as f64 / cases.len() as f64;
        }
        Self { rate, not_passed, cost: uncached + cached_price * cached, cached, uncached }
    }
}

impl<'a> Study<'a> {
    pub fn new(
        manifest: &'a Manifest,
        scenarios: Vec<(String, Part)>,
        plan: &'a Plan,
    ) -> Result<Self> {
        let of = |part| Vec::from_iter((0..scenarios.len()).filter(|&at| scenarios[at].1 == part));
        let (training, validation, held_out) =
            (of(Part::Training), of(Part::Validation), of(Part::HeldOut));
        let names = scenarios.into_iter().map(|(name, _)| name).collect();
        let study = Self { manifest, plan, names, training, validation, held_out };
        let needed = study.training.len() + 1 + study.runs_for_checking() + study.runs_at_the_end();
        if plan.budget < needed {
            return Err(Error::new(Problem::SmallBudget { budget: plan.budget, needed }));
        }
        Ok(study)
    }

    pub async fn run(
        &self,
        runner: &dyn Runner,
        agent_key: &str,
        bank: &mut Bank,
        on_run: &dyn Fn(),
    ) -> Result<Tuning> {
        // What this very agent has shown comes back run by run, so that a search resumes as it went.
        let teachers = bank.searches.iter().filter(|search| search.key != agent_key);
        let teachers = teachers.filter(|_| self.plan.method == Method::Full);
        let is_held_out = |name: &str| self.held_out.iter().any(|&at| self.names[at] == name);
        let patterns = Patterns::distil(teachers, |name| !is_held_out(name));
        let banked = bank.reusable(agent_key);
        bank.begin(&self.manifest.name, agent_key)?;

        let mut lab = Lab::new(runner, bank, banked, on_run);
        let tuning = loop {
            match self.attempt(&mut lab, &patterns).await {
                Ok(tuning) => break tuning,
                // It has dropped the bank's runs, so this happens once at most.
                Err(Stop::Stale) => {}
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::OutOfBudget) => unreachable!("the figures are taken without a limit"),
            }
        };
        bank.finish(&tuning.settings)?;
        Ok(tuning)
    }

    /// Enough to run the result on everything, and the start on all that the result fails.
    fn runs_for_checking(&self) -> usize {
        2 * (self.training.len() + self.validation.len())
    }

    /// If the result is dropped, the start still has to be run afresh.
    fn runs_at_the_end(&self) -> usize {
        self.training.len() + HELD_OUT_ROUNDS * self.held_out.len()
    }

    fn settings_by(&self, start: Start) -> Config {
        let mut settings = Config::new();
        for (name, knob) in &self.manifest.knobs {
            let value = match start {
                Start::Own => self.manifest.settings.get(name).cloned().unwrap_or_default(),
                Start::Minimal => knob.values[0].clone(),
            };
            settings.insert(name.clone(), value);
        }
        settings
    }

    async fn attempt(&self, lab: &mut Lab<'_>, patterns: &Patterns) -> Result<Tuning, Stop> {
        let price = self.plan.cached_price;
        lab.limit = self.plan.budget - self.runs_at_the_end();
        let task = Task {
            start: self.settings_by(self.plan.start),
            training: &self.training,
            validation: &self.validation,
            cached_price: price,
            trying_limit: lab.limit - self.runs_for_checking(),
        };
        let (Manifest { knobs, name, .. }, plan) = (self.manifest, self.plan);
        let mut proposer = Proposer::new(knobs, name, plan.method, patterns.clone(), plan.seed);
        let Found { draft, mut is_out_of_budget } = search(lab, &task, &mut proposer).await?;

        // These runs have been made, or room was kept for them.
        lab.limit = usize::MAX;
        let settings = draft.settings();
        let before = lab.run(&self.training, &draft.start, Reuse::Any).await?;
        let after = lab.run(&self.training, &settings, Reuse::Own).await?;
        let checked = if draft.lines.is_empty() { &[] } else { &self.validation[..] };
        let validated = lab.run(checked, &settings, Reuse::Own).await?;
        let held_out = self.score_held_out(lab, &settings).await?;

        let mut pairs = Vec::new();
        for (at, &scenario) in self.training.iter().enumerate() {
            pairs.push(Pair { scenario, before: before[at].clone(), after: after[at].clone() });
        }
        let failures = answer::failures(&draft, &pairs, is_out_of_budget);
        lab.limit = self.plan.budget.max(lab.spent());
        let mut credit = Credit::new(&draft, knobs, price);
        match credit.give(lab, &pairs, &mut proposer).await {
            Err(Stop::OutOfBudget) => is_out_of_budget = true,
            other => other?,
        }

        let passes = after.iter().chain(&validated).filter(|case| case.has_passed());
        let mut no_longer_failing: Vec<String> = passes.map(|case| case.scenario.clone()).collect();
        no_longer_failing.retain(|name| self.manifest.expected_failures.contains_key(name));
        let parts = [
            (Part::Training, &self.training),
            (Part::Validation, &self.validation),
            (Part::HeldOut, &self.held_out),
        ];
        Ok(Tuning {
            version: FormatVersion,
            runs: lab.spent(),
            resumed_runs: lab.reused(),
            found_after: draft.lines.iter().map(|line| line.found_after).max(),
            is_out_of_budget,
            was_stale: lab.was_stale,
            settings: differences(&settings, &self.manifest.settings),
            changes: credit.settings,
            trade_offs: answer::trade_offs(&draft, &pairs, &self.names),
            failures,
            unsteady: self.named(&draft.unsteady),
            no_longer_failing,
            start: Score::of(&before, price),
            training: Score::of(&after, price),
            validation: (!validated.is_empty()).then(|| Score::of(&validated, price)),
            held_out,
            scenarios: parts.map(|(part, scenarios)| (part, self.named(scenarios))).into(),
            unsupported: Vec::new(),
        })
    }

    async fn score_held_out(
        &self,
        lab: &mut Lab<'_>,
        tuned: &Config,
    ) -> Result<IndexMap<&'static str, Score>, Stop> {
        let stock = tuned.keys().map(|name| (name.clone(), Value::Null)).collect();
        let harnesses: [_; HELD_OUT_ROUNDS] =
            [("stock", &stock), ("minimal", &self.settings_by(Start::Minimal)), ("tuned", tuned)];
        let mut scores = IndexMap::new();
        for (name, settings) in harnesses.into_iter().filter(|_| !self.held_out.is_empty()) {
            let cases = lab.run(&self.held_out, settings, Reuse::Own).await?;
            scores.insert(name, Score::of(&cases, self.plan.cached_price));
        }
        Ok(scores)
    }

    fn named<'s>(&self, scenarios: impl IntoIterator<Item = &'s usize>) -> Vec<String> {
        scenarios.into_iter().map(|&scenario| self.names[scenario].clone()).collect()
    }
}
