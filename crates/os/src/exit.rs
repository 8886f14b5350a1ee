//! How a command ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// How a command ended: with a code or by a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// The code that it exited with.
    pub code: Option<i32>,
    /// The signal that killed it.
    pub signal: Option<i32>,
}

impl Exit {
    pub(crate) const KILLED: Self = Self { code: None, signal: Some(9) };

    pub(crate) fn from_wait_status(status: i32) -> Self {
        let status = ExitStatus::from_raw(status);
        Self { code: status.code(), signal: status.signal() }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.code, self.signal) {
            (Some(code), _) => write!(formatter, "exit status: {code}"),
            // The standard library knows the names of the signals.
            (None, Some(signal)) => ExitStatus::from_raw(signal).fmt(formatter),
            (None, None) => formatter.write_str("unknown status"),
        }
    }
}
