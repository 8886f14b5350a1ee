use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Agent, CustomCheck, Outcome, Trace};
use crate::Verdict;
use crate::builtin::{self, BUILTINS, SCENARIOS};
use crate::error::Problem;
use crate::run::{self, Settings};
use crate::{Error, Result, names};
use tableread_script::scenario::Script;

/// A script, its checks, and how to run them.
///
/// ```
/// let scenario = tableread::Scenario::builtin("lessons/single-writer")?.seed(41).runs(5);
/// assert_eq!(scenario.name(), "lessons/single-writer");
/// # Ok::<(), tableread::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scenario {
    pub(crate) script: Arc<Script>,
    /// How the command line would name it.
    pub(crate) selector: String,
    pub(crate) settings: Settings,
}

impl Scenario {
    /// A scenario of the built-in suite, by its full name.
    pub fn builtin(name: &str) -> Result<Self> {
        let unknown = || {
            Error::new(Problem::UnknownScenario { name: name.to_owned(), known: SCENARIOS.names() })
        };
        Ok(Self::new(
            Script::parse(SCENARIOS.get(name).ok_or_else(unknown)?, Path::new("."), &BUILTINS)?,
            &names::of_builtin(name),
        ))
    }

    /// A scenario file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let selector = names::of_file(path.as_ref(), builtin::is_selector);
        Ok(Self::new(Script::read(path.as_ref(), &BUILTINS)?, &selector))
    }

    fn new(script: Script, selector: &str) -> Self {
        Self {
            script: Arc::new(script),
            selector: selector.to_owned(),
            settings: Settings::default(),
        }
    }

    /// The name that reports and snapshots use.
    pub fn name(&self) -> &str {
        &self.script.name
    }

    /// The seed of the first run, 0 by default. Each further run takes the next.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// How often to run it, in place of the file's `runs`. It runs at least once.
    #[must_use]
    pub fn runs(mut self, runs: usize) -> Self {
        self.settings.runs = Some(runs.max(1));
        self
    }

    /// How long the agent may go without getting further, 20 seconds by default. Start-up gets 10
    /// seconds more.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(timeout);
        self
    }

    /// Sets one of the file's `params`.
    ///
    /// # Errors
    ///
    /// If the file has no such param, or is no longer valid with this value.
    pub fn param(mut self, name: &str, value: impl Into<serde_json::Value>) -> Result<Self> {
        if !self.script.has_param(name) {
            return Err(Error::new(Problem::UnknownParam {
                file: self.script.file.clone(),
                name: name.to_owned(),
            }));
        }
        let value = value.into();
        self.settings.params.push(format!("{name}={value}"));
        self.script =
            Arc::new(self.script.with_params([(name.to_owned(), value)].into_iter().collect())?);
        Ok(self)
    }

    /// Adds a check of your own, for every run and control. An `Err` fails the scenario with that message.
    ///
    /// ```
    /// let scenario = tableread::Scenario::builtin("lessons/allow-list")?.check("short_prompts", |trace| {
    ///     match trace.requests().find(|request| request.system.len() > 2000) {
    ///         Some(request) => Err(format!("the prompt of {:?} is too long", request.role)),
    ///         None => Ok(()),
    ///     }
    /// });
    /// # Ok::<(), tableread::Error>(())
    /// ```
    #[must_use]
    pub fn check(
        mut self,
        name: &str,
        check: impl Fn(&Trace) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.settings.checks.push(CustomCheck::new(name, check));
        self
    }

    /// Runs it, each time in a fresh process of the agent. Needs a Tokio runtime.
    ///
    /// # Errors
    ///
    /// Only when set-up fails. Falling short is a verdict.
    pub async fn run(&self, agent: &Agent) -> Result<Outcome> {
        let mut outcomes =
            run::all(std::slice::from_ref(self), agent, run::default_jobs(), |_| ()).await;
        let mut outcome = outcomes.remove(0);
        outcome.result.notes.extend(agent.network_note());
        if outcome.verdict() == Verdict::Error {
            Err(Error::new(Problem::NotRun(Box::new(outcome.result))))
        } else {
            Ok(outcome)
        }
    }
}
