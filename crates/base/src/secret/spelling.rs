//! One secret, in whichever way a program has written it down.

use std::ops::Range;

use regex_lite::Regex;

/// The least that is hidden of a value that an excerpt has cut.
const SHORTEST_PIECE: usize = 6;
const ELLIPSES: [&str; 2] = ["...", "…"];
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

    /// Its start before an ellipsis, and its end after one.
    pub fn cut_in(&self, text: &str) -> Vec<Range<usize>> {
        let plain = self.plain.as_str();
        let Some((head_end, _)) = plain.char_indices().nth(SHORTEST_PIECE) else {
            return Vec::new();
        };
        let tail_start = plain.char_indices().nth_back(SHORTEST_PIECE - 1).map_or(0, |(at, _)| at);
        let mut places = Vec::new();
        for (start, _) in text.match_indices(&plain[..head_end]) {
            let shared = shared_bytes(text[start..].chars(), plain.chars());
            // A dot of the secret may pass for the first of the ellipsis.
            let end = start + text[start..start + shared].trim_end_matches('.').len();
            if ELLIPSES.iter().any(|ellipsis| text[end..].starts_with(ellipsis)) {
                places.push(start..end);
            }
        }
        for (at, tail) in text.match_indices(&plain[tail_start..]) {
            let end = at + tail.len();
            let shared = shared_bytes(text[..end].chars().rev(), plain.chars().rev());
            let start = end - text[end - shared..end].trim_start_matches('.').len();
            if ELLIPSES.iter().any(|ellipsis| text[..start].ends_with(ellipsis)) {
                places.push(start..end);
            }
        }
        places.retain(|place| !place.is_empty());
        places
    }
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
}

fn is_never_escaped(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
}
