//! Open files and sockets.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::{FlockOperation, flock};
use rustix::process::{Resource, geteuid, getrlimit};

/// Names a file, by whichever path or link it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    /// `None` if there is no such file.
    pub fn at(path: impl AsRef<Path>) -> Option<Self> {
        Some(Self::from(path.as_ref().metadata().ok()?))
    }

    /// That of an open file, such as stdout.
    pub fn behind(descriptor: impl AsFd) -> Option<Self> {
        Some(Self::from(File::from(descriptor.as_fd().try_clone_to_owned().ok()?).metadata().ok()?))
    }

    fn from(known: Metadata) -> Self {
        Self { device: known.dev(), inode: known.ino() }
    }
}

/// Gives a new file the mode of the one that it replaces, and its owners as far as this user may.
pub fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    let _ = fchown(new, Some(old.uid()), None);
    let _ = fchown(new, None, Some(old.gid()));
    if new.metadata()?.mode() == old.mode() {
        // Some file systems have one mode for all, and refuse to be told it.
        return Ok(());
    }
    new.set_permissions(old.permissions())
}

/// Whether it is another user's file in a folder that all users share, such as `/tmp`.
pub fn is_planted(file: &Path, folder: &Path) -> bool {
    const STICKY_AND_OPEN: u32 = 0o1002;
    folder.metadata().is_ok_and(|folder| folder.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
        && file.symlink_metadata().is_ok_and(|file| file.uid() != geteuid().as_raw())
}

/// The soft limit on open files, or `u64::MAX` if there is none.
pub fn open_file_limit() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// The permissions of an ordinary new file, which the umask then narrows.
pub fn shared_file_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// Locks the file until it is closed. Fails at once if another process has it locked.
pub fn try_lock(file: &File) -> io::Result<()> {
    Ok(flock(file, FlockOperation::NonBlockingLockExclusive)?)
}

/// A duplicate of the socket, to shut it down with after the stream has been given away.
pub fn shut_down_handle(stream: &tokio::net::TcpStream) -> io::Result<std::net::TcpStream> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}
