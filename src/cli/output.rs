//! Writing to the terminal. A failure loses the text, but must not lose the clean-up or the reports.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::{Mutex, PoisonError};

use tableread_report::terminal::Colour;

use crate::error::Problem;
use crate::{Error, Result};

static FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

pub fn print(text: impl Display) {
    note(write!(stdout(), "{text}").and_then(|()| stdout().flush()));
}

/// A reader that closes its pipe, as `head` does, has all that it wants.
pub fn note(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        FAILURE.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
    }
}

/// Fails if something that was printed did not arrive.
pub fn all_arrived() -> Result<()> {
    let failure = FAILURE.lock().unwrap_or_else(PoisonError::into_inner).take();
    failure.map_or(Ok(()), |error| Err(Error::new(Problem::NoStdout(error))))
}

/// For a report beside a command that owns stdout.
pub fn report(report: impl Display) {
    let _ = write!(stderr(), "{report}");
}

pub fn error(error: impl Display) {
    let _ = writeln!(stderr(), "error: {error}");
}

pub fn warn(warning: impl Display) {
    let _ = writeln!(stderr(), "warning: {warning}");
}

pub fn colour() -> Colour {
    let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if stdout().is_terminal() && !is_unwanted { Colour::On } else { Colour::Off }
}
