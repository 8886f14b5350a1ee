//! The `mcp` check.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Place;
use crate::scenario::Play;
use crate::yaml::FileError;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct McpCheck {}

impl McpCheck {
    pub(crate) fn validate(&self, _play: &Play, place: &Place) -> Result<(), FileError> {
        Err(place.error("this check is empty", "remove it"))
    }
}
