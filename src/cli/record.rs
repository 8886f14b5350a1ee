//! `tableread record`

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::command::{self, Ending, Passing};
use super::{Exit, editable, output, outputs};
use crate::error::Problem;
use crate::record::{Passed, Proxy, Recording};
use crate::run::environment;
use crate::upstream::client::Upstream;
use crate::upstream::keys;
use crate::{Error, Result};
use tableread_base::text::{counted, excerpt, printable};
use tableread_os::Signals;
use tableread_runner::driven;
use tableread_script::manifest::Manifest;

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
    /// Replace that script even if it has been edited
    #[arg(long)]
    force: bool,
    /// The loopback port [default: any free one]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    #[command(flatten)]
    passing: Passing,
    /// A command to run against the proxy [default: stay up]
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn execute(arguments: Arguments, mut signals: Signals) -> Result<Exit> {
    let upstream = Upstream::new(&arguments.upstream, None)?;
    let manifest = arguments.passing.manifest(&arguments.command)?;
    outputs::keep_apart(&[("--out", &arguments.out)], &outputs::inputs_of(&manifest))?;
    if !arguments.force {
        editable::refuse_edited("--out", &arguments.out)?;
    }
    let own_keys = keys::of_the_client(&upstream);
    let mut secrets = environment::secrets(&manifest, &[]);
    for key in upstream.key().into_iter().chain(own_keys.values().map(String::as_str)) {
        secrets.add_key(key);
    }
    let mut recording = Recording::new(secrets);
    let (announce, arrivals) = mpsc::unbounded_channel();
    let proxy =
        Proxy::start(arguments.port.unwrap_or(0), upstream, announce).await.map_err(|error| {
            Error::new(Problem::CannotListen { port: arguments.port.unwrap_or(0), cause: error })
        })?;
    output::print(format_args!("{}\n", proxy.url));
    output::all_arrived()?;
    let mut variables = driven::variables(&manifest.pass_env, &proxy.url);
    // A recording has no script to play a wrapped tool, so each runs its own body.
    variables.remove(std::ffi::OsStr::new(crate::api::URL_VARIABLE));
    use_own_keys(&mut variables, own_keys);
    let mut exit = Exit::Success;
    let client = async {
        exit = run(&manifest, variables, &mut signals).await?;
        drop(proxy);
        tokio::time::sleep(LINGER).await;
        output::warn(
            "a reply was still coming when the command ended, and the script stops before it",
        );
        Ok::<(), Error>(())
    };
    tokio::select! {
        ended = client => ended?,
        written = keep(arrivals, &mut recording, &arguments) => written?,
    }
    if recording.replies() == 0 && exit <= Exit::FellShort {
        output::error(
            "nothing was recorded\n  help: the command must use the base URL in its environment.",
        );
        return Ok(Exit::FellShort);
    }
    if recording.has_masks() {
        output::warn("the script holds masks in the place of secrets, and a replay says those");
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
    arguments: &Arguments,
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
            // `--force` is for the file as it was, not for what is done to it during the recording.
            if before > 0 || !arguments.force {
                editable::refuse_edited("--out", &arguments.out)?;
            }
            editable::write(&arguments.out, &script)?;
            if std::mem::replace(&mut known_unplaced, unplaced) < unplaced {
                output::warn(
                    "a reply is left out: no phrase tells its request from an earlier conversation",
                );
            }
        }
    }
    Ok(())
}

/// A client would prefer a dummy key to the real one of another name, so none of that vendor's stays.
fn use_own_keys(variables: &mut BTreeMap<OsString, OsString>, keys: BTreeMap<&str, String>) {
    for names in keys::VARIABLES.map(|(_, names)| names) {
        if names.iter().any(|name| keys.contains_key(name)) {
            names.iter().for_each(|name| drop(variables.remove(OsStr::new(name))));
        }
    }
    variables.extend(keys.into_iter().map(|(name, key)| (name.into(), key.into())));
}

async fn run(
    manifest: &Manifest,
    variables: BTreeMap<OsString, OsString>,
    signals: &mut Signals,
) -> Result<Exit> {
    let Some(program) = manifest.command.first() else {
        return Ok(signals.next().await.interruption.into());
    };
    let program = excerpt(program, 200);
    match command::run(&manifest.command, variables, signals).await {
        Ok(Ending::Interrupted(interruption)) => Ok(interruption.into()),
        Ok(Ending::Exited(exit)) if exit.code == Some(0) => Ok(Exit::Success),
        Ok(Ending::Exited(exit)) => {
            let note = environment::withheld(manifest, "").map(|note| format!("; {note}"));
            output::warn(format!("`{program}` ended with {exit}{}", note.unwrap_or_default()));
            Ok(Exit::FellShort)
        }
        Err(cause) => Err(Error::new(Problem::CannotStart { program, cause })),
    }
}
