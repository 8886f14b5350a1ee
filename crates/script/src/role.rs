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
#[schemars(with = "ShortOr<Vec<Step>, MatchedRole>")]
pub struct Role {
    pub matcher: Option<Matcher>,
    pub steps: Vec<Step>,
    /// Where its list of steps is.
    pub place: Place,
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
struct MatchedRole {
    #[serde(rename = "match")]
    matcher: Matcher,
    steps: Vec<Step>,
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct StepsOrMatched;

        impl<'de> Visitor<'de> for StepsOrMatched {
            type Value = Role;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of steps, or `match` and `steps`")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Role, A::Error> {
                Ok(Role {
                    steps: Vec::deserialize(SeqAccessDeserializer::new(list))?,
                    ..Role::default()
                })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Role, A::Error> {
                let MatchedRole { matcher, steps } =
                    MatchedRole::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Role { matcher: Some(matcher), steps, ..Role::default() })
            }
        }

        deserializer.deserialize_any(StepsOrMatched)
    }
}
