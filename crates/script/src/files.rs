//! Files in the scratch folder: what a world starts with, and what a check wants at the end.

use std::collections::BTreeMap;

use crate::Place;
use crate::expectation::Text;
use crate::shape::ShortOr;
use crate::validate::{inner_path, text};
use crate::yaml::FileError;

/// By path.
pub type Files = BTreeMap<String, String>;

pub type FileCheck = ShortOr<String, Text>;

pub(crate) fn validate_world(files: &Files, place: &Place) -> Result<(), FileError> {
    files.keys().try_for_each(|path| inner_path(path, place))
}

pub(crate) fn validate_check(
    path: &str,
    check: Option<&FileCheck>,
    place: &Place,
) -> Result<(), FileError> {
    match check {
        Some(ShortOr::Long(matcher)) => inner_path(path, place).and(text(matcher, place)),
        _ => inner_path(path, place),
    }
}
