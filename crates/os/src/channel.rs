//! What passes over the socket between a tree's owner and its keeper.
//!
//! The owner sends the command's streams with any namespaces, and the launch. Each later byte is a
//! signal to pass on, and the end of its half has the tree killed. The keeper sends [`Report`]s.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

/// Three streams and two namespaces.
const DESCRIPTORS_SPACE: usize = rustix::cmsg_space!(ScmRights(5));
#[cfg(target_os = "linux")]
const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();

/// Sent in the order given here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// The process that will run the command exists.
    Forked { id: i32 },
    /// The command could not start. Nothing follows.
    Failed { os_error: i32 },
    /// The command runs.
    Started,
    /// The command has ended.
    Exited { wait_status: i32 },
    /// No descendant is left.
    Emptied,
}

impl Report {
    /// Does not allocate, so it may run between `fork` and `exec`.
    pub fn send(self, channel: impl AsFd) {
        let (tag, number) = match self {
            Self::Forked { id } => (0, id),
            Self::Failed { os_error } => (1, os_error),
            Self::Started => (2, 0),
            Self::Exited { wait_status } => (3, wait_status),
            Self::Emptied => (4, 0),
        };
        let mut record = [tag; 5];
        record[1..].copy_from_slice(&number.to_be_bytes());
        // A few records cannot fill the socket, so this fails only once the owner is gone.
        let _ = rustix::io::write(channel, &record);
    }

    /// `None` once the keeper is gone.
    pub async fn receive(channel: &mut (impl AsyncRead + Unpin)) -> Option<Self> {
        let mut record = [0; 5];
        channel.read_exact(&mut record).await.ok()?;
        let [tag, number @ ..] = record;
        let number = i32::from_be_bytes(number);
        match tag {
            0 => Some(Self::Forked { id: number }),
            1 => Some(Self::Failed { os_error: number }),
            2 => Some(Self::Started),
            3 => Some(Self::Exited { wait_status: number }),
            4 => Some(Self::Emptied),
            _ => None,
        }
    }
}

/// They travel with one byte, which fits a new socket without waiting.
pub fn send_descriptors(channel: impl AsFd, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); DESCRIPTORS_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(descriptors));
    sendmsg(channel, &[IoSlice::new(&[0])], &mut attached, SendFlags::empty())?;
    Ok(())
}

/// Those of one `send_descriptors`, or none once the sender is gone.
pub fn receive_descriptors(channel: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); DESCRIPTORS_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let message = retry_on_intr(|| {
        recvmsg(channel, &mut [IoSliceMut::new(&mut [0])], &mut attached, RECEIVE_FLAGS)
    })?;
    // The system drops those for which this process has no room.
    if message.flags.contains(ReturnFlags::CTRUNC) {
        return Err(Errno::MFILE.into());
    }
    let mut descriptors = Vec::new();
    if let Some(RecvAncillaryMessage::ScmRights(received)) = attached.drain().next() {
        for descriptor in received {
            // Otherwise the command would hold each stream twice, and could not close it.
            fcntl_setfd(&descriptor, FdFlags::CLOEXEC)?;
            descriptors.push(descriptor);
        }
    }
    Ok(descriptors)
}

pub async fn send_launch(channel: &mut (impl AsyncWrite + Unpin), launch: &[u8]) -> io::Result<()> {
    channel.write_all(&[&launch.len().to_be_bytes(), launch].concat()).await
}

pub fn receive_launch(mut channel: &UnixStream) -> io::Result<Vec<u8>> {
    let mut length = [0; size_of::<usize>()];
    channel.read_exact(&mut length)?;
    let mut launch = vec![0; usize::from_be_bytes(length)];
    channel.read_exact(&mut launch)?;
    Ok(launch)
}
