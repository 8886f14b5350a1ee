//! Server-sent events.

use serde::Serialize;

use crate::wire::{Body, Outgoing, write_json};
use tableread_base::chat::{Reply, Wire};

pub struct Events {
    bytes: Vec<u8>,
    /// Keep-alives are not counted.
    pub sent: usize,
    /// Further events are left out, since the stream is cut there.
    most: usize,
    after_colon: &'static [u8],
    line_end: &'static [u8],
    keeps_alive: bool,
    /// The name and the data of a keep-alive. Without one it is a comment.
    ping: Option<(&'static str, &'static str)>,
}

impl Events {
    pub fn new(reply: &Reply) -> Self {
        Self {
            bytes: Vec::with_capacity(2048),
            sent: 0,
            most: most_events(reply),
            after_colon: if reply.has(Wire::NoSpace) { b"" } else { b" " },
            line_end: if reply.has(Wire::Crlf) { b"\r\n" } else { b"\n" },
            keeps_alive: reply.has(Wire::KeepAlive),
            ping: None,
        }
    }

    pub fn with_ping(self, name: &'static str, data: &'static str) -> Self {
        Self { ping: Some((name, data)), ..self }
    }

    pub fn data(&mut self, payload: &impl Serialize) {
        self.event(None, |bytes| write_json(bytes, payload));
    }

    pub fn named(&mut self, name: &str, payload: &impl Serialize) {
        self.event(Some(name), |bytes| write_json(bytes, payload));
    }

    /// The last word of some dialects, which is not JSON.
    pub fn done(&mut self, name: Option<&str>) {
        self.event(name, |bytes| bytes.extend_from_slice(b"[DONE]"));
    }

    /// JSON on several lines that is no event, as Gemini writes an error into a stream.
    pub fn unframed(&mut self, payload: &impl Serialize) {
        serde_json::to_writer_pretty(&mut self.bytes, payload).expect("a reply is valid JSON");
        self.bytes.push(b'\n');
    }

    /// What follows is sent even after a cut, as the error that takes the place of the rest.
    pub fn past_the_cut(&mut self) -> &mut Self {
        self.most = usize::MAX;
        self
    }

    pub fn finish(self) -> Outgoing {
        Outgoing::new(200, Body::Events(self.bytes.into()))
    }

    fn event(&mut self, name: Option<&str>, write_data: impl FnOnce(&mut Vec<u8>)) {
        if self.sent >= self.most {
            return;
        }
        match self.ping {
            _ if !self.keeps_alive => {}
            // A ping comes only once the message has started.
            Some(_) if self.sent == 0 => {}
            Some((name, data)) => self.write(Some(name), |bytes| bytes.extend(data.as_bytes())),
            None => self.bytes.extend([b": keep-alive", self.line_end, self.line_end].concat()),
        }
        self.write(name, write_data);
        self.sent += 1;
    }

    fn write(&mut self, name: Option<&str>, write_data: impl FnOnce(&mut Vec<u8>)) {
        if let Some(name) = name {
            for piece in [b"event:", self.after_colon, name.as_bytes(), self.line_end] {
                self.bytes.extend_from_slice(piece);
            }
        }
        self.bytes.extend_from_slice(b"data:");
        self.bytes.extend_from_slice(self.after_colon);
        write_data(&mut self.bytes);
        self.bytes.extend_from_slice(self.line_end);
        self.bytes.extend_from_slice(self.line_end);
    }
}

/// How many events come before a stream's fault.
pub fn most_events(reply: &Reply) -> usize {
    let cut =
        reply.setting(|wire| if let Wire::CutAfter(count) = wire { Some(count) } else { None });
    cut.unwrap_or(usize::MAX)
}
