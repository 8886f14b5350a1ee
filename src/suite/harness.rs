use std::path::PathBuf;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use serde_json::Value;

use super::select;
use super::snapshot::Snapshots;
use crate::api::CustomCheck;
use crate::{Agent, Result, Scenario, Trace, run};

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

    /// Compares transcripts with the snapshots in this folder. `INSTA_UPDATE=always` writes those of passing runs.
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
        let trials = match select::scenarios(&self.selectors, self.pin)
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
        if let Some(reason) =
            scenario.script.needs().iter().find_map(|&need| self.agent.manifest.lacks(need))
        {
            // Only a run can give a reason, and nextest learns of ignored tests only from the list.
            return Trial::ignorable_test(name, move || Ok(Completion::ignored_with(reason)))
                .with_ignored_flag(arguments.list);
        }
        scenario.settings.checks.clone_from(&self.checks);
        let update = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always");
        let (agent, snapshots) =
            (self.agent.clone(), self.snapshots.clone().map(|folder| Snapshots { folder, update }));
        // Tests run side by side already. The second job lets the runs of one wait side by side.
        let jobs = if arguments.test_threads == Some(1) { 1 } else { 2 };
        Trial::test(name, move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let mut outcome =
                runtime.block_on(run::all(&[scenario], &agent, jobs, |_| ())).remove(0);
            snapshots.iter().try_for_each(|snapshots| snapshots.apply(&mut outcome))?;
            if outcome.result.falls_short() { Err(Failed::from(outcome)) } else { Ok(()) }
        })
    }
}
