//! Says a new text or list in terms of an old one, in time that follows their length.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// A shorter piece of text is cheaper to repeat than to refer to.
const SHORTEST_PIECE: usize = 32;
/// Long common ends are compared in blocks of this many bytes.
const BLOCK: usize = 256;

/// The next part of the new value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Span {
    Old(Range<usize>),
    New(Range<usize>),
}

pub fn of_lists<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Span> {
    of_pieces(old, new, |_| true)
}

/// The ranges are of bytes, and end between characters.
pub fn of_texts(old: &str, new: &str) -> Vec<Span> {
    let head = common_head(old, new);
    let tail = common_tail(&old[head..], &new[head..]);
    let (old_pieces, old_starts) = pieces(old, head..old.len() - tail);
    let (new_pieces, new_starts) = pieces(new, head..new.len() - tail);
    let mut spans = Vec::new();
    push(&mut spans, Span::Old(0..head));
    for span in of_pieces(&old_pieces, &new_pieces, |piece| piece.len() >= SHORTEST_PIECE) {
        let in_bytes = match span {
            Span::Old(range) => Span::Old(old_starts[range.start]..old_starts[range.end]),
            Span::New(range) => Span::New(new_starts[range.start]..new_starts[range.end]),
        };
        push(&mut spans, in_bytes);
    }
    push(&mut spans, Span::Old(old.len() - tail..old.len()));
    spans
}

fn of_pieces<T: Hash + Eq>(
    old: &[T],
    new: &[T],
    is_worth_a_search: impl Fn(&T) -> bool,
) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut index: Option<HashMap<&T, usize>> = None;
    let mut expected = 0;
    for (place, piece) in new.iter().enumerate() {
        let found = match old.get(expected) {
            Some(next) if next == piece => Some(expected),
            // Once the old value is used up the rest is new, so a history that grows needs no index.
            Some(_) if is_worth_a_search(piece) => {
                let index = index.get_or_insert_with(|| {
                    old.iter().enumerate().rev().map(|(at, old)| (old, at)).collect()
                });
                index.get(piece).copied()
            }
            _ => None,
        };
        match found {
            Some(at) => {
                push(&mut spans, Span::Old(at..at + 1));
                expected = at + 1;
            }
            None => push(&mut spans, Span::New(place..place + 1)),
        }
    }
    spans
}

fn push(spans: &mut Vec<Span>, span: Span) {
    match (spans.last_mut(), span) {
        (_, Span::Old(range) | Span::New(range)) if range.is_empty() => {}
        (Some(Span::Old(last)), Span::Old(next)) | (Some(Span::New(last)), Span::New(next))
            if last.end == next.start =>
        {
            last.end = next.end;
        }
        (_, span) => spans.push(span),
    }
}

/// Cuts at the ends of lines and of JSON objects. Also gives each piece's start, and the end.
fn pieces(text: &str, within: Range<usize>) -> (Vec<&str>, Vec<usize>) {
    let mut starts = vec![within.start];
    let pieces: Vec<&str> = text[within].split_inclusive(['}', '\n']).collect();
    for piece in &pieces {
        starts.push(starts[starts.len() - 1] + piece.len());
    }
    (pieces, starts)
}

fn common_head(old: &str, new: &str) -> usize {
    let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
    let blocks = old_bytes.chunks_exact(BLOCK).zip(new_bytes.chunks_exact(BLOCK));
    let mut length = blocks.take_while(|(old, new)| old == new).count() * BLOCK;
    length += old_bytes[length..]
        .iter()
        .zip(&new_bytes[length..])
        .take_while(|(old, new)| old == new)
        .count();
    while !new.is_char_boundary(length) {
        length -= 1;
    }
    length
}

fn common_tail(old: &str, new: &str) -> usize {
    let mut length =
        old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
    while !new.is_char_boundary(new.len() - length) {
        length -= 1;
    }
    length
}
