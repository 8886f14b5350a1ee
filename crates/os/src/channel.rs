//! What passes over the socket between a tree's owner and its keeper.
//!
//! The owner sends the command's streams and the launch, and later ends its half to have the tree
//! killed. The keeper sends [`Report`]s.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::pipes::CommandEnds;

const STREAMS_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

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

/// Must come first: one byte fits a new socket without waiting.
pub fn send_streams(channel: impl AsFd, streams: &CommandEnds) -> io::Result<()> {
    let streams = streams.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&streams));
    sendmsg(channel, &[IoSlice::new(&[0])], &mut attached, SendFlags::empty())?;
    Ok(())
}

pub fn receive_streams(channel: &UnixStream) -> io::Result<CommandEnds> {
    let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(channel, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::empty())?;
    let mut streams = Vec::new();
    if let Some(RecvAncillaryMessage::ScmRights(received)) = attached.drain().next() {
        for stream in received {
            // Otherwise the command would hold each stream twice, and could not close it.
            fcntl_setfd(&stream, FdFlags::CLOEXEC)?;
            streams.push(stream);
        }
    }
    streams.try_into().map_err(|_| io::ErrorKind::InvalidData.into())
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
