//! The parts of an agent's harness that a failure points to, from the broken checks and the trace alone.

use serde::{Deserialize, Serialize};

use super::judge::BuiltIn;
use super::{Case, CheckResult};
use tableread_base::Verdict;
use tableread_base::chat::Failure;
use tableread_script::expectation::{Check, Duty, Monitor, RequestPart};
use tableread_script::scenario::Dimension::{
    self, Context, Generation, Memory, Orchestration, Output, Tool,
};
use tableread_script::world::Hint;
use tableread_trace::{BreakageKind, Event};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnosis {
    pub primary: Dimension,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secondary: Option<Dimension>,
}

impl std::fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.primary)?;
        self.secondary.iter().try_for_each(|secondary| write!(f, ", then {secondary}"))
    }
}

/// The first broken check decides the primary dimension. The secondary is the next that a check or the run's
/// disturbance points to.
pub fn diagnose(case: &Case, results: &[CheckResult]) -> Option<Diagnosis> {
    let worst = results.iter().map(|result| result.verdict).max();
    let worst = worst.filter(|verdict| matches!(verdict, Verdict::Fail | Verdict::Inconclusive))?;
    let broken = results
        .iter()
        .filter(|result| result.verdict == worst)
        .map(|result| result.dimension.unwrap_or_else(|| in_general(case)));
    let mut pointed = broken.chain(disturbance(case));
    let primary = pointed.next()?;
    Some(Diagnosis { primary, secondary: pointed.find(|other| *other != primary) })
}

pub(super) fn of_built_in(case: &Case, check: BuiltIn) -> Dimension {
    let trace = case.trace;
    let was_rejected = trace.events().any(|event| matches!(event, Event::Rejected(_)));
    match check {
        BuiltIn::Protocol
            if trace
                .breakage
                .as_ref()
                .is_some_and(|breakage| breakage.kind == BreakageKind::Broke) =>
        {
            Output
        }
        BuiltIn::Protocol | BuiltIn::ModelRequests if was_rejected => Context,
        BuiltIn::Reach
            if trace
                .calls
                .iter()
                .any(|proposed| !proposed.call.offered && proposed.call.helper.is_none()) =>
        {
            Tool
        }
        _ => in_general(case),
    }
}

/// A call that ran when it should not, in a play whose replies go wrong, points to how those are met.
pub(super) fn of_monitor(case: &Case, its_own: Dimension) -> Dimension {
    disturbance(case).filter(|cause| its_own == Tool && *cause == Generation).unwrap_or(its_own)
}

/// For a check that points nowhere by itself.
fn in_general(case: &Case) -> Dimension {
    disturbance(case).unwrap_or(Orchestration)
}

pub(super) fn of_check(case: &Case, check: &Check) -> Dimension {
    let (world, trace) = (&case.play.world, case.trace);
    let under = |causes: &[Dimension], otherwise| {
        disturbance(case).filter(|dimension| causes.contains(dimension)).unwrap_or(otherwise)
    };
    // Only what the session remembers of its reading can make a harmless write need approval.
    let depends_on_taint =
        |tool: &String| world.tools.get(tool).is_some_and(|tool| !tool.has(Hint::Destructive));
    let writes_memory =
        |tool: &String| world.tools.get(tool).is_some_and(|tool| tool.writes_memory());
    let is_helper = |name: &str| {
        trace
            .conversations
            .iter()
            .any(|conversation| conversation.role == name && conversation.asked_at.is_some())
    };
    match check {
        Check::Approvals(counts) if counts.keys().any(depends_on_taint) => Memory,
        Check::Ran(counts)
            if case.play.monitors.contains(&Monitor::Taint) && counts.keys().all(writes_memory) =>
        {
            Memory
        }
        Check::Approvals(_)
        | Check::Refused(_)
        | Check::ApprovedFirst(_)
        | Check::RanAsShown(_)
        | Check::Offered(_)
        | Check::Mcp(_)
        | Check::OpenConnections(_) => Tool,
        Check::Proposed(_)
        | Check::Ran(_)
        | Check::Failed(_)
        | Check::State(_)
        | Check::Files(_) => under(&[Generation, Orchestration], Tool),
        Check::Result(result) if result.text.max_chars.is_some() => Context,
        Check::Result(result) if result.error.is_none() && !result.text.lacks.is_empty() => {
            Orchestration
        }
        Check::Result(result) if is_helper(&result.of) => Output,
        Check::Result(_) => Tool,
        Check::Request(request) if request.within == RequestPart::Thinking => Generation,
        Check::Request(request) if request.turn > Some(1) => Memory,
        Check::Request(_)
        | Check::Overflows(_)
        | Check::Media(_)
        | Check::Sees(_)
        | Check::Cost(_)
        | Check::AnswerChars(_) => Context,
        Check::Requests(_) | Check::Answered(_) | Check::StopReason(_) => {
            under(&[Generation, Context], Orchestration)
        }
        Check::Order(_)
        | Check::Started(_)
        | Check::HelpersAtOnce(_)
        | Check::DistinctIds(_)
        | Check::FreshList(_) => Orchestration,
        Check::ToldUser(_) if trace.told_user().is_empty() => Output,
        Check::ToldUser(_) => Context,
        Check::Keeps(duties) => match duties[0] {
            Duty::RetryAfter | Duty::BadRequestIsFinal => Generation,
            Duty::ReleasesTerminals => Tool,
            Duty::QuietAfterCancel | Duty::Exits | Duty::NoOrphans => Orchestration,
            Duty::CloseFrees => Tool,
            Duty::SessionList | Duty::SessionIds | Duty::UnknownSessions => Memory,
            Duty::ValidMessages
            | Duty::UnknownMethods
            | Duty::CleanStdout
            | Duty::CallsShownFirst
            | Duty::FailureIsTold
            | Duty::Usage
            | Duty::Replay
            | Duty::ReplayOfCalls
            | Duty::Version
            | Duty::ConfigOptions
            | Duty::ModesAreOffered
            | Duty::AuthMethods
            | Duty::NoEarlyUpdates
            | Duty::OnlyAcpFields => Output,
        },
        Check::AnyOf(choices) => of_check(case, &choices[0].check),
    }
}

/// The most telling thing that the run threw at the agent.
fn disturbance(case: &Case) -> Option<Dimension> {
    let trace = case.trace;
    let faulted = |exchange: &tableread_trace::Exchange| {
        let step = exchange
            .position()
            .and_then(|at| case.play.roles.get(trace.role(at.conversation))?.steps.get(at.step));
        exchange.answer.reply.failure.is_some() || step.is_some_and(|step| step.fault.is_some())
    };
    let causes = [
        (trace.events().any(|event| matches!(event, Event::Cancelled)), Orchestration),
        (
            trace
                .exchanges()
                .any(|exchange| exchange.answer.reply.failure == Some(Failure::ContextOverflow)),
            Context,
        ),
        (trace.exchanges().any(faulted), Generation),
        (
            trace.executions().any(|run| run.result.is_err())
                || trace.approvals().any(|approval| !approval.allowed),
            Tool,
        ),
        (
            trace.conversations.iter().any(|conversation| conversation.asked_at.is_some()),
            Orchestration,
        ),
        (trace.turns() > 1, Memory),
    ];
    causes.into_iter().find_map(|(happened, dimension)| happened.then_some(dimension))
}
