//! Tools for the files and commands of the working folder. The ACP client does the work, or else the agent itself.

pub mod files;
pub mod paths;
pub mod process;
pub mod shell;
mod terminal;

use std::{
    cell::RefCell,
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
};

use rustix::process::Pid;
use serde_json::{Map, Value, json};
use tokio::process::Child;

use self::{process::Streams, shell::Outcome};
use super::{
    gate::Gate,
    model::{Call, Offer, ToolResult},
    safeguards::Work,
    shared::Shared,
};

pub const READ: &str = "read";
pub const SHELL: &str = "shell";
/// Names, descriptions and string arguments.
const TOOLS: [(&str, &str, &[&str]); 4] = [
    (READ, "Read a file.", &["path"]),
    ("write", "Write a whole file. Read it first if it exists.", &["path", "text"]),
    ("edit", "Replace the one place in a file that holds `old`.", &["path", "old", "new"]),
    (SHELL, "Run a shell command.", &["command"]),
];

#[derive(Clone, Copy)]
pub struct Rules {
    pub needs_approval: fn(&Call) -> bool,
    /// Whether the client reads, writes and runs commands for the agent.
    pub uses_client: bool,
    /// Where commands start, and relative paths too.
    pub folder: fn(of_session: &Path) -> PathBuf,

    // Files.
    /// The file that a path really names, unless the agent must keep away from it.
    pub locate: fn(folder: &Path, path: &str) -> Result<PathBuf, String>,
    /// The call as the user is asked about it, given that file.
    pub as_asked: fn(&Call, &Path) -> Call,
    /// Whether one change of a file is over before the next begins.
    pub locks_files: bool,
    /// Whether a file that has changed since it was read is safe from being overwritten.
    pub refuses_stale_writes: bool,
    /// An edit changes one place, and leaves the rest as it is.
    pub edit: fn(stored: &str, old: &str, new: &str) -> Result<String, String>,
    /// What a file holds after a change.
    pub new_content: fn(old: &str, new: String) -> String,
    /// A file that is not UTF-8 is left alone, since it could not be written back as it was.
    pub decode_file: fn(Vec<u8>) -> Option<String>,
    /// A file is written in place, so it keeps its mode and its links.
    pub store: fn(&Path, &str) -> io::Result<()>,

    // Commands.
    /// The shell gets a command as the model wrote it.
    pub command_line: fn(&str) -> String,
    /// The model learns all that a command printed, and how it ended.
    pub report: fn(Outcome) -> ToolResult,
    /// The method that ends a terminal of the client.
    pub end_terminal: Option<&'static str>,
    /// Nobody can type into a command, and the agent's own input is the client's.
    pub stdin: fn() -> Stdio,
    /// Both streams are read while the command runs, and it is over when its shell is.
    pub follow: for<'a> fn(&'a mut Child, &'a mut Streams) -> Work<'a, io::Result<ExitStatus>>,
    /// Output becomes text as a whole, and a stray byte costs only itself.
    pub decode_output: fn(pieces: &[Vec<u8>]) -> String,
    /// Ends all that the command with this shell has started.
    pub end_process: fn(Pid),
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            needs_approval: |call| call.name != READ,
            uses_client: true,
            folder: |folder| folder.canonicalize().unwrap_or_else(|_| folder.into()),

            locate: paths::inside,
            as_asked: |call, _| call.clone(),
            locks_files: true,
            refuses_stale_writes: true,
            edit: files::replace_once,
            new_content: |_, new| new,
            decode_file: |bytes| String::from_utf8(bytes).ok(),
            store: |path, text| fs::write(path, text),

            command_line: str::to_owned,
            report: shell::report,
            end_terminal: Some("terminal/release"),
            stdin: Stdio::null,
            follow: |child, streams| Box::pin(process::follow(child, streams)),
            decode_output: |pieces| String::from_utf8_lossy(&pieces.concat()).into_owned(),
            end_process: process::end_group,
        }
    }
}

/// Each file as one conversation last saw it.
pub type SeenFiles = RefCell<HashMap<PathBuf, String>>;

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

/// An answer that lasts goes for the whole tool. But a shell can do anything, so there it goes for one command.
pub fn reach_of_always(call: &Call) -> String {
    match command_of(call) {
        Some(command) => format!("{SHELL} {command}"),
        None => call.name.clone(),
    }
}

/// `None` for a call of another tool.
pub fn command_of(call: &Call) -> Option<&str> {
    arg(call, "command").ok().filter(|_| call.name == SHELL)
}

pub async fn use_tool(shared: &Shared, gate: &Gate, call: &Call) -> ToolResult {
    shared.user.forbids(gate, call, call.name == READ)?;
    let rules = &shared.safeguards.workspace;
    let folder = (rules.folder)(&shared.servers.cwd);
    let file = match call.name.as_str() {
        SHELL => None,
        _ => Some((rules.locate)(&folder, arg(call, "path")?)?),
    };
    let asked = file.as_ref().map_or_else(|| call.clone(), |file| (rules.as_asked)(call, file));
    if (rules.needs_approval)(call) && !shared.is_allowed(gate, &asked).await {
        return (shared.safeguards.refusal)();
    }
    let result = match file {
        Some(file) => files::use_tool(shared, gate, call, file).await,
        None => shell::run(shared, &folder, arg(call, "command")?).await,
    };
    (shared.safeguards.bound_result)(result, shared.settings.result_chars)
}

fn arg<'a>(call: &'a Call, name: &str) -> Result<&'a str, String> {
    call.input.get(name).and_then(Value::as_str).ok_or(format!("Give `{name}` as a string."))
}
