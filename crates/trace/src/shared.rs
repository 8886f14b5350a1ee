//! A text or list that stores only what an earlier request's did not hold.
//!
//! Each request repeats its conversation, so whole requests would cost the square of its length.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diff::{self, Span};

/// After this many changes a value is stored whole again, which bounds the work of reading one.
const MAX_DEPTH: usize = 1000;
/// No request is larger, so a file that says otherwise is damaged.
const MAX_LENGTH: usize = 256 << 20;

pub trait Sequence {
    fn length(&self) -> usize;
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shared<S>(Arc<Node<S>>);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Node<S> {
    /// The number of the request whose value `keep` refers to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<usize>,
    parts: Vec<Part<S>>,
    #[serde(skip)]
    number: usize,
    #[serde(skip, default = "Option::default")]
    base: Option<Arc<Node<S>>>,
    #[serde(skip)]
    length: usize,
    #[serde(skip)]
    depth: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part<S> {
    Keep(Range<usize>),
    Add(S),
}

impl Shared<String> {
    /// `number` is that of the request that the text belongs to.
    pub fn of_text(text: &str, number: usize, earlier: Option<&Self>) -> Self {
        let base = earlier.and_then(Self::as_base);
        let old = base.as_ref().map(Self::text).unwrap_or_default();
        if let Some(copy) = earlier.filter(|earlier| earlier.copies(old.len()) && old == text) {
            return copy.clone();
        }
        Self::new(diff::of_texts(&old, text), number, base.clone(), |range| text[range].to_owned())
    }

    pub fn text(&self) -> Cow<'_, str> {
        let runs = self.runs();
        let mut texts = runs.into_iter().map(|(text, range)| text.get(range).unwrap_or_default());
        match texts.len() {
            1 => Cow::Borrowed(texts.next().unwrap_or_default()),
            _ => Cow::Owned(texts.collect()),
        }
    }
}

impl<T: Hash + Eq + Clone> Shared<Vec<T>> {
    pub fn of_list(items: &[T], number: usize, earlier: Option<&Self>) -> Self {
        let base = earlier.and_then(Self::as_base);
        let old = base.as_ref().map(Self::items).unwrap_or_default();
        let is_same = || old.iter().copied().eq(items);
        if let Some(copy) = earlier.filter(|earlier| earlier.copies(old.len()) && is_same()) {
            return copy.clone();
        }
        let spans = diff::of_lists(&old, &Vec::from_iter(items));
        Self::new(spans, number, base, |range| items[range].to_vec())
    }

    pub fn items(&self) -> Vec<&T> {
        self.runs().into_iter().flat_map(|(items, range)| &items[range]).collect()
    }
}

impl<S: Sequence> Shared<S> {
    fn new(
        spans: Vec<Span>,
        number: usize,
        base: Option<Self>,
        copy: impl Fn(Range<usize>) -> S,
    ) -> Self {
        let keeps_some = spans.iter().any(|span| matches!(span, Span::Old(_)));
        let base = base.filter(|_| keeps_some).map(|base| base.0);
        let parts = spans.into_iter().map(|span| match span {
            Span::Old(range) => Part::Keep(range),
            Span::New(range) => Part::Add(copy(range)),
        });
        let parts: Vec<Part<S>> = parts.collect();
        Self(Arc::new(Node {
            from: base.as_ref().map(|base| base.number),
            length: parts.iter().map(Part::length).sum(),
            depth: base.as_ref().map_or(0, |base| base.depth + 1),
            parts,
            number,
            base,
        }))
    }

    /// A mere copy passes on its own base, so that a value which never changes stays one step away.
    fn as_base(&self) -> Option<Self> {
        let node = match (&self.0.base, self.0.parts.as_slice()) {
            (Some(base), [Part::Keep(kept)]) if kept.len() == base.length => base,
            _ => &self.0,
        };
        (node.depth < MAX_DEPTH).then(|| Self(node.clone()))
    }

    /// Whether it only says "all `length` of my base". No later value refers to such a one, so
    /// every request in which the value stays the same can hold it.
    fn copies(&self, length: usize) -> bool {
        match self.0.parts.as_slice() {
            [] => true,
            [Part::Keep(kept)] => *kept == (0..length) && self.0.base_length() == length,
            _ => false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.parts.is_empty()
    }

    /// What it stores itself.
    pub fn added(&self) -> impl Iterator<Item = &S> {
        self.0.parts.iter().filter_map(|part| match part {
            Part::Add(added) => Some(added),
            Part::Keep(_) => None,
        })
    }

    /// Joins a value that was read from a file to the same value of each request before it.
    /// False if it refers to what they do not hold.
    pub fn link(&mut self, earlier: &mut Vec<Self>) -> bool {
        let node = Arc::get_mut(&mut self.0).expect("a value that was just read is not shared");
        node.number = earlier.len();
        node.base = node.from.and_then(|from| earlier.get(from)).map(|base| base.0.clone());
        node.depth = node.base.as_ref().map_or(0, |base| base.depth + 1);
        let available = node.base_length();
        for part in &node.parts {
            if matches!(part, Part::Keep(kept) if kept.is_empty() || kept.end > available) {
                return false;
            }
            node.length = node.length.saturating_add(part.length());
        }
        let is_sound = node.length <= MAX_LENGTH && node.depth <= MAX_DEPTH;
        earlier.push(self.clone());
        is_sound
    }

    /// The stored stretches that make up the value, in order.
    fn runs(&self) -> Vec<(&S, Range<usize>)> {
        match self.0.parts.as_slice() {
            [] => return Vec::new(),
            [Part::Add(whole)] => return vec![(whole, 0..self.0.length)],
            _ => {}
        }
        // Both hold where in the value a stretch belongs.
        let mut wanted = vec![(0, 0..self.0.length)];
        let mut found = Vec::new();
        let mut wanted_of_base = Vec::new();
        let mut next = Some(&*self.0);
        while let Some(node) = next.filter(|_| !wanted.is_empty()) {
            for (place, range) in wanted.drain(..) {
                let mut start = 0;
                for part in &node.parts {
                    let end = start + part.length();
                    let (from, to) = (range.start.max(start), range.end.min(end));
                    if from < to {
                        let place = place + from - range.start;
                        let (from, to) = (from - start, to - start);
                        match part {
                            Part::Add(added) => found.push((place, added, from..to)),
                            Part::Keep(kept) => {
                                wanted_of_base.push((place, kept.start + from..kept.start + to))
                            }
                        }
                    }
                    start = end;
                }
            }
            std::mem::swap(&mut wanted, &mut wanted_of_base);
            next = node.base.as_deref();
        }
        found.sort_unstable_by_key(|(place, ..)| *place);
        found.into_iter().map(|(_, added, range)| (added, range)).collect()
    }
}

impl<S> Node<S> {
    fn base_length(&self) -> usize {
        self.base.as_ref().map_or(0, |base| base.length)
    }
}

impl<S> Clone for Shared<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Sequence> Part<S> {
    fn length(&self) -> usize {
        match self {
            Self::Keep(kept) => kept.len(),
            Self::Add(added) => added.length(),
        }
    }
}

impl Sequence for String {
    fn length(&self) -> usize {
        self.len()
    }
}

impl<T> Sequence for Vec<T> {
    fn length(&self) -> usize {
        self.len()
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use rstest::rstest;

    use super::*;

    const PIECES: [&str; 7] =
        ["é", "è", "}", "\n", "東京", "{\"a\":1}", "a piece that is long enough to search for}"];

    #[test]
    fn any_series_of_changes_reads_back() {
        for seed in 0..100 {
            let random = &mut Rng::with_seed(seed);
            let mut pieces: Vec<&str> = Vec::new();
            let (mut text, mut list) = (Shared::default(), Shared::default());
            for number in 0..30 {
                for _ in 0..random.usize(..3) {
                    let start = random.usize(..=pieces.len());
                    let end = pieces.len().min(start + random.usize(..3));
                    let added: Vec<&str> = (0..random.usize(..9))
                        .map(|_| PIECES[random.usize(..PIECES.len())])
                        .collect();
                    pieces.splice(start..end, added);
                }
                text = Shared::of_text(&pieces.concat(), number, Some(&text));
                list = Shared::of_list(&pieces, number, Some(&list));
                assert_eq!(text.text(), pieces.concat(), "seed {seed}");
                assert_eq!(list.items(), Vec::from_iter(&pieces), "seed {seed}");
            }
        }
    }

    /// The clock is at the start of each request, and the window drops its oldest messages.
    #[rstest]
    fn a_conversation_costs_its_new_text(
        #[values(false, true)] has_clock: bool,
        #[values(20, 500)] window: usize,
    ) {
        let message =
            |number: usize| format!(r#"{{"content":"message {number}: {}"}},"#, "x".repeat(200));
        let (mut body, mut stored) = (Shared::default(), 0);
        for step in 0..500_usize {
            let history: String = (step.saturating_sub(window)..=step).map(message).collect();
            let text = format!(
                r#"{{"system":[{{"at":{}}}],"messages":[{history}]}}"#,
                if has_clock { step } else { 0 }
            );
            body = Shared::of_text(&text, step, Some(&body));
            stored += serde_json::to_string(&body).unwrap().len();
            assert_eq!(body.text(), text);
        }
        assert!(stored < 4 * 500 * message(0).len(), "{stored}");
    }

    #[test]
    fn a_long_series_is_stored_whole_now_and_then() {
        let mut list = Shared::default();
        for number in 0..=MAX_DEPTH + 1 {
            list = Shared::of_list(&[0, number], number, Some(&list));
        }
        assert_eq!((list.0.depth, list.items()), (0, vec![&0, &(MAX_DEPTH + 1)]));
    }
}
