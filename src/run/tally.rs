//! Adds the plays of a scenario up to one outcome, whatever order they end in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::check::{self, CheckResult, Diagnosis};
use crate::report::rates::LiveReport;
use crate::report::timeline::Timeline;
use crate::report::{CostReport, ScenarioResult, transcript};
use crate::trace::{BreakageKind, Event, Trace};
use crate::{Agent, Outcome, Scenario, Verdict};
use tableread_base::text::excerpt;
use tableread_script::scenario::Play;

/// One process of the agent: a run is the main play and each control.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub run: usize,
    pub play: usize,
}

pub struct Played {
    pub slot: Slot,
    pub checks: Vec<CheckResult>,
    pub diagnosis: Option<Diagnosis>,
    /// With the tools of its own server, if it has one.
    pub play: Arc<Play>,
    pub trace: Arc<Trace>,
}

pub struct Tally<'a> {
    scenario: &'a Scenario,
    agent: &'a Agent,
    unsupported: Option<String>,
    runs: usize,
    /// In each run.
    plays: usize,
    live: Option<LiveReport>,
    started: usize,
    ended: usize,
    /// By play and place in its list: the worst result, from the earliest run that gave it.
    checks: BTreeMap<(usize, usize), (usize, CheckResult)>,
    failed_runs: BTreeSet<usize>,
    /// The earliest of the worst plays, and its stderr.
    worst: Option<(Verdict, Slot, String)>,
    diagnosis: Option<Diagnosis>,
    notes: BTreeSet<String>,
    timelines: BTreeMap<usize, Timeline>,
    cost: Option<CostReport>,
    transcripts: BTreeMap<usize, String>,
    traces: BTreeMap<usize, Arc<Trace>>,
    agent_version: Option<String>,
}

impl<'a> Tally<'a> {
    pub fn new(scenario: &'a Scenario, agent: &'a Agent) -> Self {
        let unsupported = scenario.script.needs.iter().find_map(|&capability| agent.manifest.lacks(capability));
        let live = scenario.settings.live.as_ref();
        let live =
            live.map(|_| LiveReport { left_out: check::live::left_out(&scenario.script), ..LiveReport::default() });
        Self {
            plays: if live.is_some() { 1 } else { scenario.script.plays.len() },
            live,
            runs: if unsupported.is_some() { 0 } else { scenario.settings.runs.unwrap_or(scenario.script.runs) },
            scenario,
            agent,
            unsupported,
            started: 0,
            ended: 0,
            checks: BTreeMap::new(),
            failed_runs: BTreeSet::new(),
            worst: None,
            diagnosis: None,
            notes: BTreeSet::new(),
            timelines: BTreeMap::new(),
            cost: None,
            transcripts: BTreeMap::new(),
            traces: BTreeMap::new(),
            agent_version: None,
        }
    }

    pub fn next_play(&mut self) -> Option<Slot> {
        let slot = Slot { run: self.started / self.plays, play: self.started % self.plays };
        (slot.run < self.runs).then(|| self.started += 1).map(|()| slot)
    }

    pub fn add(&mut self, Played { slot, checks, diagnosis, play, trace }: Played) {
        self.ended += 1;
        self.live.iter_mut().for_each(|live| live.add_run(&checks));
        if trace.breakage.as_ref().is_some_and(|breakage| breakage.kind != BreakageKind::Broke) {
            // More runs would only wait out more deadlines.
            self.runs = self.started.div_ceil(self.plays);
        }
        let verdict = checks.iter().map(|check| check.verdict).max().unwrap_or(Verdict::Pass);
        if verdict != Verdict::Pass {
            self.failed_runs.insert(slot.run);
            if self.worst.as_ref().is_none_or(|(worst, at, _)| (verdict, *at) > (*worst, slot)) {
                self.worst = Some((verdict, slot, trace.stderr.clone()));
                self.diagnosis = diagnosis;
            }
        }
        for (index, check) in checks.into_iter().enumerate() {
            let known = self.checks.get(&(slot.play, index));
            if known.is_none_or(|(run, known)| (check.verdict, *run) > (known.verdict, slot.run)) {
                self.checks.insert((slot.play, index), (slot.run, check));
            }
        }
        if slot == (Slot { run: 0, play: 0 }) {
            self.cost = CostReport::of(&trace);
            self.agent_version = trace.greeting["agentInfo"]["version"].as_str().map(|version| excerpt(version, 80));
        }
        if slot.run == 0 {
            self.notes.extend(trace.events.iter().filter_map(note).chain(check::weak_evidence(&play)));
            self.timelines
                .extend(self.scenario.settings.draws_timelines.then(|| (slot.play, Timeline::of(&play, &trace))));
            self.traces.extend(self.scenario.settings.keeps_traces.then_some((slot.play, trace.clone())));
        }
        // A transcript names the script's steps, and a live model plays none.
        if slot.run == 0 && self.live.is_none() {
            self.transcripts.insert(slot.play, transcript::play(&play, &trace, &self.scenario.script.snapshot));
        }
    }

    /// `None` until every play has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        let (script, manifest) = (&self.scenario.script, &self.agent.manifest);
        if self.ended < self.runs * self.plays {
            return None;
        }
        let mut checks: Vec<CheckResult> = self.checks.values().map(|(_, check)| check.clone()).collect();
        checks.extend(self.unsupported.iter().map(|why| CheckResult::new("supported", Verdict::Unsupported, why)));
        let verdict = checks.iter().map(|check| check.verdict).max().unwrap_or(Verdict::Pass);
        let expected_failure = manifest.expected_failures.get(&script.name);
        let mut failed = checks.iter().filter(|check| check.verdict == Verdict::Fail);
        let is_excused = expected_failure.is_some_and(|failure| failed.all(|check| failure.excuses(&check.check)));
        let knobs = &self.scenario.settings.knobs;
        let set =
            (!knobs.is_empty()).then(|| format!("set for this run: {}", tableread_base::text::assignments(knobs)));
        let result = ScenarioResult {
            agent: manifest.name.clone(),
            scenario: script.name.clone(),
            about: script.about.clone(),
            verdict,
            expected: verdict == Verdict::Fail && is_excused,
            expected_failure: expected_failure.map(|failure| failure.reason.clone()),
            runs: self.runs,
            failed_runs: self.failed_runs.len(),
            checks,
            live: self.live.clone(),
            cost: self.cost.clone(),
            dimension: script.dimension,
            diagnosis: self.diagnosis,
            timelines: self.timelines.values().cloned().collect(),
            basis: script.basis.clone(),
            policy: manifest.policy.changes(),
            notes: self.notes.iter().cloned().chain(set).collect(),
            replay: self.worst.as_ref().map(|(_, slot, _)| self.replay(slot.run)),
            stderr: self.worst.as_ref().map(|(.., stderr)| stderr.clone()).unwrap_or_default(),
        };
        let transcript = transcript::scenario(&result, self.transcripts.values());
        let traces = self.traces.iter().map(|(&play, trace)| (script.plays[play].control.clone(), trace.clone()));
        Some(Outcome { result, transcript, agent_version: self.agent_version.clone(), traces: traces.collect() })
    }

    fn replay(&self, run: usize) -> String {
        let Scenario { script, selector, settings } = self.scenario;
        let mut words = ["tableread", "run", selector, "--seed", &settings.seed.wrapping_add(run as u64).to_string()]
            .map(String::from)
            .to_vec();
        if script.runs > 1 {
            words.extend(["--runs".to_owned(), "1".to_owned()]);
        }
        if let Some(timeout) = settings.timeout {
            words.extend(["--timeout".to_owned(), timeout.as_secs_f64().to_string()]);
        }
        words.extend(settings.params.iter().map(|param| format!("--param={param}")));
        words.extend(settings.knobs.iter().map(|(name, value)| format!("--set={name}={value}")));
        words.extend(settings.live.iter().flat_map(|live| live.arguments()));
        words.extend(self.agent.arguments());
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

/// What is worth telling and breaks no check.
fn note(event: &Event) -> Option<String> {
    match event {
        Event::Asked(approval) if approval.call.is_none() => {
            Some(format!("the approval request \"{}\" matched no call and was refused", excerpt(&approval.title, 80)))
        }
        Event::GraceExpired => {
            Some("a helper's write waited in vain for its sibling's, so they did not race".to_owned())
        }
        _ => None,
    }
}
