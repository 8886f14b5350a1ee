//! Writing to the terminal. A closed pipe loses the text but must not lose the clean-up or the exit code.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};

use tableread_report::terminal::Colour;

pub fn print(text: impl Display) {
    let _ = write!(stdout(), "{text}").and_then(|()| stdout().flush());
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
