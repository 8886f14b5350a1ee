//! Why reports cannot be compared, or do not hold what was asked for. Each is named by its file.

use tableread_script::yaml::suggest;

use super::{Error, Problem};
use crate::Verdict;

#[derive(Debug, thiserror::Error)]
pub enum BoardProblem {
    #[error("{0} is the report of a shard")]
    Shard(String),
    #[error("{0} is the report of a run that has not finished")]
    Unfinished(String),
    #[error("{0} and {1} come from different versions of the kit or its suite")]
    OtherKit(String, String),
    #[error("{file} has another version or other settings of `{agent}` than an earlier report")]
    OtherAgent { file: String, agent: String },
    #[error("{0} is named twice")]
    Twice(String),
    #[error("{} and {} are both notes on `{agent}`", .files[0], .files[1])]
    TwoNotes { files: [String; 2], agent: String },
    #[error("the report has several agents")]
    SeveralAgents(Vec<String>),
    #[error("the report has no agent `{name}`")]
    UnknownAgent { name: String, known: Vec<String> },
    #[error("`{0}` selects several scenarios")]
    SeveralScenarios(String),
    #[error("the report has no result of `{scenario}` for `{agent}`")]
    NoResult { agent: String, scenario: String },
    #[error("the verdict of `{scenario}` is {verdict}, so there is no failure to write up")]
    NoFailure { scenario: String, verdict: Verdict },
    #[error("the notes say that the adapter decides the result of `{0}`")]
    OfTheAdapter(String),
    #[error("no failure of `{scenario}` is named after the check `{check}`")]
    UnknownCheck { scenario: String, check: String, known: Vec<String> },
    #[error("`{0}` is no longer the scenario that the report was made with")]
    OtherScenario(String),
}

impl BoardProblem {
    pub fn help(&self) -> String {
        let among = |name: &str, known: &[String]| suggest(name, known.iter().map(String::as_str));
        let fixed = match self {
            Self::SeveralAgents(known) => return format!("with --agent, {}", among("", known)),
            Self::UnknownAgent { name, known } => return among(name, known),
            Self::UnknownCheck { check, known, .. } => return among(check, known),
            Self::Shard(_) => "join the shards of each run with `tableread merge` first.",
            Self::Unfinished(_) => "wait for that run, or start it again.",
            Self::OtherKit(..) => "run all agents with one release, or give the older as --since.",
            Self::OtherAgent { .. } => {
                "give the older report as --since, or give each manifest a `name` of its own."
            }
            Self::Twice(_) => "name each report once.",
            Self::TwoNotes { .. } => "keep each agent's notes in one file.",
            Self::SeveralScenarios(_) => "name one, in full.",
            Self::NoResult { .. } => "run it with --json, and name that report.",
            Self::NoFailure { .. } => "name a scenario whose verdict is `fail`.",
            Self::OfTheAdapter(_) => "leave --notes out to write it up all the same.",
            Self::OtherScenario(_) => "run it again, and name the new report.",
        };
        fixed.to_owned()
    }
}

impl From<BoardProblem> for Error {
    fn from(problem: BoardProblem) -> Self {
        Self::new(Problem::Board(problem))
    }
}
