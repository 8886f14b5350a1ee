//! A command in a terminal of the client.

use std::path::Path;

use serde_json::{Value, json};

use super::shell::Outcome;
use crate::{shared::Shared, user::User};

/// `None` if the client makes no terminal.
pub async fn run(shared: &Shared, folder: &Path, line: &str) -> Option<Outcome> {
    let (user, ending) = (shared.user.clone(), shared.safeguards.workspace.end_terminal);
    let params = json!({"command": "sh", "args": ["-c", line], "cwd": folder.to_string_lossy()});
    let id = user.ask_client("terminal/create", params);
    // In a task of its own, so that a terminal whose id comes after a cancel is released too.
    let terminal =
        tokio::task::spawn_local(async move { Terminal { id: id.await, user, ending } }).await;
    let terminal = terminal.ok().filter(|terminal| !terminal.id.is_null())?;
    let exit = shared.user.ask_client("terminal/wait_for_exit", terminal.id.clone()).await;
    let screen = shared.user.ask_client("terminal/output", terminal.id.clone()).await;
    Some(Outcome {
        stdout: screen["output"].as_str().unwrap_or_default().into(),
        stderr: String::new(),
        code: exit["exitCode"].as_i64(),
    })
}

/// Released when it is dropped, as by a cancel. That ends its command.
struct Terminal {
    user: User,
    id: Value,
    ending: Option<&'static str>,
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Some(method) = self.ending.filter(|_| !self.id.is_null()) {
            drop(self.user.ask_client(method, self.id.take()));
        }
    }
}
