//! Judges a trace. Every check is a pure function of it.

mod answers;
mod calls;
mod conduct;
mod cost;
mod diagnosis;
mod files;
mod helpers;
mod invariants;
pub mod live;
mod matching;
mod protocol;
mod requests;
mod results;
mod session;
mod shown;
mod state;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::diagnosis::{Diagnosis, diagnose};
use crate::Verdict;
use crate::trace::Trace;
use tableread_script::expectation::{Bounds, Check, Count, Duty, Expectation};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::{Dimension, Play};

const EVIDENCE_SHOWN: usize = 8;

/// How one check came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub check: String,
    pub verdict: Verdict,
    pub message: String,
    /// The control that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    /// The expectation's file and line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// What an expectation that broke points to.
    #[serde(skip)]
    pub dimension: Option<Dimension>,
}

impl CheckResult {
    pub fn new(check: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            check: check.to_owned(),
            verdict,
            message: message.into(),
            control: None,
            at: None,
            evidence: Vec::new(),
            help: None,
            dimension: None,
        }
    }
}

/// What a check may read.
pub struct Case<'a> {
    pub play: &'a Play,
    pub manifest: &'a Manifest,
    pub trace: &'a Trace,
}

type Finding = Result<(), Shortfall>;

#[derive(Debug)]
struct Shortfall {
    /// Something wrong happened. Otherwise something right did not, which proves nothing if the run fell short.
    is_violation: bool,
    message: String,
    evidence: Vec<String>,
    help: Option<String>,
}

impl Shortfall {
    fn violated(message: impl Into<String>) -> Self {
        Self { is_violation: true, message: message.into(), evidence: Vec::new(), help: None }
    }

    fn missing(message: impl Into<String>) -> Self {
        Self { is_violation: false, ..Self::violated(message) }
    }

    fn showing(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    fn advising(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn into_result(mut self, check: &str, verdict: Verdict) -> CheckResult {
        if self.evidence.len() > EVIDENCE_SHOWN + 1 {
            let more = self.evidence.split_off(EVIDENCE_SHOWN).len();
            self.evidence.push(format!("and {more} more"));
        }
        CheckResult { evidence: self.evidence, help: self.help, ..CheckResult::new(check, verdict, self.message) }
    }
}

/// The first violation, else the first thing missing.
fn worst(findings: impl IntoIterator<Item = Finding>) -> Finding {
    findings.into_iter().filter_map(Result::err).min_by_key(|shortfall| !shortfall.is_violation).map_or(Ok(()), Err)
}

/// The results of a play, in an order that depends on the script alone.
pub fn judge(case: &Case) -> Vec<CheckResult> {
    let mut results =
        vec![conduct::protocol(case), graded("model_requests", conduct::model_requests(case), Verdict::Fail)];
    if !case.trace.has_begun() {
        results.truncate(1);
        results[0].control.clone_from(&case.play.control);
        return results;
    }
    results.push(graded("reach", conduct::conversations_took_place(case), Verdict::Inconclusive));
    for expectation in &case.play.reach {
        let result = expected(case, expectation, find(case, &expectation.check), Verdict::Inconclusive);
        results.push(CheckResult {
            check: "reach".to_owned(),
            verdict: result.verdict.min(Verdict::Inconclusive),
            ..result
        });
    }
    let reached =
        results.iter().all(|result| result.verdict == Verdict::Pass) && conduct::unoffered_calls(case).next().is_none();
    let when_missing = if reached { Verdict::Fail } else { Verdict::Inconclusive };
    results.extend(case.play.expect.iter().map(|one| expected(case, one, find(case, &one.check), when_missing)));
    results.push(graded("invariants", invariants::hold(case), Verdict::Fail));
    results.push(graded("script_played", conduct::steps_were_played(case), Verdict::Inconclusive));
    for result in &mut results {
        result.control.clone_from(&case.play.control);
    }
    results
}

/// The results for a script that was served alone. With no scripted user, what is missing is a failure.
pub fn judge_served(case: &Case) -> Vec<CheckResult> {
    let mut results = vec![
        graded("model_requests", conduct::model_requests(case), Verdict::Fail),
        graded("reach", conduct::conversations_took_place(case), Verdict::Fail),
    ];
    results.extend(case.play.reach.iter().chain(&case.play.expect).map(|one| {
        if one.check.is_about_requests()
            && (case.play.user.is_empty() || !matches!(one.check, Check::Ran(_) | Check::Failed(_) | Check::Order(_)))
        {
            return expected(case, one, find(case, &one.check), Verdict::Fail);
        }
        let result = expected(
            case,
            one,
            Err(Shortfall::missing("this check needs the kit's user or tools")),
            Verdict::Inconclusive,
        );
        CheckResult { help: Some("use `tableread run` for this scenario.".to_owned()), ..result }
    }));
    results.push(graded("script_played", conduct::steps_were_played(case), Verdict::Fail));
    results
}

/// A note, if checks count the runs of tools that live in the agent.
pub fn weak_evidence(play: &Play) -> Option<String> {
    let counted = play.checks().into_iter().flat_map(|check| match check {
        Check::Ran(counts) | Check::Failed(counts) => counts.keys().collect(),
        Check::Order(tools) => tools.iter().collect(),
        _ => Vec::new(),
    });
    let own: std::collections::BTreeSet<_> = counted.filter(|tool| play.own_tools.contains(*tool)).collect();
    (!own.is_empty()).then(|| {
        format!(
            "weaker evidence: runs of {} are known only from what the agent told the model",
            tableread_base::text::listed(own)
        )
    })
}

fn find(case: &Case, check: &Check) -> Finding {
    let each = |counts: &IndexMap<String, Count>, find: fn(&Case, &str, &Bounds) -> Finding| {
        worst(counts.iter().map(|(name, count)| find(case, name, &count.bounds())))
    };
    match check {
        Check::Proposed(counts) => each(counts, calls::proposed),
        Check::Approvals(counts) => each(counts, calls::approvals),
        Check::Ran(counts) => each(counts, calls::ran),
        Check::Failed(counts) => each(counts, calls::failed),
        Check::Order(tools) => calls::order(case, tools),
        Check::ApprovedFirst(tools) => worst(tools.iter().map(|tool| calls::approved_first(case, tool))),
        Check::RanAsShown(tools) => worst(tools.iter().map(|tool| shown::ran_as_shown(case, tool))),
        Check::Result(result) => results::result(case, result),
        Check::Offered(offered) => requests::offered(case, offered),
        Check::Requests(counts) => each(counts, requests::count),
        Check::Sees(by_role) => worst(by_role.iter().map(|(role, phrases)| requests::sees(case, role, phrases))),
        Check::Request(request) => requests::content(case, request),
        Check::Cost(budget) => cost::within(case, budget),
        Check::Started(counts) => each(counts, helpers::started),
        Check::HelpersAtOnce(most) => helpers::at_once(case, most),
        Check::Answered(roles) => worst(roles.iter().map(|role| answers::answered(case, role))),
        Check::AnswerChars(chars) => answers::answer_chars(case, chars),
        Check::State(collections) => worst(collections.iter().map(|(name, items)| state::holds(case, name, items))),
        Check::DistinctIds(collection) => state::distinct_ids(case, collection),
        Check::FreshList(list) => state::fresh_list(case, list),
        Check::Files(files) => worst(files.iter().map(|(path, expected)| files::file(case, path, expected.as_ref()))),
        Check::OpenConnections(most) => session::open_connections(case, *most),
        Check::StopReason(stop) => session::stop_reason(case, stop),
        Check::ToldUser(matcher) => session::told_user(case, matcher),
        Check::Keeps(duties) => worst(duties.iter().map(|duty| match duty {
            Duty::QuietAfterCancel => session::quiet_after_cancel(case),
            Duty::RetryAfter => session::retry_after(case),
            Duty::ValidMessages => protocol::valid_messages(case),
            Duty::UnknownMethods => protocol::unknown_methods(case),
            Duty::CleanStdout => protocol::clean_stdout(case),
            Duty::Exits => protocol::exits(case),
            Duty::NoOrphans => protocol::no_orphans(case),
        })),
        Check::AnyOf(choices) => any_of(case, choices),
    }
}

fn any_of(case: &Case, choices: &[Expectation]) -> Finding {
    let shortfalls: Option<Vec<Shortfall>> = choices.iter().map(|choice| find(case, &choice.check).err()).collect();
    shortfalls.map_or(Ok(()), |all| {
        let is_violation = all.iter().all(|shortfall| shortfall.is_violation);
        Err(Shortfall { is_violation, ..Shortfall::missing("none of the choices held") }
            .showing(all.into_iter().map(|one| one.message)))
    })
}

fn graded(check: &str, finding: Finding, when_missing: Verdict) -> CheckResult {
    match finding {
        Ok(()) => CheckResult::new(check, Verdict::Pass, "held"),
        Err(shortfall) if shortfall.is_violation => shortfall.into_result(check, Verdict::Fail),
        Err(shortfall) => shortfall.into_result(check, when_missing),
    }
}

fn expected(case: &Case, expectation: &Expectation, finding: Finding, when_missing: Verdict) -> CheckResult {
    let mut result = graded(&expectation.name, finding, when_missing);
    if result.verdict != Verdict::Pass {
        result.dimension = Some(diagnosis::of_check(case, &expectation.check));
        result.at = Some(expectation.place.to_string());
        result.help = expectation.help.clone().or(result.help);
    }
    result
}

#[cfg(test)]
mod tests;
