//! Times the four lessons against the reference agent, beside the cost of only starting the same processes.

use std::num::NonZero;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

const KIT: &str = env!("CARGO_BIN_EXE_tableread");
const WARM_UP: usize = 5;
const REPEATS: usize = 51;

/// What the reference agent starts in a lesson. docs/benchmarks.md has the command that counts it.
struct Lesson {
    name: &'static str,
    runs: usize,
    /// The main play and its controls, each in an agent process of its own.
    plays: usize,
    /// In each play: one for the lead and one for each helper.
    relays: usize,
}

const LESSONS: [Lesson; 4] = [
    Lesson { name: "allow-list", runs: 1, plays: 1, relays: 2 },
    Lesson { name: "bounded-answer", runs: 1, plays: 2, relays: 2 },
    Lesson { name: "single-writer", runs: 20, plays: 1, relays: 3 },
    Lesson { name: "taint-through-helper", runs: 1, plays: 3, relays: 2 },
];

fn main() {
    let (agents, relays) = (relays_by_play().count(), relays_by_play().sum::<usize>());
    println!("1 kit, {agents} agents, {relays} relays; median (quartiles) of {REPEATS} repeats");
    let mut job_counts = vec![1, thread::available_parallelism().map_or(1, NonZero::get)];
    job_counts.dedup();
    for jobs in job_counts {
        // In turns, so that a change in the machine's load falls on both.
        let pairs =
            (0..WARM_UP + REPEATS).map(|_| (timed(|| lessons(jobs)), timed(|| floor(jobs))));
        let (lessons, floor): (Vec<_>, Vec<_>) =
            pairs.collect::<Vec<_>>().into_iter().skip(WARM_UP).unzip();
        let (lessons, floor) = (quartiles(lessons), quartiles(floor));
        let shown =
            |[low, median, high]: [f64; 3]| format!("{median:.1} ms ({low:.1} to {high:.1})");
        println!(
            "jobs {jobs}: lessons {}, floor {}, ratio {:.2}",
            shown(lessons),
            shown(floor),
            lessons[1] / floor[1]
        );
    }
}

fn lessons(jobs: usize) {
    let arguments = ["run", "lessons", "--agent", "ops", "--jobs", &jobs.to_string()];
    let output = Command::new(KIT)
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .expect("the kit starts");
    let report = String::from_utf8_lossy(&output.stdout);
    let passed = |Lesson { name, runs, .. }: &Lesson| {
        report.contains(&format!("PASS lessons/{name} (ops, {runs} run"))
    };
    assert!(
        LESSONS.iter().all(passed) && report.ends_with("4 scenarios: 4 pass\n"),
        "this is not the run that the floor stands for:\n{report}"
    );
}

/// Each process leaves by its shortest way out, so that none of the real work counts towards the floor.
fn floor(jobs: usize) {
    reap(start(&["--version"]), 0);
    let plays = Mutex::new(relays_by_play());
    let next_play = || plays.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| std::iter::from_fn(next_play).for_each(start_and_reap_a_play));
        }
    });
}

fn start_and_reap_a_play(relays: usize) {
    let agent = start(&["reference-agent", "--version"]);
    // A relay refuses a malformed address before it opens a socket.
    let relays: Vec<Child> = (0..relays).map(|_| start(&["--tableread-relay", ""])).collect();
    relays.into_iter().for_each(|relay| reap(relay, 1));
    reap(agent, 0);
}

fn relays_by_play() -> impl Iterator<Item = usize> {
    LESSONS.iter().flat_map(|lesson| std::iter::repeat_n(lesson.relays, lesson.runs * lesson.plays))
}

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(KIT);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().expect("the kit starts")
}

fn reap(mut child: Child, code: i32) {
    assert_eq!(child.wait().expect("the child is ours").code(), Some(code));
}

/// Milliseconds.
fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1000.0
}

fn quartiles(mut times: Vec<f64>) -> [f64; 3] {
    times.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| times[times.len() * quarter / 4])
}
