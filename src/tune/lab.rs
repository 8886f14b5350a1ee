//! Gives a search its runs: within the budget, from the bank where that is sound, and each new one
//! banked as it ends.
//!
//! A search is a function of its plan and of what its runs show. So an interrupted one resumes by
//! starting over, with the bank in the place of the runs that it had made.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::bank::Bank;
use super::case::Case;
use super::patterns::Trial;
use super::runner::{Order, Runner};
use crate::Error;
use tableread_script::manifest::Config;

pub enum Stop {
    OutOfBudget,
    /// A fresh run has contradicted the bank, so all that was concluded from it is void.
    Stale,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Which earlier run may stand in for a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Any,
    /// One that this process has made.
    Own,
    Never,
}

pub struct Lab<'a> {
    runner: &'a dyn Runner,
    bank: &'a mut Bank,
    on_run: &'a dyn Fn(),
    /// The most runs, made or taken from the bank.
    pub limit: usize,
    made: usize,
    /// By key, as are `banked` and `reused`.
    own: HashMap<String, Case>,
    banked: HashMap<String, Case>,
    reused: HashSet<String>,
    pub was_stale: bool,
}

impl<'a> Lab<'a> {
    pub fn new(
        runner: &'a dyn Runner,
        bank: &'a mut Bank,
        banked: HashMap<String, Case>,
        on_run: &'a dyn Fn(),
    ) -> Self {
        Self {
            runner,
            bank,
            on_run,
            limit: 0,
            made: 0,
            own: HashMap::new(),
            banked,
            reused: HashSet::new(),
            was_stale: false,
        }
    }

    pub fn spent(&self) -> usize {
        self.made + self.reused.len()
    }

    pub fn reused(&self) -> usize {
        self.reused.len()
    }

    pub async fn one(
        &mut self,
        scenario: usize,
        settings: &Config,
        reuse: Reuse,
    ) -> Result<Case, Stop> {
        Ok(self.run(&[scenario], settings, reuse).await?.remove(0))
    }

    pub async fn run(
        &mut self,
        scenarios: &[usize],
        settings: &Config,
        reuse: Reuse,
    ) -> Result<Vec<Case>, Stop> {
        let orders = scenarios.iter().map(|&scenario| (scenario, settings.clone()));
        self.run_each(&Vec::from_iter(orders), reuse).await
    }

    /// They run side by side, which is far quicker than one by one, since a play mostly waits.
    pub async fn run_each(&mut self, orders: &[Order], reuse: Reuse) -> Result<Vec<Case>, Stop> {
        // Only a run tells which version the agent is.
        if self.own.is_empty() && !self.banked.is_empty() && !orders.is_empty() {
            self.make(&orders[..1]).await?;
        }
        let keys: Vec<String> = orders
            .iter()
            .map(|(scenario, settings)| self.runner.key(*scenario, settings))
            .collect();
        let (mut to_make, mut to_take) = (IndexMap::new(), HashSet::new());
        for (order, key) in orders.iter().zip(&keys) {
            if reuse != Reuse::Never && self.own.contains_key(key) {
                continue;
            }
            if reuse != Reuse::Any || !self.banked.contains_key(key) {
                to_make.insert(key, order.clone());
            } else if !self.reused.contains(key) {
                to_take.insert(key.clone());
            }
        }
        if self.spent() + to_make.len() + to_take.len() > self.limit {
            return Err(Stop::OutOfBudget);
        }
        to_take.iter().for_each(|_| (self.on_run)());
        self.reused.extend(to_take);
        self.make(&Vec::from_iter(to_make.into_values())).await?;
        let cases = orders.iter().zip(&keys).map(|((_, settings), key)| {
            let case = self.own.get(key).unwrap_or_else(|| &self.banked[key]);
            Case { settings: settings.clone(), ..case.clone() }
        });
        Ok(cases.collect())
    }

    pub fn record(&mut self, trial: Trial) -> Result<(), Stop> {
        Ok(self.bank.add_trial(trial)?)
    }

    /// A run that is no evidence is made once more, and counts once.
    async fn make(&mut self, orders: &[Order]) -> Result<(), Stop> {
        let mut cases = self.play(orders, self.on_run).await?;
        let doubtful = orders.iter().zip(&cases).filter(|(_, case)| !case.is_evidence());
        let again: Vec<Order> = doubtful.map(|(order, _)| order.clone()).collect();
        cases.extend(self.play(&again, &|| ()).await?);
        self.made += orders.len();

        let mut is_contradicted = false;
        for case in cases {
            let key = case.key.clone().expect("a new run has a key");
            if self.own.is_empty() {
                self.banked.retain(|_, banked| banked.agent_version == case.agent_version);
            }
            is_contradicted |= case.is_evidence()
                && self.banked.get(&key).is_some_and(|banked| !banked.agrees_with(&case));
            self.own.insert(key, case);
        }
        if !is_contradicted {
            return Ok(());
        }
        self.was_stale = true;
        self.banked.clear();
        self.reused.clear();
        self.bank.mark_stale()?;
        Err(Stop::Stale)
    }

    async fn play(&mut self, orders: &[Order], on_run: &dyn Fn()) -> Result<Vec<Case>, Stop> {
        let (mut cases, mut stored) = (Vec::new(), Ok(()));
        let mut finished = |case: Case| {
            if stored.is_ok() {
                stored = self.bank.add_case(case.clone());
            }
            cases.push(case);
            on_run();
        };
        self.runner.run(orders, &mut finished).await?;
        stored?;
        Ok(cases)
    }
}
