//! Where a stream's texts are cut into fragments, and its body into pieces.

use std::fmt::Write;
use std::time::Duration;

use tableread_base::chat::{Reply, Wire};

use crate::wire::{Body, Outgoing};

/// An event is some hundred times the size of a character, so the rest of a long text stays whole.
const MOST_REGULAR_CUTS: usize = 2_000;
const MOST_BYTE_CUTS: usize = 20_000;
/// Of each kind that is aimed or left to the seed.
const FEW_CUTS: usize = 8;
/// Without a pause a client may read several pieces at once. Together the pauses stay short beside
/// the time in which an agent counts as settled.
const SPLIT_PAUSE: Duration = Duration::from_millis(10);

/// Two fragments are enough to expose a client that does not join them, so that is the plain shape.
pub fn of_text<'a>(text: &'a str, reply: &Reply) -> Vec<&'a str> {
    let mut cuts = Vec::new();
    let boundaries = || text.char_indices().map(|(at, _)| at);
    let escapes = || text.match_indices('\\').map(|(at, _)| at);
    for wire in &reply.wire {
        match *wire {
            Wire::Characters => cuts.extend(boundaries().take(MOST_REGULAR_CUTS + 1)),
            Wire::Chunks(size) => {
                cuts.extend(boundaries().step_by(size.max(1)).take(MOST_REGULAR_CUTS + 1))
            }
            Wire::Escapes => {
                for at in escapes().take(MOST_REGULAR_CUTS / 3) {
                    cuts.push(at + 1);
                    // Among the digits, and between the halves of a surrogate pair.
                    cuts.extend([at + 4, at + 6].iter().filter(|_| text[at..].starts_with("\\u")));
                }
            }
            Wire::Uneven => {
                let mut sequence = reply.sequence();
                cuts.extend(escapes().take(FEW_CUTS).map(|at| at + 1));
                cuts.extend((0..FEW_CUTS).map(|_| sequence.below(text.len() + 1)));
            }
            _ => {}
        }
    }
    if cuts.is_empty() {
        cuts.push(halves(text).0.len());
    }
    cuts.retain(|&at| text.is_char_boundary(at));
    cuts.push(text.len());
    cuts.sort_unstable();
    let mut start = 0;
    let fragments = cuts.into_iter().map(|end| &text[std::mem::replace(&mut start, end)..end]);
    fragments.filter(|fragment| !fragment.is_empty()).collect()
}

/// Like `of_text`, after an empty fragment if the reply is to have some.
pub fn of_arguments<'a>(arguments: &'a str, reply: &Reply) -> Vec<&'a str> {
    if arguments == "{}" && reply.has(Wire::NoArguments) {
        return vec![""];
    }
    let mut fragments = of_text(arguments, reply);
    if reply.has(Wire::EmptyChunks) {
        fragments.insert(0, "");
    }
    fragments
}

pub fn halves(text: &str) -> (&str, &str) {
    text.split_at((text.len() / 2..).find(|&index| text.is_char_boundary(index)).unwrap_or(0))
}

/// The same JSON, as a server writes it that escapes all but ASCII.
pub fn in_ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => write!(ascii, "\\u{unit:04x}").expect("a string takes every write"),
        }
    }
    ascii
}

/// Cuts a body as a network would.
pub fn cut_body(outgoing: &mut Outgoing, reply: &Reply) {
    let bytes = outgoing.body.bytes();
    let after = |is_cut: fn(&[u8]) -> bool| {
        let pairs = bytes.windows(2).enumerate();
        pairs.filter(move |(_, pair)| is_cut(pair)).map(|(at, _)| at + 1)
    };
    let inside_characters = || after(|pair| pair[0] >= 0xc0).take(FEW_CUTS);
    let mut cuts = Vec::new();
    for wire in &reply.wire {
        match *wire {
            Wire::Split => {
                cuts.extend(inside_characters().chain([bytes.len() / 2]));
                cuts.extend(after(|pair| pair[1] == b'\n').take(FEW_CUTS));
                outgoing.pause = SPLIT_PAUSE;
            }
            Wire::Uneven => {
                let mut sequence = reply.sequence();
                cuts.extend(inside_characters());
                cuts.extend((0..FEW_CUTS).map(|_| sequence.below(bytes.len() + 1)));
            }
            Wire::Bytes(size) => {
                cuts.extend((0..bytes.len()).step_by(size.max(1)).take(MOST_BYTE_CUTS))
            }
            Wire::Spread(_) if matches!(outgoing.body, Body::Events(_)) => {
                let ends = after(|pair| pair == b"\n\n").map(|at| at + 1);
                cuts.extend(ends.chain(after(|pair| pair == b"\n\r").map(|at| at + 2)));
            }
            // A stream that is one JSON array has a line for each chunk.
            Wire::Spread(_) => cuts.extend(after(|pair| pair[0] == b'\n')),
            _ => {}
        }
    }
    cuts.retain(|&at| at > 0 && at < bytes.len());
    cuts.sort_unstable();
    cuts.dedup();
    if let Some(spread) = reply.spread() {
        outgoing.pause = spread.div_f64(cuts.len().max(1) as f64);
    }
    outgoing.cuts = cuts;
}
