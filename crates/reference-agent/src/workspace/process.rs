//! A command as a process of the agent's own.

use std::{
    io,
    path::Path,
    pin::pin,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::{Child, ChildStderr, ChildStdout, Command},
    time::timeout,
};

use super::{Rules, shell::Outcome};
use crate::model::KEY_VARIABLES;

/// Of each stream. The rest is read and dropped.
const KEPT_BYTES: usize = 1 << 20;
/// How long output is still read once the shell has exited. A child of it may keep a stream open for ever.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub struct Streams {
    pub stdout: Stream<ChildStdout>,
    pub stderr: Stream<ChildStderr>,
}

pub struct Stream<Pipe> {
    pipe: Pipe,
    pieces: Vec<Vec<u8>>,
}

pub async fn run(rules: &Rules, folder: &Path, line: &str) -> io::Result<Outcome> {
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder).process_group(0);
    command.stdin((rules.stdin)()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for key in KEY_VARIABLES {
        command.env_remove(key);
    }
    let mut child = command.spawn()?;
    let shell = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
    let _group = shell.map(|shell| Group { shell, end: rules.end_process });
    let mut streams = Streams {
        stdout: Stream { pipe: child.stdout.take().expect("it is piped"), pieces: Vec::new() },
        stderr: Stream { pipe: child.stderr.take().expect("it is piped"), pieces: Vec::new() },
    };
    let status = (rules.follow)(&mut child, &mut streams).await?;
    Ok(Outcome {
        stdout: (rules.decode_output)(&streams.stdout.pieces),
        stderr: (rules.decode_output)(&streams.stderr.pieces),
        code: status.code().map(i64::from),
    })
}

pub async fn follow(child: &mut Child, streams: &mut Streams) -> io::Result<ExitStatus> {
    let mut reading = pin!(streams.read());
    tokio::select! {
        () = &mut reading => child.wait().await,
        status = child.wait() => {
            let _may_stay_open = timeout(LAST_WORDS, reading).await;
            status
        }
    }
}

pub fn end_group(shell: Pid) {
    let _may_be_gone = kill_process_group(shell, Signal::KILL);
}

impl Streams {
    /// Both at once, since a command stops when either pipe is full.
    pub async fn read(&mut self) {
        tokio::join!(self.stdout.read(), self.stderr.read());
    }
}

impl<Pipe: AsyncRead + Unpin> Stream<Pipe> {
    /// To its end.
    pub async fn read(&mut self) {
        let (mut buffer, mut kept) = (vec![0; 64 << 10], 0);
        while let Ok(length @ 1..) = self.pipe.read(&mut buffer).await {
            if kept < KEPT_BYTES {
                self.pieces.push(buffer[..length].to_vec());
                kept += length;
            }
        }
    }
}

/// The processes of one command. As with a terminal that is released, none outlives the call.
struct Group {
    shell: Pid,
    end: fn(Pid),
}

impl Drop for Group {
    fn drop(&mut self) {
        (self.end)(self.shell);
    }
}
