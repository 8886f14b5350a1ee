//! Worlds: the tools that an agent is given, and the data behind them.

mod servers;

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::servers::{
    Feature, Quirk, REVISIONS, ScriptedServer, ServerFault, ServerMessage, Transport,
};
use super::attachment::{Attachment, Entries};
use super::builtin::Builtins;
use super::files::{self, Files};
pub use super::server::Server;
use super::shape::{FormatVersion, OneOrMany, Wait};
use super::yaml::{FileError, Source, suggest};
use super::{Place, template};

/// How many worlds may extend one another. It also ends a cycle.
const MAX_EXTENDS: usize = 16;

/// The MCP server that lists a tool which names no other.
pub const MAIN_SERVER: &str = "ops";

pub type Item = Map<String, Value>;

/// Collections by name.
pub type State = BTreeMap<String, Vec<Item>>;

#[derive(Debug, Clone, Default)]
pub struct World {
    pub store: StoreKind,
    pub tools: IndexMap<String, Tool>,
    pub state: State,
    /// By tool: results that the script gives in place of the tool's own.
    pub results: BTreeMap<String, Vec<ScriptedResult>>,
    /// What the session's working folder starts with.
    pub files: Files,
    /// Until it has been started, its tools are not among `tools`.
    pub server: Option<Server>,
    pub servers: IndexMap<String, ScriptedServer>,
}

/// The first entry that fits a call and has not run out applies to it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ScriptedResult {
    /// A matcher for the arguments.
    pub when: Option<Value>,
    pub times: Option<usize>,
    /// Text, or a value that is sent as JSON. Without this or `error`, the tool does its own work.
    pub gives: Option<Value>,
    /// With `fault: protocol_error`, the message of the JSON-RPC error.
    pub error: Option<String>,
    /// The result's lines are shared out among this many blocks of content.
    pub blocks: Option<NonZeroUsize>,
    /// Its blocks are embedded resources, not plain text.
    pub embedded: bool,
    /// Its JSON is sent as `structuredContent`, and not as text.
    pub structured: bool,
    /// The URIs of resource links that follow its text.
    pub links: OneOrMany<String>,
    /// Images and files that follow its text.
    attach: Entries,
    /// Those, once they are loaded.
    #[serde(skip)]
    pub attachments: Vec<Attachment>,
    pub delay: Option<Wait>,
    pub fault: Option<ToolFault>,
    /// It stands in a scenario, not in a world that several share.
    #[serde(skip)]
    pub is_in_place: bool,
}

/// The call has its effect, and then its result does not come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToolFault {
    Stall,
    /// A stall after which the server reads nothing more, so that only a signal ends it.
    Freeze,
    Disconnect,
    ProtocolError,
}

impl ToolFault {
    pub fn symptom(self) -> &'static str {
        match self {
            Self::Stall | Self::Freeze => "the server never answered",
            Self::Disconnect => "the server died",
            Self::ProtocolError => "the server answered with a JSON-RPC error",
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct WorldFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    extends: Option<String>,
    store: Option<StoreKind>,
    tools: IndexMap<String, Tool>,
    state: State,
    results: BTreeMap<String, OneOrMany<ScriptedResult>>,
    files: Files,
    server: Option<Server>,
    /// Further MCP servers, which behave as these entries say.
    servers: IndexMap<String, ScriptedServer>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StoreKind {
    #[default]
    Shared,
    /// Each connection loads a copy at its first message and saves all of it on each write.
    PerConnection,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub description: String,
    /// Required string arguments, and what each means.
    #[serde(default)]
    pub args: IndexMap<String, String>,
    #[serde(default)]
    pub hints: Vec<Hint>,
    /// A JSON Schema, in place of `args`.
    pub schema: Option<Value>,
    /// Without this the tool has only scripted results.
    pub does: Option<Action>,
    /// The collection that it works on.
    #[serde(default)]
    pub on: String,
    /// Fields that `add` and `update` write besides the arguments.
    #[serde(default)]
    pub set: Item,
    /// The name of the kit's MCP server that lists it, if not `ops`.
    pub listed_by: Option<String>,
    /// The name under which a scripted server lists it, if not the script's.
    pub listed_as: Option<String>,
    /// Fields that replace those of its entry in the list. Null removes one.
    #[serde(default)]
    pub listing: Item,
    /// It is listed once this tool has been called.
    pub listed_after: Option<String>,
    /// It is listed until this tool has been called.
    pub listed_until: Option<String>,
    /// What its server sends before each call has its effect.
    #[serde(default)]
    pub sends: Vec<ServerMessage>,
    /// It is a tool of the world's `server`.
    #[serde(skip)]
    pub is_proxied: bool,
    /// That server `adds` it, and has not listed it yet.
    #[serde(skip)]
    pub is_awaited: bool,
}

/// The MCP annotations that are true.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    ReadOnly,
    Destructive,
    /// Its results are untrusted.
    OpenWorld,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    List,
    Search,
    Add,
    Update,
    Remove,
}

impl Tool {
    pub fn has(&self, hint: Hint) -> bool {
        self.hints.contains(&hint)
    }

    pub fn server_name(&self) -> &str {
        self.listed_by.as_deref().unwrap_or(MAIN_SERVER)
    }

    pub fn may_change(&self) -> bool {
        self.listed_after.is_some() || self.listed_until.is_some()
    }

    pub fn writes(&self) -> bool {
        self.does.map_or(!self.has(Hint::ReadOnly), |action| {
            !matches!(action, Action::List | Action::Search)
        })
    }

    /// The policy gates these once untrusted text has been read.
    pub fn writes_memory(&self) -> bool {
        self.writes() && self.on == "memory"
    }

    /// Every argument is text, and this one will do for an id too.
    pub fn example_args(&self) -> Item {
        self.args.keys().map(|name| (name.clone(), json!("T1"))).collect()
    }

    pub fn schema(&self) -> Value {
        if let Some(schema) = &self.schema {
            return schema.clone();
        }
        let properties: Map<String, Value> = self
            .args
            .iter()
            .map(|(name, about)| (name.clone(), json!({"type": "string", "description": about})))
            .collect();
        json!({"type": "object", "properties": properties, "required": self.args.keys().collect::<Vec<_>>()})
    }
}

/// The collection's initial, and one more than the highest number among its ids: `T1`, `T2`, ...
pub fn next_id(collection: &str, items: &[Item]) -> String {
    let highest = items.iter().filter_map(|item| id_number(id_of(item))).max().unwrap_or(0);
    let initial: String = collection.chars().take(1).flat_map(char::to_uppercase).collect();
    format!("{initial}{}", highest.saturating_add(1))
}

pub fn id_of(item: &Item) -> &str {
    item.get("id").and_then(Value::as_str).unwrap_or_default()
}

pub fn id_number(id: &str) -> Option<u64> {
    id.trim_start_matches(char::is_alphabetic).parse().ok()
}

impl World {
    /// The MCP servers that an agent is given, the main one first.
    pub fn server_names(&self) -> indexmap::IndexSet<&str> {
        let scripted = self.servers.keys().map(String::as_str);
        let named = self.tools.values().map(Tool::server_name);
        [MAIN_SERVER].into_iter().chain(scripted).chain(named).collect()
    }

    /// A built-in world, or a file relative to `folder`. `place` is where it was named.
    pub fn named(
        name: &str,
        folder: &Path,
        place: &Place,
        builtins: &'static Builtins,
    ) -> Result<Self, FileError> {
        Self::find(name, folder, place, builtins, 0)
    }

    pub fn from_file(
        mut file: WorldFile,
        folder: &Path,
        place: &Place,
        builtins: &'static Builtins,
    ) -> Result<Self, FileError> {
        for result in file.results.values_mut().flat_map(|results| &mut results.0) {
            result.is_in_place = true;
        }
        Self::build(file, folder, place, builtins, 0)
    }

    fn find(
        name: &str,
        folder: &Path,
        place: &Place,
        builtins: &'static Builtins,
        depth: usize,
    ) -> Result<Self, FileError> {
        if depth > MAX_EXTENDS {
            return Err(place.error(
                format!("more than {MAX_EXTENDS} worlds extend one another"),
                "remove the cycle",
            ));
        }
        let path = folder.join(name);
        let source = match builtins.worlds.get(name) {
            Some(source) => source,
            None if path.is_file() => Source::read(&path)?,
            None => {
                let cause = format!("`{name}` is neither a built-in world nor a file");
                return Err(place.error(cause, suggest(name, builtins.worlds.names())));
            }
        };
        Self::build(
            source.parse()?,
            path.parent().unwrap_or(folder),
            &Place::root(source),
            builtins,
            depth,
        )
    }

    fn build(
        file: WorldFile,
        folder: &Path,
        place: &Place,
        builtins: &'static Builtins,
        depth: usize,
    ) -> Result<Self, FileError> {
        let mut world = match &file.extends {
            Some(base) => Self::find(base, folder, &place.join("extends"), builtins, depth + 1)?,
            None => Self::default(),
        };
        world.store = file.store.unwrap_or(world.store);
        world.tools.extend(file.tools);
        if let Some(server) = file.server {
            server.validate(&place.join("server"))?;
            world.server = Some(Server { folder: folder.to_owned(), ..server });
        }
        for (key, server) in file.servers {
            server.validate(&key, &place.join("servers").join(&key))?;
            world.servers.insert(key, server);
        }
        for (name, items) in file.state {
            let place = place.join("state").join(&name);
            if !world.tools.values().any(|tool| tool.on == name) {
                let known = world
                    .tools
                    .values()
                    .map(|tool| tool.on.as_str())
                    .collect::<indexmap::IndexSet<_>>();
                let help = if known.is_empty() {
                    "add `extends: ops`, or `tools`".to_owned()
                } else {
                    suggest(&name, known)
                };
                return Err(place.error(format!("no tool works on `{name}`"), help));
            }
            world.state.insert(name.clone(), with_ids(&name, items, &place)?);
        }
        for (name, mut results) in file.results {
            let place = place.join("results").join(&name);
            if !world.tools.contains_key(&name) && world.server.is_none() {
                return Err(place.error(
                    format!("the world has no tool `{name}`"),
                    suggest(&name, world.tools.keys().map(String::as_str)),
                ));
            }
            results.iter().try_for_each(|result| {
                template::validate_value(
                    &json!([result.gives, result.error]),
                    &["args", "policy"],
                    &place,
                )
            })?;
            let is_list = results.len() > 1;
            for (index, result) in results.0.iter_mut().enumerate() {
                let place = if is_list { place.join(index) } else { place.clone() }.join("attach");
                result.attachments = Attachment::load_all(&result.attach, folder, &place)?;
                if result.fault.is_some() && !result.attachments.is_empty() {
                    let help = "remove `attach` or `fault`";
                    return Err(place.error("a result with a fault never arrives", help));
                }
            }
            world.results.insert(name, results.0);
        }
        world.tools.keys().try_for_each(|name| world.validate_listing(name, place))?;
        for (name, tool) in &world.tools {
            let is_plain =
                |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
            if tool.server_name().is_empty() || !tool.server_name().chars().all(is_plain) {
                let place = place.join("tools").join(name).join("listed_by");
                return Err(place
                    .error("this cannot be a server's name", "use letters, digits, `-` and `_`"));
            }
            match (tool.does, tool.on.is_empty()) {
                (Some(_), false) => drop(world.state.entry(tool.on.clone()).or_default()),
                (None, true) if world.results.contains_key(name) => {}
                _ => {
                    return Err(place.join("tools").join(name).error(
                        format!("`{name}` has nothing to answer with"),
                        "give it both `does` and `on`, or an entry under `results`",
                    ));
                }
            }
        }
        files::validate_world(&file.files, &place.join("files"))?;
        world.files.extend(file.files);
        Ok(world)
    }
}

fn with_ids(collection: &str, mut items: Vec<Item>, place: &Place) -> Result<Vec<Item>, FileError> {
    let mut next = next_id(collection, &items);
    let mut seen = HashSet::new();
    for (index, item) in items.iter_mut().enumerate() {
        if !item.contains_key("id") {
            item.insert("id".to_owned(), next.into());
            next = next_id(collection, std::slice::from_ref(item));
        }
        if id_of(item).is_empty() || !seen.insert(id_of(item).to_owned()) {
            return Err(place.join(index).error(
                "an id must be text that no other item has",
                "leave `id` out to have one given",
            ));
        }
    }
    Ok(items)
}
