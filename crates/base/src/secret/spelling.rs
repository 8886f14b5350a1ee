//! One secret, in whichever way a program has written it down.

use std::ops::Range;

use regex_lite::Regex;

/// The least that is hidden of a value that an excerpt has cut.
const SHORTEST_PIECE: usize = 6;
const ELLIPSIS: &str = "...";
/// What stands for one character in JSON, Rust, Python, a URL, a form or XML.
const ESCAPE: &str = concat!(
    r"(?:\\+u\{?[0-9a-fA-F]{1,6}\}?){1,2}|(?:\\+x[0-9a-fA-F]{2}){1,4}|\\+[nrt]",
    r"|(?:%(?:25)?[0-9a-fA-F]{2}){1,4}|&#?\w{2,8};|\+"
);

#[derive(Clone)]
pub struct Spellings {
    pub plain: String,
    /// `None` if no program escapes any of its characters.
    escaped: Option<Regex>,
}

impl Spellings {
    pub fn of(secret: &str) -> Self {
        let character = |character: char| {
            let itself = regex_lite::escape(&character.to_string());
            if is_never_escaped(character) { itself } else { format!(r"(?:\\*{itself}|{ESCAPE})") }
        };
        // A secret of many thousand characters makes too large a pattern, and is found by its lines.
        let escaped = (!secret.chars().all(is_never_escaped))
            .then(|| Regex::new(&secret.chars().map(character).collect::<String>()).ok());
        Self { plain: secret.to_owned(), escaped: escaped.flatten() }
    }

    pub fn whole_in(&self, text: &str) -> Vec<Range<usize>> {
        let plain = text.match_indices(&self.plain).map(|(at, found)| at..at + found.len());
        // The pattern is slow over long texts, so it is tried only where it may fit.
        let may_fit = || self.plain.split(|c| !is_never_escaped(c)).all(|run| text.contains(run));
        let patterns = self.escaped.iter().filter(|_| may_fit());
        plain
            .chain(patterns.flat_map(|pattern| pattern.find_iter(text)).map(|found| found.range()))
            .collect()
    }

    /// Its start before a cut, and its end after one. A text's own ends may be cuts too.
    pub fn cut_in(&self, text: &str) -> Vec<Range<usize>> {
        let cuts = text.match_indices(ELLIPSIS).map(|(at, _)| (at, at + ELLIPSIS.len()));
        let splits = || self.plain.char_indices().map(|(at, _)| self.plain.split_at(at));
        let mut places = Vec::new();
        for (before, after) in cuts.chain([(text.len(), 0)]) {
            let mut starts = splits().rev().map(|(start, _)| start);
            let mut ends = splits().skip(1).map(|(_, end)| end);
            let start = starts.find(|start| text[..before].ends_with(start));
            let end = ends.find(|end| text[after..].starts_with(end));
            places.extend(start.map(|start| before - start.len()..before));
            places.extend(end.map(|end| after..after + end.len()));
        }
        places.retain(|place| place.len() >= SHORTEST_PIECE);
        places
    }
}

fn is_never_escaped(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
}
