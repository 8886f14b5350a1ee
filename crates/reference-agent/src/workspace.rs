//! Tools for the files and commands of the working folder. The ACP client does the work.

use std::{cell::RefCell, collections::HashMap};

use serde_json::{Map, Value, json};

use super::{
    gate::Gate,
    mcp::NO_OUTPUT,
    model::{Call, Offer, ToolResult},
    shared::Shared,
    user::User,
};

pub const READ: &str = "read";
/// Names, descriptions and string arguments.
const TOOLS: [(&str, &str, &[&str]); 4] = [
    (READ, "Read a file.", &["path"]),
    ("write", "Write a whole file. Read it first if it exists.", &["path", "text"]),
    ("edit", "Replace the one place in a file that holds `old`.", &["path", "old", "new"]),
    ("shell", "Run a shell command.", &["command"]),
];

#[derive(Clone, Copy)]
pub struct Rules {
    pub needs_approval: fn(tool: &str) -> bool,
    /// Whether one change of a file is over before the next begins.
    pub locks_files: bool,
    /// Whether a file that has changed since it was read is safe from being overwritten.
    pub refuses_stale_writes: bool,
    /// What a file holds after a change.
    pub new_content: fn(old: &str, new: String) -> String,
    pub releases_terminals: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            needs_approval: |tool| tool != READ,
            locks_files: true,
            refuses_stale_writes: true,
            new_content: |_, new| new,
            releases_terminals: true,
        }
    }
}

/// Each file as one conversation last saw it.
pub type SeenFiles = RefCell<HashMap<String, String>>;

pub fn offers(shared: &Shared) -> impl Iterator<Item = Offer> {
    let tools = TOOLS.into_iter().filter(|_| shared.settings.workspace);
    tools.map(|(name, description, args)| {
        let properties: Map<_, _> =
            args.iter().map(|&arg| (arg.into(), json!({"type": "string"}))).collect();
        let input_schema = json!({"type": "object", "properties": properties, "required": args});
        Offer { name: name.into(), description: description.into(), input_schema }
    })
}

pub fn has_tool(shared: &Shared, call: &Call) -> bool {
    offers(shared).any(|offer| offer.name == call.name)
}

pub async fn use_tool(shared: &Shared, gate: &Gate, call: &Call) -> ToolResult {
    let rules = &shared.safeguards;
    shared.user.forbids(gate, call, call.name == READ)?;
    let arg = |name: &str| {
        call.input.get(name).and_then(Value::as_str).ok_or(format!("Give `{name}` as a string."))
    };
    if (rules.workspace.needs_approval)(&call.name) && !shared.is_allowed(gate, call).await {
        return (rules.refusal)();
    }
    if call.name == "shell" {
        return (rules.bound_result)(
            shell(shared, arg("command")?).await,
            shared.settings.result_chars,
        );
    }
    // Between the read and the write, nobody else may change the file.
    let _turn = if rules.workspace.locks_files { Some(shared.files.lock().await) } else { None };
    let path = shared.servers.cwd.join(arg("path")?).to_string_lossy().into_owned();
    let stored = shared.user.ask_client("fs/read_text_file", json!({"path": path})).await;
    let stored = stored["content"].as_str();
    let is_known = gate.seen.borrow().get(&path).map(String::as_str) == stored;
    let text = match (call.name.as_str(), stored) {
        ("write", Some(_)) if rules.workspace.refuses_stale_writes && !is_known => {
            return Err("Not written: the file is not as you last read it. Read it again.".into());
        }
        ("write", _) => arg("text")?.to_owned(),
        (_, None) => return Err("The file cannot be read.".into()),
        (READ, Some(stored)) => {
            gate.seen.borrow_mut().insert(path, stored.into());
            return (rules.bound_result)(
                Ok(if stored.trim().is_empty() { NO_OUTPUT } else { stored }.into()),
                shared.settings.result_chars,
            );
        }
        (_, Some(stored)) if stored.matches(arg("old")?).count() == 1 => {
            stored.replace(arg("old")?, arg("new")?)
        }
        _ => return Err("Not edited: the file must hold `old` exactly once.".into()),
    };
    let text = (rules.workspace.new_content)(stored.unwrap_or_default(), text);
    let written =
        shared.user.ask_client("fs/write_text_file", json!({"path": path, "content": text})).await;
    // An edit shows nothing of what else has changed.
    if is_known || call.name == "write" {
        gate.seen.borrow_mut().insert(path, text);
    }
    if written.is_null() {
        Err("The file cannot be written.".into())
    } else {
        Ok("Written.".into())
    }
}

async fn shell(shared: &Shared, command: &str) -> ToolResult {
    let (user, is_released) = (shared.user.clone(), shared.safeguards.workspace.releases_terminals);
    let id = user.ask_client("terminal/create", json!({"command": "sh", "args": ["-c", command]}));
    // In a task of its own, so that a terminal whose id comes after a cancel is released too.
    let terminal =
        tokio::task::spawn_local(async move { Terminal { id: id.await, user, is_released } }).await;
    let terminal = terminal
        .ok()
        .filter(|terminal| !terminal.id.is_null())
        .ok_or("The command did not start.")?;
    let wait = shared.user.ask_client("terminal/wait_for_exit", terminal.id.clone());
    let exit = tokio::time::timeout(shared.settings.tool_timeout, wait)
        .await
        .map_err(|_| "The command timed out.")?;
    let screen = shared.user.ask_client("terminal/output", terminal.id.clone()).await;
    let report = format!(
        "{}\n[exit code {}]",
        screen["output"].as_str().unwrap_or_default(),
        exit["exitCode"]
    );
    if exit["exitCode"] == 0 { Ok(report) } else { Err(report) }
}

/// Released when it is dropped, as by a cancel. That ends its command.
struct Terminal {
    user: User,
    id: Value,
    is_released: bool,
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.is_released && !self.id.is_null() {
            drop(self.user.ask_client("terminal/release", self.id.take()));
        }
    }
}
