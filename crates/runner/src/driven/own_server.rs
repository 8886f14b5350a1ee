//! Starts the real MCP server that a world names, afresh for each play.

use std::sync::Arc;
use std::time::Duration;

use tableread_base::text::excerpt;
use tableread_driver::{Launch, Process};
use tableread_script::scenario::Play;
use tableread_trace::{Breakage, BreakageKind};
use tableread_world::proxy::Proxy;

/// Dropping it ends the server.
pub struct OwnServer {
    pub proxy: Proxy,
    pub process: Process,
}

/// Gives the play with the server's tools in its world.
pub async fn start(
    play: &Arc<Play>,
    patience: Duration,
) -> Result<(Arc<Play>, Option<OwnServer>), Breakage> {
    let Some(server) = &play.world.server else { return Ok((play.clone(), None)) };
    let failed = |cause: String| Breakage {
        kind: BreakageKind::SetUp,
        what: format!(
            "cannot use the MCP server `{}`: {cause}",
            excerpt(&server.command.join(" "), 200)
        ),
        help: "it starts beside the file that names it, and must speak MCP on stdio.".to_owned(),
    };
    let launch = Launch {
        command: server.command.clone(),
        dir: server.folder.clone(),
        env: server.env.clone().into_iter().collect(),
    };
    let (process, stdin, stdout) =
        Process::start(&launch).await.map_err(|error| failed(error.to_string()))?;
    let connected = tokio::time::timeout(patience, Proxy::connect(stdout, stdin)).await;
    match connected.unwrap_or_else(|_| Err("it did not list its tools in time".to_owned())) {
        Ok((proxy, tools)) => {
            let play = play.with_server_tools(tools).map_err(|error| {
                let (what, help) = error.parts();
                Breakage { kind: BreakageKind::SetUp, what, help }
            })?;
            Ok((Arc::new(play), Some(OwnServer { proxy, process })))
        }
        Err(cause) => {
            let stderr = process.end().await;
            let last_words = stderr
                .trim_end()
                .lines()
                .last()
                .map(|line| format!("; its stderr ends: {}", excerpt(line, 200)));
            Err(failed(cause + &last_words.unwrap_or_default()))
        }
    }
}
