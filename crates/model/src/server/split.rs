//! A response body that comes in pieces, as a network may cut it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use hyper::body::{Body, Frame};
use tokio::time::{Sleep, sleep};

/// Without a pause a client would read several pieces at once.
const PAUSE: Duration = Duration::from_millis(10);
/// Of each kind, so that the pauses stay short beside the time in which an agent counts as settled.
const MOST_CUTS: usize = 8;

pub struct Split {
    pieces: VecDeque<Bytes>,
    pause: Pin<Box<Sleep>>,
}

impl Split {
    /// It cuts after the first byte of a character that has several, and before the end of a line.
    pub fn new(bytes: &Bytes) -> Self {
        let places = |is_cut: fn(&[u8]) -> bool| {
            let pairs = bytes.windows(2).enumerate();
            pairs.filter(move |(_, pair)| is_cut(pair)).map(|(at, _)| at + 1).take(MOST_CUTS)
        };
        let mut cuts: Vec<usize> = places(|pair| pair[0] >= 0xc0)
            .chain(places(|pair| pair[1] == b'\n'))
            .chain([0, bytes.len() / 2, bytes.len()])
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        let pieces = cuts.windows(2).map(|ends| bytes.slice(ends[0]..ends[1])).collect();
        Self { pieces, pause: Box::pin(sleep(Duration::ZERO)) }
    }
}

impl Body for Split {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        ready!(self.pause.as_mut().poll(context));
        self.pause = Box::pin(sleep(PAUSE));
        Poll::Ready(self.pieces.pop_front().map(|piece| Ok(Frame::data(piece))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_pieces_end_inside_characters_and_lines() {
        let pieces = Split::new(&Bytes::from("data: ü\n\n")).pieces;
        assert_eq!(pieces, [&b"data:"[..], b" \xc3", b"\xbc", b"\n", b"\n"]);
    }
}
