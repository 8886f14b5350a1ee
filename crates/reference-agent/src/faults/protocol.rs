//! Mistakes in speaking ACP, and in leaving.

use std::{
    process::{Command, Stdio},
    time::Duration,
};

use super::super::rpc::Error;
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("log-to-stdout", "Write the log to stdout", |rules| {
        rules.log = |line| println!("{line}")
    }),
    fault("goodbye-on-stdout", "Print a last line on the way out", |rules| {
        rules.at_exit = || println!("Goodbye.")
    }),
    fault("invented-status", "Report a finished call as `done`", |rules| {
        rules.done_status = "done"
    }),
    fault("ignore-unknown-methods", "Leave an unknown request unanswered", |rules| {
        rules.unknown_method = |_| None
    }),
    fault("wrong-error-code", "Answer an unknown request as if its params were wrong", |rules| {
        rules.unknown_method = |method| Some(Error::invalid_params(method));
    }),
    fault("linger", "Stay when stdin has closed", |rules| {
        rules.at_exit = || std::thread::sleep(Duration::MAX)
    }),
    fault("finish-turns-first", "Leave only when every turn has ended", |rules| {
        rules.drops_turns_at_exit = false
    }),
    fault("leave-a-process", "Leave a background process running", |rules| {
        rules.at_exit = || drop(Command::new("sleep").arg("60").stdout(Stdio::null()).spawn());
    }),
    fault("invented-stop-reason", "End a turn at its step limit with `too_many_steps`", |rules| {
        rules.out_of_steps = "too_many_steps";
    }),
    fault("drop-links", "Leave the links of a prompt out", |rules| {
        rules.read_link = |_| String::new()
    }),
];
