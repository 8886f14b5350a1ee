//! Finds the descendants of a process.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rustix::process::{Pid, getpid};

use crate::procfs;

static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| procfs::children(getpid(), getpid()).is_some());

/// Who is whose child. Read a new one for each look at the processes.
pub enum Family {
    /// The kernel is asked about each process.
    Listed,
    /// The children of every process of the machine, for kernels that cannot be asked.
    Scanned(HashMap<Pid, Vec<Pid>>),
}

impl Family {
    pub fn read() -> Self {
        if *KERNEL_LISTS_CHILDREN { Self::Listed } else { Self::scan() }
    }

    fn scan() -> Self {
        let mut children: HashMap<Pid, Vec<Pid>> = HashMap::new();
        for process in procfs::all_processes() {
            if let Some(parent) = process.parent {
                children.entry(parent).or_default().push(process.id);
            }
        }
        Self::Scanned(children)
    }

    /// Zombies included.
    pub fn children(&self, parent: Pid) -> Vec<Pid> {
        if let Self::Scanned(children) = self {
            return children.get(&parent).cloned().unwrap_or_default();
        }
        let mut children = Vec::new();
        for thread in procfs::threads(parent) {
            children.extend(procfs::children(parent, thread).unwrap_or_default());
        }
        children
    }

    /// Zombies included, `root` left out.
    pub fn descendants(&self, root: Pid) -> HashSet<Pid> {
        let mut found = HashSet::new();
        // The root is visited first and last, since it may adopt an orphan during the walk.
        let mut to_visit = vec![root, root];
        while let Some(parent) = to_visit.pop() {
            for child in self.children(parent) {
                if found.insert(child) {
                    to_visit.push(child);
                }
            }
        }
        found
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_scan_finds_what_the_kernel_lists() {
        let script = "sh -c 'sh -c \"echo up; read _\"; :'; :";
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut shell = shell.spawn().unwrap();
        BufReader::new(shell.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let scanned = Family::scan().descendants(Pid::from_child(&shell));
        let listed = Family::read().descendants(Pid::from_child(&shell));
        shell.wait().unwrap();
        assert_eq!(scanned.len(), 2);
        assert_eq!(scanned, listed);
    }
}
