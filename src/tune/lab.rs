//! Runs cases under configurations, within a budget, and banks each as it ends.
//!
//! A search is a function of its plan and of what its runs show. So an interrupted one resumes by starting over,
//! with the bank in the place of the runs that it had made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;

use super::bank::{Bank, Case, Part};
use super::patterns::Patterns;
use super::{Method, Plan, adapt};
use crate::error::Problem;
use crate::{Agent, Error, Result, Scenario, Verdict, run};
use tableread_script::manifest::Config;

pub enum Stop {
    OutOfBudget,
    Failed(Error),
}

/// A scenario's name and a configuration.
type Key = (String, Config);

pub struct Lab<'a> {
    pub agent: &'a Agent,
    pub plan: &'a Plan,
    jobs: usize,
    pub limit: usize,
    pub spent: usize,
    pub resumed: usize,
    /// This search's training runs, after those of earlier ones on the same cases.
    pub experience: Vec<Case>,
    pub patterns: Patterns,
    scenarios: &'a [Scenario],
    parts: &'a [Part],
    bank: &'a mut Bank,
    banked: HashMap<Key, Case>,
    /// What this search has paid for.
    paid: HashSet<Key>,
    on_run: &'a dyn Fn(),
}

impl<'a> Lab<'a> {
    pub fn open(
        agent: &'a Agent,
        scenarios: &'a [Scenario],
        parts: &'a [Part],
        bank: &'a mut Bank,
        plan: &'a Plan,
        jobs: usize,
        on_run: &'a dyn Fn(),
    ) -> Result<Self> {
        let inputs = scenarios.iter().map(|Scenario { script, settings, .. }| {
            (
                &script.name,
                script.plays[0].place.text(),
                &settings.params,
                settings.runs,
                settings.live.as_ref().map(|live| live.arguments()),
            )
        });
        let inputs = (format!("{plan:?}{:?}", agent.manifest), inputs.collect::<Vec<_>>());
        let banked = bank.begin(
            &agent.manifest.name,
            format!("{:016x}", foldhash::quality::FixedState::default().hash_one(inputs)),
        )?;

        // An earlier search may have trained on what this one holds out.
        let trains_on = |case: &&Case| {
            scenarios
                .iter()
                .zip(parts)
                .any(|(scenario, part)| scenario.name() == case.scenario && *part == Part::Training)
        };
        let earlier =
            bank.searches.iter().rev().skip(1).filter(|search| search.agent == agent.manifest.name);
        let earlier = earlier
            .flat_map(|search| &search.cases)
            .filter(|case| case.part == Part::Training && plan.method != Method::NoBank);
        let experience: Vec<Case> = earlier.filter(trains_on).cloned().collect();
        Ok(Self {
            agent,
            plan,
            jobs,
            limit: plan.budget,
            spent: 0,
            resumed: 0,
            patterns: Patterns::distil(&experience),
            experience,
            scenarios,
            parts,
            bank,
            banked: banked
                .into_iter()
                .map(|case| ((case.scenario.clone(), case.settings.clone()), case))
                .collect(),
            paid: HashSet::new(),
            on_run,
        })
    }

    pub fn name(&self, case: usize) -> &str {
        self.scenarios[case].name()
    }

    /// `standing` is what each case is compared with. Either all trials are run, or none.
    pub async fn run(
        &mut self,
        trials: &[(usize, Config)],
        standing: &BTreeMap<usize, Case>,
    ) -> Result<Vec<Case>, Stop> {
        let keys: Vec<Key> = trials
            .iter()
            .map(|(case, config)| (self.name(*case).to_owned(), config.clone()))
            .collect();
        // Without a bank, what has been run is forgotten, and is paid for again.
        let is_due = |key: &&Key| self.plan.method == Method::NoBank || !self.paid.contains(*key);
        let due: Vec<&Key> = keys.iter().filter(is_due).collect();
        if self.spent + due.len() > self.limit {
            return Err(Stop::OutOfBudget);
        }
        self.spent += due.len();
        self.resumed += due
            .iter()
            .filter(|key| self.banked.contains_key(**key) && !self.paid.contains(**key))
            .count();
        let fresh: Vec<_> = trials
            .iter()
            .zip(&keys)
            .filter(|(_, key)| !self.banked.contains_key(*key))
            .map(|(trial, _)| trial)
            .collect();
        (fresh.len()..due.len()).for_each(|_| (self.on_run)());
        self.run_fresh(&fresh, standing).await.map_err(Stop::Failed)?;
        for key in due.into_iter().filter(|key| self.paid.insert((*key).clone())) {
            if self.banked[key].part == Part::Training {
                self.patterns.learn(&self.banked[key]);
                self.experience.push(self.banked[key].clone());
            }
        }
        Ok(keys.iter().map(|key| self.banked[key].clone()).collect())
    }

    async fn run_fresh(
        &mut self,
        trials: &[&(usize, Config)],
        standing: &BTreeMap<usize, Case>,
    ) -> Result<()> {
        let configured = trials.iter().map(|(case, config)| {
            let mut scenario = self.scenarios[*case].clone();
            scenario.settings.knobs = config.clone();
            scenario
        });
        let scenarios: Vec<Scenario> = configured.collect();
        let (mut trials, mut stored) = (trials.iter(), Ok(()));
        let outcomes = run::all(&scenarios, self.agent, self.jobs, |outcome| {
            let (case, config) = trials.next().expect("outcomes come in order");
            // Set-up that fails before anything has worked is the user's to mend, and nothing to learn from.
            if outcome.verdict() == Verdict::Error && self.banked.is_empty() {
                stored = Err(Error::new(Problem::NotRun(Box::new(outcome.result.clone()))));
            } else if stored.is_ok() {
                let given = adapt::given(&self.scenarios[*case]);
                let case = Case::new(
                    &outcome.result,
                    self.parts[*case],
                    given,
                    config.clone(),
                    standing.get(case),
                );
                self.banked.insert((case.scenario.clone(), config.clone()), case.clone());
                stored = self.bank.add_case(case);
            }
            (self.on_run)();
        });
        drop(outcomes.await);
        stored
    }

    pub fn finish(self, settings: &Config) -> Result<()> {
        self.bank.finish(settings)
    }
}
