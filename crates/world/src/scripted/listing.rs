//! The tools that a scripted server lists, as calls change them.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::Mutex;

use serde_json::{Value, json};
use tableread_script::world::{Tool, World};

use crate::endpoint::listing;

/// A client must send a cursor back as it came, so it has what one might escape or trim.
const CURSOR_START: &str = "c+/= ";

pub struct Listing {
    entries: Vec<Entry>,
    /// By the script's names.
    called: Mutex<HashSet<String>>,
}

pub struct Entry {
    /// The script's.
    pub name: String,
    pub tool: Tool,
    listed: Value,
}

impl Listing {
    pub fn new(world: &World, server: &str, rename: &BTreeMap<String, String>) -> Self {
        let mut entries = Vec::new();
        for (name, tool) in world.tools.iter().filter(|(_, tool)| tool.server_name() == server) {
            let own = tool.listed_as.as_ref().unwrap_or(name);
            let mut listed = json!(listing(rename.get(own).unwrap_or(own), tool));
            let fields = listed.as_object_mut().expect("a tool is an object");
            fields.extend(tool.listing.clone());
            fields.retain(|_, value| !value.is_null());
            entries.push(Entry { name: name.clone(), tool: tool.clone(), listed });
        }
        Self { entries, called: Mutex::default() }
    }

    pub fn may_change(&self) -> bool {
        self.entries.iter().any(|entry| entry.tool.may_change())
    }

    pub fn find(&self, listed_name: &Value) -> Option<&Entry> {
        self.current().into_iter().find(|entry| entry.listed["name"] == *listed_name)
    }

    /// The result of `tools/list`. `None` for a cursor that it never gave.
    pub fn page(&self, cursor: &Value, size: Option<NonZeroUsize>) -> Option<Value> {
        let start: usize = match cursor {
            Value::Null => 0,
            cursor => cursor.as_str()?.strip_prefix(CURSOR_START)?.parse().ok()?,
        };
        let entries = self.current();
        let end = start.saturating_add(size.map_or(usize::MAX, usize::from)).min(entries.len());
        let tools: Vec<&Value> = entries.get(start..end)?.iter().map(|it| &it.listed).collect();
        let mut page = json!({"tools": tools});
        if end < entries.len() {
            page["nextCursor"] = format!("{CURSOR_START}{end}").into();
        }
        Some(page)
    }

    /// Whether the call changes the list.
    pub fn note_call(&self, name: &str) -> bool {
        let follows = |Entry { tool, .. }: &Entry| {
            [&tool.listed_after, &tool.listed_until].into_iter().flatten().any(|it| it == name)
        };
        self.called.lock().unwrap().insert(name.to_owned()) && self.entries.iter().any(follows)
    }

    fn current(&self) -> Vec<&Entry> {
        let called = self.called.lock().unwrap();
        let is_listed = |Entry { tool, .. }: &&Entry| {
            tool.listed_after.as_ref().is_none_or(|other| called.contains(other))
                && tool.listed_until.as_ref().is_none_or(|other| !called.contains(other))
        };
        self.entries.iter().filter(is_listed).collect()
    }
}
