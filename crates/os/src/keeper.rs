//! The keeper process: it starts the command, reports on it, and is the last of the tree to end.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, Signal, getpid};
use tokio::io::AsyncReadExt;
use tokio::signal::unix::{SignalKind, signal};

use crate::brood::Brood;
use crate::channel::{self, Report};
use crate::executable::own_program;
use crate::{early_arguments, launch, linux, network, procfs, signals};

const FLAG: &str = "--tableread-keeper";
/// Not the executable's, so that `killall -9` of that leaves the keeper to clean up.
const NAME: &std::ffi::CStr = c"keeper";

/// The pause between looks at processes whose end sends the keeper no signal.
const POLL: Duration = Duration::from_millis(10);

/// How long a keeper tries to kill what will not die, such as a process of another user.
const KILL_DEADLINE: Duration = Duration::from_secs(60);

/// The command that makes the current executable a keeper, with `channel` as its stdin.
pub fn command(channel: UnixStream) -> io::Result<Command> {
    // Linkers drop object files that nothing refers to, constructors and all.
    std::hint::black_box(keep_if_asked as fn());
    let mut command = Command::new(own_program()?);
    command.arg(FLAG).process_group(0);
    command.stdin(OwnedFd::from(channel)).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

/// Runs before `main`, because the `main` of a downstream test binary belongs to the test harness.
#[ctor::ctor(unsafe)]
fn keep_if_asked() {
    if !matches!(early_arguments().as_slice(), [_, flag] if flag == FLAG) {
        return;
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.and_then(|runtime| runtime.block_on(keep())) {
        Ok(Outcome::Emptied) => std::process::exit(0),
        Ok(Outcome::GaveUp) => {}
        Err(error) => {
            let os_error = error.raw_os_error().unwrap_or(Errno::INVAL.raw_os_error());
            Report::Failed { os_error }.send(io::stdin());
        }
    }
    std::process::exit(1);
}

enum Outcome {
    Emptied,
    GaveUp,
}

/// Fails only before the command has started.
async fn keep() -> io::Result<Outcome> {
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut descriptors = channel::receive_descriptors(&channel)?.into_iter();
    let mut stream = || descriptors.next().ok_or(io::ErrorKind::InvalidData);
    let (stdin, stdout, stderr) = (stream()?, stream()?, stream()?);
    descriptors.try_for_each(network::enter)?;
    let launch = channel::receive_launch(&channel)?;
    let mut command = launch::decode(&launch).ok_or(io::ErrorKind::InvalidData)?;
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    announce_before_exec(&mut command, channel.try_clone()?);
    channel.set_nonblocking(true)?;
    let mut channel = tokio::net::UnixStream::from_std(channel)?;

    outlive_signals()?;
    linux::take_name(NAME);
    let mut child_ended = signal(SignalKind::child())?;
    let adopts = procfs::is_usable() && linux::adopt_orphans();
    let mut brood = Brood::new(Pid::from_child(&command.spawn()?), adopts);
    // This closes the keeper's copies of the streams.
    drop(command);
    Report::Started.send(&channel);

    let mut killing_since: Option<Instant> = None;
    loop {
        let is_killing = killing_since.is_some();
        tokio::select! {
            _ = child_ended.recv() => {}
            order = channel.read_u8(), if !is_killing => {
                match order.ok().and_then(|number| Signal::from_named_raw(number.into())) {
                    Some(signal) => brood.pass_on(signal),
                    None => killing_since = Some(Instant::now()),
                }
            }
            () = tokio::time::sleep(POLL), if is_killing || brood.needs_polling() => {}
        }
        if killing_since.is_some() {
            brood.kill();
        }
        if let Some(wait_status) = brood.reap() {
            Report::Exited { wait_status }.send(&channel);
        }
        if brood.is_empty() {
            Report::Emptied.send(&channel);
            return Ok(Outcome::Emptied);
        }
        if killing_since.is_some_and(|since| since.elapsed() > KILL_DEADLINE) {
            return Ok(Outcome::GaveUp);
        }
    }
}

/// The new process sends its own id, because a command may kill the keeper before `spawn` returns.
#[allow(unsafe_code)]
fn announce_before_exec(command: &mut Command, channel: UnixStream) {
    let announce = move || {
        Report::Forked { id: getpid().as_raw_pid() }.send(&channel);
        Ok(())
    };
    // SAFETY: the closure calls only `getpid` and `write`, which are async-signal-safe.
    unsafe { command.pre_exec(announce) };
}

/// The keeper must outlast a report to a dead owner, and a signal sent to all processes of its
/// user. Tokio's handlers stay for good, and unlike an ignored signal do not pass to the command.
fn outlive_signals() -> io::Result<()> {
    let kinds =
        [SignalKind::pipe(), SignalKind::interrupt(), SignalKind::quit(), SignalKind::terminate()];
    let hang_up = (!signals::is_under_nohup()).then(SignalKind::hangup);
    for kind in kinds.into_iter().chain(hang_up) {
        drop(signal(kind)?);
    }
    Ok(())
}
