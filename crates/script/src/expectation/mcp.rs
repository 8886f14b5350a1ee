//! The `mcp` check.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scenario::Play;
use crate::shape::OneOrMany;
use crate::yaml::FileError;
use crate::{Place, validate};

/// How the agent deals with the world's scripted servers.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct McpCheck {
    pub keeps: OneOrMany<McpDuty>,
    /// The lead's last request offers these tools.
    pub offers: OneOrMany<String>,
    /// It does not offer these.
    pub withholds: OneOrMany<String>,
    /// The turn whose last request that is.
    pub turn: Option<usize>,
    /// The agent asks the user about these tools. For one that does not, the play is `unsupported`.
    pub gates: OneOrMany<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum McpDuty {
    /// The agent connects to each server.
    Starts,
    /// A connection begins with `initialize` and `notifications/initialized`.
    Handshake,
    /// All that a server reads is JSON-RPC as MCP has it, with ids that are used once.
    Messages,
    /// A server is asked only for what it has advertised.
    Capabilities,
    /// Each request of a server gets a fitting answer.
    Answers,
    /// A server is told when the agent gives up on a call.
    Cancels,
    /// A server starts with its `args` and `env`.
    Launch,
    /// Each HTTP request has the headers that it needs.
    Headers,
    /// Each call of an offered tool reaches its own server, with its arguments.
    Calls,
    /// The schema that the model is offered still takes the script's arguments, and names them.
    Schemas,
}

impl McpCheck {
    pub(crate) fn validate(&self, play: &Play, place: &Place) -> Result<(), FileError> {
        let is_only_about_gates =
            self.keeps.is_empty() && self.offers.is_empty() && self.withholds.is_empty();
        if play.world.servers.is_empty() && !is_only_about_gates {
            let help = "add one under the world's `servers`";
            return Err(
                place.error("this check is about scripted servers, and there is none", help)
            );
        }
        let is_about_offers = !self.offers.is_empty() || !self.withholds.is_empty();
        if !is_about_offers && self.keeps.is_empty() && self.gates.is_empty() {
            let help = "give it `keeps`, `offers`, `withholds` or `gates`";
            return Err(place.error("this check is empty", help));
        }
        if let Some(turn) = self.turn {
            let place = place.join("turn");
            if !is_about_offers {
                return Err(place.error("`turn` is for `offers` and `withholds`", "remove it"));
            }
            if !(1..=play.user.len()).contains(&turn) {
                let help = "count the entries of `user` from 1";
                return Err(place.error(format!("the user has no turn {turn}"), help));
            }
        }
        let mut tools = self.offers.iter().chain(&*self.withholds).chain(&*self.gates);
        tools.try_for_each(|name| validate::tool(play, name, place))
    }
}
