//! A response body that never comes to its end.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::{Body, Frame};

pub struct Unfinished {
    bytes: Option<Bytes>,
    next: Next,
}

enum Next {
    Stall,
    /// hyper drops the connection when a body fails, and flushes only while the body waits.
    Flush,
    Fail,
}

impl Unfinished {
    pub fn stalling(bytes: Bytes) -> Self {
        Self { bytes: Some(bytes), next: Next::Stall }
    }

    pub fn failing(bytes: Bytes) -> Self {
        Self { bytes: Some(bytes), next: Next::Flush }
    }
}

impl Body for Unfinished {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if let Some(bytes) = self.bytes.take() {
            return Poll::Ready(Some(Ok(Frame::data(bytes))));
        }
        match self.next {
            Next::Stall => Poll::Pending,
            Next::Flush => {
                self.next = Next::Fail;
                context.waker().wake_by_ref();
                Poll::Pending
            }
            Next::Fail => Poll::Ready(Some(Err(io::ErrorKind::ConnectionAborted.into()))),
        }
    }
}
