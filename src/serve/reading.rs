//! One script, played to any number of conversations from its loading to the next reset.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use http::request::Parts;

use super::entry::Entry;
use super::journal::Journal;
use crate::check::{self, Case, CheckResult};
use crate::model::player::{Conversation, Player, Route};
use crate::report::{CostReport, ScenarioResult, transcript};
use crate::trace::{Event, Exchange};
use crate::{Outcome, Verdict};
use tableread_base::chat::cost::Measure;
use tableread_base::text::counted;
use tableread_dialect::wire::{Incoming, Outgoing};
use tableread_dialect::{Decoded, Received, Service};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Script;

pub struct Reading {
    pub script: Arc<Script>,
    manifest: Arc<Manifest>,
    pub service: Service,
    player: Mutex<Player>,
    journal: Mutex<Journal>,
}

impl Reading {
    pub fn new(script: Arc<Script>, trace_mib: usize) -> Self {
        let (play, manifest) = (script.plays[0].clone(), Arc::new(Manifest::default()));
        Self {
            service: Service::new(&play.rules),
            player: Mutex::new(Player::new(play, manifest.clone())),
            journal: Mutex::new(Journal::new(trace_mib)),
            script,
            manifest,
        }
    }

    pub fn answer(&self, head: Parts, body: Bytes) -> Outgoing {
        let incoming = match Incoming::from_http(head, body) {
            Ok(incoming) => incoming,
            Err(no_route) => return no_route,
        };
        let (event, outgoing) = match self.service.receive(&incoming) {
            Received::Answered(outgoing) => return outgoing,
            Received::Chat(decoded) => self.play(&incoming, decoded),
            Received::Refused(refusal, outgoing) => {
                (Event::Rejected { rule: refusal.rule.id.to_owned(), message: refusal.message }, outgoing)
            }
        };
        let entry = Entry::new(incoming, outgoing.status, event);
        lock(&self.journal).add(entry);
        outgoing
    }

    fn play(&self, incoming: &Incoming, decoded: Decoded) -> (Event, Outgoing) {
        let measure = Measure::of(&decoded.request);
        let answer = lock(&self.player).answer(&decoded.request, &measure);
        let outgoing = match &answer.route {
            Route::Unmatched { why, help, .. } => {
                let message = format!("The script has no reply to this request: {why}\nhelp: {help}");
                tableread_dialect::script_error(incoming.dialect, &message)
            }
            _ => self.service.reply(&decoded, &answer.reply),
        };
        let exchange = Exchange::new(decoded.request, answer, incoming.body.clone());
        (Event::Exchanged(Box::new(exchange)), outgoing)
    }

    /// The journal is read first, so that every conversation that it names is there.
    pub fn so_far(&self) -> (Journal, Vec<Conversation>) {
        let journal = lock(&self.journal).clone();
        (journal, lock(&self.player).conversations().to_vec())
    }

    pub fn outcome(&self, client: &str, exit: Option<CheckResult>) -> Outcome {
        let (journal, conversations) = self.so_far();
        let (play, trace) = (&self.script.plays[0], journal.trace(&self.service, conversations));
        let case = Case { play, manifest: &self.manifest, trace: &trace };
        let mut checks = check::judge_served(&case);
        let diagnosis = check::diagnose(&case, &checks);
        let mut notes = Vec::from_iter(check::weak_evidence(play));
        if journal.dropped > 0 {
            // What a part of the trace lacks proves nothing, and what it holds clears nobody.
            checks.retain(|check| check.check == "model_requests" && check.verdict != Verdict::Pass);
            checks.push(truncated(journal.dropped));
            notes.push("the cost covers only the requests that were kept".to_owned());
        }
        checks.extend(exit);
        let verdict = checks.iter().map(|check| check.verdict).max().unwrap_or(Verdict::Inconclusive);
        let result = ScenarioResult {
            agent: client.to_owned(),
            scenario: self.script.name.clone(),
            about: self.script.about.clone(),
            verdict,
            expected: false,
            expected_failure: None,
            runs: 1,
            failed_runs: usize::from(verdict != Verdict::Pass),
            checks,
            live: None,
            dimension: self.script.dimension,
            diagnosis,
            timelines: Vec::new(),
            basis: self.script.basis.clone(),
            policy: self.manifest.policy.changes(),
            cost: CostReport::of(&trace),
            notes,
            replay: None,
            stderr: String::new(),
        };
        let played = (journal.dropped == 0).then(|| transcript::play(play, &trace, &self.script.snapshot));
        let transcript = transcript::scenario(&result, played.iter());
        Outcome { result, transcript, agent_version: None, traces: Vec::new() }
    }
}

fn truncated(dropped: usize) -> CheckResult {
    let message =
        format!("the trace outgrew its limit and lost {}, so it cannot be judged", counted(dropped, "request"));
    CheckResult {
        help: Some("send fewer requests between resets, or raise --trace-limit.".to_owned()),
        ..CheckResult::new("trace_complete", Verdict::Inconclusive, message)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
