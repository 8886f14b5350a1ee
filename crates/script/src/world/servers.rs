//! Further MCP servers of a world, each of which behaves as the script says.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{MAIN_SERVER, Tool, ToolFault, World};
use crate::Place;
use crate::shape::{OneOrMany, Seconds};
use crate::yaml::{FileError, suggest};

/// The revisions of MCP that begin with `initialize`, oldest first.
pub const REVISIONS: [&str; 4] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];

/// How long an agent may wait for a broken server before it goes on without it.
const PATIENCE_WITH_A_FAULT: Duration = Duration::from_secs(45);
/// An agent may put a few words of its own around a tool's description.
const ADDED_TO_DESCRIPTION: usize = 300;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ScriptedServer {
    /// What `session/new` calls it, if not by its key.
    pub name: Option<String>,
    /// Only this session is given it, counted from 1.
    pub session: Option<NonZeroUsize>,
    pub transport: Transport,
    /// They follow the kit's own.
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    /// The newest revision of MCP that it speaks.
    revision: Option<String>,
    /// By default only `tools`.
    capabilities: Option<OneOrMany<Feature>>,
    /// The most tools on a page of its list.
    pub page_size: Option<NonZeroUsize>,
    /// How long it takes to answer `initialize`.
    pub delay: Option<Seconds>,
    pub quirks: OneOrMany<Quirk>,
    pub fault: Option<ServerFault>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transport {
    #[default]
    Stdio,
    /// Streamable HTTP, with an event stream for each answer.
    Http,
    /// The same, with plain JSON.
    HttpJson,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Tools,
    Resources,
    Prompts,
    Logging,
}

/// What MCP allows a server, and few do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    /// It complains on stderr as it starts, and writes more there than a pipe holds before each result.
    FloodsStderr,
    /// Each message comes in two writes, cut inside a character if it can be.
    SplitsMessages,
    /// It ends the HTTP session that made its first call.
    EndsSession,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ServerFault {
    /// Its command does not exist.
    Missing,
    /// It ends at once. Over HTTP, it closes each connection.
    Exits,
    /// It ends when it is asked for its tools.
    ExitsAtList,
    /// It answers nothing.
    Silent,
    RefusesInitialize,
    RefusesList,
    /// It writes a line that is no message before each one that is.
    Noise,
}

/// What a server sends before a call has its effect. A request holds the call up until it is answered.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerMessage {
    pub method: String,
    pub params: Option<Map<String, Value>>,
}

impl ServerMessage {
    pub fn is_notification(&self) -> bool {
        self.method.starts_with("notifications/")
    }
}

impl Feature {
    /// Its key among a server's capabilities, with which its methods begin too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Resources => "resources",
            Self::Prompts => "prompts",
            Self::Logging => "logging",
        }
    }
}

impl ScriptedServer {
    pub fn revision(&self) -> &str {
        self.revision.as_deref().unwrap_or(REVISIONS[REVISIONS.len() - 1])
    }

    pub fn features(&self) -> &[Feature] {
        self.capabilities.as_deref().unwrap_or(&[Feature::Tools])
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    pub fn is_on_stdio(&self) -> bool {
        self.transport == Transport::Stdio
    }

    pub(super) fn validate(&self, key: &str, place: &Place) -> Result<(), FileError> {
        if key == MAIN_SERVER {
            let help = "give it another name, and move tools to it with `listed_by`";
            return Err(place.error(format!("`{MAIN_SERVER}` is the kit's plain server"), help));
        }
        if !REVISIONS.contains(&self.revision()) {
            let cause = format!("the server cannot speak the revision `{}`", self.revision());
            return Err(place.join("revision").error(cause, suggest(self.revision(), REVISIONS)));
        }
        let is_variable = |name: &str| {
            !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        if let Some(name) = self.env.keys().find(|name| !is_variable(name)) {
            let place = place.join("env").join(name);
            return Err(place.error("this is no variable's name", "use letters, digits and `_`"));
        }
        let of_stdio = [
            ("args", !self.args.is_empty()),
            ("env", !self.env.is_empty()),
            ("quirks", self.has(Quirk::FloodsStderr) || self.has(Quirk::SplitsMessages)),
            ("fault", matches!(self.fault, Some(ServerFault::Missing | ServerFault::Noise))),
        ];
        let of_http =
            [("headers", !self.headers.is_empty()), ("quirks", self.has(Quirk::EndsSession))];
        let (misplaced, cause, help) = if self.is_on_stdio() {
            (&of_http[..], "this is for a server over HTTP", "remove it, or add `transport: http`")
        } else {
            (&of_stdio[..], "this is for a server on stdio", "remove it, or `transport`")
        };
        match misplaced.iter().find(|(_, is_given)| *is_given) {
            Some((key, _)) => Err(place.join(key).error(cause, help)),
            None => Ok(()),
        }
    }
}

impl World {
    /// The scripted server that lists a tool, if one does.
    pub fn server_of(&self, tool: &str) -> Option<&ScriptedServer> {
        self.servers.get(self.tools.get(tool)?.server_name())
    }

    /// The scripted server's tool that an agent offers with this description. Its name may have been
    /// cleaned, cut or hashed.
    pub fn tool_described_as(&self, offered: &str) -> Option<&String> {
        if self.servers.is_empty() {
            return None;
        }
        let fitting = self.tools.iter().filter(|(_, Tool { description, .. })| {
            !description.is_empty()
                && offered.len() <= description.len() + ADDED_TO_DESCRIPTION
                && offered.contains(description)
        });
        let (name, _) = fitting.max_by_key(|(_, tool)| tool.description.len())?;
        self.server_of(name).map(|_| name)
    }

    pub fn has_a_server_on_http(&self) -> bool {
        !self.servers.values().all(ScriptedServer::is_on_stdio)
    }

    /// What the agent's deadlines are lengthened by.
    pub fn time_for_broken_servers(&self) -> Duration {
        let has_fault = self.servers.values().any(|server| server.fault.is_some());
        if has_fault { PATIENCE_WITH_A_FAULT } else { Duration::ZERO }
    }

    /// Checks what only a tool of a scripted server may have. `place` is the world's.
    pub(super) fn validate_listing(&self, name: &str, place: &Place) -> Result<(), FileError> {
        let (tool, of_tool) = (&self.tools[name], place.join("tools").join(name));
        let of_results = place.join("results").join(name);
        let results = self.results.get(name).map_or(&[][..], Vec::as_slice);
        let Some(server) = self.server_of(name) else {
            let keys = [
                (&of_tool, "listed_as", tool.listed_as.is_some()),
                (&of_tool, "listing", !tool.listing.is_empty()),
                (&of_tool, "listed_after", tool.listed_after.is_some()),
                (&of_tool, "listed_until", tool.listed_until.is_some()),
                (&of_tool, "sends", !tool.sends.is_empty()),
                (&of_results, "structured", results.iter().any(|result| result.structured)),
                (&of_results, "links", results.iter().any(|result| !result.links.is_empty())),
            ];
            let Some((place, key, _)) = keys.iter().find(|(.., is_given)| *is_given) else {
                return Ok(());
            };
            let help = "add a server under `servers`, and name it in the tool's `listed_by`";
            return Err(place.error(format!("`{key}` is for a tool of a scripted server"), help));
        };
        if !server.features().contains(&Feature::Tools) {
            let help = "add `tools` to its `capabilities`";
            return Err(of_tool.join("listed_by").error("this server has no tools", help));
        }
        let is_alike =
            |(other, its): (&String, &Tool)| other != name && its.description == tool.description;
        if self.tools.iter().any(is_alike) || tool.description.is_empty() {
            let cause = "the kit knows a scripted server's tool by its description";
            return Err(of_tool.join("description").error(cause, "give it one of its own"));
        }
        let neighbours = self.tools.iter().filter(|(_, it)| it.listed_by == tool.listed_by);
        let neighbours: Vec<&str> = neighbours.map(|(name, _)| name.as_str()).collect();
        let causes = [("listed_after", &tool.listed_after), ("listed_until", &tool.listed_until)];
        for (key, cause) in causes {
            if let Some(other) = cause.as_deref().filter(|other| !neighbours.contains(other)) {
                let cause = format!("its server has no tool `{other}`");
                return Err(of_tool.join(key).error(cause, suggest(other, neighbours)));
            }
        }
        if server.transport == Transport::HttpJson && (tool.may_change() || !tool.sends.is_empty())
        {
            let cause = "an answer in plain JSON has no room for the server's own messages";
            return Err(of_tool.error(cause, "give the server `transport: http`"));
        }
        for result in results {
            if result.fault == Some(ToolFault::Freeze) {
                return Err(of_results.error("a scripted server cannot freeze", "use `stall`"));
            }
            if result.structured && result.gives.as_ref().is_some_and(|it| !it.is_object()) {
                let cause = "a structured result is an object";
                return Err(of_results.error(cause, "write `gives` as a map"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
