//! Why a schema was refused, and why an instance was.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::json::MAX_NESTING;
use crate::rule::{Assertion, Measure, Side};

/// A schema that cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct BadSchema {
    path: String,
    defect: Defect,
}

/// What is wrong with a schema.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Defect {
    /// A value is not of the kind that its keyword takes.
    Malformed { found: Value, expected: &'static str },
    /// `$schema` names no supported draft.
    UnknownDraft(String),
    /// A regular expression does not compile.
    BadPattern { pattern: String, cause: String },
    /// A reference leads out of the document.
    ExternalReference(String),
    /// A reference names nothing in the document.
    DanglingReference(String),
    /// A schema applies itself to the same value again.
    Cycle,
    /// The document has too many levels.
    TooDeep,
}

impl BadSchema {
    pub(crate) fn new(path: &str, defect: Defect) -> Self {
        Self { path: path.to_owned(), defect }
    }

    pub(crate) fn malformed(path: &str, found: &Value, expected: &'static str) -> Self {
        Self::new(path, Defect::Malformed { found: found.clone(), expected })
    }

    /// The JSON Pointer of the schema's offending part.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn defect(&self) -> &Defect {
        &self.defect
    }
}

impl fmt::Display for BadSchema {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.defect {
            Defect::Malformed { found, expected } => write!(f, "{found} is not {expected}"),
            Defect::UnknownDraft(uri) => {
                write!(f, "`{uri}` is none of the drafts 4, 6, 7, 2019-09 and 2020-12")
            }
            Defect::BadPattern { pattern, cause } => {
                write!(f, "`{pattern}` is no usable regular expression: {cause}")
            }
            Defect::ExternalReference(uri) => write!(f, "`{uri}` refers to another document"),
            Defect::DanglingReference(uri) => write!(f, "`{uri}` refers to nothing in the schema"),
            Defect::Cycle => write!(f, "the schema refers to itself without end"),
            Defect::TooDeep => write!(f, "the schema has more than {MAX_NESTING} levels"),
        }?;
        if self.path.is_empty() { Ok(()) } else { write!(f, " (at `{}`)", self.path) }
    }
}

impl std::error::Error for BadSchema {}

/// An instance that was not accepted. Its message leaves out the path.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub(crate) path: String,
    /// The offending part, or null when the problem is `Undecided`.
    pub(crate) found: Value,
    pub(crate) problem: Problem,
}

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    Failed(Arc<Assertion>),
    Forbidden,
    MissingProperty(String),
    UnexpectedProperty(String),
    BadPropertyName(String),
    UnexpectedItem(usize),
    TooFewContained(u64),
    TooManyContained(u64),
    NoAlternative(&'static str),
    SeveralAlternatives,
    Negated,
    Undecided(Limit),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Depth,
    Steps,
    Backtracking,
}

impl Mismatch {
    /// The JSON Pointer of the instance's offending part. It is empty for the whole instance.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The message, with the offending part unless that is the whole instance.
    pub fn with_place(&self) -> String {
        if self.path.is_empty() { self.to_string() } else { format!("{self} (at `{}`)", self.path) }
    }

    /// Whether validation stopped at a limit, so that the instance may or may not fit.
    pub fn is_undecided(&self) -> bool {
        matches!(self.problem, Problem::Undecided(_))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let found = &self.found;
        match &self.problem {
            Problem::Failed(assertion) => write!(f, "{found} {}", complaint(assertion)),
            Problem::Forbidden => write!(f, "{found} is not allowed here"),
            Problem::MissingProperty(name) => write!(f, "the property {name:?} is missing"),
            Problem::UnexpectedProperty(name) => write!(f, "the property {name:?} is not allowed"),
            Problem::BadPropertyName(name) => {
                write!(f, "the name {name:?} does not fit `propertyNames`")
            }
            Problem::UnexpectedItem(index) => write!(f, "the item at index {index} is not allowed"),
            Problem::TooFewContained(min) => {
                write!(f, "too few items fit `contains` (at least {min} must)")
            }
            Problem::TooManyContained(max) => {
                write!(f, "too many items fit `contains` (at most {max} may)")
            }
            Problem::NoAlternative(keyword) => write!(f, "{found} fits no schema of `{keyword}`"),
            Problem::SeveralAlternatives => write!(f, "{found} fits several schemas of `oneOf`"),
            Problem::Negated => write!(f, "{found} fits the schema of `not`"),
            Problem::Undecided(limit) => {
                let cause = match limit {
                    Limit::Depth => "it or the schema goes too deep",
                    Limit::Steps => "the schema takes too many steps",
                    Limit::Backtracking => "a pattern backtracks too much",
                };
                write!(f, "the value could not be checked: {cause}")
            }
        }
    }
}

impl std::error::Error for Mismatch {}

fn complaint(assertion: &Assertion) -> String {
    match assertion {
        Assertion::Type { names, .. } => format!("is not of type \"{}\"", names.join("\" or \"")),
        Assertion::Const(value) => format!("is not {value}"),
        Assertion::Enum(values) => format!("is not among {}", Value::from(values.as_slice())),
        Assertion::Bound { side, limit, is_exclusive } => match (side, is_exclusive) {
            (Side::Min, false) => format!("is less than {limit}"),
            (Side::Min, true) => format!("is not greater than {limit}"),
            (Side::Max, false) => format!("is greater than {limit}"),
            (Side::Max, true) => format!("is not less than {limit}"),
        },
        Assertion::MultipleOf(divisor) => format!("is not a multiple of {divisor}"),
        Assertion::Count { side, measure, limit } => {
            let unit = match measure {
                Measure::Characters => "characters",
                Measure::Items => "items",
                Measure::Properties => "properties",
            };
            match side {
                Side::Min => format!("has too few {unit} (the minimum is {limit})"),
                Side::Max => format!("has too many {unit} (the maximum is {limit})"),
            }
        }
        Assertion::UniqueItems => "has the same item twice".to_owned(),
        Assertion::Pattern(pattern) => format!("does not match the pattern `{}`", pattern.source),
        Assertion::Format(format) => format!("is not in the format `{}`", format.name),
        Assertion::Content(content) => format!("is not {content}"),
    }
}
