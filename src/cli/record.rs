//! `tableread record`

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;
use tokio::sync::{mpsc, oneshot};

use super::{Exit, output};
use crate::error::Problem;
use crate::files;
use crate::record::{Passed, Proxy, Recording};
use crate::upstream::client::{KEY_VARIABLE, Upstream};
use crate::{Error, Result};
use tableread_base::text::{counted, excerpt, printable};
use tableread_driver::inherited;
use tableread_model::model_variables;

/// For replies that are still coming when the command ends.
const LINGER: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// The real service's base URL; the key is the client's own, or the one in TABLEREAD_LIVE_KEY
    #[arg(long, value_name = "URL")]
    upstream: String,
    /// The script to write, anew after each reply
    #[arg(long, value_name = "SCRIPT")]
    out: PathBuf,
    /// The loopback port [default: any free one]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// A command to run against the proxy [default: stay up]
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let upstream = Upstream::new(&arguments.upstream, None)?;
    let (mut recording, has_key) = (Recording::new(upstream.secrets()), upstream.has_key());
    let (announce, arrivals) = mpsc::unbounded_channel();
    let proxy =
        Proxy::start(arguments.port.unwrap_or(0), upstream, announce).await.map_err(|error| {
            Error::new(Problem::CannotListen { port: arguments.port.unwrap_or(0), cause: error })
        })?;
    output::print(format_args!("{}\n", proxy.url));
    let mut exit = Exit::Success;
    let client = async {
        exit = run(&arguments.command, &proxy.url, has_key).await?;
        drop(proxy);
        tokio::time::sleep(LINGER).await;
        output::warn(
            "a reply was still coming when the command ended, and the script stops before it",
        );
        Ok::<(), Error>(())
    };
    tokio::select! {
        ended = client => ended?,
        written = keep(arrivals, &mut recording, &arguments.out) => written?,
    }
    if recording.replies() == 0 {
        output::error(
            "nothing was recorded\n  help: the command must use the base URL in its environment.",
        );
        return Ok(Exit::FellShort);
    }
    let path = printable(&arguments.out.to_string_lossy());
    output::print(format_args!(
        "recorded {} in {path}\n",
        counted(recording.replies(), "exchange")
    ));
    Ok(exit)
}

/// Ends when the proxy has closed and its last reply is in.
async fn keep(
    mut arrivals: mpsc::UnboundedReceiver<oneshot::Receiver<Passed>>,
    recording: &mut Recording,
    path: &Path,
) -> Result<()> {
    let mut known_unplaced = 0;
    while let Some(arrival) = arrivals.recv().await {
        let Ok(passed) = arrival.await else { continue };
        let before = recording.replies();
        if let Err(warning) = recording.add(passed) {
            output::warn(printable(&warning));
        }
        if recording.replies() > before {
            let (script, unplaced) = recording.script();
            files::write(path, &script)?;
            if std::mem::replace(&mut known_unplaced, unplaced) < unplaced {
                output::warn(
                    "a reply is left out: no phrase tells its request from an earlier conversation",
                );
            }
        }
    }
    Ok(())
}

async fn run(words: &[String], url: &str, has_key: bool) -> Result<Exit> {
    let Some((program, args)) = words.split_first() else { return std::future::pending().await };
    let mut command = Command::new(program);
    if has_key {
        command.env_clear();
    }
    let is_own_key =
        |name: &str| !has_key && name.ends_with("_KEY") && std::env::var_os(name).is_some();
    let variables = model_variables(url).into_iter().filter(|(name, _)| !is_own_key(name));
    command
        .args(args)
        .envs(inherited(std::env::vars_os()))
        .envs(variables)
        .env_remove(KEY_VARIABLE)
        .kill_on_drop(true);
    let program = excerpt(program, 200);
    let status = command.status().await.map_err(|error| {
        Error::new(Problem::CannotStart { program: program.clone(), cause: error })
    })?;
    if !status.success() {
        output::warn(format!("`{program}` ended with {status}"));
    }
    Ok(if status.success() { Exit::Success } else { Exit::FellShort })
}
