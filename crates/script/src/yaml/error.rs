//! What is wrong with a file, and what to do about it.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::tree::Line;
use tableread_base::secret::without_credentials;
use tableread_base::text::{excerpt, listed, printable};

const QUOTE_CHARS: usize = 160;
const MESSAGE_CHARS: usize = 600;

/// A bad file: where, why, and what to change. It is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileError {
    file: String,
    /// `None` when the file as a whole is at fault.
    line: Option<usize>,
    quote: String,
    cause: String,
    help: String,
}

impl FileError {
    pub(super) fn new(
        file: &str,
        line: Option<usize>,
        quote: &str,
        cause: &str,
        help: &str,
    ) -> Self {
        Self {
            file: printable(file),
            line,
            quote: excerpt(quote.trim_end(), QUOTE_CHARS),
            cause: excerpt(cause, MESSAGE_CHARS),
            help: excerpt(help, MESSAGE_CHARS),
        }
    }

    /// What is wrong and where, on one line; and what to do.
    pub fn parts(self) -> (String, String) {
        (format!("{}:{}: {}", self.file, self.line.unwrap_or(1), self.cause), self.help)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, quote, cause, help } = self;
        let (quote, cause) = (without_credentials(quote), without_credentials(cause));
        match line {
            None => writeln!(f, "{file}: {cause}")?,
            Some(line) if quote.is_empty() => writeln!(f, "{file}:{line}: {cause}")?,
            Some(line) => writeln!(f, "{file}:{line}: {cause}\n  {line} | {quote}")?,
        }
        write!(f, "  help: {help}")
    }
}

impl std::error::Error for FileError {}

/// The valid name nearest to `wrong` if one is near, else all of them.
pub fn suggest<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let wrong = wrong.to_lowercase();
    let length = wrong.chars().count();
    let tolerance = (length / 3).clamp(1, 4);
    let nearest = valid
        .iter()
        .filter(|name| name.chars().count().abs_diff(length) <= tolerance)
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .min_by_key(|(distance, _)| *distance);
    match nearest {
        Some((distance, name)) if distance <= tolerance => {
            format!("did you mean `{}`?", printable(name))
        }
        _ if valid.is_empty() => "there are none to choose from here".to_owned(),
        _ => format!("use one of {}", listed(valid.iter().map(|name| format!("`{name}`")))),
    }
}

/// An error that does not know its file yet, and perhaps not its line.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    pub cause: String,
    pub help: String,
    pub at: Option<Line>,
}

impl Fault {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: help.into(), at: None }
    }

    /// Blames the node on `line`, unless something inside it already has the blame.
    pub fn at(self, line: Line) -> Self {
        Self { at: self.at.or(Some(line)), ..self }
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(cause.to_string(), "change this entry, or remove it")
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let expected = in_plain_words(expected.to_string());
        let (found, help) = match found {
            Unexpected::Unit => ("no value".to_owned(), "give it a value, or remove it"),
            Unexpected::Seq => {
                ("a list".to_owned(), "check the `-` and `[`; quote text that starts with `[`")
            }
            Unexpected::Map => (
                "a map".to_owned(),
                "check the indentation; quote text that holds `: ` or starts with `{`",
            ),
            Unexpected::Str(text) => (
                format!("the text `{}`", excerpt(text, 40)),
                "check the quotes, and the space after each `:`",
            ),
            other => (other.to_string(), "change the value; quote it if it is meant as text"),
        };
        Self::new(format!("expected {expected}, found {found}"), help)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self { help: "change the value".to_owned(), ..Self::invalid_type(found, expected) }
    }

    fn unknown_variant(name: &str, valid: &'static [&'static str]) -> Self {
        Self::new(
            format!("unknown name `{}`", excerpt(name, 60)),
            suggest(name, valid.iter().copied()),
        )
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        Self::new(
            format!("unknown key `{}`", excerpt(key, 60)),
            suggest(key, valid.iter().copied()),
        )
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("missing key `{key}`"), format!("add `{key}`"))
    }
}

/// Serde describes what it wants by Rust's names, which mean nothing in a YAML file.
fn in_plain_words(expected: String) -> String {
    match expected.as_str() {
        "a string" => "text",
        "a sequence" => "a list",
        "a boolean" => "`true` or `false`",
        "u8" | "u16" | "u32" | "u64" | "usize" => {
            "a whole number that is not negative or too large"
        }
        "f32" | "f64" => "a number",
        name if name.starts_with("struct ") => "a map",
        name if name.starts_with("enum ") => "a name, or a map with one key",
        _ => return expected,
    }
    .to_owned()
}
