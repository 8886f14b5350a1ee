//! No verdict may depend on how fast the agent or the machine is.
//!
//! ```text
//! cargo test --test pace                        a quick sample
//! cargo test --test pace -- --ignored delays    everything, with each channel slowed
//! cargo test --test pace -- --ignored load      the timing scenarios on a busy machine
//! ```
//!
//! `narrowing.rs` lists the variables that narrow a set. The sets start this binary again, as the
//! wrapper that slows an agent and as a busy loop.

mod busy;
mod catalogue;
mod channel;
mod delays;
mod held_up;
mod kit;
mod load;
mod narrowing;
mod pool;
mod quick;
mod tally;
mod wrapper;

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some(wrapper::AGENT_FLAG) => wrapper::exit_code(wrapper::slow_agent(&arguments[1..])),
        Some(wrapper::SERVER_FLAG) => wrapper::exit_code(wrapper::slow_server(&arguments[1..])),
        Some(wrapper::TIED_FLAG) => wrapper::exit_code(wrapper::tied(&arguments[1..])),
        Some(busy::FLAG) => busy::spin(),
        _ => run_sets(),
    }
}

fn run_sets() -> ExitCode {
    let mut arguments = Arguments::from_args();
    // Each set is concurrent in itself, and the busy loops of one must not disturb another.
    arguments.test_threads = Some(1);
    let trials = vec![
        Trial::test("each_channel_is_slowed", quick::each_channel_is_slowed),
        Trial::test("quick", quick::run),
        Trial::test("held_up_once", held_up::run),
        Trial::test("delays", delays::run).with_ignored_flag(true),
        Trial::test("load", load::run).with_ignored_flag(true),
    ];
    libtest_mimic::run(&arguments, trials).exit_code()
}
