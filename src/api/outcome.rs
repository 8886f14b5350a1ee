use std::fmt;
use std::sync::Arc;

use crate::Verdict;
use tableread_base::secret::Secrets;
use tableread_report::{ScenarioResult, Summary, terminal};
use tableread_trace::Trace;

/// How an agent did in a scenario. It displays as the report that the command line prints.
#[derive(Debug, Clone)]
#[must_use = "an agent that falls short is a verdict, not an error: call `assert_passed`"]
pub struct Outcome {
    pub(crate) result: ScenarioResult,
    pub(crate) transcript: String,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) agent_version: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) timed_out: bool,
    /// Of each play's worst run, with the name of its control or path, if the settings keep them.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) traces: Vec<(Option<String>, Arc<Trace>)>,
    /// They are out of all else, but not yet out of the traces.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) secrets: Secrets,
}

impl Outcome {
    pub(crate) fn new(mut summary: Summary, secrets: Secrets) -> Self {
        summary.mask(&secrets);
        let Summary { result, transcript, agent_version, timed_out, traces, .. } = summary;
        Self { result, transcript, agent_version, timed_out, traces, secrets }
    }

    /// The worst verdict of all runs.
    pub fn verdict(&self) -> Verdict {
        self.result.verdict
    }

    /// Panics with the report unless the verdict is [`Verdict::Pass`].
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.verdict() == Verdict::Pass, "\n{self}");
    }

    /// The first run as text for a snapshot, free of ports, paths, times and thread order.
    ///
    /// # Panics
    ///
    /// Like [`assert_passed`](Self::assert_passed), unless the manifest expects the failure, so that
    /// accepting a snapshot can never turn a violation green.
    #[track_caller]
    pub fn transcript(&self) -> &str {
        if !self.result.expected {
            self.assert_passed();
        }
        &self.transcript
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::result(&self.result, terminal::Colour::Off))
    }
}
