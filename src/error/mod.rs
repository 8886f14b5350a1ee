//! Why set-up fails.

// Most variants are raised only by the command line.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod board;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod init;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod problem;

use std::fmt;
use std::sync::Arc;

use tableread_base::text::printable;
use tableread_script::yaml::FileError;

pub(crate) use self::board::BoardProblem;
pub(crate) use self::init::InitProblem;
pub(crate) use self::problem::*;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Set-up failed: a bad file, an unknown name, or an agent that would not start.
///
/// An agent that falls short is no error. It gets a [`Verdict`](crate::Verdict).
#[derive(Clone)]
pub struct Error(Arc<Problem>);

impl Error {
    pub(crate) fn new(problem: Problem) -> Self {
        Self(Arc::new(problem))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::new(Problem::BadFile(error))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.help() {
            Some(help) => write!(f, "{}\n  help: {help}", printable(&self.0.to_string())),
            None => self.0.fmt(f),
        }
    }
}

/// A test that returns an error prints it with `Debug`, and should still be readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

// A panic cannot leave it half changed, since nothing changes it.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}
