//! Runs a program with the lines of its stdin or its stdout delayed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Result, latency};

/// `prepare` may rewrite a line, and gives its delay.
pub fn relay_stdin(
    mut command: Command,
    end_delay: Duration,
    prepare: impl Fn(&mut Vec<u8>) -> Duration + Send + 'static,
) -> Result<ExitStatus> {
    let mut child = command.stdin(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take().expect("stdin is piped");
    relay(io::stdin(), stdin, end_delay, prepare);
    Ok(child.wait()?)
}

pub fn relay_stdout(mut command: Command, delay: Duration) -> Result<ExitStatus> {
    // A pipe would stay open for as long as an orphan of the agent holds it, and the wrapper
    // would seem not to exit. A socket can be shut for all who hold it.
    let (reader, writer) = UnixStream::pair()?;
    let mut child = command.stdout(OwnedFd::from(writer.try_clone()?)).spawn()?;
    let delivery = relay(reader, io::stdout(), Duration::ZERO, move |_| delay);
    let status = child.wait()?;
    writer.shutdown(Shutdown::Write)?;
    delivery.join().expect("the relay does not panic");
    Ok(status)
}

/// The thread that is returned ends, and drops `sink`, when all has been delivered.
fn relay(
    source: impl Read + Send + 'static,
    mut sink: impl Write + Send + 'static,
    end_delay: Duration,
    prepare: impl Fn(&mut Vec<u8>) -> Duration + Send + 'static,
) -> JoinHandle<()> {
    let (sender, arrivals) = latency::queue();
    thread::spawn(move || {
        let mut source = BufReader::new(source);
        loop {
            let mut line = Vec::new();
            if source.read_until(b'\n', &mut line).unwrap_or(0) == 0 {
                break;
            }
            sender.send(prepare(&mut line), Some(line));
        }
        sender.send(end_delay, None);
    });
    thread::spawn(move || {
        for line in arrivals.flatten() {
            if sink.write_all(&line).and_then(|()| sink.flush()).is_err() {
                break;
            }
        }
    })
}
