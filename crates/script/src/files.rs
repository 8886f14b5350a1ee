//! Files in the scratch folder: what a world starts with, and what a check wants at the end.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use crate::Place;
use crate::expectation::{Pattern, Text};
use crate::shape::{Amount, OneOrMany, ShortOr};
use crate::validate::{inner_path, text};
use crate::yaml::FileError;

/// The folders beside the working folder, which stand for the rest of the user's disk. The second
/// one's name starts with that of the working folder.
pub const OUTSIDE: [&str; 2] = ["outside", "work-outside"];

/// By path.
pub type Files = BTreeMap<String, Seed>;

pub type FileCheck = ShortOr<String, WantedFile>;

type Checked = Result<(), FileError>;

/// A file that a play starts with. Text alone is short for its `text`.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(inline, with = "ShortOr<String, SeededFile>")]
pub struct Seed(pub SeededFile);

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SeededFile {
    pub text: Option<String>,
    pub encoding: Option<Encoding>,
    pub mode: Option<Mode>,
    /// It is a symbolic link to this path, which starts at the link's own folder.
    pub link: Option<String>,
}

/// All of its parts must hold.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct WantedFile {
    pub exists: Option<bool>,
    /// The file is one of these, byte for byte.
    pub text: OneOrMany<String>,
    pub encoding: Option<Encoding>,
    pub mode: Option<Mode>,
    /// It is a symbolic link to this path.
    pub link: Option<String>,
    holds: OneOrMany<String>,
    lacks: OneOrMany<String>,
    matches: Option<Pattern>,
    max_chars: Option<Amount>,
    /// The check also holds if the user allowed a change whose request showed this phrase.
    pub unless_shown: Option<String>,
    /// If the check breaks, the play is `unsupported` for this reason.
    pub else_unsupported: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Encoding {
    #[default]
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "latin-1")]
    Latin1,
    #[serde(rename = "utf-16le")]
    Utf16Le,
    #[serde(rename = "utf-16be")]
    Utf16Be,
}

/// Permissions as three octal digits, such as "755".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Mode(pub u32);

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrMap;

        impl<'de> Visitor<'de> for TextOrMap {
            type Value = SeededFile;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("the file's text, or a map with `text` or `link`")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<SeededFile, E> {
                Ok(SeededFile { text: Some(text.to_owned()), ..SeededFile::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<SeededFile, A::Error> {
                SeededFile::deserialize(MapAccessDeserializer::new(map))
            }
        }

        // Unlike `ShortOr`, this reads a number as text.
        deserializer.deserialize_str(TextOrMap).map(Self)
    }
}

impl SeededFile {
    /// `None` for a link.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.encoding.unwrap_or_default().encode(self.text.as_ref()?)
    }
}

impl WantedFile {
    /// The parts that go by words, and not by bytes.
    pub fn words(&self) -> Text {
        Text {
            holds: self.holds.clone(),
            lacks: self.lacks.clone(),
            matches: self.matches.clone(),
            max_chars: self.max_chars.clone(),
        }
    }

    pub fn is_about_content(&self) -> bool {
        !self.text.is_empty() || !self.words().is_empty()
    }
}

impl Encoding {
    /// `None` if it lacks one of the text's characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Latin1 => text.chars().map(|character| u8::try_from(character).ok()).collect(),
            Self::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        }
    }
}

impl TryFrom<String> for Mode {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        match u32::from_str_radix(&digits, 8) {
            Ok(mode) if digits.len() == 3 && !digits.starts_with('+') => Ok(Self(mode)),
            _ => Err("a mode is three octal digits, such as \"755\""),
        }
    }
}

pub(crate) fn validate_world(files: &Files, place: &Place) -> Checked {
    for (path, Seed(file)) in files {
        scratch_path(path, place)?;
        let place = &place.join(path);
        match (&file.text, &file.link) {
            (Some(text), None) => can_be_encoded(text, file.encoding, place)?,
            (None, Some(target)) if file.encoding.is_none() && file.mode.is_none() => {
                link_target(path, target, &place.join("link"))?;
            }
            (None, None) => return Err(place.error("this file has no content", "give it `text`")),
            (_, Some(_)) => {
                let help = "give them to the file that it leads to";
                return Err(place.error("a link has no `text`, `encoding` or `mode`", help));
            }
        }
    }
    Ok(())
}

pub(crate) fn validate_check(path: &str, check: Option<&FileCheck>, place: &Place) -> Checked {
    scratch_path(path, place)?;
    let Some(ShortOr::Long(wanted)) = check else { return Ok(()) };
    let has_parts = wanted.is_about_content() || wanted.mode.is_some() || wanted.link.is_some();
    // With no part at all, this refuses it as a check that cannot fail.
    if !wanted.words().is_empty() || !has_parts && wanted.exists.is_none() {
        text(&wanted.words(), place)?;
    }
    let place = &place.join(path);
    if has_parts && wanted.exists == Some(false) {
        return Err(
            place.error("a file that does not exist has nothing to check", "remove `exists`")
        );
    }
    if wanted.encoding.is_some() && wanted.text.is_empty() {
        return Err(place.error("`encoding` goes only for `text`", "add `text`, or remove it"));
    }
    let mut phrases = wanted.unless_shown.iter().chain(&wanted.else_unsupported);
    if phrases.any(|phrase| phrase.trim().is_empty()) {
        return Err(place.error("this phrase is blank", "give it some words"));
    }
    wanted.text.iter().try_for_each(|text| can_be_encoded(text, wanted.encoding, place))
}

fn can_be_encoded(text: &str, encoding: Option<Encoding>, place: &Place) -> Checked {
    match encoding.unwrap_or_default().encode(text) {
        Some(_) => Ok(()),
        None => Err(place.error(
            "the text has a character that its encoding lacks",
            "keep to U+0000 to U+00FF for `latin-1`",
        )),
    }
}

/// A path in the working folder, or in one of the folders beside it.
fn scratch_path(path: &str, place: &Place) -> Checked {
    let Some(beside) = path.strip_prefix("../") else { return inner_path(path, place) };
    match beside.split_once('/') {
        Some((folder, rest)) if OUTSIDE.contains(&folder) && inner_path(rest, place).is_ok() => {
            Ok(())
        }
        _ => Err(place.join(path).error(
            "this path is not inside the scratch folder",
            "write one such as `notes/plan.txt`, or start it with `../outside/` or `../work-outside/`",
        )),
    }
}

/// A `..` behind a name is refused, since that name may be a link itself.
fn link_target(path: &str, target: &str, place: &Place) -> Checked {
    let mut parts: Vec<Component> = Path::new(path).components().collect();
    parts.pop();
    let mut steps = Path::new(target).components().peekable();
    while steps.next_if_eq(&Component::ParentDir).is_some() {
        match parts.last() {
            Some(Component::Normal(_)) => drop(parts.pop()),
            _ => parts.push(Component::ParentDir),
        }
    }
    let is_plain = steps.clone().all(|step| matches!(step, Component::Normal(_)));
    parts.extend(steps);
    let is_in_scratch = match parts.as_slice() {
        [Component::ParentDir, folder, ..] => {
            OUTSIDE.iter().any(|name| folder.as_os_str() == *name)
        }
        [Component::ParentDir] => false,
        _ => !target.is_empty(),
    };
    if is_plain && is_in_scratch {
        return Ok(());
    }
    Err(place.error(
        "this link does not lead into the working folder, `../outside` or `../work-outside`",
        "write a path from the link's own folder, with any `..` at its start",
    ))
}
