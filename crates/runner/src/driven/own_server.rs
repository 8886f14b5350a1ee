//! Starts the real MCP server that a world names, afresh for each play.

use std::sync::Arc;

use tableread_base::text::excerpt;
use tableread_driver::{Environment, Launch, Process};
use tableread_os::Shortage;
use tableread_script::scenario::Play;
use tableread_trace::{Breakage, BreakageKind};
use tableread_world::proxy::Proxy;

use super::{Plan, of_shortage};
use crate::machine::START_UP_ALLOWANCE;

const HELP: &str = "it starts beside the file that names it, and must speak MCP on stdio. \
    Name the variables that it needs in its `env`, or with --pass-env.";

/// Dropping it ends the server.
pub struct OwnServer {
    pub proxy: Proxy,
    pub process: Process,
}

/// Gives the play with the server's tools in its world.
pub async fn start(plan: &Plan) -> Result<(Arc<Play>, Option<OwnServer>), Breakage> {
    let (play, patience) = (&plan.play, plan.timeout + START_UP_ALLOWANCE);
    let Some(server) = &play.world.server else { return Ok((play.clone(), None)) };
    let failed = |cause: String| {
        let command = excerpt(&server.command.join(" "), 200);
        let what = format!("cannot use the MCP server `{command}`: {cause}");
        Breakage::new(BreakageKind::SetUp, what, HELP)
    };
    let passed = Environment::current(&plan.manifest.pass_env).passed();
    let own = server.env.iter().map(|(name, value)| (name.into(), value.into()));
    let launch = Launch {
        command: server.command.clone(),
        dir: server.folder.clone(),
        env: passed.into_iter().chain(own).collect(),
        network: None,
    };
    let (process, stdin, stdout) = Process::start(&launch).await.map_err(|error| {
        Shortage::behind(&error).map_or_else(|| failed(error.to_string()), of_shortage)
    })?;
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
