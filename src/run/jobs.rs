//! How many plays work at a time, and how many may wait beside them.

use std::sync::{Arc, LazyLock};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The memory of all agents that only wait, in MiB.
const ROOM_MIB: u32 = 2048;
/// What an agent is taken to need where the system cannot tell.
const UNKNOWN_MIB: u32 = 256;
const MOST_WAITING: u64 = 128;
/// A generous count of the kit's descriptors for one play.
const FILES_PER_PLAY: u64 = 32;

/// One for the process, since a test binary runs many scenarios at once.
static ROOM: LazyLock<Arc<Semaphore>> =
    LazyLock::new(|| Arc::new(Semaphore::new(ROOM_MIB as usize)));

/// One for each play that the limit on open files has room for, at work or waiting.
static FILES: LazyLock<Arc<Semaphore>> =
    LazyLock::new(|| Arc::new(Semaphore::new(plays_within_file_limit() as usize)));

pub struct Jobs {
    free: Arc<Semaphore>,
    may_overlap: bool,
}

/// The right to run one play.
pub struct Job {
    /// One of the jobs, or a share of the room for waiting.
    _permit: OwnedSemaphorePermit,
    _files: OwnedSemaphorePermit,
    may_step_aside: bool,
}

impl Jobs {
    /// With one job no two plays overlap at all, for agents that cannot run beside themselves.
    pub fn new(count: usize) -> Self {
        Self { free: Arc::new(Semaphore::new(count)), may_overlap: count > 1 }
    }

    /// Cancel-safe.
    pub async fn next(&self) -> Job {
        let take = async |from: &Arc<Semaphore>| {
            from.clone().acquire_owned().await.expect("the semaphore is never closed")
        };
        let permit = take(&self.free).await;
        Job { _permit: permit, _files: take(&FILES).await, may_step_aside: self.may_overlap }
    }
}

impl Job {
    /// The play only waits, so it gives its job to the next if there is room for `memory` bytes.
    pub fn step_aside(&mut self, memory: Option<u64>) {
        let mib = memory
            .map_or(UNKNOWN_MIB.into(), |bytes| bytes >> 20)
            .max(u64::from(ROOM_MIB) / MOST_WAITING);
        if self.may_step_aside
            && let Ok(share) =
                ROOM.clone().try_acquire_many_owned(u32::try_from(mib).unwrap_or(u32::MAX))
        {
            (self._permit, self.may_step_aside) = (share, false);
        }
    }
}

fn plays_within_file_limit() -> u64 {
    (tableread_os::open_file_limit() / FILES_PER_PLAY).clamp(1, u16::MAX.into())
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::room_for_it(2, 1 << 20, true)]
    #[case::too_large(2, 3 << 30, false)]
    #[case::one_job(1, 1 << 20, false)]
    #[tokio::test]
    async fn a_play_that_waits_frees_its_job(
        #[case] count: usize,
        #[case] memory: u64,
        #[case] is_freed: bool,
    ) {
        let jobs = Jobs::new(count);
        let mut taken = futures::future::join_all((0..count).map(|_| jobs.next())).await;
        assert!(jobs.next().now_or_never().is_none());
        taken[0].step_aside(Some(memory));
        assert_eq!(jobs.next().now_or_never().is_some(), is_freed);
    }
}
