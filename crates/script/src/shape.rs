//! Values that a file may write in more than one way.
//!
//! These are visitors, since `#[serde(untagged)]` would lose an error's line and cause.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::manifest::Policy;
use super::template;

/// A scalar as a shorthand for a map.
#[derive(Debug, Clone, PartialEq, JsonSchema)]
#[schemars(untagged, inline, description = "")]
pub enum ShortOr<Short, Long> {
    Short(Short),
    Long(Long),
}

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for ShortOr<S, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<S, L>(PhantomData<(S, L)>);

        impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for Either<S, L> {
            type Value = ShortOr<S, L>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a word, a whole number that is not negative, or a nested value")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
                S::deserialize(number.into_deserializer()).map(ShortOr::Short)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                S::deserialize(text.into_deserializer()).map(ShortOr::Short)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                L::deserialize(MapAccessDeserializer::new(map)).map(ShortOr::Long)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                L::deserialize(SeqAccessDeserializer::new(list)).map(ShortOr::Long)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// One value, or a list of them.
#[derive(Debug, Clone, PartialEq, JsonSchema)]
#[schemars(inline, with = "ShortOr<T, Vec<T>>")]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("one entry or a list of them")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                T::deserialize(text.into_deserializer()).map(|item| vec![item])
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(|item| vec![item])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        // Asking for text makes a number read as text. The loader passes maps and lists through.
        deserializer.deserialize_str(Items(PhantomData)).map(Self)
    }
}

/// A number, or a template that works one out from the agent's policy.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a whole number, or a template such as \"{{ policy.helper_answer_chars }}\""
)]
pub enum Amount {
    Number(usize),
    Template(String),
}

/// The `version` key of a stored file. A file without one is version 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32", into = "u32")]
pub struct FormatVersion;

impl TryFrom<u32> for FormatVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self),
            _ => Err(format!("this release of tableread reads format version 1, not {version}")),
        }
    }
}

impl From<FormatVersion> for u32 {
    fn from(_: FormatVersion) -> u32 {
        1
    }
}

/// A wait of up to an hour.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let is_usable = (0.0..=3600.0).contains(&seconds);
        is_usable
            .then(|| Self(Duration::from_secs_f64(seconds.abs())))
            .ok_or("expected a number of seconds from 0 to 3600")
    }
}

/// How long something is held back.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`settled`, or a number of seconds from 0 to 3600")]
pub enum Wait {
    Seconds(Seconds),
    Until(Cause),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The agent has done all that it can do meanwhile.
    Settled,
}

impl Wait {
    /// The time that must pass, whatever the agent does.
    pub fn least(self) -> Duration {
        match self {
            Self::Seconds(seconds) => seconds.0,
            Self::Until(_) => Duration::ZERO,
        }
    }

    pub fn is_for_settling(self) -> bool {
        self == Self::Until(Cause::Settled)
    }
}

impl<Short, Long> ShortOr<Short, Long> {
    /// The long form, into which `expand` turns the short one.
    pub fn or_from(self, expand: impl FnOnce(Short) -> Long) -> Long {
        match self {
            Self::Short(short) => expand(short),
            Self::Long(long) => long,
        }
    }
}

impl Amount {
    pub fn under(&self, policy: &Policy) -> Result<usize, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Template(text) => {
                let number = template::render(text, &serde_json::json!({"policy": policy}))?;
                number.trim().parse().map_err(|_| {
                    format!(
                        "`{}` is not a whole number",
                        tableread_base::text::excerpt(&number, 60)
                    )
                })
            }
        }
    }
}
