//! Measures what trees ask of the machine, and how long it makes them wait.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use crate::TreeId;
use crate::family::Family;
use crate::procfs::{self, Identity, Stat, Times};

/// What the threads of some trees, keepers included, did since the last sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// The time that they waited for a core, summed. A wait is counted when it ends.
    pub waited: Duration,
    /// The largest share of one thread in `waited`.
    pub longest_wait: Duration,
    /// Their CPU time, summed.
    pub ran: Duration,
    /// Whether one of them now runs, or waits for a core or a disk.
    pub is_busy: bool,
    /// The resident memory of the processes now, summed, keepers left out.
    pub resident_bytes: u64,
}

/// Remembers each thread's totals from one sample to the next.
#[derive(Debug, Default)]
pub struct Meter {
    totals: HashMap<Identity, Times>,
}

impl Meter {
    /// `None` where `/proc` cannot tell. A new thread counts from its birth, and what a thread did
    /// between the last sample and its end is lost.
    pub fn sample(&mut self, trees: &[TreeId]) -> Option<Load> {
        if !procfs::is_usable() {
            return None;
        }
        let family = Family::read();
        let mut earlier = std::mem::take(&mut self.totals);
        let mut load = Load::default();
        for tree in trees {
            let Some(keeper) = tree.keeper.and_then(Identity::stat) else { continue };
            self.add_threads(keeper.id, &mut earlier, &mut load);
            for process in family.descendants(keeper.id) {
                self.add_threads(process, &mut earlier, &mut load);
                load.resident_bytes += procfs::resident_bytes(process).unwrap_or(0);
            }
        }
        // A living thread that this sample missed must not count from its birth again.
        earlier.retain(|thread, _| thread.stat().is_some());
        self.totals.extend(earlier);
        Some(load)
    }

    fn add_threads(
        &mut self,
        process: Pid,
        earlier: &mut HashMap<Identity, Times>,
        load: &mut Load,
    ) {
        for thread in procfs::threads(process) {
            let Some(stat) = Stat::of_thread(process, thread) else { continue };
            load.is_busy |= stat.is_busy();
            let Some(now) = procfs::times(process, thread) else { continue };
            let before = earlier.remove(&stat.identity()).unwrap_or_default();
            let waited = now.waited.saturating_sub(before.waited);
            load.waited += waited;
            load.longest_wait = load.longest_wait.max(waited);
            load.ran += now.ran.saturating_sub(before.ran);
            self.totals.insert(stat.identity(), now);
        }
    }
}
