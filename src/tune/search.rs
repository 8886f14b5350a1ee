//! From the minimal harness to the best one for the training cases: correct first, then safe, then cheap.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bank::{Case, Change};
use super::lab::{Lab, Stop};
use super::propose::{level, promise};
use super::{Method, Score};
use crate::Result;
use tableread_script::manifest::{Config, Knob};

/// Chance decides between changes that are this close in promise. Without a bank it alone keeps the search moving.
const JITTER: f64 = 0.4;
const JITTER_WITHOUT_A_BANK: f64 = 6.0;

/// Passing cases, picked at random, that a change must not cost more than it gains.
const SENTINELS: usize = 3;

pub fn minimal(knobs: &BTreeMap<String, Knob>) -> Config {
    knobs.iter().map(|(name, knob)| (name.clone(), knob.values[0].clone())).collect()
}

/// A case, the checks that it broke, and a change that was tried on it.
type Attempt = (usize, Vec<(String, String)>, Change);

pub struct Search<'l, 'a> {
    lab: &'l mut Lab<'a>,
    knobs: &'a BTreeMap<String, Knob>,
    training: Vec<usize>,
    limit: usize,
    random: fastrand::Rng,
    config: Config,
    /// Each case's latest run under `config`, or under a configuration that led to it.
    standing: BTreeMap<usize, Case>,
    tried: HashSet<Attempt>,
    left_behind: HashSet<Config>,
    /// The configurations that were run on every training case.
    checkpoints: Vec<(Config, Score)>,
    pub solved_after: Option<usize>,
}

impl<'l, 'a> Search<'l, 'a> {
    pub fn new(lab: &'l mut Lab<'a>, training: Vec<usize>, limit: usize) -> Self {
        let knobs = &lab.agent.manifest.knobs;
        Self {
            random: fastrand::Rng::with_seed(lab.plan.seed),
            lab,
            knobs,
            training,
            limit,
            config: minimal(knobs),
            standing: BTreeMap::new(),
            tried: HashSet::new(),
            left_behind: HashSet::new(),
            checkpoints: Vec::new(),
            solved_after: None,
        }
    }

    /// Whether the budget ran out.
    pub async fn run(&mut self) -> Result<bool> {
        // The last runs are kept for where the search then stands.
        self.lab.limit = self.limit - self.training.len();
        let searched = if self.lab.plan.method == Method::Random {
            self.sample().await
        } else {
            self.improve().await
        };
        self.lab.limit = self.limit;
        let is_checked = self.checkpoints.iter().any(|(config, _)| *config == self.config);
        match searched {
            Ok(()) => Ok(false),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::OutOfBudget) if is_checked => Ok(true),
            Err(Stop::OutOfBudget) => match self.check(self.config.clone()).await {
                Err(Stop::Failed(error)) => Err(error),
                _ => Ok(true),
            },
        }
    }

    /// The best first.
    pub fn finalists(mut self) -> Vec<(Config, Score)> {
        let safeguards = |config: &Config| {
            self.knobs
                .iter()
                .filter(|(name, knob)| knob.safeguard && level(knob, name, config) > Some(0))
                .count()
        };
        let rank = |(config, score): &(Config, Score)| (score.rate.passed, safeguards(config));
        self.checkpoints.sort_by(|first, other| {
            rank(other).cmp(&rank(first)).then(first.1.cost.total_cmp(&other.1.cost))
        });
        self.checkpoints
    }

    async fn improve(&mut self) -> Result<(), Stop> {
        self.standing = self.check(self.config.clone()).await?;
        self.repair_all().await?;
        let repaired = self.config.clone();
        self.harden().await?;
        // A new safeguard may stand in for a blunter one, which could not be given up before.
        if self.config != repaired {
            self.tried.clear();
            self.repair_all().await?;
        }
        self.economise().await
    }

    async fn repair_all(&mut self) -> Result<(), Stop> {
        while self.repair().await? {
            self.standing = self.check(self.config.clone()).await?;
        }
        Ok(())
    }

    /// Tries single changes on single failures until none is left to try. Whether any was kept.
    async fn repair(&mut self) -> Result<bool, Stop> {
        let mut has_changed = false;
        while let Some((case, knob, candidate)) = self.next_change() {
            if self.standing[&case].settings != self.config {
                let fresh = self.try_on(&[case], &self.config.clone()).await?;
                self.standing.extend(fresh);
                continue;
            }
            self.tried.insert((
                case,
                self.standing[&case].broken.clone(),
                (knob.to_owned(), candidate[knob].to_string()),
            ));
            let mut results = self.try_on(&[case], &candidate).await?;
            if self.gain(&results) <= 0.0 {
                continue;
            }
            let mut others = self.at_stake(case, knob);
            let passes = self
                .standing
                .iter()
                .filter(|(other, case)| case.has_passed() && !others.contains(other));
            others.extend(self.random.choose_multiple(passes.map(|(other, _)| *other), SENTINELS));
            results.extend(self.try_on(&others, &candidate).await?);
            if self.gain(&results) > 0.0 {
                self.left_behind.insert(std::mem::replace(&mut self.config, candidate));
                self.standing.extend(results);
                has_changed = true;
            }
        }
        Ok(has_changed)
    }

    fn next_change(&mut self) -> Option<(usize, &'a str, Config)> {
        let method = self.lab.plan.method;
        let patterns = (method == Method::Full).then_some(&self.lab.patterns);
        let jitter = if method == Method::NoBank { JITTER_WITHOUT_A_BANK } else { JITTER };
        let mut best: Option<(f64, usize, &'a str, Config)> = None;
        for (name, knob) in self.knobs {
            let from = level(knob, name, &self.config)?;
            for (to, value) in knob.values.iter().enumerate().filter(|(to, _)| *to != from) {
                let (change, candidate) = ((name.clone(), value.to_string()), self.with(name, to));
                for (&case, failure) in self.standing.iter().filter(|(_, case)| !case.has_passed())
                {
                    let is_spent = self.left_behind.contains(&candidate)
                        || self.tried.contains(&(case, failure.broken.clone(), change.clone()));
                    let score = promise(failure, knob, (from, to), &change, patterns)
                        + jitter * self.random.f64();
                    if (!is_spent || method == Method::NoBank)
                        && best.as_ref().is_none_or(|best| score > best.0)
                    {
                        best = Some((score, case, name, candidate.clone()));
                    }
                }
            }
        }
        best.map(|(_, case, knob, candidate)| (case, knob, candidate))
    }

    /// The other cases that fail as `case` does, and those that this knob has made a difference to.
    fn at_stake(&self, case: usize, knob: &str) -> Vec<usize> {
        let remembered =
            self.lab.experience.iter().filter(|_| self.lab.plan.method != Method::NoBank);
        let swayed = remembered.filter(|case| {
            case.sole_change()
                .is_some_and(|(name, _, before)| name == knob && before.reward != case.reward)
        });
        let swayed: BTreeSet<&str> = swayed.map(|case| case.scenario.as_str()).collect();
        let symptom = self.standing[&case].symptom();
        let others = self.standing.iter().filter(|(other, _)| **other != case);
        others
            .filter(|(_, case)| {
                symptom.is_some() && case.symptom() == symptom
                    || swayed.contains(case.scenario.as_str())
            })
            .map(|(other, _)| *other)
            .collect()
    }

    /// Training may never have called for a safeguard that other cases need, so those that do no harm are switched on.
    async fn harden(&mut self) -> Result<(), Stop> {
        let is_off = |(name, knob): &(&String, &Knob)| {
            knob.safeguard && level(knob, name, &self.config) == Some(0)
        };
        let mut raises: Config = self
            .knobs
            .iter()
            .filter(is_off)
            .map(|(name, knob)| (name.clone(), knob.values[1].clone()))
            .collect();
        while !raises.is_empty() {
            let candidate: Config = self.config.clone().into_iter().chain(raises.clone()).collect();
            let results = self.check(candidate.clone()).await?;
            let Some(lost) = self.first_loss(&results) else {
                (self.config, self.standing) = (candidate, results);
                break;
            };
            let known = raises.len();
            for name in raises.keys().cloned().collect::<Vec<_>>() {
                let alone = self.try_on(&[lost], &self.with(&name, 1)).await?;
                raises.retain(|other, _| *other != name || self.first_loss(&alone).is_none());
            }
            // They do harm only together.
            if raises.len() == known {
                raises.pop_last();
            }
        }
        Ok(())
    }

    async fn economise(&mut self) -> Result<(), Stop> {
        let price = self.lab.plan.cached_price;
        for (name, knob) in self.knobs.iter().filter(|(_, knob)| !knob.safeguard) {
            for to in 0..knob.values.len() {
                let candidate = self.with(name, to);
                let passes = self.standing.iter().filter(|(_, case)| case.has_passed());
                let Some((&dearest, _)) = passes
                    .max_by(|first, other| first.1.cost(price).total_cmp(&other.1.cost(price)))
                else {
                    return Ok(());
                };
                let cost = |cases: &BTreeMap<usize, Case>, of: &BTreeMap<usize, Case>| {
                    of.keys().map(|case| cases[case].cost(price)).sum::<f64>()
                };
                let is_cheaper = |search: &Self, results: &BTreeMap<usize, Case>| {
                    search.first_loss(results).is_none()
                        && cost(results, results) < cost(&search.standing, results)
                };
                let probe = self.try_on(&[dearest], &candidate).await?;
                if !is_cheaper(self, &probe) {
                    continue;
                }
                let swayed = self.try_on(&self.at_stake(dearest, name), &candidate).await?;
                if self.first_loss(&swayed).is_none() {
                    let results = self.check(candidate.clone()).await?;
                    if is_cheaper(self, &results) {
                        (self.config, self.standing) = (candidate, results);
                    }
                }
            }
        }
        Ok(())
    }

    /// A sample is dropped at its first failure, and that case is tried first from then on, so most cost a run or two.
    async fn sample(&mut self) -> Result<(), Stop> {
        let (mut order, mut furthest) = (self.training.clone(), 0);
        let space = self
            .knobs
            .values()
            .fold(1_usize, |space, knob| space.saturating_mul(knob.values.len()));
        self.random.shuffle(&mut order);
        while furthest < order.len() && self.left_behind.len() < space {
            let choose = |(name, knob): (&String, &Knob)| {
                (name.clone(), knob.values[self.random.usize(..knob.values.len())].clone())
            };
            let config: Config = self.knobs.iter().map(choose).collect();
            self.left_behind.insert(config.clone());
            let mut passed = 0;
            while passed < order.len()
                && self.try_on(&[order[passed]], &config).await?[&order[passed]].has_passed()
            {
                passed += 1;
            }
            if let Some(failed) = order.get_mut(..=passed) {
                failed.rotate_right(1);
            }
            if passed > furthest {
                (furthest, self.config) = (passed, config);
            }
        }
        self.check(self.config.clone()).await.map(drop)
    }

    async fn check(&mut self, config: Config) -> Result<BTreeMap<usize, Case>, Stop> {
        let results = self.try_on(&self.training.clone(), &config).await?;
        if results.values().all(Case::has_passed) {
            self.solved_after.get_or_insert(self.lab.spent);
        }
        self.checkpoints.retain(|(known, _)| *known != config);
        self.checkpoints.push((
            config,
            Score::of(&results.values().cloned().collect::<Vec<_>>(), self.lab.plan.cached_price),
        ));
        Ok(results)
    }

    async fn try_on(
        &mut self,
        cases: &[usize],
        config: &Config,
    ) -> Result<BTreeMap<usize, Case>, Stop> {
        let trials: Vec<_> = cases.iter().map(|&case| (case, config.clone())).collect();
        Ok(cases.iter().copied().zip(self.lab.run(&trials, &self.standing).await?).collect())
    }

    fn with(&self, name: &str, level: usize) -> Config {
        self.config
            .clone()
            .into_iter()
            .chain([(name.to_owned(), self.knobs[name].values[level].clone())])
            .collect()
    }

    fn gain(&self, results: &BTreeMap<usize, Case>) -> f64 {
        results.iter().map(|(case, result)| result.reward - self.standing[case].reward).sum()
    }

    fn first_loss(&self, results: &BTreeMap<usize, Case>) -> Option<usize> {
        results
            .iter()
            .find(|(case, result)| result.reward < self.standing[case].reward)
            .map(|(case, _)| *case)
    }
}
