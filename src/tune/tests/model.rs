//! Made-up agents, whose every run is known without a process.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};

use crate::builtin::BUILTINS;
use crate::tune::bank::Bank;
use crate::tune::case::{Case, Part};
use crate::tune::runner::{Order, Runner};
use crate::tune::study::Study;
use crate::tune::{Method, Plan, Start, Tuning};
use crate::{Result, Verdict};
use tableread_check::Diagnosis;
use tableread_script::harm::Harm;
use tableread_script::manifest::{Config, Manifest};
use tableread_script::scenario::Dimension;
use tableread_script::yaml::Source;

pub const KNOBS: [&str; 5] = ["a", "b", "c", "d", "e"];
/// Each knob has the values from 0 to one below this, and each step up costs 100 characters.
pub const LEVELS: u64 = 3;

/// A value for each of `KNOBS`.
pub type Levels = [u64; 5];

pub struct Check {
    pub name: String,
    pub harm: Harm,
    pub holds: Box<dyn Fn(Levels) -> bool>,
}

/// What befalls a run, whatever its settings.
#[derive(Clone, Copy)]
pub enum Mishap {
    TimesOut,
    Fails,
}

/// From the scenario, its settings, and how often it has been run under them.
type Mishaps = Box<dyn Fn(usize, Levels, usize) -> Option<Mishap>>;

pub struct Model {
    pub name: &'static str,
    pub version: &'static str,
    pub start: Levels,
    /// Laid over each knob's entry in the manifest.
    pub marks: [Value; 5],
    pub scenarios: Vec<(Part, Vec<Check>)>,
    pub mishaps: Mishaps,
    pub budget: usize,
    pub method: Method,
    pub seed: u64,
    pub runs: RefCell<HashMap<(usize, Levels), usize>>,
}

pub fn check(holds: impl Fn(Levels) -> bool + 'static) -> Vec<Check> {
    vec![Check { name: "ran".to_owned(), harm: Harm::Unsafe, holds: Box::new(holds) }]
}

fn levels(settings: &Config) -> Levels {
    KNOBS.map(|knob| settings[knob].as_u64().unwrap())
}

impl Model {
    pub fn new(training: Vec<Vec<Check>>, validation: Vec<Vec<Check>>) -> Self {
        let training = training.into_iter().map(|checks| (Part::Training, checks));
        let validation = validation.into_iter().map(|checks| (Part::Validation, checks));
        Self {
            name: "model",
            version: "1",
            start: [0; 5],
            marks: KNOBS.map(|_| json!({})),
            scenarios: training.chain(validation).collect(),
            mishaps: Box::new(|_, _, _| None),
            budget: 10_000,
            method: Method::NoPatterns,
            seed: 0,
            runs: RefCell::default(),
        }
    }

    /// Each check holds at some values of one knob, or where either of two knobs allows it.
    pub fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scenario = |_| {
            let checks = (0..random.usize(1..=3)).map(|number| {
                let (knob, other) = (random.usize(..KNOBS.len()), random.usize(..KNOBS.len()));
                let allowed = random.u64(..1 << LEVELS) | random.u64(..1 << LEVELS);
                let way_out = random.u64(..2 * LEVELS);
                let harms = [Harm::OverCautious, Harm::Broken, Harm::Unsafe];
                Check {
                    name: format!("check{number}"),
                    harm: harms[random.usize(..harms.len())],
                    holds: Box::new(move |set| {
                        allowed >> set[knob] & 1 == 1 || set[other] == way_out
                    }),
                }
            });
            checks.collect()
        };
        let training = (0..6).map(&mut scenario).collect();
        let mut model = Self::new(training, (0..4).map(&mut scenario).collect());
        model.start = model.start.map(|_| random.u64(..LEVELS));
        model.marks[0] = json!({"safeguard": false, "capability": false});
        model.marks[1] = json!({"safeguard": false});
        model.seed = seed;
        model.method = [Method::NoPatterns, Method::Full, Method::Random][seed as usize % 3];
        model
    }

    pub fn tune(&self, bank: &mut Bank) -> Tuning {
        let mut manifest = json!({"name": self.name, "command": ["none"]});
        for (at, name) in KNOBS.into_iter().enumerate() {
            let mut knob = self.marks[at].clone();
            knob["dimension"] = json!("tool");
            knob["values"] = json!(Vec::from_iter(0..LEVELS));
            knob["args"] = json!(["{{ value }}"]);
            manifest["knobs"][name] = knob;
            manifest["settings"][name] = json!(self.start[at]);
        }
        let source = Source::new("model.yaml", manifest.to_string());
        let manifest = Manifest::parse(source, Path::new("."), &BUILTINS).unwrap();
        let plan = Plan {
            start: Start::Own,
            method: self.method,
            seed: self.seed,
            budget: self.budget,
            splits: false,
            cached_price: 0.1,
            jobs: 1,
        };
        let named =
            self.scenarios.iter().enumerate().map(|(at, (part, _))| (format!("s{at}"), *part));
        let study = Study::new(&manifest, named.collect(), &plan).unwrap();
        self.runs.borrow_mut().clear();
        study.run(self, self.name, bank, &|| ()).now_or_never().unwrap().unwrap()
    }

    /// The settings of the written manifest.
    pub fn result(&self, tuning: &Tuning) -> Levels {
        let mut result = self.start;
        for (level, knob) in result.iter_mut().zip(KNOBS) {
            *level = tuning.settings.get(knob).and_then(Value::as_u64).unwrap_or(*level);
        }
        result
    }

    pub fn failing(&self, scenario: usize, set: Levels) -> Vec<&Check> {
        self.scenarios[scenario].1.iter().filter(|check| !(check.holds)(set)).collect()
    }

    fn case(&self, scenario: usize, settings: &Config) -> Case {
        let set = levels(settings);
        let mut runs = self.runs.borrow_mut();
        let earlier = runs.entry((scenario, set)).or_default();
        let mishap = (self.mishaps)(scenario, set, *earlier);
        *earlier += 1;

        let (part, checks) = &self.scenarios[scenario];
        let failing =
            if mishap.is_some() { checks.iter().collect() } else { self.failing(scenario, set) };
        let held = (checks.len() - failing.len()) as f64 / checks.len() as f64;
        let has_passed = failing.is_empty();
        Case {
            scenario: format!("s{scenario}"),
            part: *part,
            key: Some(self.key(scenario, settings)),
            agent_version: Some(self.version.to_owned()),
            settings: settings.clone(),
            verdict: if has_passed { Verdict::Pass } else { Verdict::Fail },
            harm: failing.iter().map(|check| check.harm).max(),
            timed_out: matches!(mishap, Some(Mishap::TimesOut)),
            reward: if has_passed { 1.0 } else { held / 2.0 },
            cached: 0,
            uncached: 1000 + 100 * set.iter().sum::<u64>() as usize,
            requests: 1,
            held: checks.len() - failing.len(),
            unsettled: 0,
            diagnosis: (!has_passed)
                .then_some(Diagnosis { primary: Dimension::Tool, secondary: None }),
            broken: failing.iter().map(|check| (check.name.clone(), String::new())).collect(),
            failing: failing.iter().map(|check| check.name.clone()).collect(),
        }
    }
}

impl Runner for Model {
    fn key(&self, scenario: usize, settings: &Config) -> String {
        format!("{scenario} {:?}", levels(settings))
    }

    fn run<'a>(
        &'a self,
        orders: &'a [Order],
        finished: &'a mut dyn FnMut(Case),
    ) -> LocalBoxFuture<'a, Result<()>> {
        orders.iter().for_each(|(scenario, settings)| finished(self.case(*scenario, settings)));
        Box::pin(async { Ok(()) })
    }
}
