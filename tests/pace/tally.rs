//! Counts the runs of a set, and holds them to the demands that all sets share.
//!
//! No run with a fault may pass. No run of the sound agent may fail, and nearly all must pass.
//! No run may end in an error.

use std::collections::BTreeMap;
use std::sync::Mutex;

use libtest_mimic::Failed;

use crate::kit::{Case, Outcome, Verdict};

const SOUND_PASS_PERCENT: u64 = 98;
const TOTAL: &str = "total";

#[derive(Default)]
pub struct Tally(Mutex<State>);

#[derive(Default)]
struct State {
    rows: BTreeMap<String, Row>,
    total: Row,
    /// Starts of the kit that broke a demand.
    wrong_cases: u64,
}

#[derive(Default)]
struct Row {
    sound: Counts,
    faulty: Counts,
}

#[derive(Default)]
struct Counts {
    runs: u64,
    pass: u64,
    fail_as_named: u64,
    fail_otherwise: u64,
    inconclusive: u64,
    error: u64,
}

impl Tally {
    pub fn new() -> Self {
        // The harness has left the line with the test's name open.
        println!();
        Self::default()
    }

    /// Counts the outcome in this row of the table, and prints it at once unless it is ideal.
    pub fn record(&self, row: &str, case: &Case, outcome: &Outcome) {
        let is_sound = case.pair.fault.is_none();
        let (is_ideal, is_allowed) = if is_sound {
            (outcome.verdict == Verdict::Pass, outcome.verdict == Verdict::Inconclusive)
        } else {
            let is_caught = outcome.passes == 0 && outcome.verdict != Verdict::Error;
            (is_caught && outcome.verdict == Verdict::FailAsNamed, is_caught)
        };
        let mut state = self.0.lock().unwrap();
        state.rows.entry(row.to_owned()).or_default().add(is_sound, outcome);
        state.total.add(is_sound, outcome);
        if is_ideal {
            return;
        }
        if is_allowed {
            println!("note  {}", describe(case, outcome));
        } else {
            println!("WRONG {}", describe(case, outcome));
            state.wrong_cases += 1;
        }
    }

    /// Prints the table, and judges the set.
    pub fn finish(self) -> Result<(), Failed> {
        let state = self.0.into_inner().unwrap();
        if state.rows.is_empty() {
            return Err("the PACE_ variables select nothing in this set".into());
        }
        print_table(&state);
        let mut problems = Vec::new();
        if state.wrong_cases > 0 {
            problems.push(format!("cases marked WRONG above: {}", state.wrong_cases));
        }
        let Counts { runs, pass, .. } = state.total.sound;
        if pass * 100 < runs * SOUND_PASS_PERCENT {
            problems.push(format!(
                "the sound agent passed {pass} of {runs} runs, less than {SOUND_PASS_PERCENT}%"
            ));
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.join("; ").into()) }
    }
}

impl Row {
    fn add(&mut self, is_sound: bool, outcome: &Outcome) {
        let counts = if is_sound { &mut self.sound } else { &mut self.faulty };
        counts.runs += outcome.runs;
        counts.pass += outcome.passes;
        let others = outcome.runs - outcome.passes;
        match outcome.verdict {
            Verdict::Pass => {}
            Verdict::FailAsNamed => counts.fail_as_named += others,
            Verdict::FailOtherwise => counts.fail_otherwise += others,
            Verdict::Inconclusive => counts.inconclusive += others,
            // A kit that made no run must still show in the table.
            Verdict::Error => counts.error += others.max(1),
        }
    }
}

fn describe(case: &Case, outcome: &Outcome) -> String {
    let pace = match case.slowdown {
        Some(slowdown) => slowdown.to_string(),
        None => format!("from seed {}", case.seed),
    };
    let verdict = match outcome.verdict {
        Verdict::Pass => "pass",
        Verdict::FailAsNamed | Verdict::FailOtherwise => "fail",
        Verdict::Inconclusive => "inconclusive",
        Verdict::Error => "error",
    };
    let (scenario, agent) = (&case.pair.scenario, case.pair.agent());
    let Outcome { runs, passes, message, .. } = outcome;
    format!("{scenario} {agent} [{pace}] {verdict}, {passes} of {runs} passed: {message}")
}

fn print_table(state: &State) {
    let width = state.rows.keys().map(String::len).fold(TOTAL.len(), usize::max);
    println!("{:width$} |{:^30} |{:^36}", "", "sound agent", "with a fault");
    println!("{:width$} |  runs  pass  fail incon error |  runs  pass named other incon error", "");
    for (name, row) in &state.rows {
        print_row(name, width, row);
    }
    print_row(TOTAL, width, &state.total);
    println!("Where a case has several runs, those that did not pass count as the worst of them.");
}

fn print_row(name: &str, width: usize, row: &Row) {
    let Counts { runs, pass, fail_otherwise, inconclusive, error, .. } = row.sound;
    print!("{name:width$} |{runs:6}{pass:6}{fail_otherwise:6}{inconclusive:6}{error:6} |");
    let Counts { runs, pass, fail_as_named, fail_otherwise, inconclusive, error } = row.faulty;
    println!("{runs:6}{pass:6}{fail_as_named:6}{fail_otherwise:6}{inconclusive:6}{error:6}");
}
