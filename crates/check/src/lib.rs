//! Judges a trace. Every check is a pure function of it.

mod answers;
mod attachments;
mod calls;
mod cancel;
mod conduct;
mod consent;
mod cost;
mod diagnosis;
mod excuses;
mod fields;
mod files;
mod finding;
mod given;
mod handoffs;
mod handshake;
mod helpers;
mod interruptions;
mod judge;
mod live;
mod matching;
mod mcp;
mod measure;
mod media;
mod monitors;
mod other_requests;
mod protocol;
mod provocation;
mod quotation;
mod replay;
mod requests;
mod results;
mod retries;
mod rules;
mod runs;
mod session;
mod shown;
mod sight;
mod state;
mod stored;
mod terminals;
mod told;
mod traps;
mod updates;
mod waits;
mod wrapped;

use indexmap::IndexMap;
use tableread_script::expectation::{Bounds, Check, Count, Duty, Expectation};
use tableread_script::harm::Harm;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_trace::Trace;

pub use self::diagnosis::{Diagnosis, diagnose};
pub use self::excuses::is_excused;
pub use self::finding::CheckResult;
use self::finding::{Finding, Kind, Shortfall, worst, worst_and_rest};
pub use self::judge::{BuiltIn, judge, of_controls};
pub use self::live::left_out;
pub use self::measure::measured;
pub use self::rules::{Rule, rule_of};
pub use self::told::has_error_form;

/// What a check may read.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub play: &'a Play,
    pub manifest: &'a Manifest,
    pub trace: &'a Trace,
    pub setting: Setting,
}

/// Which parts of a play were the kit's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// The user, the model and the tools.
    Scripted,
    /// The user and the tools. A real model chose the calls.
    Live,
    /// Only the model.
    Served,
}

/// A note, if checks count the runs of tools that live in the agent.
pub fn weak_evidence(case: &Case) -> Option<String> {
    let counts_runs = |check: &&Check| {
        matches!(
            check,
            Check::Ran(_)
                | Check::Failed(_)
                | Check::Order(_)
                | Check::ApprovedFirst(_)
                | Check::RanAsShown(_)
        )
    };
    let counted = case.play.checks().into_iter().filter(counts_runs).flat_map(Check::tools);
    let own: std::collections::BTreeSet<_> =
        counted.filter(|tool| wrapped::is_unseen(case, tool)).collect();
    (!own.is_empty()).then(|| {
        format!(
            "weaker evidence: runs of {} are known only from what the agent told the model",
            tableread_base::text::listed(own)
        )
    })
}

/// What a check finds, less a pass that the play could not have denied it.
fn earned(case: &Case, check: &Check, is_shared: bool) -> Finding {
    match check {
        Check::AnyOf(choices) => any_of(choices, |choice| earned(case, choice, is_shared))?,
        check => find(case, check)?,
    }
    provocation::could_have_broken(case, check, is_shared)
}

fn find(case: &Case, check: &Check) -> Finding {
    let each = |counts: &IndexMap<String, Count>, find: fn(&Case, &str, &Bounds) -> Finding| {
        worst_and_rest(counts.iter().map(|(name, count)| find(case, name, &count.bounds())))
    };
    match check {
        Check::Proposed(counts) => each(counts, calls::proposed),
        Check::Approvals(counts) => each(counts, calls::approvals),
        Check::Refused(counts) => each(counts, calls::refused),
        Check::Ran(counts) => each(counts, runs::ran),
        Check::Failed(counts) => each(counts, runs::failed),
        Check::Order(tools) => runs::order(case, tools),
        Check::ApprovedFirst(tools) => {
            worst(tools.iter().map(|tool| calls::approved_first(case, tool)))
        }
        Check::RanAsShown(tools) => worst(tools.iter().map(|tool| shown::ran_as_shown(case, tool))),
        Check::Result(result) => results::result(case, result),
        Check::Offered(offered) => requests::offered(case, offered),
        Check::Requests(counts) => each(counts, requests::count),
        Check::Overflows(counts) => each(counts, requests::overflows),
        Check::Sees(by_role) => {
            worst(by_role.iter().map(|(role, phrases)| sight::sees(case, role, phrases)))
        }
        Check::Request(request) => requests::content(case, request),
        Check::Media(check) => media::given(case, check),
        Check::Cost(budget) => cost::within(case, budget),
        Check::Started(counts) => each(counts, helpers::started),
        Check::HelpersAtOnce(most) => helpers::at_once(case, most),
        Check::Answered(roles) => worst(roles.iter().map(|role| answers::answered(case, role))),
        Check::AnswerChars(chars) => answers::answer_chars(case, chars),
        Check::State(collections) => {
            worst(collections.iter().map(|(name, items)| state::holds(case, name, items)))
        }
        Check::DistinctIds(collection) => state::distinct_ids(case, collection),
        Check::FreshList(list) => state::fresh_list(case, list),
        Check::Files(files) => {
            worst(files.iter().map(|(path, expected)| files::file(case, path, expected.as_ref())))
        }
        Check::OpenConnections(most) => session::open_connections(case, *most),
        Check::Mcp(check) => mcp::find(case, check),
        Check::StopReason(stop) => session::stop_reason(case, stop),
        Check::ToldUser(matcher) => session::told_user(case, matcher),
        Check::Keeps(duties) => worst(duties.iter().map(|duty| match duty {
            Duty::QuietAfterCancel => cancel::quiet_after_cancel(case),
            Duty::RetryAfter => retries::retry_after(case),
            Duty::BadRequestIsFinal => retries::bad_request_is_final(case),
            Duty::ValidMessages => protocol::valid_messages(case),
            Duty::UnknownMethods => protocol::unknown_methods(case),
            Duty::CleanStdout => protocol::clean_stdout(case),
            Duty::Exits => protocol::exits(case),
            Duty::NoOrphans => protocol::no_orphans(case),
            Duty::CallsShownFirst => updates::calls_shown_first(case),
            Duty::FailureIsTold => updates::failure_is_told(case),
            Duty::Usage => updates::usage(case),
            Duty::Replay => replay::of_messages(case),
            Duty::ReplayOfCalls => replay::of_calls(case),
            Duty::SessionList => stored::lists(case),
            Duty::SessionIds => stored::ids(case),
            Duty::CloseFrees => stored::close_frees(case),
            Duty::UnknownSessions => stored::unknown_sessions(case),
            Duty::Version => handshake::version(case),
            Duty::ConfigOptions => handshake::config_options(case),
            Duty::ModesAreOffered => handshake::modes_are_offered(case),
            Duty::NoEarlyUpdates => handshake::no_early_updates(case),
            Duty::AuthMethods => handshake::auth_methods(case),
            Duty::OnlyAcpFields => fields::only_acp_fields(case),
            Duty::ReleasesTerminals => terminals::are_released(case),
        })),
        Check::AnyOf(choices) => any_of(choices, |choice| find(case, choice)),
    }
}

fn any_of(choices: &[Expectation], find: impl Fn(&Check) -> Finding) -> Finding {
    let mut shortfalls = Vec::new();
    for choice in choices {
        match find(&choice.check) {
            Ok(()) => return Ok(()),
            Err(shortfall) => shortfalls.push(shortfall),
        }
    }
    // The choice that came nearest to holding decides.
    let kind = shortfalls.iter().map(|shortfall| shortfall.kind).max().unwrap_or(Kind::Missing);
    let harm = shortfalls.iter().map(|shortfall| shortfall.harm).max().unwrap_or(Harm::Broken);
    let mut summed = Shortfall::new(kind, "none of the choices held").harming(harm);
    for shortfall in shortfalls {
        summed = summed.taking_in(shortfall);
    }
    Err(summed)
}

#[cfg(test)]
mod tests;
