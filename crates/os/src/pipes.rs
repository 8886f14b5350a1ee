//! A command's three standard streams.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use tokio::net::unix::pipe;

/// The writing end of a command's stdin. Dropping it ends the input.
pub type Stdin = pipe::Sender;

/// The reading end of a command's stdout or stderr.
pub type Output = pipe::Receiver;

/// The caller's ends of a command's streams.
#[derive(Debug)]
pub struct Pipes {
    /// What the command reads.
    pub stdin: Stdin,
    /// What it writes.
    pub stdout: Output,
    /// What it logs.
    pub stderr: Output,
}

/// The command's ends of stdin, stdout and stderr, in that order.
pub(crate) type CommandEnds = [OwnedFd; 3];

pub(crate) fn open() -> io::Result<(Pipes, CommandEnds)> {
    let (command_stdin, stdin) = io::pipe()?;
    let (stdout, command_stdout) = io::pipe()?;
    let (stderr, command_stderr) = io::pipe()?;
    let pipes = Pipes {
        stdin: Stdin::from_owned_fd(stdin.into())?,
        stdout: Output::from_owned_fd(stdout.into())?,
        stderr: Output::from_owned_fd(stderr.into())?,
    };
    Ok((pipes, [command_stdin.into(), command_stdout.into(), command_stderr.into()]))
}

/// This process's own streams, which leave the caller no ends.
pub(crate) fn share() -> io::Result<((), CommandEnds)> {
    let stdin = io::stdin().as_fd().try_clone_to_owned()?;
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    let stderr = io::stderr().as_fd().try_clone_to_owned()?;
    Ok(((), [stdin, stdout, stderr]))
}

/// How many bytes wait in the pipe now.
pub fn unread_bytes(pipe: &Output) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}
