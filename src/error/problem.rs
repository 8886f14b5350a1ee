//! Each way in which set-up fails, as data. Its cause and its help become text only to be shown.

use std::io;
use std::path::PathBuf;

use tableread_base::text::listed;
use tableread_report::{ScenarioResult, terminal};
use tableread_script::manifest::BadSetting;
use tableread_script::yaml::{FileError, suggest};

use super::{BoardProblem, InitProblem};
use crate::builtin::BUILTINS;

/// An error of a library that only some features build.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    BadFile(FileError),
    #[error("{}", terminal::result(.0, terminal::Colour::Off))]
    NotRun(Box<ScenarioResult>),

    // Names and choices.
    #[error("`{0}` is neither a manifest file nor a built-in agent")]
    UnknownAgent(String),
    #[error("`{0}` names both something built in and a file or folder of yours")]
    AmbiguousName(String),
    #[error("{} and {} are both project files", .0[0].display(), .0[1].display())]
    TwoProjectFiles([PathBuf; 2]),
    #[error("{} is another user's, in a folder that all users share", .0.display())]
    PlantedProjectFile(PathBuf),
    #[error("a command can take the place of only one manifest's")]
    CommandForSeveral,
    #[error("there is no built-in scenario `{name}`")]
    UnknownScenario { name: String, known: Vec<&'static str> },
    #[error("`{selector}` matches no scenario file, folder of them, or built-in scenario")]
    UnknownSelector { selector: String, known: Vec<&'static str> },
    #[error("`{0}` matches nothing in the pinned version of the suite")]
    NewerThanPin(String),
    #[error("this release has no version {pin} of the suite")]
    UnknownPin { pin: u32, latest: u32 },
    #[error("{file} has no param `{name}`")]
    UnknownParam { file: String, name: String },
    #[error("no selected scenario has a param `{0}`")]
    UnusedParam(String),
    #[error("{} and {} are both named `{name}`", .files[0], .files[1])]
    SameScenarioName { files: [String; 2], name: String },
    #[error("two agents are named `{0}`")]
    SameAgentName(String),
    #[error("no command follows `--`")]
    NoCommand,
    #[error("{} holds no YAML file and no script in JSON", .0.display())]
    NoYaml(PathBuf),
    #[error(transparent)]
    Init(InitProblem),
    #[error("no pending snapshot is of `{0}`")]
    NoPendingSnapshot(String),
    #[error("nothing says which scenarios are in use")]
    NoScenariosNamed,
    #[error("the trace has no request {0}")]
    UnknownRequest(usize),
    #[error(transparent)]
    Shards(ShardProblem),
    #[error(transparent)]
    Board(BoardProblem),

    // Files that writing would destroy.
    #[error("{option} would replace {}, which is {what}", .path.display())]
    WouldReplace { option: &'static str, path: PathBuf, what: &'static str },
    #[error("{} and {} both name {}", .options[0], .options[1], .path.display())]
    SameOutput { options: [&'static str; 2], path: PathBuf },
    #[error("{option} would replace {}, which is not as tableread wrote it", .path.display())]
    Edited { option: &'static str, path: PathBuf },
    #[error("{} is the snapshot of another test", .0.display())]
    ForeignSnapshot(PathBuf),

    // Manifests that the kit writes.
    #[error("a baseline is of one agent")]
    BaselineOfSeveral,
    #[error("{} is neither this agent's manifest nor a baseline of it", .0.display())]
    ForeignBaseline(PathBuf),
    #[error("the `expected_failures` of {} cannot be changed line by line", .0.display())]
    UneditableManifest(PathBuf),
    #[error("the command holds a credential, which no manifest may")]
    CredentialInCommand,
    #[error("the command starts in this folder, and would start in that of {}", .0.display())]
    CommandElsewhere(PathBuf),

    // The system.
    #[error("this system cannot run an agent offline: {0}")]
    NoOffline(&'static str),
    #[error("cannot write to stdout: {0}")]
    NoStdout(io::Error),
    #[error("cannot start: {0}")]
    NoRuntime(io::Error),
    #[error("cannot find this program: {0}")]
    NoOwnPath(io::Error),
    #[error("cannot start `{program}`: {cause}")]
    CannotStart { program: String, cause: io::Error },
    #[error("cannot listen on 127.0.0.1:{port}: {cause}")]
    CannotListen { port: u16, cause: io::Error },
    #[error("cannot read {}: {cause}", .path.display())]
    CannotRead { kind: Stored, path: PathBuf, cause: Cause },
    #[error("cannot write {}: {cause}", .path.display())]
    CannotWrite { path: PathBuf, cause: io::Error },
    #[error("cannot change {}: {cause}", .path.display())]
    CannotChange { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    CannotListScenarios(Cause),
    #[error("{0}")]
    CannotListSnapshots(Cause),

    // A real service. The address is not quoted back, since it may hold a key.
    #[error("the service's address is not a base URL")]
    NoBaseUrl { key_variable: &'static str },
    #[error("{key_variable} holds more than a key")]
    BadKey { key_variable: &'static str },
    #[error("{0}")]
    NoHttpClient(Cause),

    // Tuning.
    #[error(transparent)]
    BadSetting(BadSetting),
    #[error("`{0}` declares no knobs")]
    NoKnobs(String),
    #[error("the agent supports {supported} of the scenarios, and {needed} are needed")]
    TooFewScenarios { supported: usize, needed: usize },
    #[error("a budget of {budget} runs leaves nothing to search with")]
    SmallBudget { budget: usize, needed: usize },
    #[error("another search is using {}", .0.display())]
    BankInUse(PathBuf),
    #[error("cannot use the bank {}: {cause}", .path.display())]
    UnusableBank { path: PathBuf, cause: Cause },
    #[error("the bank has no scenario `{0}`")]
    NotInBank(String),
}

#[derive(Debug, Clone, Copy)]
pub enum Stored {
    Report,
    Trace,
    Snapshot,
    /// One that `init` adds to.
    ProjectFile,
}

/// Why reports cannot be merged. Each is named by its file.
#[derive(Debug, thiserror::Error)]
pub enum ShardProblem {
    #[error("{0} is not the report of a shard")]
    NoShard(String),
    #[error("{0} and {1} differ in scenarios, agents, options or versions")]
    OtherRun(String, String),
    #[error("{} and {} are both shard {index}", .files[0], .files[1])]
    Twice { files: [String; 2], index: usize },
    #[error("of {count} shards, these are missing: {}", listed(.indexes.iter().map(usize::to_string)))]
    Missing { count: usize, indexes: Vec<usize> },
    #[error("no shard has `{scenario}` for `{agent}`")]
    NoResult { agent: String, scenario: String },
}

impl Problem {
    /// What to do. `None` if the cause says so itself.
    pub fn help(&self) -> Option<String> {
        let fixed = match self {
            Self::BadFile(_) | Self::NotRun(_) => return None,
            Self::UnknownAgent(name) => {
                let nearest = suggest(name, BUILTINS.manifests.names());
                return Some(format!("to name a command, put it after `--`. Otherwise, {nearest}"));
            }
            Self::UnknownScenario { name, known }
            | Self::UnknownSelector { selector: name, known } => {
                return Some(suggest(name, known.iter().copied()));
            }
            Self::AmbiguousName(name) => {
                return Some(format!("write `./{name}` for yours, or `builtin:{name}`."));
            }
            Self::UnknownPin { latest, .. } => {
                return Some(format!("pin a version from 1 to {latest}, or upgrade tableread."));
            }
            Self::NoBaseUrl { key_variable } => {
                let form = "write it as https://HOST[/PATH], with no password or query";
                return Some(format!("{form}; a key goes in {key_variable}."));
            }
            Self::SmallBudget { needed, .. } => {
                return Some(format!(
                    "give it at least {needed}, or select or --guard fewer scenarios."
                ));
            }
            Self::Board(problem) => return Some(problem.help()),
            Self::BadSetting(setting) => return Some(setting.help()),

            Self::TwoProjectFiles(_) => "keep one of them.",
            Self::PlantedProjectFile(_) => {
                "put a tableread.yaml of your own nearer, or work elsewhere."
            }
            Self::CommandForSeveral => "name one agent, or leave the command out.",
            Self::WouldReplace { .. } | Self::SameOutput { .. } => {
                "give each output a file of its own."
            }
            Self::Edited { .. } => "name another file, or replace it with --force.",
            Self::BaselineOfSeveral => "write one for each, in a run of its own.",
            Self::ForeignBaseline(_) => "name a new file, or run that manifest with --agent.",
            Self::UneditableManifest(_) => {
                "name a new file, which then extends this one: --write-baseline baseline.yaml."
            }
            Self::CredentialInCommand => {
                "let the agent read it from a variable, and name that with --pass-env."
            }
            Self::CommandElsewhere(_) => "name a file in the folder where the command starts.",
            Self::ForeignSnapshot(_) => "give the kit's snapshots a folder of their own.",
            Self::NoOffline(_) => {
                "that takes Linux, and root or user namespaces. Leave --offline out, or use a container with no network."
            }
            Self::NoStdout(_) => "check that the disk it goes to has room.",
            Self::NewerThanPin(_) => "raise the pin.",
            Self::UnknownParam { .. } | Self::UnusedParam(_) => "declare it under `params`.",
            Self::SameScenarioName { .. } => {
                "give each a `name` of its own, since reports and snapshots go by it."
            }
            Self::SameAgentName(_) => {
                "give each manifest a `name` of its own, since reports and snapshots go by it."
            }
            Self::NoCommand => "name one, or leave `--` out.",
            Self::NoYaml(_) => "name a file, or a folder of them.",
            Self::Init(problem) => problem.help(),
            Self::NoPendingSnapshot(_) => "`snapshots review` shows them.",
            Self::NoScenariosNamed => "name them, here or in tableread.yaml.",
            Self::UnknownRequest(_) => "leave out --request to see their numbers.",
            Self::Shards(_) => "give the JSON report of each shard of one `run --shard`, once.",
            Self::NoRuntime(_) => "check the limits on threads and open files.",
            Self::NoOwnPath(_) => "mount /proc.",
            Self::CannotStart { .. } => "check that the program is installed and executable.",
            Self::CannotListen { .. } => "name another port, or none to take any free one.",
            Self::CannotRead { kind: Stored::Report, .. } => "name a file that `run --json` wrote.",
            Self::CannotRead { kind: Stored::Trace, .. } => "name a file that `run --trace` wrote.",
            Self::CannotRead { kind: Stored::Snapshot, .. } => {
                "remove it, and run with --update-snapshots."
            }
            Self::CannotRead { kind: Stored::ProjectFile, .. } => {
                "mend it, or save it as UTF-8. Nothing has been changed."
            }
            Self::CannotWrite { .. } => "check that the folder is writable and the disk has room.",
            Self::CannotChange { .. } => "check that the folder is writable.",
            Self::CannotListScenarios(_) => "select a folder that can be read whole.",
            Self::CannotListSnapshots(_) => "name the folder of snapshots with --snapshots.",
            Self::BadKey { .. } => "remove spaces and line breaks.",
            Self::NoHttpClient(_) => "check the proxy variables.",
            Self::NoKnobs(_) => "add `knobs` to its manifest.",
            Self::TooFewScenarios { supported: 0, .. } => "select some that its manifest supports.",
            Self::TooFewScenarios { .. } => "select more, or train on all of them with --no-split.",
            Self::BankInUse(_) => "wait for it, or name another bank.",
            Self::UnusableBank { .. } => {
                "name a file that `tune` wrote, or a new one, on a disk with room."
            }
            Self::NotInBank(_) => "leave the name out to see them all.",
        };
        Some(fixed.to_owned())
    }
}
