//! What to start, and the form in which that travels to the keeper.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Pid;

use crate::Network;
use crate::executable::split_at_nul;

/// How to start a command.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments. A program without a `/` is looked up on the `PATH` of `env`.
    pub command: Vec<String>,
    /// Where it starts, and what a program with a `/` is relative to.
    pub dir: PathBuf,
    /// The whole environment. Later entries win, and `PWD` is always the absolute `dir`.
    pub env: Vec<(OsString, OsString)>,
    /// All the network that it has, if not the machine's.
    pub network: Option<Network>,
}

impl Launch {
    /// Words that each end in NUL: the process group to join or 0, the folder, the length of the
    /// command, the command, and then the names and values of the variables.
    pub(crate) fn encode(&self, group: Option<Pid>) -> io::Result<Vec<u8>> {
        if self.command.is_empty() {
            return Err(invalid("the command is empty"));
        }
        // `absolute` refuses an empty path, and keeps a final slash.
        let dir = std::path::absolute(Path::new(".").join(&self.dir))?;
        let dir: PathBuf = dir.components().collect();
        let (group, length) = (Pid::as_raw(group).to_string(), self.command.len().to_string());
        let mut words = vec![OsStr::new(&group), dir.as_os_str(), OsStr::new(&length)];
        words.extend(self.command.iter().map(OsStr::new));
        for (name, value) in &self.env {
            words.extend([name.as_os_str(), value.as_os_str()]);
        }
        let mut bytes = Vec::new();
        for word in words {
            if word.as_bytes().contains(&0) {
                return Err(invalid("the command, its folder or its environment holds a NUL byte"));
            }
            bytes.extend(word.as_bytes());
            bytes.push(0);
        }
        Ok(bytes)
    }
}

/// The command that an encoded [`Launch`] describes.
pub(crate) fn decode(bytes: &[u8]) -> Option<Command> {
    let mut words = split_at_nul(bytes).into_iter();
    let group: i32 = words.next()?.to_str()?.parse().ok()?;
    let dir = PathBuf::from(words.next()?);
    let length: usize = words.next()?.to_str()?.parse().ok()?;
    let mut program = words.next()?;
    if program.as_bytes().contains(&b'/') {
        program = dir.join(program).into();
    }
    let mut command = Command::new(program);
    command.args(words.by_ref().take(length.checked_sub(1)?)).current_dir(&dir).env_clear();
    while let Some(name) = words.next() {
        command.env(name, words.next()?);
    }
    command.env("PWD", dir).process_group(group);
    Some(command)
}

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
