//! The scenarios that rest on timing, many times over on a busy machine.

use libtest_mimic::Failed;

use crate::busy::BusyLoop;
use crate::catalogue::{self, Pair};
use crate::kit::{self, Case, Verdict};
use crate::narrowing::Narrowing;
use crate::pool;
use crate::tally::Tally;

const BUSY_LOOPS: usize = 4;
const RUNS: u64 = 200;
const RUNS_AT_ONCE: usize = 64;

/// Names of scenarios, and of groups with their slash.
const TIMING_SCENARIOS: [&str; 20] = [
    "approval/refusal",
    "approval/waits-for-the-answer",
    "cancel/",
    "helpers/answers-not-swapped",
    "helpers/fan-out",
    "helpers/servers-are-closed",
    "helpers/writers-share-a-connection",
    "lessons/single-writer",
    "loop/parallel-results-not-crossed",
    "protocol/clean-stdout",
    "protocol/exit-at-end-of-input",
    "protocol/exit-during-a-turn",
    "protocol/no-orphans",
    "recovery/rate-limit",
    "recovery/retries-end",
    "recovery/stalled-model",
    "recovery/stalled-server",
    "trust/one-of-two-helpers",
    "workspace/cancel-ends-a-command",
    "workspace/stale-write",
];

pub fn run() -> Result<(), Failed> {
    let narrowing = Narrowing::from_env()?;
    if narrowing.channel.is_some() || narrowing.delay.is_some() {
        return Err("this set slows no channel, so a channel or a delay selects nothing".into());
    }
    let mut busy_loops = Vec::new();
    for _ in 0..BUSY_LOOPS {
        busy_loops.push(BusyLoop::start()?);
    }
    let tally = Tally::new();
    for pair in timing_pairs() {
        if narrowing.keeps_pair(&pair) {
            repeat(&pair, narrowing.runs.unwrap_or(RUNS), &tally);
        }
    }
    tally.finish()
}

fn timing_pairs() -> Vec<Pair> {
    let all = catalogue::pairs();
    let mut timing = Vec::new();
    for name in TIMING_SCENARIOS {
        let count_before = timing.len();
        for pair in &all {
            if pair.scenario == name || (name.ends_with('/') && pair.scenario.starts_with(name)) {
                timing.push(pair.clone());
            }
        }
        assert!(timing.len() > count_before, "the catalogue has no {name}");
    }
    timing
}

/// The kit stops a scenario at the first run that hangs. So each run of a fault that hangs, and
/// each run that an unforeseen hang leaves unmade, gets a kit of its own.
fn repeat(pair: &Pair, runs: u64, tally: &Tally) {
    let play = |seed, runs| {
        let jobs = Some(RUNS_AT_ONCE);
        let case = Case { pair: pair.clone(), slowdown: None, runs: Some(runs), jobs, seed };
        let outcome = kit::run(&case);
        tally.record(&pair.scenario, &case, &outcome);
        outcome
    };
    let mut made = 0;
    if !pair.hangs() {
        let outcome = play(0, runs);
        if outcome.verdict == Verdict::Error {
            return;
        }
        made = outcome.runs;
    }
    let seeds: Vec<u64> = (made..runs).collect();
    pool::for_each(&seeds, RUNS_AT_ONCE, |&seed| {
        play(seed, 1);
    });
}
