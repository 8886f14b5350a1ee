//! Learns from failures: keeps what each run showed, and searches an agent's knobs with it.
//!
//! The method follows "MemoHarness: Agent Harnesses That Learn from Experience" (arXiv 2607.14159).

pub mod adapt;
pub mod bank;
mod lab;
pub mod patterns;
mod propose;
mod search;
mod split;

use std::collections::BTreeMap;

use serde::Serialize;

use self::bank::{Bank, Case, Part};
use self::lab::{Lab, Stop};
use self::search::Search;
use crate::error::Problem;
use crate::{Agent, Error, Result, Scenario};
use tableread_report::rates::Rate;
use tableread_script::manifest::Config;
use tableread_script::shape::FormatVersion;

/// The most configurations that go to the validation cases, and to the held-out ones.
const FINALISTS: usize = 3;
const HELD_OUT_ROUNDS: usize = 4;

/// How the next change is picked. All but the first are there to compare it with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// From the diagnoses, each case's history and the patterns
    Full,
    /// From the diagnoses and each case's history
    NoPatterns,
    /// From the diagnoses alone
    NoBank,
    /// Whole configurations at random, each dropped at its first failure
    Random,
}

#[derive(Debug)]
pub struct Plan {
    pub method: Method,
    pub seed: u64,
    pub budget: usize,
    pub splits: bool,
    pub cached_price: f64,
}

#[derive(Debug, Serialize)]
pub struct Tuning {
    version: FormatVersion,
    pub runs: usize,
    /// Of those, the ones taken from an interrupted search.
    pub resumed_runs: usize,
    /// The runs after which a configuration had first passed every training case.
    pub solved_after: Option<usize>,
    pub is_out_of_budget: bool,
    pub settings: Config,
    pub training: Score,
    pub validation: Option<Score>,
    /// By harness: `stock`, `minimal`, `tuned` and `adapted`.
    pub held_out: indexmap::IndexMap<&'static str, Score>,
    pub scenarios: BTreeMap<Part, Vec<String>>,
    pub unsupported: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub rate: Rate,
    pub not_passed: Vec<String>,
    /// Characters for each case, with the cached ones at their price.
    pub cost: f64,
    pub cached: f64,
    pub uncached: f64,
}

impl Score {
    fn of(cases: &[Case], cached_price: f64) -> Self {
        let mut rate = Rate::default();
        cases.iter().for_each(|case| rate.add(case.verdict));
        let mean = |part: fn(&Case) -> usize| {
            cases.iter().map(part).sum::<usize>() as f64 / cases.len().max(1) as f64
        };
        let (cached, uncached) = (mean(|case| case.cached), mean(|case| case.uncached));
        let not_passed = cases
            .iter()
            .filter(|case| !case.has_passed())
            .map(|case| case.scenario.clone())
            .collect();
        Self { rate, not_passed, cost: uncached + cached_price * cached, cached, uncached }
    }
}

/// `on_run` is told of each run, for progress.
pub async fn tune(
    agent: &Agent,
    scenarios: Vec<Scenario>,
    bank: &std::path::Path,
    plan: &Plan,
    jobs: usize,
    on_run: &dyn Fn(),
) -> Result<Tuning> {
    let manifest = &agent.manifest;
    let is_supported = |scenario: &Scenario| scenario.script.lack_of(manifest).is_none();
    let (scenarios, unsupported): (Vec<_>, Vec<_>) = scenarios.into_iter().partition(is_supported);
    let parts = split::deal(&scenarios, plan)?;
    let of = |part: Part| -> Vec<usize> {
        (0..parts.len()).filter(|&case| parts[case] == part).collect()
    };
    let (training, validation, held_out) =
        (of(Part::Training), of(Part::Validation), of(Part::HeldOut));
    let reserve = FINALISTS * validation.len() + HELD_OUT_ROUNDS * held_out.len();
    if plan.budget < reserve + 2 * training.len() {
        return Err(Error::new(Problem::SmallBudget {
            budget: plan.budget,
            needed: reserve + 2 * training.len(),
        }));
    }

    let mut bank = Bank::open(bank)?;
    let mut lab = Lab::open(agent, &scenarios, &parts, &mut bank, plan, jobs, on_run)?;
    let mut search = Search::new(&mut lab, training, plan.budget - reserve);
    let is_out_of_budget = search.run().await?;
    let (solved_after, mut finalists) = (search.solved_after, search.finalists());
    finalists.truncate(FINALISTS);

    lab.limit = plan.budget;
    let mut judged = Vec::new();
    for (config, training) in finalists {
        judged.push((lab.score(&validation, |_| config.clone()).await?, config, training));
    }
    // The finalists stand in the order of their training, which so decides between equals.
    let best = judged.into_iter().min_by_key(|(score, ..)| std::cmp::Reverse(score.rate.passed));
    let (validated, settings, training) = best.expect("the minimal harness was tried");

    let mut scores = indexmap::IndexMap::new();
    if !held_out.is_empty() {
        let adapter = adapt::Adapter::new(&lab.experience, &manifest.knobs, plan.cached_price);
        let adapted = |case: usize| {
            settings
                .clone()
                .into_iter()
                .chain(adapter.changes(&scenarios[case], &settings))
                .collect()
        };
        let adapted: BTreeMap<usize, Config> =
            held_out.iter().map(|&case| (case, adapted(case))).collect();
        scores.insert("stock", lab.score(&held_out, |_| Config::new()).await?);
        scores.insert("minimal", lab.score(&held_out, |_| search::minimal(&manifest.knobs)).await?);
        scores.insert("tuned", lab.score(&held_out, |_| settings.clone()).await?);
        scores.insert("adapted", lab.score(&held_out, |case| adapted[&case].clone()).await?);
    }
    let mut names: BTreeMap<Part, Vec<String>> = BTreeMap::new();
    scenarios.iter().zip(&parts).for_each(|(scenario, part)| {
        names.entry(*part).or_default().push(scenario.name().to_owned())
    });
    let (runs, resumed_runs) = (lab.spent, lab.resumed);
    lab.finish(&settings)?;
    Ok(Tuning {
        version: FormatVersion,
        runs,
        resumed_runs,
        solved_after,
        is_out_of_budget,
        settings,
        training,
        validation: (!validation.is_empty()).then_some(validated),
        held_out: scores,
        scenarios: names,
        unsupported: unsupported.iter().map(|scenario| scenario.name().to_owned()).collect(),
    })
}

impl Lab<'_> {
    async fn score(&mut self, cases: &[usize], config: impl Fn(usize) -> Config) -> Result<Score> {
        let trials: Vec<_> = cases.iter().map(|&case| (case, config(case))).collect();
        match self.run(&trials, &BTreeMap::new()).await {
            Ok(cases) => Ok(Score::of(&cases, self.plan.cached_price)),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::OutOfBudget) => unreachable!("these runs were reserved"),
        }
    }
}
