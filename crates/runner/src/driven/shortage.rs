//! A play that the kit or its machine cannot afford. That is never the agent's failure.

use std::io;

use tableread_os::Shortage;
use tableread_trace::{Breakage, BreakageKind};

pub fn of_shortage(shortage: Shortage) -> Breakage {
    let (what, help) = match shortage {
        Shortage::Descriptors => {
            ("the kit ran out of open files", "lower --jobs, or raise `ulimit -n`.")
        }
        Shortage::Disk => {
            ("the disk of the temporary folder is full", "make room, or point TMPDIR elsewhere.")
        }
        Shortage::Processes => {
            ("the system is out of processes or memory", "lower --jobs, or raise `ulimit -u`.")
        }
    };
    Breakage::new(BreakageKind::Exhausted, what, help)
}

/// `help` is for an error that no shortage explains.
pub fn of_error(what: &str, error: &io::Error, help: &str) -> Breakage {
    match Shortage::behind(error) {
        Some(shortage) => of_shortage(shortage),
        None => Breakage::new(BreakageKind::SetUp, format!("{what}: {error}"), help),
    }
}
