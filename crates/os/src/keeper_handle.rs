//! The owner's hold on a keeper process, which ends the tree when it is dropped.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Child;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

use crate::pipes::CommandEnds;
use crate::procfs::Identity;
use crate::{Launch, Network, channel, keeper, sweep};

/// How long a keeper may take to empty its tree before the owner takes over.
const END_DEADLINE: Duration = Duration::from_secs(5);
const RESUME_INTERVAL: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_micros(250);

/// Off Linux a new descriptor is inheritable for a moment, during which no other keeper may start.
static ONE_START_AT_A_TIME: Mutex<()> = Mutex::new(());

#[derive(Debug, PartialEq)]
pub enum KeeperState {
    Running,
    /// It exited because the tree was empty.
    Done,
    /// It was killed, or gave up.
    Lost,
}

/// The keeper is reaped only by the drop, so until then its id is safe to signal.
#[derive(Debug)]
pub struct KeeperHandle {
    process: Child,
    /// Dropping this shuts down the owner's half of the channel, which tells the keeper to kill.
    orders: Option<OwnedWriteHalf>,
    /// Set by the order to kill.
    deadline: Option<Instant>,
    /// Where to begin if the keeper is lost.
    pub command: Option<Identity>,
}

impl KeeperHandle {
    /// Starts a keeper and sends it the launch. Its reports come on the returned half.
    ///
    /// `open` gives the caller's ends of the streams, and the command's.
    pub async fn start<Ends>(
        launch: &Launch,
        group: Option<Pid>,
        open: fn() -> io::Result<(Ends, CommandEnds)>,
    ) -> io::Result<(Self, OwnedReadHalf, Ends)> {
        let encoded = launch.encode(group)?;
        let (mut keeper, reports, ends) = Self::spawn(launch, open)?;
        if let Some(orders) = &mut keeper.orders {
            // This fails only if the keeper has ended, and then its reports say why.
            let _ = channel::send_launch(orders, &encoded).await;
        }
        Ok((keeper, reports, ends))
    }

    fn spawn<Ends>(
        launch: &Launch,
        open: fn() -> io::Result<(Ends, CommandEnds)>,
    ) -> io::Result<(Self, OwnedReadHalf, Ends)> {
        let _turn = cfg!(not(target_os = "linux")).then(|| ONE_START_AT_A_TIME.lock());
        let (ends, command_ends) = open()?;
        let (owner_end, keeper_end) = UnixStream::pair()?;
        let namespaces = launch.network.iter().flat_map(Network::namespaces);
        let descriptors: Vec<_> = command_ends.iter().chain(namespaces).map(AsFd::as_fd).collect();
        channel::send_descriptors(&owner_end, &descriptors)?;
        owner_end.set_nonblocking(true)?;
        let (reports, orders) = tokio::net::UnixStream::from_std(owner_end)?.into_split();
        let process = keeper::command(keeper_end)?.spawn()?;
        Ok((Self { process, orders: Some(orders), deadline: None, command: None }, reports, ends))
    }

    /// Tells the keeper to pass a signal on. That fails only if nothing is left to get it.
    pub fn order_signal(&self, signal: Signal) {
        if let Some(orders) = &self.orders {
            let _ = rustix::io::write(orders.as_ref(), &[signal.as_raw() as u8]);
        }
    }

    pub fn id(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn state(&self) -> KeeperState {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        match waitid(WaitId::Pid(self.id()), peek) {
            Ok(None) => KeeperState::Running,
            Ok(Some(status)) if status.exit_status() == Some(0) => KeeperState::Done,
            _ => KeeperState::Lost,
        }
    }

    /// Tells the keeper to kill the tree. Returns the time by which it should have.
    pub fn order_kill(&mut self) -> Instant {
        self.orders = None;
        self.resume();
        *self.deadline.get_or_insert_with(|| Instant::now() + END_DEADLINE)
    }

    /// Waits for something that the keeper does, even if the command stops it meanwhile.
    pub async fn keep_running_until<T>(&self, event: impl Future<Output = T>) -> T {
        let mut event = std::pin::pin!(event);
        loop {
            match tokio::time::timeout(RESUME_INTERVAL, &mut event).await {
                Ok(outcome) => return outcome,
                Err(_) => self.resume(),
            }
        }
    }

    /// Undoes a SIGSTOP from the command.
    fn resume(&self) {
        if self.state() == KeeperState::Running {
            let _ = kill_process(self.id(), Signal::CONT);
        }
    }

    fn wait_until(&self, deadline: Instant) {
        while self.state() == KeeperState::Running && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
    }
}

impl Drop for KeeperHandle {
    fn drop(&mut self) {
        let deadline = self.order_kill();
        self.wait_until(deadline);
        let state = self.state();
        if state == KeeperState::Running {
            sweep::kill_from(self.id());
            let _ = self.process.kill();
            self.wait_until(Instant::now() + END_DEADLINE);
        }
        if state != KeeperState::Done
            && let Some(command) = self.command.and_then(Identity::stat)
        {
            sweep::kill_from(command.id);
        }
        let _ = self.process.try_wait();
    }
}
