//! The command that `serve` or `record` runs, from its start to the end of all that it started.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::time::Duration;

use tableread_os::{Exit, Interruption, Launch, ProcessTree, Signals};
use tableread_script::manifest::{Manifest, PassEnv};
use tokio::time::timeout;

use super::project;
use crate::Result;

/// How long the command has to clean up after a signal.
const COMMAND_GRACE: Duration = Duration::from_secs(10);
/// How long what it leaves running has after a signal.
const LEFTOVER_GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Passing {
    /// Pass this variable on, beyond those that programs need; a final * stands for any ending
    #[arg(long, value_name = "NAME")]
    pub pass_env: Vec<PassEnv>,
}

pub enum Ending {
    Exited(Exit),
    Interrupted(Interruption),
}

impl Passing {
    /// The command, with the variables that the command line and the project name.
    pub fn manifest(&self, command: &[String]) -> Result<Manifest> {
        let mut manifest = Manifest::bare(command.to_vec());
        manifest.pass_env = [&self.pass_env, &*project::find()?.pass_env].concat();
        Ok(manifest)
    }
}

/// The command has the kit's streams and terminal. A second signal ends it at once.
pub async fn run(
    command: &[String],
    variables: BTreeMap<OsString, OsString>,
    signals: &mut Signals,
) -> io::Result<Ending> {
    let env = variables.into_iter().collect();
    let launch = Launch { command: command.to_vec(), dir: ".".into(), env, network: None };
    let tree = ProcessTree::start_attached(&launch).await?;
    let ending = tokio::select! {
        // Ctrl-C reaches both, and a command that dies of it has not failed.
        biased;
        request = signals.next() => {
            if !request.was_typed {
                tree.pass_on(request.interruption);
            }
            tokio::select! {
                () = let_clean_up(&tree) => {}
                _ = signals.next() => {}
            }
            Ending::Interrupted(request.interruption)
        }
        exit = tree.exited() => {
            end_leftovers(&tree).await;
            Ending::Exited(exit)
        }
    };
    tree.end().await;
    Ok(ending)
}

async fn let_clean_up(tree: &ProcessTree) {
    if timeout(COMMAND_GRACE, tree.exited()).await.is_ok() {
        // A shell may die of the signal while the program behind it still cleans up.
        let _ = timeout(LEFTOVER_GRACE, tree.emptied()).await;
        end_leftovers(tree).await;
    }
}

async fn end_leftovers(tree: &ProcessTree) {
    tree.pass_on(Interruption::Terminate);
    let _ = timeout(LEFTOVER_GRACE, tree.emptied()).await;
}
