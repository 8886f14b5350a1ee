//! Open files and sockets.

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;

use rustix::fs::{FlockOperation, flock};
use rustix::process::{Resource, getrlimit};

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
