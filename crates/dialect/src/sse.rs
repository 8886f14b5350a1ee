//! Server-sent events.

use serde::Serialize;

use crate::wire::{Body, Outgoing, write_json};
use tableread_base::chat::Wire;
use tableread_base::text::start_of;

/// An event is some hundred times the size of its character.
const MAX_SINGLE_CHARACTERS: usize = 2_000;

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
pub fn deltas<'a>(text: &'a str, wire: &[Wire]) -> impl Iterator<Item = &'a str> + use<'a> {
    let singly =
        if wire.contains(&Wire::Characters) { start_of(text, MAX_SINGLE_CHARACTERS) } else { "" };
    let (first, second) = halves(&text[singly.len()..]);
    singly.split_inclusive(|_| true).chain([first, second]).filter(|delta| !delta.is_empty())
}

pub fn halves(text: &str) -> (&str, &str) {
    text.split_at((text.len() / 2..).find(|&index| text.is_char_boundary(index)).unwrap_or(0))
}
