//! The one result builder: it adds the plays of a scenario up, whatever order they end in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tableread_base::Verdict;
use tableread_base::text::excerpt;
use tableread_check::{Case, CheckResult, Diagnosis, Setting};
use tableread_script::harm::Harm;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Script;
use tableread_trace::{BreakageKind, Event, Sequel, Trace};

use crate::rates::LiveReport;
use crate::timeline::Timeline;
use crate::{CostReport, ScenarioResult, transcript};

/// One start of the agent: a run is the main play, each control and each path.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub run: usize,
    pub play: usize,
}

/// What is being tested, and what to keep of it.
#[derive(Clone)]
pub struct Subject {
    pub script: Arc<Script>,
    pub manifest: Arc<Manifest>,
    pub setting: Setting,
    pub runs: usize,
    pub keeps_traces: bool,
    pub draws_timelines: bool,
}

/// All that a result needs of one play.
pub struct Judged {
    slot: Slot,
    checks: Vec<CheckResult>,
    diagnosis: Option<Diagnosis>,
    measured: Option<String>,
    stderr: String,
    failed_at_start: bool,
    /// More runs would only wait out more deadlines.
    ends_runs: bool,
    was_held_up: bool,
    timed_out: bool,
    /// Only of the first run.
    details: Option<Details>,
    /// Of the first run, and of any that fell short.
    record: Option<Record>,
}

/// A worse verdict is greater, and among failures a worse harm.
type Badness = (Verdict, Option<Harm>);

/// What happened in a play, as far as it was asked for.
struct Record {
    name: Option<String>,
    badness: Badness,
    timeline: Option<Timeline>,
    trace: Option<Arc<Trace>>,
}

struct Details {
    cost: Option<CostReport>,
    agent_version: Option<String>,
    notes: Vec<String>,
    transcript: Option<String>,
}

/// How a scenario came out.
#[derive(Debug, Clone)]
pub struct Summary {
    pub script: Arc<Script>,
    pub result: ScenarioResult,
    pub transcript: String,
    pub agent_version: Option<String>,
    /// The earliest of the worst runs, unless all passed.
    pub run_to_replay: Option<usize>,
    /// In that run the agent got no request to the model, as happens when it lacks a setting.
    pub failed_at_start: bool,
    /// In some play the kit gave up waiting, which a busy machine can bring about too.
    pub timed_out: bool,
    /// Of each play's worst run, with the name of its control or path, if they were asked for.
    pub traces: Vec<(Option<String>, Arc<Trace>)>,
}

pub struct Tally {
    subject: Subject,
    unsupported: Option<String>,
    runs: usize,
    /// Those of the script that each run has.
    plays: Vec<usize>,
    paths_left_out: BTreeMap<String, String>,
    /// The figures of each run's main play.
    measured: Vec<Option<String>>,
    started: usize,
    counted: usize,
    /// Plays that ended before an earlier one did. They are counted in order.
    early: BTreeMap<Slot, Judged>,
    live: Option<LiveReport>,
    /// By play and place in its list: the worst result, from the earliest run that gave it.
    checks: BTreeMap<(usize, usize), CheckResult>,
    failed_runs: BTreeSet<usize>,
    timed_out: bool,
    worst: Option<Worst>,
    first_run: Vec<Details>,
    /// By play: that of the earliest of its worst runs.
    records: BTreeMap<usize, Record>,
}

/// The earliest of the worst plays.
struct Worst {
    badness: Badness,
    run: usize,
    stderr: String,
    failed_at_start: bool,
    diagnosis: Option<Diagnosis>,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        verdict_of(&self.checks)
    }

    /// A helper came late, and so the play is inconclusive.
    pub fn was_held_up(&self) -> bool {
        self.was_held_up
    }
}

impl Subject {
    /// `more` are results that the caller has, such as those of its own checks.
    pub fn judge(&self, slot: Slot, case: &Case, more: Vec<CheckResult>) -> Judged {
        let mut checks = tableread_check::judge(case);
        checks.extend(tableread_check::of_controls(&self.script, self.setting));
        checks.extend(more);
        let ending = case.trace.breakage.as_ref().map(|breakage| breakage.kind);
        let was_held_up =
            verdict_of(&checks) == Verdict::Inconclusive && case.trace.has_sequel(Sequel::Late);
        let never_started =
            ending == Some(BreakageKind::SetUp) && case.trace.events().next().is_none();
        let badness = badness_of(&checks);
        let may_be_shown = slot.run == 0 || badness.0 > Verdict::Unsupported;
        Judged {
            slot,
            was_held_up,
            timed_out: was_held_up
                || matches!(ending, Some(BreakageKind::Silent | BreakageKind::Hung)),
            diagnosis: tableread_check::diagnose(case, &checks),
            checks,
            measured: self
                .script
                .measure
                .filter(|_| slot.play == 0)
                .and_then(|measure| tableread_check::measured(case, measure)),
            stderr: case.trace.stderr.clone(),
            failed_at_start: ending != Some(BreakageKind::Exhausted)
                && !never_started
                && case.trace.events().all(|event| event.request().is_none()),
            ends_runs: matches!(
                ending,
                Some(
                    BreakageKind::SetUp
                        | BreakageKind::Exhausted
                        | BreakageKind::Silent
                        | BreakageKind::Hung
                )
            ),
            details: (slot.run == 0).then(|| self.details(case)),
            record: may_be_shown.then(|| self.record(slot, case, badness)),
        }
    }

    fn record(&self, slot: Slot, &Case { play, trace, .. }: &Case, badness: Badness) -> Record {
        let later_run = (slot.run > 0).then_some(slot.run + 1);
        Record {
            name: play.name().cloned(),
            badness,
            timeline: self
                .draws_timelines
                .then(|| Timeline { later_run, ..Timeline::of(play, trace) }),
            trace: self.keeps_traces.then(|| Arc::new(trace.clone())),
        }
    }

    fn details(&self, case: &Case) -> Details {
        let &Case { play, trace, .. } = case;
        let mut notes: Vec<String> =
            trace.events().filter_map(note).chain(tableread_check::weak_evidence(case)).collect();
        let turns = self.script.plays[0].user.len();
        if play.name().is_none() && play.user.len() < turns {
            notes.push("judged without its last prompt, which this agent cannot take".to_owned());
        }
        notes.extend(
            (trace.dropped > 0)
                .then(|| "the cost covers only the requests that were kept".to_owned()),
        );
        // A transcript names the script's steps, and a live model plays none. Which paths an
        // agent has may change with any release, and must not outdate its snapshots.
        let has_transcript =
            self.setting != Setting::Live && trace.dropped == 0 && play.path.is_none();
        Details {
            cost: CostReport::of(trace),
            agent_version: trace.greeting["agentInfo"]["version"]
                .as_str()
                .map(|version| excerpt(version, 80)),
            notes,
            transcript: has_transcript
                .then(|| transcript::play(play, trace, &self.script.snapshot)),
        }
    }
}

impl Tally {
    pub fn new(subject: Subject) -> Self {
        let (script, is_live) = (&subject.script, subject.setting == Setting::Live);
        let manifest = &subject.manifest;
        let unsupported = match subject.setting {
            Setting::Served => None,
            Setting::Live if manifest.code_tool.is_some() => {
                Some("the kit cannot tell which tools a real model's code calls".to_owned())
            }
            _ => script.lack_of(manifest),
        };
        let (mut plays, mut paths_left_out) = (vec![0], BTreeMap::new());
        if subject.setting == Setting::Scripted && unsupported.is_none() {
            for (index, play) in script.plays.iter().enumerate().skip(1) {
                match play.path.clone().zip(manifest.lack_for(play)) {
                    Some((path, why)) => drop(paths_left_out.insert(path, why)),
                    None => plays.push(index),
                }
            }
        }
        Self {
            runs: if unsupported.is_some() { 0 } else { subject.runs },
            plays,
            paths_left_out,
            measured: Vec::new(),
            live: is_live.then(|| LiveReport {
                left_out: tableread_check::left_out(script),
                ..LiveReport::default()
            }),
            unsupported,
            started: 0,
            counted: 0,
            early: BTreeMap::new(),
            checks: BTreeMap::new(),
            failed_runs: BTreeSet::new(),
            timed_out: false,
            worst: None,
            first_run: Vec::new(),
            records: BTreeMap::new(),
            subject,
        }
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    pub fn has_next_play(&self) -> bool {
        // A run that ends the runs does so even before its turn to be counted.
        let last = self
            .early
            .values()
            .find(|judged| judged.ends_runs)
            .map_or(self.runs, |judged| judged.slot.run + 1);
        self.slot(self.started).run < self.runs.min(last)
    }

    pub fn next_play(&mut self) -> Slot {
        self.started += 1;
        self.slot(self.started - 1)
    }

    /// A play that began only because an earlier one had not yet hung is left out.
    pub fn add(&mut self, judged: Judged) {
        self.early.insert(judged.slot, judged);
        while !self.is_complete()
            && let Some(next) = self.early.remove(&self.slot(self.counted))
        {
            self.count(next);
        }
    }

    /// `None` until every play has ended. The tally gives up its traces, which may be large.
    pub fn take_summary(&mut self) -> Option<Summary> {
        if !self.is_complete() {
            return None;
        }
        let result = self.result();
        let first_run = std::mem::take(&mut self.first_run);
        let transcripts = first_run.iter().filter_map(|details| details.transcript.as_ref());
        Some(Summary {
            script: self.subject.script.clone(),
            transcript: transcript::scenario(&result, transcripts),
            result,
            agent_version: first_run.first().and_then(|details| details.agent_version.clone()),
            run_to_replay: self.worst.as_ref().map(|worst| worst.run),
            failed_at_start: self.worst.as_ref().is_some_and(|worst| worst.failed_at_start),
            timed_out: self.timed_out,
            traces: std::mem::take(&mut self.records)
                .into_values()
                .filter_map(|record| Some((record.name, record.trace?)))
                .collect(),
        })
    }

    fn slot(&self, index: usize) -> Slot {
        Slot { run: index / self.plays.len(), play: self.plays[index % self.plays.len()] }
    }

    fn is_complete(&self) -> bool {
        self.counted >= self.runs * self.plays.len()
    }

    fn count(&mut self, judged: Judged) {
        let Judged {
            slot,
            mut checks,
            diagnosis,
            measured,
            stderr,
            failed_at_start,
            ends_runs,
            was_held_up: _,
            timed_out,
            details,
            record,
        } = judged;
        self.counted += 1;
        self.timed_out |= timed_out;
        self.measured.extend((slot.play == 0).then_some(measured));
        // A rule cannot be broken on a path that the agent does not have.
        let is_left_out =
            |check: &mut CheckResult| check.verdict == Verdict::Unsupported && check.path.is_some();
        for check in checks.extract_if(.., is_left_out) {
            self.paths_left_out.extend(check.path.map(|path| (path, check.message)));
        }
        if ends_runs {
            self.runs = slot.run + 1;
        }
        if let Some(live) = &mut self.live {
            live.add_run(&checks);
        }
        let badness = badness_of(&checks);
        if badness.0 > Verdict::Unsupported {
            self.failed_runs.insert(slot.run);
            if self.worst.as_ref().is_none_or(|worst| badness > worst.badness) {
                self.worst =
                    Some(Worst { badness, run: slot.run, stderr, failed_at_start, diagnosis });
            }
        }
        for (index, check) in checks.into_iter().enumerate() {
            if self
                .checks
                .get(&(slot.play, index))
                .is_none_or(|known| (check.verdict, check.harm) > (known.verdict, known.harm))
            {
                self.checks.insert((slot.play, index), check);
            }
        }
        self.first_run.extend(details);
        if let Some(record) = record
            && self.records.get(&slot.play).is_none_or(|known| record.badness > known.badness)
        {
            self.records.insert(slot.play, record);
        }
    }

    /// Those of the run that is shown, and how many runs gave the same.
    fn measured(&self) -> Option<String> {
        let shown = self.measured.get(self.worst.as_ref().map_or(0, |worst| worst.run))?;
        let (same, runs) =
            (self.measured.iter().filter(|other| *other == shown).count(), self.measured.len());
        shown.clone().map(|shown| {
            if runs > 1 { format!("{shown}, in {same} of {runs} runs") } else { shown }
        })
    }

    fn result(&self) -> ScenarioResult {
        let Subject { script, manifest, .. } = &self.subject;
        let mut checks: Vec<CheckResult> = self.checks.values().cloned().collect();
        checks.extend(
            self.unsupported
                .iter()
                .map(|why| CheckResult::new("supported", Verdict::Unsupported, why)),
        );
        let verdict = verdict_of(&checks);
        let expected_failure = manifest.expected_failures.get(&script.name);
        let mut failed = checks.iter().filter(|check| check.verdict == Verdict::Fail);
        let harm = failed
            .clone()
            .filter_map(|check| check.harm)
            .max()
            .filter(|_| verdict == Verdict::Fail);
        let is_excused = expected_failure
            .is_some_and(|failure| failed.all(|check| tableread_check::is_excused(check, failure)));
        let notes: BTreeSet<&String> =
            self.first_run.iter().flat_map(|details| &details.notes).collect();
        ScenarioResult {
            agent: manifest.name.clone(),
            scenario: script.name.clone(),
            about: script.about.clone(),
            verdict,
            harm,
            measured: self.measured().filter(|_| verdict != Verdict::Unsupported),
            paths_left_out: self.paths_left_out.clone(),
            expected: verdict == Verdict::Fail && is_excused,
            expected_failure: expected_failure.map(|failure| failure.reason.clone()),
            runs: self.runs,
            failed_runs: self.failed_runs.len(),
            attempts: Vec::new(),
            checks,
            live: self.live.clone(),
            cost: self.first_run.first().and_then(|details| details.cost.clone()),
            dimension: script.dimension,
            diagnosis: self.worst.as_ref().and_then(|worst| worst.diagnosis),
            timelines: self.records.values().filter_map(|record| record.timeline.clone()).collect(),
            basis: script.basis.clone(),
            policy: manifest.policy.changes(),
            notes: notes.into_iter().cloned().collect(),
            replay: None,
            timing: None,
            stderr: self.worst.as_ref().map(|worst| worst.stderr.clone()).unwrap_or_default(),
        }
    }
}

fn verdict_of(checks: &[CheckResult]) -> Verdict {
    badness_of(checks).0
}

fn badness_of(checks: &[CheckResult]) -> Badness {
    checks.iter().map(|check| (check.verdict, check.harm)).max().unwrap_or((Verdict::Pass, None))
}

/// What is worth telling and breaks no check.
fn note(event: &Event) -> Option<String> {
    match event {
        Event::Asked(approval) if approval.call.is_none() => Some(format!(
            "the approval request \"{}\" matched no call and was refused",
            excerpt(&approval.title, 80)
        )),
        _ => None,
    }
}
