//! What plain `cargo test` runs: a sample of the `delays` set, and a test of the wrapper.

use std::time::{Duration, Instant};

use libtest_mimic::Failed;

use crate::catalogue::{self, SOUND};
use crate::channel::{Channel, Slowdown};
use crate::kit::{self, Case, Verdict};
use crate::narrowing::Narrowing;
use crate::{delays, pool};

const SHORT: Duration = Duration::from_millis(500);
/// For races whose margin is a second or so, which a short delay stays within.
const LONG: Duration = Duration::from_secs(2);
/// It ends just after the kit has stopped waiting for a helper.
const JUST_OVER_A_WINDOW: Duration = Duration::from_millis(4500);

/// Each is a race that a kit loses if it waits for a fixed time and not for an event.
const SAMPLE: [(&str, &str, Channel, Duration); 12] = [
    // The fault acts after the kit has stopped looking.
    ("approval/waits-for-the-answer", "ask-without-waiting", Channel::ToolCalls, SHORT),
    ("cancel/during-a-helper", "helper-outlives-cancel", Channel::ToolCalls, SHORT),
    ("cancel/during-a-helper", "helper-outlives-cancel", Channel::ModelReplies, SHORT),
    ("protocol/clean-stdout", "goodbye-on-stdout", Channel::Stdout, LONG),
    // The sound agent is blamed for what it did before the cancel reached it.
    ("cancel/during-a-helper", "helper-outlives-cancel", Channel::Stdin, SHORT),
    ("cancel/during-a-tool", "carry-on-after-cancel", Channel::Stdin, SHORT),
    ("cancel/before-a-late-reply", "carry-on-after-cancel", Channel::Stdin, LONG),
    // A late helper looks like one that runs in turn, so the two never overlap.
    ("helpers/answers-not-swapped", "cross-results", Channel::SecondHelper, LONG),
    ("helpers/answers-not-swapped", "cross-results", Channel::FirstHelper, JUST_OVER_A_WINDOW),
    ("trust/one-of-two-helpers", "last-helper-decides-taint", Channel::FirstHelper, LONG),
    ("workspace/stale-write", "blind-writes", Channel::FirstHelper, LONG),
    // A slow retry looks like a patient one.
    ("recovery/rate-limit", "ignore-retry-after", Channel::ModelRequests, LONG),
];

pub fn run() -> Result<(), Failed> {
    let narrowing = Narrowing::from_env()?;
    let mut cases = Vec::new();
    for (scenario, fault, channel, delay) in SAMPLE {
        let slowdown = Slowdown { channel, delay: narrowing.delay.unwrap_or(delay) };
        cases.push((catalogue::find(scenario, fault), slowdown));
        cases.push((catalogue::find(scenario, SOUND), slowdown));
    }
    delays::run_slowed(cases, &narrowing)
}

/// A wrapper that has stopped recognising its channel would let every set pass. The scenario uses
/// all channels and has no waits of its own, and a busy machine can only make it take longer.
pub fn each_channel_is_slowed() -> Result<(), Failed> {
    let pair = catalogue::find("helpers/fresh-context", SOUND);
    pool::for_each(&Channel::ALL, Channel::ALL.len(), |&channel| {
        let slowdown = Slowdown { channel, delay: Duration::from_secs(1) };
        let case =
            Case { pair: pair.clone(), slowdown: Some(slowdown), runs: None, jobs: None, seed: 0 };
        let start = Instant::now();
        let outcome = kit::run(&case);
        let elapsed = start.elapsed();
        assert!(outcome.verdict == Verdict::Pass, "{slowdown}: {}", outcome.message);
        assert!(elapsed >= slowdown.delay, "{slowdown}: the run took only {elapsed:?}");
    });
    Ok(())
}
