//! The owner's last resort: kills what it can find of a tree whose keeper cannot.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::linux::signal_exactly;
use crate::procfs::{self, Identity, Stat};

const DEADLINE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(1);

/// Kills `root`, the group of that id, and the descendants of both. Blocks until they are dead.
///
/// The caller must know that the id is still the tree's.
pub fn kill_from(root: Pid) {
    if !procfs::is_usable() {
        let _ = kill_process_group(root, Signal::KILL);
        return;
    }
    let began = Instant::now();
    // All are stopped first: the dead have no children to find, and the running make more.
    let _ = kill_process_group(root, Signal::STOP);
    let mut found: HashMap<Pid, Identity> = HashMap::new();
    loop {
        let known = found.len();
        for process in procfs::all_processes() {
            let has_found_parent = process.parent.is_some_and(|parent| found.contains_key(&parent));
            if process.id == root || process.group == Some(root) || has_found_parent {
                signal_exactly(process.identity(), Signal::STOP);
                found.insert(process.id, process.identity());
            }
        }
        if found.len() == known || began.elapsed() > DEADLINE {
            break;
        }
    }
    for process in found.values() {
        signal_exactly(*process, Signal::KILL);
    }
    wait_for_death(found.into_values());
}

/// Blocks until each is a zombie or gone, or the deadline has passed.
pub fn wait_for_death(processes: impl IntoIterator<Item = Identity>) {
    let began = Instant::now();
    for process in processes {
        while process.stat().as_ref().is_some_and(Stat::is_alive) && began.elapsed() < DEADLINE {
            std::thread::sleep(POLL);
        }
    }
}
