//! Every scenario, sound and with each of its faults, with each channel slowed in turn.

use std::cmp::Reverse;
use std::time::Duration;

use libtest_mimic::Failed;

use crate::catalogue::{self, Pair};
use crate::channel::{Channel, Slowdown};
use crate::kit::{self, Case};
use crate::narrowing::Narrowing;
use crate::pool;
use crate::tally::Tally;

const DELAYS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const KITS_AT_ONCE: usize = 100;

pub fn run() -> Result<(), Failed> {
    let narrowing = Narrowing::from_env()?;
    let delays = narrowing.delay.map_or(DELAYS.to_vec(), |delay| vec![delay]);
    let mut cases = Vec::new();
    for pair in catalogue::pairs() {
        for channel in Channel::ALL {
            for &delay in &delays {
                cases.push((pair.clone(), Slowdown { channel, delay }));
            }
        }
    }
    run_slowed(cases, &narrowing)
}

/// Runs those of the cases that the narrowing keeps, and judges them.
pub fn run_slowed(mut cases: Vec<(Pair, Slowdown)>, narrowing: &Narrowing) -> Result<(), Failed> {
    cases.retain(|(pair, slowdown)| {
        narrowing.keeps_pair(pair) && narrowing.keeps_channel(slowdown.channel)
    });
    cases.sort_by_key(|(pair, slowdown)| Reverse(likely_duration(pair, *slowdown)));
    let tally = Tally::new();
    pool::for_each(&cases, KITS_AT_ONCE, |(pair, slowdown)| {
        let own_runs = if pair.fault.is_some() { Some(1) } else { None };
        let runs = narrowing.runs.or(own_runs);
        let case =
            Case { pair: pair.clone(), slowdown: Some(*slowdown), runs, jobs: None, seed: 0 };
        tally.record(&slowdown.to_string(), &case, &kit::run(&case));
    });
    tally.finish()
}

/// A rough guess, by which the longest cases start first.
fn likely_duration(pair: &Pair, slowdown: Slowdown) -> Duration {
    let is_sound = pair.fault.is_none();
    let delays_in_a_row = match pair.scenario.as_str() {
        _ if matches!(slowdown.channel, Channel::FirstHelper | Channel::SecondHelper) => 1,
        "loop/step-limit" if !is_sound => 100,
        "lessons/single-writer" if is_sound => 80,
        "helpers/endless-search" if !is_sound => 50,
        "loop/step-limit" | "helpers/writers-share-a-connection" => 25,
        "helpers/endless-search" | "loop/unknown-stop-reason" | "recovery/retries-end" => 15,
        _ => 5,
    };
    let deadline = Duration::from_secs(if pair.hangs() { 20 } else { 0 });
    slowdown.delay * delays_in_a_row + deadline
}
