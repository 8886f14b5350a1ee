//! The roles that the model plays.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::Place;
use super::shape::{OneOrMany, ShortOr};
use super::step::Step;

/// The role that talks to the user.
pub const LEAD: &str = "lead";

#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(with = "ShortOr<Vec<Step>, LongRole>")]
pub struct Role {
    pub matcher: Option<Matcher>,
    pub order: Order,
    pub steps: Vec<Step>,
    /// Where its list of steps is.
    pub place: Place,
    /// Its steps stand under a key of their own.
    pub(crate) is_long: bool,
}

/// What decides the step that a request gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The newest reply that its history holds.
    #[default]
    History,
    /// The step that was played last, for an agent that opens a conversation for each attempt.
    Arrival,
}

/// The requests that a role answers, whoever spoke last. All of its parts must hold.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Matcher {
    /// Phrases of the system prompt.
    pub system: OneOrMany<String>,
    /// Phrases anywhere in the request.
    pub sees: OneOrMany<String>,
    /// Tools among those offered.
    pub tools: OneOrMany<String>,
    pub model: Option<String>,
    /// The output schema's name or title, or one of its properties.
    pub output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LongRole {
    #[serde(rename = "match")]
    matcher: Option<Matcher>,
    #[serde(default)]
    order: Order,
    steps: Vec<Step>,
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct StepsOrMatched;

        impl<'de> Visitor<'de> for StepsOrMatched {
            type Value = Role;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of steps, or `steps` beside `match` or `order`")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Role, A::Error> {
                Ok(Role {
                    steps: Vec::deserialize(SeqAccessDeserializer::new(list))?,
                    ..Role::default()
                })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Role, A::Error> {
                let LongRole { matcher, order, steps } =
                    LongRole::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Role { matcher, order, steps, is_long: true, ..Role::default() })
            }
        }

        deserializer.deserialize_any(StepsOrMatched)
    }
}
