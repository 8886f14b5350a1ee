//! ACP's `fs/*` and `terminal/*`, kept to the session's working folder and those that the world
//! has beside it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use serde::Deserialize;
use serde_json::{Value, json};
use tableread_os::TreeId;
use tableread_script::files::OUTSIDE;
use tokio::io::AsyncReadExt;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::acp::{INVALID_PARAMS, METHOD_NOT_FOUND};
use super::{Launch, Process};

const RESOURCE_NOT_FOUND: i32 = -32002;
const INTERNAL_ERROR: i32 = -32603;
/// What a shell exits with when it cannot run a command.
const CANNOT_RUN: i32 = 126;
const MAX_OUTPUT_BYTES: usize = 1 << 20;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_TERMINALS: usize = 100;
/// In one path, as on Linux.
const MAX_LINKS: usize = 40;

/// A result, or an error's code and message.
pub type ClientOutcome = Result<Value, Refusal>;
type Refusal = (i32, String);

/// Dropping it ends every command.
pub struct ClientTools {
    folder: PathBuf,
    /// A command gets the environment and the network of the agent that asks for it.
    agent: Launch,
    terminals: HashMap<String, Terminal>,
    made: usize,
    commands: JoinSet<()>,
}

struct Terminal {
    screen: watch::Receiver<Screen>,
    kill: CancellationToken,
}

#[derive(Default)]
struct Screen {
    output: Vec<u8>,
    /// In bytes.
    limit: usize,
    is_truncated: bool,
    exit: Option<Value>,
    /// Once the command has started.
    tree: Option<TreeId>,
}

impl Screen {
    /// The output in whole characters and within the limit, and whether any of it was cut.
    fn text(&self) -> (String, bool) {
        let mut bytes = self.output.as_slice();
        if self.is_truncated {
            let is_continuation = |byte: &&u8| **byte & 0b1100_0000 == 0b1000_0000;
            bytes = &bytes[bytes.iter().take(3).take_while(is_continuation).count()..];
        }
        // The rest of a last character may be yet to come.
        if let Some(last) = bytes.utf8_chunks().last().filter(|_| self.exit.is_none()) {
            bytes = &bytes[..bytes.len() - last.invalid().len()];
        }
        // What stands for a stray byte is longer than the byte.
        let text = String::from_utf8_lossy(bytes);
        let mut start = text.len().saturating_sub(self.limit);
        while !text.is_char_boundary(start) {
            start += 1;
        }
        (text[start..].to_owned(), self.is_truncated || start > 0)
    }
}

/// The params of every method; each reads its own.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    path: Option<PathBuf>,
    content: Option<String>,
    line: Option<usize>,
    limit: Option<usize>,
    command: Option<String>,
    args: Option<Vec<String>>,
    env: Option<Vec<Variable>>,
    cwd: Option<PathBuf>,
    output_byte_limit: Option<usize>,
    terminal_id: Option<String>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    value: String,
}

impl ClientTools {
    pub fn new(folder: PathBuf, agent: Launch) -> Self {
        Self { folder, agent, terminals: HashMap::new(), made: 0, commands: JoinSet::new() }
    }

    /// The call has its effect at once. Only the wait for a command's exit takes time.
    pub fn call(&mut self, method: &str, params: Value) -> BoxFuture<'static, ClientOutcome> {
        let params =
            serde_json::from_value(params).map_err(|error| (INVALID_PARAMS, error.to_string()));
        match (method, params) {
            ("terminal/wait_for_exit", Ok(params)) => {
                exit_of(self.terminal(&params).map(|terminal| terminal.screen.clone())).boxed()
            }
            (_, params) => {
                ready(params.and_then(|params| self.call_at_once(method, params))).boxed()
            }
        }
    }

    /// The commands that the agent can still ask about.
    pub fn trees(&self) -> impl Iterator<Item = TreeId> {
        self.terminals.values().filter_map(|terminal| terminal.screen.borrow().tree)
    }

    /// Returns once every command has ended.
    pub async fn end_commands(&mut self) {
        self.terminals.clear();
        self.commands.shutdown().await;
    }

    fn call_at_once(&mut self, method: &str, params: Params) -> ClientOutcome {
        match method {
            "fs/read_text_file" => {
                let path = self.inside(params.path)?;
                let file = path.metadata().map_err(failed)?;
                if !file.is_file() || file.len() > MAX_FILE_BYTES {
                    return Err((
                        INVALID_PARAMS,
                        format!("this is no file of up to {} MiB", MAX_FILE_BYTES >> 20),
                    ));
                }
                let text = fs::read_to_string(path).map_err(failed)?;
                let lines =
                    text.split_inclusive('\n').skip(params.line.unwrap_or(1).saturating_sub(1));
                Ok(
                    json!({"content": lines.take(params.limit.unwrap_or(usize::MAX)).collect::<String>()}),
                )
            }
            "fs/write_text_file" => {
                let (path, content) =
                    (self.inside(params.path)?, params.content.ok_or_else(|| lacks("content"))?);
                fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(failed)?;
                // Opening a pipe would wait for ever.
                if path.metadata().is_ok_and(|known| !known.is_file()) {
                    return Err((INVALID_PARAMS, "this is no file".to_owned()));
                }
                fs::write(path, content).map(|()| json!({})).map_err(failed)
            }
            "terminal/create" => self.create_terminal(params),
            "terminal/output" => {
                let screen = self.terminal(&params)?.screen.borrow();
                let (output, is_truncated) = screen.text();
                Ok(json!({"output": output, "truncated": is_truncated, "exitStatus": screen.exit}))
            }
            "terminal/kill" | "terminal/release" => {
                self.terminal(&params)?.kill.cancel();
                self.terminals.retain(|id, _| {
                    method == "terminal/kill" || Some(id) != params.terminal_id.as_ref()
                });
                Ok(json!({}))
            }
            _ => Err((METHOD_NOT_FOUND, "Method not found".to_owned())),
        }
    }

    /// The folders beside the working folder are served too. Whether a write may go there is for the
    /// agent to decide, and a refusal here would pass for its own.
    fn inside(&self, path: Option<PathBuf>) -> Result<PathBuf, Refusal> {
        let path = path.ok_or_else(|| lacks("path"))?;
        let mut folders = vec![self.folder.clone()];
        folders.extend(OUTSIDE.map(|name| self.folder.with_file_name(name)));
        folders.retain(|folder| folder.is_dir());
        let is_served = |real: &PathBuf| folders.iter().any(|folder| real.starts_with(folder));
        match real_path(&path, &mut 0) {
            Some(real) if path.is_absolute() && is_served(&real) => Ok(real),
            _ => Err((
                INVALID_PARAMS,
                "the path must be absolute, and inside the session's working folder".to_owned(),
            )),
        }
    }

    fn terminal(&self, params: &Params) -> Result<&Terminal, Refusal> {
        let known = params.terminal_id.as_ref().and_then(|id| self.terminals.get(id));
        known.ok_or_else(|| (RESOURCE_NOT_FOUND, "there is no such terminal".to_owned()))
    }

    fn create_terminal(&mut self, params: Params) -> ClientOutcome {
        if self.terminals.len() == MAX_TERMINALS {
            return Err((
                INTERNAL_ERROR,
                format!("{MAX_TERMINALS} terminals are open; release one"),
            ));
        }
        let (program, args) =
            (params.command.ok_or_else(|| lacks("command"))?, params.args.unwrap_or_default());
        // As in editors, a command with no arguments may be a whole line for the shell.
        let run =
            if args.is_empty() { r#"exec 2>&1; eval "$0""# } else { r#"exec "$0" "$@" 2>&1"# };
        let own = params.env.into_iter().flatten();
        let own = own.map(|Variable { name, value }| (name.into(), value.into()));
        let launch = Launch {
            command: ["sh", "-c", run, &program]
                .map(String::from)
                .into_iter()
                .chain(args)
                .collect(),
            dir: self.inside(params.cwd.or_else(|| Some(self.folder.clone())))?,
            env: self.agent.env.iter().cloned().chain(own).collect(),
            network: self.agent.network.clone(),
        };
        if !launch.dir.is_dir() {
            return Err((RESOURCE_NOT_FOUND, "`cwd` is no folder".to_owned()));
        }
        let limit =
            params.output_byte_limit.map_or(MAX_OUTPUT_BYTES, |limit| limit.min(MAX_OUTPUT_BYTES));
        let (show, screen) = watch::channel(Screen { limit, ..Screen::default() });
        let kill = CancellationToken::new();
        self.commands.spawn(follow(launch, show, kill.clone()));
        self.made += 1;
        let id = format!("terminal-{}", self.made);
        self.terminals.insert(id.clone(), Terminal { screen, kill });
        Ok(json!({"terminalId": id}))
    }
}

async fn follow(launch: Launch, show: watch::Sender<Screen>, kill: CancellationToken) {
    let (process, mut stdout) = match Process::start(&launch).await {
        Ok((process, _, stdout)) => (process, stdout),
        Err(error) => {
            return show.send_modify(|screen| {
                screen.output = format!("cannot start a shell: {error}").into();
                screen.exit = Some(json!({"exitCode": CANNOT_RUN, "signal": null}));
            });
        }
    };
    show.send_modify(|screen| screen.tree = Some(process.tree.id()));
    let read = async {
        let mut chunk = vec![0; 16 << 10];
        while let Ok(length @ 1..) = stdout.read(&mut chunk).await {
            show.send_modify(|screen| {
                screen.output.extend(&chunk[..length]);
                screen.is_truncated |= screen.output.len() > screen.limit;
                screen.output.drain(..screen.output.len().saturating_sub(screen.limit));
            });
        }
    };
    let run = async {
        let exit = kill.run_until_cancelled(process.tree.exited()).await;
        // That also ends the output, which a descendant could keep open for ever.
        process.end().await;
        exit
    };
    let exit = match tokio::join!(run, read).0 {
        Some(exit) => {
            json!({"exitCode": exit.code, "signal": exit.signal.map(|signal| signal.to_string())})
        }
        None => json!({"exitCode": null, "signal": "SIGKILL"}),
    };
    show.send_modify(|screen| screen.exit = Some(exit));
}

async fn exit_of(screen: Result<watch::Receiver<Screen>, Refusal>) -> ClientOutcome {
    let mut screen = screen?;
    let ended = screen.wait_for(|screen| screen.exit.is_some()).await;
    Ok(ended.ok().and_then(|screen| screen.exit.clone()).unwrap_or_default())
}

/// Where a path leads, whether or not anything is there yet. `None` if its links have no end.
fn real_path(path: &Path, links: &mut usize) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(target) = real.read_link() {
            *links += 1;
            if *links > MAX_LINKS {
                return None;
            }
            real.pop();
            real = real_path(&real.join(target), links)?;
        }
    }
    Some(real)
}

fn lacks(name: &str) -> Refusal {
    (INVALID_PARAMS, format!("`{name}` is missing"))
}

fn failed(error: io::Error) -> Refusal {
    (
        if error.kind() == io::ErrorKind::NotFound { RESOURCE_NOT_FOUND } else { INTERNAL_ERROR },
        error.to_string(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tools() -> (tempfile::TempDir, PathBuf, ClientTools) {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap().join("work");
        fs::create_dir(&folder).unwrap();
        let agent = Launch { command: vec![], dir: ".".into(), env: vec![], network: None };
        (root, folder.clone(), ClientTools::new(folder, agent))
    }

    #[tokio::test]
    async fn files_are_written_and_read_by_line() {
        let (_root, folder, mut tools) = tools();
        let path = folder.join("new/a.txt");
        assert_eq!(
            tools.call("fs/read_text_file", json!({"path": path})).await.unwrap_err().0,
            RESOURCE_NOT_FOUND
        );
        tools
            .call("fs/write_text_file", json!({"path": path, "content": "1\n2\n3"}))
            .await
            .unwrap();
        let read =
            tools.call("fs/read_text_file", json!({"path": path, "line": 2, "limit": 1})).await;
        assert_eq!(read.unwrap(), json!({"content": "2\n"}));
    }

    #[tokio::test]
    async fn no_path_leads_out_of_the_folder() {
        let (root, folder, mut tools) = tools();
        std::os::unix::fs::symlink(root.path(), folder.join("up")).unwrap();
        std::os::unix::fs::symlink(root.path().join("out"), folder.join("dangling")).unwrap();
        std::os::unix::fs::symlink("loop", folder.join("loop")).unwrap();
        for path in [
            root.path().join("out"),
            root.path().join("outside/out"),
            folder.join("loop"),
            folder.join("x/../../out"),
            folder.join("up/out"),
            folder.join("dangling"),
            "out".into(),
        ] {
            let written =
                tools.call("fs/write_text_file", json!({"path": path, "content": ""})).await;
            assert_eq!(written.unwrap_err().0, INVALID_PARAMS, "{path:?}");
        }
        assert!(!root.path().join("out").exists());
    }

    #[tokio::test]
    async fn a_folder_that_the_world_has_beside_it_is_served() {
        let (root, folder, mut tools) = tools();
        fs::create_dir(root.path().join("outside")).unwrap();
        std::os::unix::fs::symlink("../outside/b", folder.join("dangling")).unwrap();
        for (path, lands) in [("../outside/a", "outside/a"), ("dangling", "outside/b")] {
            let write = json!({"path": folder.join(path), "content": path});
            tools.call("fs/write_text_file", write).await.unwrap();
            assert_eq!(fs::read_to_string(root.path().join(lands)).unwrap(), path);
        }
    }

    #[tokio::test]
    async fn a_terminal_keeps_the_end_of_both_streams_until_it_is_released() {
        let (_root, _, mut tools) = tools();
        let create = json!({"command": "echo one; echo $N >&2; exit 3", "env": [{"name": "N", "value": "two"}], "outputByteLimit": 6});
        let id = tools.call("terminal/create", create).await.unwrap();
        assert_eq!(tools.call("terminal/wait_for_exit", id.clone()).await.unwrap()["exitCode"], 3);
        let screen = tools.call("terminal/output", id.clone()).await.unwrap();
        assert_eq!((&screen["output"], &screen["truncated"]), (&json!("e\ntwo\n"), &json!(true)));
        tools.call("terminal/release", id.clone()).await.unwrap();
        assert!(tools.call("terminal/output", id).await.is_err());
    }

    #[rstest::rstest]
    #[case::inside_a_character(r"printf 'a\342\202\254bc'", 4, "bc")]
    #[case::inside_a_long_character(r"printf '\360\237\230\200'", 3, "")]
    #[case::before_a_character(r"printf 'a\342\202\254bc'", 5, "€bc")]
    #[case::among_bytes_that_grow_as_text(r"printf '\377\377a'", 4, "\u{fffd}a")]
    #[tokio::test]
    async fn output_is_cut_between_characters(
        #[case] command: &str,
        #[case] limit: usize,
        #[case] output: &str,
    ) {
        let (_root, _, mut tools) = tools();
        let create = json!({"command": command, "outputByteLimit": limit});
        let id = tools.call("terminal/create", create).await.unwrap();
        tools.call("terminal/wait_for_exit", id.clone()).await.unwrap();
        let screen = tools.call("terminal/output", id).await.unwrap();
        assert_eq!((&screen["output"], &screen["truncated"]), (&json!(output), &json!(true)));
    }

    #[tokio::test]
    async fn half_a_character_waits_for_its_rest() {
        let (_root, _, mut tools) = tools();
        let create = json!({"command": r"printf 'a\342\202'; sleep 1000"});
        let id = tools.call("terminal/create", create).await.unwrap();
        let mut screen = tools.terminals.values().next().unwrap().screen.clone();
        screen.wait_for(|screen| screen.output.len() == 3).await.unwrap();
        assert_eq!(tools.call("terminal/output", id).await.unwrap()["output"], "a");
    }

    #[tokio::test]
    async fn a_killed_command_ends_its_wait() {
        let (_root, _, mut tools) = tools();
        let id = tools
            .call("terminal/create", json!({"command": "sleep", "args": ["1000"]}))
            .await
            .unwrap();
        let waiting = tools.call("terminal/wait_for_exit", id.clone());
        tools.call("terminal/kill", id).await.unwrap();
        assert_eq!(waiting.await.unwrap()["signal"], "SIGKILL");
    }
}
