//! Reads Linux's `/proc`. A process may end at any moment, so every answer is optional.

use std::fs::{self, File};
use std::io::Read;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Pid, getpid};

/// Whether `/proc` exists and uses the same ids as this process, which in a sandbox it may not.
pub fn is_usable() -> bool {
    static IS_USABLE: LazyLock<bool> =
        LazyLock::new(|| Stat::read("/proc/self/stat").is_some_and(|own| own.id == getpid()));
    *IS_USABLE
}

/// Names one process or thread for good, which an id alone does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub id: Pid,
    /// In clock ticks since boot.
    born: u64,
}

impl Identity {
    pub fn of(id: Pid) -> Option<Self> {
        Some(Stat::of_process(id)?.identity())
    }

    /// `None` once it has been reaped.
    pub fn stat(self) -> Option<Stat> {
        Stat::of_process(self.id).filter(|stat| stat.born == self.born)
    }
}

/// Some fields of a `stat` file. See proc_pid_stat(5).
pub struct Stat {
    pub id: Pid,
    pub name: String,
    pub parent: Option<Pid>,
    pub group: Option<Pid>,
    pub session: Option<Pid>,
    state: char,
    threads: u64,
    born: u64,
}

impl Stat {
    pub fn of_process(process: Pid) -> Option<Self> {
        // Unlike the process's file, its first thread's does not add up all the threads.
        Self::of_thread(process, process)
    }

    pub fn of_thread(process: Pid, thread: Pid) -> Option<Self> {
        if !is_usable() {
            return None;
        }
        Self::read(&format!("/proc/{process}/task/{thread}/stat"))
    }

    fn read(path: &str) -> Option<Self> {
        let text = read(path)?;
        // The name is in parentheses, and may itself hold any character.
        let (id, rest) = text.split_once(" (")?;
        let (name, rest) = rest.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        // Numbered as in the manual, where the state is the third.
        let field = |number: usize| fields.get(number - 3).copied();
        Some(Self {
            id: parse_id(id)?,
            name: name.to_owned(),
            state: field(3)?.chars().next()?,
            parent: parse_id(field(4)?),
            group: parse_id(field(5)?),
            session: parse_id(field(6)?),
            threads: field(20)?.parse().ok()?,
            born: field(22)?.parse().ok()?,
        })
    }

    pub fn identity(&self) -> Identity {
        Identity { id: self.id, born: self.born }
    }

    /// A process whose first thread has ended reads as a zombie while the others run on.
    pub fn is_alive(&self) -> bool {
        !matches!(self.state, 'Z' | 'X') || self.threads > 1
    }

    /// Running, waiting for a core, or waiting for a disk.
    pub fn is_busy(&self) -> bool {
        matches!(self.state, 'R' | 'D')
    }
}

/// A thread's totals since its birth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub ran: Duration,
    pub waited: Duration,
}

pub fn times(process: Pid, thread: Pid) -> Option<Times> {
    let text = read(&format!("/proc/{process}/task/{thread}/schedstat"))?;
    let mut fields = text.split_whitespace();
    let ran = Duration::from_nanos(fields.next()?.parse().ok()?);
    let waited = Duration::from_nanos(fields.next()?.parse().ok()?);
    Some(Times { ran, waited })
}

pub fn resident_bytes(process: Pid) -> Option<u64> {
    let pages: u64 = read(&format!("/proc/{process}/statm"))?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}

/// The children of one thread. `None` also on kernels built without this file.
pub fn children(process: Pid, thread: Pid) -> Option<Vec<Pid>> {
    let text = read(&format!("/proc/{process}/task/{thread}/children"))?;
    Some(text.split_whitespace().filter_map(parse_id).collect())
}

pub fn threads(process: Pid) -> Vec<Pid> {
    ids_in(&format!("/proc/{process}/task"))
}

/// Every process of the machine, which is slow.
pub fn all_processes() -> Vec<Stat> {
    ids_in("/proc").into_iter().filter_map(Stat::of_process).collect()
}

fn ids_in(folder: &str) -> Vec<Pid> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().filter_map(|entry| parse_id(entry.file_name().to_str()?)).collect()
}

fn parse_id(text: &str) -> Option<Pid> {
    // A dying process gives its group as -1.
    Pid::from_raw(text.parse().ok().filter(|id| *id > 0)?)
}

fn read(path: &str) -> Option<String> {
    // These files give their size as 0, so `fs::read` would ask for it and read in small steps.
    let mut bytes = Vec::with_capacity(1024);
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
