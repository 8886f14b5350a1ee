//! A network that has only loopback.
//!
//! A process with threads cannot make one without being root, so the current executable does it,
//! diverted before `main`. It hands over the namespaces and some listening sockets, and exits. A
//! socket stays in the network in which it was made, so the owner serves on it with no relay.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::Arc;

use rustix::io::Errno;

use crate::executable::own_program;
use crate::{channel, early_arguments};

const FLAG: &str = "--tableread-network";

/// Commands that are launched in it reach one another and its listeners, and nothing else.
#[derive(Clone, Debug)]
pub struct Network {
    /// In the order in which to enter them.
    namespaces: Arc<[OwnedFd]>,
}

impl Network {
    /// A new one, and this many listeners on free ports of its loopback. Blocks for a moment.
    pub fn make(listeners: usize) -> io::Result<(Self, Vec<TcpListener>)> {
        if cfg!(not(target_os = "linux")) {
            return Err(io::Error::other("only Linux has network namespaces"));
        }
        // Linkers drop object files that nothing refers to, constructors and all.
        std::hint::black_box(make_if_asked as fn());
        let (own_end, maker_end) = UnixStream::pair()?;
        let mut maker = Command::new(own_program()?)
            .args([FLAG, &listeners.to_string()])
            .stdin(OwnedFd::from(maker_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let received: io::Result<Vec<_>> =
            (0..=listeners).map(|_| channel::receive_descriptors(&own_end)).collect();
        drop(own_end);
        let status = maker.wait()?;
        let mut received = received?.into_iter();
        match status.code() {
            Some(0) => {}
            Some(os_error) => return Err(io::Error::from_raw_os_error(os_error)),
            None => return Err(io::Error::other(format!("its maker ended with {status}"))),
        }
        let network = Self { namespaces: received.next().unwrap_or_default().into() };
        Ok((network, received.flatten().map(TcpListener::from).collect()))
    }

    pub(crate) fn namespaces(&self) -> &[OwnedFd] {
        &self.namespaces
    }
}

#[ctor::ctor(unsafe)]
fn make_if_asked() {
    let arguments = early_arguments();
    let [_, flag, listeners] = arguments.as_slice() else { return };
    if flag != FLAG {
        return;
    }
    let made = hand_over(listeners.to_string_lossy().parse().unwrap_or(0));
    let os_error = |error: io::Error| error.raw_os_error().unwrap_or(Errno::INVAL.raw_os_error());
    std::process::exit(made.map_or_else(os_error, |()| 0));
}

fn hand_over(listeners: usize) -> io::Result<()> {
    let namespaces = system::isolate()?;
    let namespaces: Vec<_> = namespaces.iter().map(AsFd::as_fd).collect();
    channel::send_descriptors(io::stdin(), &namespaces)?;
    for _ in 0..listeners {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        channel::send_descriptors(io::stdin(), &[listener.as_fd()])?;
    }
    Ok(())
}

pub(crate) use system::enter;

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod system {
    use std::fs::{self, File};
    use std::io;
    use std::net::{Ipv4Addr, UdpSocket};
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};

    use rustix::process::{getegid, geteuid};
    use rustix::thread::{UnshareFlags, move_into_link_name_space, unshare_unsafe};

    /// Moves this process, which must have one thread, into a namespace.
    pub fn enter(namespace: OwnedFd) -> io::Result<()> {
        Ok(move_into_link_name_space(namespace.as_fd(), None)?)
    }

    /// Moves this process into a new network, and gives the namespaces that it took.
    pub fn isolate() -> io::Result<Vec<File>> {
        let mut namespaces = Vec::new();
        // Root does without a user namespace, in which it would lose its hold on others' files.
        if unshare(UnshareFlags::NEWNET).is_err() {
            let (user, group) = (geteuid().as_raw(), getegid().as_raw());
            unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNET)?;
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
            namespaces.push(File::open("/proc/self/ns/user")?);
        }
        bring_loopback_up()?;
        namespaces.push(File::open("/proc/self/ns/net")?);
        Ok(namespaces)
    }

    fn unshare(flags: UnshareFlags) -> io::Result<()> {
        // SAFETY: only unsharing the table of descriptors is unsafe, and no caller asks for that.
        Ok(unsafe { unshare_unsafe(flags) }?)
    }

    /// See netdevice(7).
    fn bring_loopback_up() -> io::Result<()> {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        // SAFETY: zeroes are a valid `ifreq`.
        let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|letter| letter as libc::c_char));
        request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
        // SAFETY: this request reads one `ifreq`.
        let outcome = unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) };
        if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::fd::OwnedFd;

    pub fn enter(_: OwnedFd) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn isolate() -> io::Result<Vec<File>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
