//! Server-sent events.

use serde::Serialize;

use crate::wire::{Body, Outgoing, write_json};

pub struct Events(Vec<u8>);

impl Events {
    pub fn new() -> Self {
        Self(Vec::with_capacity(4096))
    }

    pub fn data(&mut self, payload: &impl Serialize) {
        self.0.extend_from_slice(b"data: ");
        write_json(&mut self.0, payload);
        self.0.extend_from_slice(b"\n\n");
    }

    pub fn named(&mut self, event: &str, payload: &impl Serialize) {
        for piece in ["event: ", event, "\n"] {
            self.0.extend_from_slice(piece.as_bytes());
        }
        self.data(payload);
    }

    /// OpenAI's last word, which is not JSON.
    pub fn done(&mut self) {
        self.0.extend_from_slice(b"data: [DONE]\n\n");
    }

    pub fn finish(self) -> Outgoing {
        Outgoing::new(200, Body::Events(self.0.into()))
    }
}

/// Two deltas are enough to expose a client that does not join them.
pub fn deltas(text: &str) -> impl Iterator<Item = &str> {
    let (first, second) = halves(text);
    [first, second].into_iter().filter(|delta| !delta.is_empty())
}

pub fn halves(text: &str) -> (&str, &str) {
    text.split_at((text.len() / 2..).find(|&index| text.is_char_boundary(index)).unwrap_or(0))
}
