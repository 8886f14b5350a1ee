use std::fmt;

use tableread_script::yaml::FileError;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Set-up failed: a bad file, an unknown name, or an agent that would not start.
///
/// An agent that falls short is no error. It gets a [`Verdict`](crate::Verdict).
#[derive(Clone)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl fmt::Display, help: impl fmt::Display) -> Self {
        Self(format!("{}\n  help: {}", tableread_base::text::printable(&cause.to_string()), help))
    }

    pub(crate) fn from_report(report: String) -> Self {
        Self(report)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A test that returns an error prints it with `Debug`, and should still be readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
