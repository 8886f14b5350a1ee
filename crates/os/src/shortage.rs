//! What this process or its machine has run out of.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::io::Errno;
use rustix::process::geteuid;

/// A disk with less room than this counts as full.
const LEAST_FREE_BYTES: u64 = 64 << 10;

/// Something that has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// Open files, of this process or of the system.
    Descriptors,
    /// Room or inodes on a disk, or a quota of them.
    Disk,
    /// Processes, threads or memory.
    Processes,
}

impl Shortage {
    /// The one that an error tells of.
    pub fn behind(error: &io::Error) -> Option<Self> {
        // The kind outlasts a library that adds a path to the error, but descriptors have none.
        match (error.kind(), Errno::from_io_error(error)) {
            (_, Some(Errno::MFILE | Errno::NFILE)) => Some(Self::Descriptors),
            (io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded, _) => Some(Self::Disk),
            (io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory, _) => Some(Self::Processes),
            _ => Self::of_descriptors(),
        }
    }

    /// One that there is now, of descriptors or on the disk that holds `folder`.
    pub fn now(folder: &Path) -> Option<Self> {
        Self::of_descriptors().or_else(|| is_full(folder).then_some(Self::Disk))
    }

    /// Whether this process could not open one more file.
    pub fn of_descriptors() -> Option<Self> {
        let errno = Errno::from_io_error(&File::open("/dev/null").err()?)?;
        matches!(errno, Errno::MFILE | Errno::NFILE).then_some(Self::Descriptors)
    }
}

/// A file system that does not count its blocks or inodes gives 0 for their total.
fn is_full(folder: &Path) -> bool {
    let Ok(disk) = rustix::fs::statvfs(folder) else { return false };
    let free_blocks = if geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    let lacks_room = free_blocks.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES;
    (disk.f_blocks > 0 && lacks_room) || (disk.f_files > 0 && disk.f_ffree == 0)
}
