//! One play of a step's script, and how far the agent got in it.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tableread_base::chat::{Request, Tool};
use tableread_base::json::items;
use tableread_check::CheckResult;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::{Play, Script};
use tableread_trace::file::TraceFile;
use tableread_trace::{Event, Exchange, LEAD, Route, Trace, Unrouted};

use super::draft::Draft;
use crate::builtin::{BUILTINS, DOCTOR};
use crate::run::{self, Settings};
use crate::{Agent, Outcome, Result, Scenario, Verdict};

/// The role that the script of the helper step delegates to.
pub const HELPER: &str = "reader";

/// The first also shows how the start and the handshake go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Model,
    Tools,
    Helper,
    Approval,
}

pub struct Bench<'a> {
    pub agent: &'a Agent,
    pub timeout: Option<Duration>,
}

#[derive(Clone)]
pub struct Trial {
    pub step: Step,
    pub draft: Draft,
    /// With the draft laid over it.
    pub manifest: Arc<Manifest>,
    script: Arc<Script>,
    /// `--timeout` outranks the manifest.
    pub has_timeout: bool,
    pub outcome: Outcome,
    /// Its secrets are masked, so none can get into a line or onto the terminal.
    pub trace: Arc<Trace>,
}

/// From the first to the last, though no script has them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Milestone {
    Nothing,
    Session,
    Request,
    Connection,
    ToolOffered,
    ToolRan,
    HelperSpawned,
    HelperStarted,
    Done,
}

/// The greater has got further. The fields count in this order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    milestone: Milestone,
    stray_requests: Reverse<usize>,
    guessed_files: Reverse<usize>,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Tools => "tools",
            Self::Helper => "helper",
            Self::Approval => "approval",
        }
    }
}

impl Bench<'_> {
    pub async fn play(&self, step: Step, draft: &Draft) -> Result<Trial> {
        let agent = draft.laid_over(self.agent)?;
        let source = DOCTOR.get(step.name()).expect("each step has a script");
        let script = Arc::new(Script::parse(source, Path::new("."), &BUILTINS)?);
        let settings =
            Settings { timeout: self.timeout, keeps_traces: true, ..Settings::default() };
        let scenario =
            Scenario { script: script.clone(), selector: step.name().to_owned(), settings };
        let outcome = run::all(&[scenario], &agent, 1, |_| ()).await.remove(0);
        let trace = Arc::new(masked_trace(&outcome).unwrap_or_default());
        let (draft, has_timeout) = (draft.clone(), self.timeout.is_some());
        Ok(Trial { step, draft, manifest: agent.manifest, script, has_timeout, outcome, trace })
    }
}

fn is_finding(check: &CheckResult) -> bool {
    check.check == "acp" && check.verdict == Verdict::Fail
}

/// `None` if the step was skipped.
fn masked_trace(outcome: &Outcome) -> Option<Trace> {
    let (_, trace) = outcome.traces.first()?;
    let text = TraceFile::new("", "", None, trace).to_text(&outcome.secrets);
    TraceFile::parse(&text).ok().map(|file| file.trace)
}

impl Trial {
    pub fn play(&self) -> &Play {
        &self.script.plays[0]
    }

    /// Where the agent breaks ACP. No line of a manifest mends that, so it holds up no step.
    pub fn findings(&self) -> impl Iterator<Item = &CheckResult> {
        self.outcome.result.checks.iter().filter(|check| is_finding(check))
    }

    /// Without the findings.
    pub fn verdict(&self) -> Verdict {
        let result = &self.outcome.result;
        if self.findings().next().is_none() {
            return result.verdict;
        }
        let others = result.checks.iter().filter(|check| !is_finding(check));
        others.map(|check| check.verdict).max().unwrap_or(result.verdict)
    }

    pub fn is_done(&self) -> bool {
        match self.verdict() {
            // A handoff need not return, but it must take over.
            Verdict::Unsupported if self.step == Step::Helper => {
                self.is_skipped() || self.trace.requests_of(HELPER).next().is_some()
            }
            verdict => verdict <= Verdict::Unsupported,
        }
    }

    /// The manifest says that the step does not apply.
    pub fn is_skipped(&self) -> bool {
        self.outcome.result.runs == 0
    }

    pub fn progress(&self) -> Progress {
        let files = self.draft.get("files").and_then(Value::as_object);
        Progress {
            milestone: self.milestone(),
            stray_requests: Reverse(self.stray_requests().count() + self.unknown_paths().count()),
            guessed_files: Reverse(files.map_or(0, |files| files.len())),
        }
    }

    pub fn milestone(&self) -> Milestone {
        let (trace, of_tools) = (&self.trace, self.step == Step::Tools);
        let is_offered = trace.calls.first().is_some_and(|proposed| proposed.call.offered);
        let reached = [
            (Milestone::Done, self.is_done()),
            (Milestone::HelperStarted, trace.requests_of(HELPER).next().is_some()),
            (Milestone::HelperSpawned, self.handle().is_some()),
            (Milestone::ToolRan, trace.executions().next().is_some()),
            // Any code tool is offered, whether or not the code is right.
            (Milestone::ToolOffered, of_tools && is_offered && self.manifest.code_tool.is_none()),
            (Milestone::Connection, of_tools && trace.has_connected()),
            (Milestone::Request, trace.exchanges().next().is_some()),
            (Milestone::Session, trace.has_begun()),
        ];
        let furthest = reached.into_iter().find(|(_, is_reached)| *is_reached);
        furthest.map_or(Milestone::Nothing, |(milestone, _)| milestone)
    }

    /// Those that the script could not answer, or not in the form that they ask for.
    pub fn stray_requests(&self) -> impl Iterator<Item = &Exchange> {
        self.trace.exchanges().filter(|exchange| match exchange.answer.route {
            Route::Unmatched { conversation, .. } | Route::Overflowed { conversation } => {
                conversation == LEAD
            }
            Route::Side { .. } => {
                let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
                exchange.request.output.is_some()
                    && !exchange.answer.reply.text.as_deref().is_some_and(is_json)
            }
            Route::Step(_) => false,
        })
    }

    /// The requests for a path that the model does not have, and that the manifest does not name.
    pub fn unknown_paths(&self) -> impl Iterator<Item = &Unrouted> {
        self.trace.events().filter_map(|event| {
            let Event::Unrouted(unrouted) = event else { return None };
            let is_probe = unrouted.is_probe(&self.manifest.probed_paths);
            (unrouted.request.status == 404 && !is_probe).then_some(&**unrouted)
        })
    }

    /// The lead's first with the most tools, or an empty one.
    pub fn lead_request(&self) -> Request {
        let requests = self.trace.requests_of("lead").map(|exchange| &exchange.request);
        let fullest = requests.min_by_key(|request| Reverse(request.tools().len()));
        fullest.map(|request| request.whole()).unwrap_or_default()
    }

    /// Those of a request that are not the world's.
    pub fn own_tools(&self, request: &Request) -> Vec<Tool> {
        let world = &self.play().world.tools;
        let is_the_worlds = |tool: &&Tool| world.keys().any(|name| is_like(&tool.name, name));
        request.tools.iter().filter(|tool| !is_the_worlds(tool)).cloned().collect()
    }

    /// What the model was given for the script's one call.
    pub fn result_given(&self) -> Option<&str> {
        self.trace.calls.first()?;
        self.trace.result_given(0).map(|result| result.text.as_str())
    }

    /// The field that names the helper, if the call for one gave that in place of an answer.
    pub fn handle(&self) -> Option<String> {
        self.trace.calls.first()?.call.helper?;
        let result: serde_json::Map<_, _> = serde_json::from_str(self.result_given()?).ok()?;
        let is_id = |key: &String| key == "id" || key.ends_with("_id") || key.ends_with("Id");
        result.into_iter().map(|(key, _)| key).find(is_id)
    }
}

/// The ids of those that the agent names in answer to `initialize`.
pub fn ways_to_log_in(greeting: &Value) -> impl Iterator<Item = &str> {
    let methods = items(&greeting["authMethods"]);
    methods.filter_map(|method| method["id"].as_str())
}

/// Whether `offered` holds `name`, whatever its case and punctuation.
pub fn is_like(offered: &str, name: &str) -> bool {
    let letters = |name: &str| {
        name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
    };
    letters(offered).contains(&letters(name))
}
