//! The names of the variables that a user passes on.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

/// A variable's name, or the start of several and then `*`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct PassEnv(String);

impl PassEnv {
    pub fn fits(&self, name: &str) -> bool {
        self.0.strip_suffix('*').map_or(self.is(name), |start| name.starts_with(start))
    }

    /// Whether it names the variable in full.
    pub fn is(&self, name: &str) -> bool {
        self.0 == name
    }
}

impl FromStr for PassEnv {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_odd = |character: char| "=,*$".contains(character) || character.is_whitespace();
        if text.is_empty() || text.strip_suffix('*').unwrap_or(text).contains(is_odd) {
            return Err(
                "expected one variable's name with no value, or the start of names and `*`",
            );
        }
        Ok(Self(text.to_owned()))
    }
}

impl TryFrom<String> for PassEnv {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for PassEnv {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
