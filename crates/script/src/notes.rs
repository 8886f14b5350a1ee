//! What somebody has learnt from one agent's traces, for `tableread compare` to show.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Place;
use super::shape::{FormatVersion, OneOrMany};
use super::yaml::{FileError, Source};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Notes {
    #[serde(default, rename = "version")]
    _version: FormatVersion,
    /// The agent's name in the reports.
    pub agent: String,
    /// The name to show for it.
    pub title: Option<String>,
    /// How it was set up.
    pub about: Option<String>,
    /// Failures that have one cause.
    #[serde(default)]
    pub findings: Vec<CauseNote>,
    /// Results that the code around the agent decides, and not the agent.
    #[serde(default)]
    pub adapter: Vec<AdapterNote>,
    #[serde(skip)]
    pub place: Place,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CauseNote {
    /// The cause, in one sentence.
    pub title: String,
    /// What the traces show.
    pub note: Option<String>,
    /// Names of scenarios, or of their groups.
    pub scenarios: OneOrMany<String>,
    /// The checks that fail. A failure of another one is not this cause's.
    pub checks: OneOrMany<String>,
    /// The paths and controls on which they fail, and `main` for the main play. By default, any.
    #[serde(default)]
    pub plays: OneOrMany<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdapterNote {
    pub why: String,
    /// Names of scenarios, or of their groups.
    pub scenarios: OneOrMany<String>,
    /// Only the failures of these checks are the adapter's. By default, the whole result is.
    #[serde(default)]
    pub checks: OneOrMany<String>,
    /// Only the failures on these paths and controls are, with `main` for the main play.
    #[serde(default)]
    pub plays: OneOrMany<String>,
}

impl Notes {
    pub fn parse(source: Source) -> Result<Self, FileError> {
        let notes = Self { place: Place::root(source.clone()), ..source.parse()? };
        for (index, cause) in notes.findings.iter().enumerate() {
            if cause.scenarios.is_empty() || cause.checks.is_empty() {
                let place = notes.place.join("findings").join(index);
                return Err(place.error(
                    "the finding covers no failure",
                    "name at least one under `scenarios` and one under `checks`",
                ));
            }
        }
        Ok(notes)
    }
}
