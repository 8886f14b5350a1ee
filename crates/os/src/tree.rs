//! A command and all that it starts, as its owner sees them.

use std::io;

use rustix::process::{Pid, getpgrp};
use tokio::net::unix::OwnedReadHalf;
use tokio::sync::watch;

use crate::channel::Report;
use crate::family::Family;
use crate::keeper_handle::{KeeperHandle, KeeperState};
use crate::pipes::{self, CommandEnds};
use crate::procfs::{self, Identity, Stat};
use crate::{Exit, Interruption, Launch, Pipes, signals, sweep};

/// What [`ProcessTree::survivors`] lists once the keeper has been killed.
pub const UNKNOWN_SURVIVORS: &str = "(unknown: the process that watched them was killed)";

/// Names a tree to a [`Meter`](crate::Meter). After the tree's end it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TreeId {
    pub(crate) keeper: Option<Identity>,
}

/// A command and its descendants. None outlives [`end`](Self::end), a drop, or this process.
///
/// A drop blocks until they are gone, and needs no runtime.
#[derive(Debug)]
pub struct ProcessTree {
    keeper: KeeperHandle,
    id: TreeId,
    progress: watch::Receiver<Progress>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    exit: Option<Exit>,
    is_empty: bool,
}

impl ProcessTree {
    /// Returns once the command runs, or with the system's reason why it cannot.
    pub async fn start(launch: &Launch) -> io::Result<(Self, Pipes)> {
        Self::start_with(launch, None, pipes::open).await
    }

    /// The same for a command that has this process's streams, and its terminal if there is one.
    pub async fn start_attached(launch: &Launch) -> io::Result<Self> {
        // Only the foreground group may read a terminal, and Ctrl-C and Ctrl-Z go to all of it.
        let group = signals::has_terminal().then(getpgrp);
        Ok(Self::start_with(launch, group, pipes::share).await?.0)
    }

    async fn start_with<Ends>(
        launch: &Launch,
        group: Option<Pid>,
        open: fn() -> io::Result<(Ends, CommandEnds)>,
    ) -> io::Result<(Self, Ends)> {
        let (mut keeper, mut reports, ends) = KeeperHandle::start(launch, group, open).await?;
        let mut command = None;
        loop {
            match keeper.keep_running_until(Report::receive(&mut reports)).await {
                Some(Report::Forked { id }) => {
                    command = Pid::from_raw(id);
                    keeper.command = command.and_then(Identity::of);
                }
                Some(Report::Failed { os_error }) => {
                    return Err(io::Error::from_raw_os_error(os_error));
                }
                // A command that kills the keeper before it can report has started too.
                _ => break,
            }
        }
        let command = command.ok_or_else(|| {
            io::Error::other("the process that was to start the command ended without doing so")
        })?;
        let (sender, progress) = watch::channel(Progress::default());
        let id = TreeId { keeper: Identity::of(keeper.id()) };
        tokio::spawn(follow(reports, sender, id, command, keeper.command));
        Ok((Self { keeper, id, progress }, ends))
    }

    /// Signals the command's group or, once the command has ended, all that it left.
    pub fn pass_on(&self, interruption: Interruption) {
        self.keeper.order_signal(interruption.signal());
    }

    /// Waits for the command itself to end, and leaves its descendants alone. Cancel-safe.
    ///
    /// If the keeper is killed first, the command is killed too, and this says SIGKILL.
    pub async fn exited(&self) -> Exit {
        let mut progress = self.progress.clone();
        let progress = progress.wait_for(|progress| progress.exit.is_some()).await;
        progress.ok().and_then(|progress| progress.exit).unwrap_or(Exit::KILLED)
    }

    /// Waits until the command and every descendant are gone. Cancel-safe.
    ///
    /// Give it a deadline. A descendant may live for ever, and once the keeper is killed the tree
    /// is never known to be empty.
    pub async fn emptied(&self) {
        let is_empty = self.progress.clone().wait_for(|progress| progress.is_empty).await.is_ok();
        if !is_empty {
            std::future::pending().await
        }
    }

    /// The sorted program names of the living processes, which Linux cuts to 15 bytes.
    ///
    /// `None` where the system cannot show them, and [`UNKNOWN_SURVIVORS`] if the keeper is lost.
    pub fn survivors(&self) -> Option<Vec<String>> {
        if !procfs::is_usable() {
            return None;
        }
        if self.progress.borrow().is_empty {
            return Some(Vec::new());
        }
        let mut names = Vec::new();
        for id in Family::read().descendants(self.keeper.id()) {
            if let Some(process) = Stat::of_process(id).filter(Stat::is_alive) {
                names.push(process.name);
            }
        }
        // Asked after the walk, because a keeper that dies during it seems to have no children.
        if self.keeper.state() == KeeperState::Lost {
            return Some(vec![UNKNOWN_SURVIVORS.to_owned()]);
        }
        names.sort();
        Some(names)
    }

    /// Names this tree to a [`Meter`](crate::Meter).
    pub fn id(&self) -> TreeId {
        self.id
    }

    /// Kills every process of the tree, and returns once they are gone or some seconds have passed.
    pub async fn end(mut self) {
        let deadline = self.keeper.order_kill();
        let last_report = async { while self.progress.changed().await.is_ok() {} };
        let _ = tokio::time::timeout_at(deadline.into(), last_report).await;
        // The drop blocks: for the last moment of the keeper's exit, or to kill in its place.
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
    }
}

/// Publishes the keeper's reports, and steps in as soon as the keeper is lost.
async fn follow(
    mut reports: OwnedReadHalf,
    progress: watch::Sender<Progress>,
    tree: TreeId,
    command: Pid,
    identity: Option<Identity>,
) {
    while let Some(report) = Report::receive(&mut reports).await {
        progress.send_modify(|progress| match report {
            Report::Exited { wait_status } => {
                progress.exit = Some(Exit::from_wait_status(wait_status));
            }
            Report::Emptied => progress.is_empty = true,
            _ => {}
        });
    }
    if progress.borrow().exit.is_some() {
        return;
    }
    let step_in = move || {
        // The channel closes first. A group that is stopped when the keeper's death orphans it gets
        // SIGHUP, which would kill the command before its children are found.
        sweep::wait_for_death(tree.keeper);
        // With no exit reported, the id was the command's until the keeper died a moment ago.
        if Identity::of(command).is_none_or(|holder| Some(holder) == identity) {
            sweep::kill_from(command);
        }
    };
    let _ = tokio::task::spawn_blocking(step_in).await;
}
