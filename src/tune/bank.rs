//! The experience bank: one JSON record a line, only ever added to, so that a kill loses at most
//! its last line.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::case::{Case, Part, Symptom};
use super::patterns::{Effect, Trial};
use crate::error::{Cause, Problem};
use crate::{Error, Result};
use tableread_script::manifest::Config;

const FORMAT: u32 = 2;
const MAX_BYTES: u64 = 1 << 30;
/// How every bank starts.
pub const MARK: &str = r#"{"bank":"#;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    /// The format of the records after it.
    Bank {
        version: u32,
    },
    /// The records after it are its own. `key` is the agent's fingerprint.
    Search {
        agent: String,
        key: String,
    },
    Case(Box<StoredCase>),
    Trial(Trial),
    /// The agent behind this search's fingerprint no longer does what the runs so far show.
    Stale {},
    Finished {
        settings: Config,
    },
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredCase {
    #[serde(flatten)]
    case: Case,
    #[serde(default, skip_serializing)]
    before: Option<Before>,
}

/// Format 1 has no trials. Each of its cases says how the scenario had stood.
#[derive(Debug, Deserialize)]
struct Before {
    reward: f64,
    symptom: Option<Symptom>,
    /// The knobs that differ, with their values then.
    changed: Config,
}

#[derive(Debug, Default)]
pub struct Search {
    pub agent: String,
    pub key: String,
    pub cases: Vec<Case>,
    pub trials: Vec<Trial>,
    pub winner: Option<Config>,
    /// How many of `cases` were found to be stale.
    stale: usize,
}

#[derive(Default)]
pub struct Bank {
    pub searches: Vec<Search>,
    format: u32,
    path: PathBuf,
    /// Locked, if the bank is open to be added to.
    file: Option<File>,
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
        if bank.format != FORMAT {
            bank.add(Record::Bank { version: FORMAT })?;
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
        let mut bank = Self { path: path.to_owned(), file, ..Self::default() };
        let mut lines =
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
        if !bytes.is_empty() && lines.peek().is_none_or(|(_, line)| !line.starts_with(MARK)) {
            return Err(unusable(path, "it does not start as a bank does"));
        }
        for (number, line) in lines {
            let record = serde_json::from_str(line)
                .map_err(|error| unusable(path, format!("line {number}: {error}")))?;
            bank.take(record);
            if !(1..=FORMAT).contains(&bank.format) {
                let cause = format!(
                    "line {number}: this release reads formats 1 to {FORMAT}, not {}",
                    bank.format
                );
                return Err(unusable(path, cause));
            }
        }
        Ok((bank, whole))
    }

    /// By key, the latest run of the agent with this fingerprint, where that is evidence.
    pub fn reusable(&self, agent_key: &str) -> HashMap<String, Case> {
        let mut runs = HashMap::new();
        for search in self.searches.iter().filter(|search| search.key == agent_key) {
            for case in search.cases[search.stale..].iter().filter(|case| case.is_evidence()) {
                runs.extend(case.key.clone().map(|key| (key, case.clone())));
            }
        }
        runs
    }

    pub fn begin(&mut self, agent: &str, key: &str) -> Result<()> {
        self.add(Record::Search { agent: agent.to_owned(), key: key.to_owned() })
    }

    pub fn add_case(&mut self, case: Case) -> Result<()> {
        self.add(Record::Case(Box::new(StoredCase { case, before: None })))
    }

    pub fn add_trial(&mut self, trial: Trial) -> Result<()> {
        self.add(Record::Trial(trial))
    }

    pub fn mark_stale(&mut self) -> Result<()> {
        self.add(Record::Stale {})
    }

    pub fn finish(&mut self, settings: &Config) -> Result<()> {
        self.add(Record::Finished { settings: settings.clone() })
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
            (Record::Bank { version }, _) => self.format = version,
            (Record::Search { agent, key }, _) => {
                self.searches.push(Search { agent, key, ..Search::default() });
            }
            (Record::Case(stored), Some(search)) => {
                search.trials.extend(stored.trial());
                search.cases.push(stored.case);
            }
            (Record::Trial(trial), Some(search)) => search.trials.push(trial),
            (Record::Stale {}, Some(latest)) => {
                let key = latest.key.clone();
                for search in self.searches.iter_mut().filter(|search| search.key == key) {
                    search.stale = search.cases.len();
                }
            }
            (Record::Finished { settings }, Some(search)) => search.winner = Some(settings),
            (_, None) => {}
        }
    }
}

impl StoredCase {
    /// Where several knobs had changed, none can get the credit.
    fn trial(&self) -> Option<Trial> {
        let case = &self.case;
        let before = self.before.as_ref().filter(|before| before.changed.len() == 1)?;
        let (knob, value) = case.settings.get_key_value(before.changed.keys().next()?)?;
        let effect = match before.symptom {
            None => Effect::Caused,
            Some(_) if case.has_passed() => Effect::Fixed,
            Some(_) if case.reward > before.reward => Effect::Eased,
            Some(_) => Effect::Useless,
        };
        (case.part == Part::Training).then_some(Trial {
            scenario: case.scenario.clone(),
            symptom: before.symptom.clone().or(case.symptom())?,
            knob: knob.clone(),
            kind: knob.clone(),
            value: value.clone(),
            effect,
        })
    }
}

fn unusable(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::new(Problem::UnusableBank { path: path.to_owned(), cause: cause.into() })
}
