//! The experience bank: one JSON record a line, only ever added to, so that a kill loses at most its last line.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Cause, Problem};
use crate::{Error, Result, Verdict};
use tableread_check::Diagnosis;
use tableread_report::ScenarioResult;
use tableread_script::manifest::Config;
use tableread_script::scenario::Dimension;
use tableread_script::shape::FormatVersion;

const MAX_BYTES: u64 = 1 << 30;
/// How every bank starts.
pub const MARK: &str = r#"{"bank":"#;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    Bank {
        version: FormatVersion,
    },
    /// The cases after it are its own. `key` stands for all that must be the same for it to be resumed.
    Search {
        agent: String,
        key: String,
    },
    Case(Box<Case>),
    Finished {
        settings: Config,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Training,
    Validation,
    HeldOut,
}

/// One scenario under one configuration.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub scenario: String,
    pub part: Part,
    /// The words of what the agent was given: its first prompt and its tools' names.
    pub given: Vec<String>,
    pub settings: Config,
    /// How the scenario had stood before, and what has changed since.
    pub before: Option<Before>,
    pub verdict: Verdict,
    /// 1 for a pass, and otherwise half of the share of checks that held.
    pub reward: f64,
    /// Characters.
    pub cached: usize,
    pub uncached: usize,
    pub requests: usize,
    pub diagnosis: Option<Diagnosis>,
    /// The checks that broke, with their messages.
    pub broken: Vec<(String, String)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Before {
    pub reward: f64,
    pub symptom: Option<Symptom>,
    /// The knobs that differ now, with their values then.
    pub changed: Config,
}

/// What failures that are alike have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symptom {
    pub dimension: Dimension,
    pub check: String,
}

/// One knob at one value, which is JSON.
pub type Change = (String, String);

#[derive(Debug, Clone)]
pub struct Search {
    pub agent: String,
    pub key: String,
    pub cases: Vec<Case>,
    pub winner: Option<Config>,
}

pub struct Bank {
    pub searches: Vec<Search>,
    path: PathBuf,
    /// Locked, if the bank is open to be added to.
    file: Option<File>,
}

impl Symptom {
    pub fn of(result: &ScenarioResult) -> Option<Self> {
        let check = result.checks.iter().find(|check| check.verdict == result.verdict)?;
        Some(Self { dimension: result.diagnosis?.primary, check: check.check.clone() })
    }
}

impl Case {
    pub fn new(
        result: &ScenarioResult,
        part: Part,
        given: Vec<String>,
        settings: Config,
        earlier: Option<&Self>,
    ) -> Self {
        let held = result.checks.iter().filter(|check| check.verdict == Verdict::Pass).count();
        let broken = result
            .checks
            .iter()
            .filter(|check| check.verdict == result.verdict && check.verdict != Verdict::Pass);
        let cost = result.cost.clone().unwrap_or_default();
        let before = earlier.map(|earlier| {
            let changed = earlier
                .settings
                .clone()
                .into_iter()
                .filter(|(name, value)| settings.get(name) != Some(value));
            Before {
                reward: earlier.reward,
                symptom: earlier.symptom(),
                changed: changed.collect(),
            }
        });
        Self {
            scenario: result.scenario.clone(),
            part,
            given,
            settings,
            before,
            verdict: result.verdict,
            // In hundredths, which read back from the file exactly.
            reward: if result.verdict == Verdict::Pass {
                1.0
            } else {
                (50 * held / result.checks.len().max(1)) as f64 / 100.0
            },
            cached: cost.total.cached,
            uncached: cost.total.total() - cost.total.cached,
            requests: cost.calls.len(),
            diagnosis: result.diagnosis,
            broken: broken
                .map(|check| {
                    (check.check.clone(), tableread_base::text::excerpt(&check.message, 200))
                })
                .collect(),
        }
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    pub fn symptom(&self) -> Option<Symptom> {
        Some(Symptom { dimension: self.diagnosis?.primary, check: self.broken.first()?.0.clone() })
    }

    pub fn cost(&self, cached_price: f64) -> f64 {
        self.uncached as f64 + cached_price * self.cached as f64
    }

    /// The one knob that has changed since `before`, and its value now. Of several, none can get the credit.
    pub fn sole_change(&self) -> Option<(&String, &Value, &Before)> {
        let before = self.before.as_ref().filter(|before| before.changed.len() == 1)?;
        let (name, value) = self.settings.get_key_value(before.changed.keys().next()?)?;
        Some((name, value, before))
    }
}

impl Bank {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::load(path, None)?.0)
    }

    /// Makes the file if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error: io::Error| unusable(path, error);
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(failed)?;
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        tableread_os::try_lock(&file)
            .map_err(|_| Error::new(Problem::BankInUse(path.to_owned())))?;
        let (mut bank, whole) = Self::load(path, Some(file))?;
        bank.file.iter().try_for_each(|file| file.set_len(whole as u64)).map_err(failed)?;
        if whole == 0 {
            bank.add(Record::Bank { version: FormatVersion })?;
        }
        Ok(bank)
    }

    /// Also gives the length of its whole lines.
    fn load(path: &Path, file: Option<File>) -> Result<(Self, usize)> {
        let known = path.metadata().map_err(|error| unusable(path, error))?;
        if !known.is_file() || known.len() > MAX_BYTES {
            return Err(unusable(path, format!("it is no file of up to {} MiB", MAX_BYTES >> 20)));
        }
        let bytes = fs::read(path).map_err(|error| unusable(path, error))?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let text = str::from_utf8(&bytes[..whole])
            .map_err(|error| unusable(path, error))?
            .trim_start_matches('\u{feff}');
        let mut bank = Self { searches: Vec::new(), path: path.to_owned(), file };
        let mut lines =
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
        if !bytes.is_empty() && lines.peek().is_none_or(|(_, line)| !line.starts_with(MARK)) {
            return Err(unusable(path, "it does not start as a bank does"));
        }
        for (number, line) in lines {
            bank.take(
                serde_json::from_str(line)
                    .map_err(|error| unusable(path, format!("line {number}: {error}")))?,
            );
        }
        Ok((bank, whole))
    }

    /// What an unfinished search with this key has done so far. Only the last search can be resumed.
    pub fn begin(&mut self, agent: &str, key: String) -> Result<Vec<Case>> {
        match self.searches.last().filter(|last| last.winner.is_none() && last.key == key) {
            Some(last) => Ok(last.cases.clone()),
            None => self.add(Record::Search { agent: agent.to_owned(), key }).map(|()| Vec::new()),
        }
    }

    pub fn add_case(&mut self, case: Case) -> Result<()> {
        self.add(Record::Case(Box::new(case)))
    }

    pub fn finish(&mut self, settings: &Config) -> Result<()> {
        self.add(Record::Finished { settings: settings.clone() })
    }

    /// What may be learnt from. Validation and held-out cases never are.
    pub fn training_cases(&self) -> impl Iterator<Item = &Case> {
        self.searches
            .iter()
            .flat_map(|search| &search.cases)
            .filter(|case| case.part == Part::Training)
    }

    fn add(&mut self, record: Record) -> Result<()> {
        let line = serde_json::to_string(&record).expect("records have only text keys") + "\n";
        self.file
            .iter_mut()
            .try_for_each(|file| file.write_all(line.as_bytes()))
            .map_err(|error| unusable(&self.path, error))?;
        self.take(record);
        Ok(())
    }

    fn take(&mut self, record: Record) {
        match (record, self.searches.last_mut()) {
            (Record::Search { agent, key }, _) => {
                self.searches.push(Search { agent, key, cases: Vec::new(), winner: None })
            }
            (Record::Case(case), Some(search)) => search.cases.push(*case),
            (Record::Finished { settings }, Some(search)) => search.winner = Some(settings),
            _ => {}
        }
    }
}

fn unusable(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::new(Problem::UnusableBank { path: path.to_owned(), cause: cause.into() })
}
