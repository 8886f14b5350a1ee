//! Running one command, and telling the model how it went.

use std::path::Path;

use tokio::time::timeout;

use super::{process, terminal};
use crate::{model::ToolResult, shared::Shared};

pub struct Outcome {
    pub stdout: String,
    /// Empty for a terminal, which has one stream for both.
    pub stderr: String,
    /// `None` if a signal ended it.
    pub code: Option<i64>,
}

/// A command that is dropped, at its deadline or by a cancel, ends with all that it has started.
pub async fn run(shared: &Shared, folder: &Path, command: &str) -> ToolResult {
    let rules = &shared.safeguards.workspace;
    let line = (rules.command_line)(command);
    let work = async {
        if rules.uses_client {
            terminal::run(shared, folder, &line).await
        } else {
            process::run(rules, folder, &line).await.ok()
        }
    };
    let outcome =
        timeout(shared.settings.tool_timeout, work).await.map_err(|_| "The command timed out.")?;
    (rules.report)(outcome.ok_or("The command did not start.")?)
}

/// How it ended comes first, since a long result is cut at its end.
pub fn report(Outcome { stdout, stderr, code }: Outcome) -> ToolResult {
    let ending = code.map_or("ended by a signal".into(), |code| format!("exit code {code}"));
    let report = format!("[{ending}]\n{stdout}{stderr}");
    if code == Some(0) { Ok(report) } else { Err(report) }
}
