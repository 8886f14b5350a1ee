//! `run --write-baseline`: the file that gets today's failures as expected ones.

mod account;
mod entries;
mod pins;

use std::fs;
use std::path::{Path, PathBuf};

use tableread_report::ScenarioResult;
use tableread_script::manifest::Manifest;
use tableread_script::yaml::Source;

use self::entries::Changes;
use self::pins::Expected;
use super::{new_manifest, output, outputs};
use crate::builtin::BUILTINS;
use crate::error::Problem;
use crate::{Agent, Error, Result, Verdict, files};

const HEADING: &str =
    "# Failures that `tableread run --write-baseline` found. Any other fails a run.\n";

pub struct Baseline<'a> {
    agent: &'a Agent,
    file: PathBuf,
    /// How the file starts, unless it is the agent's own manifest.
    opening: Option<String>,
}

impl<'a> Baseline<'a> {
    /// Refuses now what could not be written after a long run.
    pub fn new(file: Option<&Path>, agents: &'a [Agent]) -> Result<Self> {
        let [agent] = agents else { return Err(Error::new(Problem::BaselineOfSeveral)) };
        let own = agent.named.as_deref().map(Path::new).filter(|named| named.is_file());
        let beside = || PathBuf::from(format!("{}-baseline.yaml", agent.manifest.name));
        let file = file.or(own).map_or_else(beside, Path::to_owned);
        let opening = if own.is_some_and(|own| outputs::is_same(own, &file)) {
            None
        } else {
            Some(format!("{HEADING}{}", new_manifest::first_line(agent, &file)?))
        };
        let baseline = Self { agent, file, opening };
        let trial = Changes::from([("trial".to_owned(), Some("trial".into()))]);
        baseline.changed(&baseline.text()?, &trial)?;
        Ok(baseline)
    }

    /// Gives the results as the next run will have them.
    pub fn write(
        &self,
        results: &[ScenarioResult],
        has_snapshots: bool,
    ) -> Result<Vec<ScenarioResult>> {
        // A run is long enough for the file to have been edited meanwhile.
        let old = self.text()?;
        // What the file extends is looked for from its folder.
        fs::create_dir_all(new_manifest::folder_of(&self.file))
            .map_err(|cause| Error::new(Problem::CannotWrite { path: self.file.clone(), cause }))?;
        let known = self.expected_by(&old)?;
        let changes = pins::changes(results, &known, &self.inherited(&old)?);
        let new = self.changed(&old, &changes)?;
        let expected = self.expected_by(&new)?;
        if new != old || !self.file.exists() {
            files::write(&self.file, &new)?;
        }
        output::print(account::of_changes(&self.file, &changes, &known));
        output::print(account::of_doubts(results));
        let manifest = self.opening.as_ref().map(|_| self.file.as_path());
        output::print(account::next_command(self.agent, manifest, has_snapshots));
        let next_time = |result: &ScenarioResult| ScenarioResult {
            expected: result.verdict == Verdict::Fail,
            expected_failure: expected.get(&result.scenario).map(|entry| entry.reason.clone()),
            ..result.clone()
        };
        Ok(results.iter().map(next_time).collect())
    }

    /// As it stands, or as a new file starts.
    fn text(&self) -> Result<String> {
        if let Some(opening) = self.opening.as_ref().filter(|_| !self.file.exists()) {
            return Ok(opening.clone());
        }
        let source = Source::read(&self.file)?;
        // With any other key it is another agent than the one that ran.
        let other_keys = |text: &str| entries::read(text).map(|(other_keys, _)| other_keys);
        if self.opening.as_ref().is_some_and(|new| other_keys(new) != other_keys(source.text())) {
            return Err(Error::new(Problem::ForeignBaseline(self.file.clone())));
        }
        // A source has lost its byte order mark.
        Ok(fs::read_to_string(&self.file).unwrap_or_else(|_| source.text().to_owned()))
    }

    fn changed(&self, text: &str, changes: &Changes) -> Result<String> {
        entries::changed(text, changes)
            .ok_or_else(|| Error::new(Problem::UneditableManifest(self.file.clone())))
    }

    fn expected_by(&self, text: &str) -> Result<Expected> {
        let source = Source::new(self.file.display().to_string(), text);
        let manifest = Manifest::parse(source, new_manifest::folder_of(&self.file), &BUILTINS)?;
        Ok(manifest.expected_failures)
    }

    fn inherited(&self, text: &str) -> Result<Expected> {
        let (other_keys, _) = entries::read(text).unwrap_or_default();
        self.expected_by(&new_manifest::inline(&other_keys.into()))
    }
}
