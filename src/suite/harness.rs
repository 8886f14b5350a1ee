use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use serde_json::Value;

use super::{select, snapshot, with_insta};
use crate::api::CustomCheck;
use crate::{Agent, Result, Scenario, Trace, Verdict, run};
use tableread_base::text::listed;

/// Makes a named test of each scenario, which `cargo test` and nextest can list and filter.
///
/// It is the `main` of a test target with `harness = false`, and needs the feature `harness`.
/// A scenario that the agent's manifest does not support is ignored, with the reason.
///
/// ```no_run
/// use tableread::{Agent, Suite};
///
/// fn main() -> std::process::ExitCode {
///     Suite::new(Agent::command("target/debug/my-agent"))
///         .select("lessons")
///         .select("tests/scenarios")
///         .pin(1)
///         .snapshots("tests/snapshots")
///         .run()
/// }
/// ```
#[derive(Debug, Clone)]
#[must_use = "call `run`, and return its exit code from `main`"]
pub struct Suite {
    agent: Agent,
    selectors: Vec<String>,
    pin: Option<u32>,
    snapshots: Option<PathBuf>,
    checks: Vec<CustomCheck>,
    params: Vec<(String, Value)>,
}

impl Suite {
    /// A suite for this agent, with no scenario yet.
    pub fn new(agent: Agent) -> Self {
        Self {
            agent,
            selectors: Vec::new(),
            pin: None,
            snapshots: None,
            checks: Vec::new(),
            params: Vec::new(),
        }
    }

    /// Adds a scenario file, a folder of them, the built-in ones with this name prefix, or `all` of those.
    pub fn select(mut self, selector: &str) -> Self {
        self.selectors.push(selector.to_owned());
        self
    }

    /// Leaves out the built-in scenarios that came after this version of the suite.
    pub fn pin(mut self, version: u32) -> Self {
        self.pin = Some(version);
        self
    }

    /// Has insta compare the transcripts of passing runs with the snapshots in this folder, so
    /// `cargo insta` and `INSTA_UPDATE` work as they do for its macros.
    pub fn snapshots(mut self, folder: impl Into<PathBuf>) -> Self {
        self.snapshots = Some(folder.into());
        self
    }

    /// Sets a param in each scenario that has it.
    pub fn param(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.params.push((name.to_owned(), value.into()));
        self
    }

    /// Adds [a check of your own](Scenario::check) to every scenario.
    pub fn check(
        mut self,
        name: &str,
        check: impl Fn(&Trace) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.checks.push(CustomCheck::new(name, check));
        self
    }

    /// Runs or lists the tests, as the process's arguments say. A bad file or an empty selection fails.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        let arguments = Arguments::from_args();
        let trials = match select::scenarios(&self.selectors, Path::new(""), self.pin)
            .and_then(|all| select::with_params(all, &self.params))
        {
            Ok(scenarios) if scenarios.is_empty() => {
                Err("the suite has no scenario; call `select`".to_owned())
            }
            Ok(scenarios) => {
                Ok(scenarios.into_iter().map(|scenario| self.trial(scenario, &arguments)).collect())
            }
            Err(error) => Err(error.to_string()),
        };
        if let Some(note) = self.agent.network_note() {
            eprintln!("note: {note}");
        }
        match trials {
            Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }

    fn trial(&self, mut scenario: Scenario, arguments: &Arguments) -> Trial {
        let name = scenario.name().to_owned();
        if let Some(reason) = scenario.script.lack_of(&self.agent.manifest) {
            // Only a run can give a reason, and nextest learns of ignored tests only from the list.
            return Trial::ignorable_test(name, move || Ok(Completion::ignored_with(reason)))
                .with_ignored_flag(arguments.list);
        }
        scenario.settings.checks.clone_from(&self.checks);
        let (agent, snapshots) = (self.agent.clone(), self.snapshots.clone());
        // Tests run side by side already. The second job lets the runs of one wait side by side.
        let jobs = if arguments.test_threads == Some(1) { 1 } else { 2 };
        Trial::ignorable_test(name, move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let outcome = runtime.block_on(run::all(&[scenario], &agent, jobs, |_| ())).remove(0);
            if outcome.result.falls_short() {
                return Err(Failed::from(outcome));
            }
            if outcome.verdict() == Verdict::Unsupported {
                let reasons = outcome.result.deciding().into_iter().map(|check| &check.message);
                return Ok(Completion::ignored_with(listed(reasons)));
            }
            if let Some(path) = snapshots.and_then(|folder| snapshot::path_of(&outcome, &folder)) {
                with_insta::assert(&path, &outcome.transcript)?;
            }
            Ok(Completion::Completed)
        })
    }
}
