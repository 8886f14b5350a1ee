//! Values that nothing the kit writes or shows may hold.

mod recognise;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use serde_json::Value;

pub use self::recognise::is_credential_name;
use crate::text::printable;

/// A shorter value counts only as a whole word, and not at all if it reads like a setting.
const SHORT: usize = 8;
/// A shorter value is a switch, even under a name such as `ASK_PASSWORD`.
const SHORTEST: usize = 4;
/// The least that is hidden of a value that an excerpt has cut.
const SHORTEST_PIECE: usize = 6;
const ELLIPSIS: &str = "...";

/// What stands in a secret's place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mask {
    /// The whole value of this variable.
    Variable(String),
    /// A key of a model's service.
    Key,
    Other,
}

#[derive(Clone, Default)]
pub struct Secrets(Vec<Secret>);

#[derive(Clone)]
struct Secret {
    text: String,
    mask: Mask,
}

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_key(&mut self, key: &str) {
        self.add("key", key, Mask::Key);
    }

    /// Its value, whatever its name, and any credential within that.
    pub fn add_variable(&mut self, name: &str, value: &str) {
        self.add(name, value, Mask::Variable(name.to_owned()));
        self.add_credentials(&[value]);
    }

    /// What looks like a credential among the words of a command.
    pub fn add_credentials(&mut self, words: &[impl AsRef<str>]) {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        for (name, value) in recognise::credentials(&words) {
            self.add(name, value, Mask::Other);
        }
    }

    fn add(&mut self, name: &str, value: &str, mask: Mask) {
        let is_switch = ["true", "false"].contains(&value.to_lowercase().as_str());
        let is_setting =
            is_switch || reads_like_a_setting(value) && !recognise::is_password_name(name);
        if value.trim().len() < SHORTEST || is_setting {
            return;
        }
        let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORT);
        let escaped = in_json(value);
        let forms = [value.to_owned(), in_json(&escaped), escaped, printable(value)];
        for text in forms.into_iter().chain(lines.map(String::from)) {
            if !self.0.iter().any(|known| known.text == text) {
                let is_part = text != value && matches!(mask, Mask::Variable(_));
                self.0
                    .push(Secret { text, mask: if is_part { Mask::Other } else { mask.clone() } });
            }
        }
    }

    /// Where secrets stand in a text, in order and apart.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, Mask)> {
        let mut found = Vec::new();
        for secret in &self.0 {
            found.extend(secret.whole_in(text).map(|place| (place, secret.mask.clone())));
            found.extend(secret.cut_in(text).into_iter().map(|place| (place, Mask::Other)));
        }
        found.sort_by_key(|(place, mask)| {
            (place.start, usize::MAX - place.end, *mask == Mask::Other)
        });
        let mut apart: Vec<(Range<usize>, Mask)> = Vec::new();
        for (place, mask) in found {
            match apart.last_mut() {
                Some((last, _)) if place.end <= last.end => {}
                Some((last, mask)) if place.start < last.end => {
                    (last.end, *mask) = (place.end, Mask::Other);
                }
                _ => apart.push((place, mask)),
            }
        }
        apart
    }

    pub fn scrub(&self, text: &str) -> String {
        let (mut scrubbed, mut copied) = (String::new(), 0);
        for (place, mask) in self.find(text) {
            scrubbed += &format!("{}{mask}", &text[copied..place.start]);
            copied = place.end;
        }
        scrubbed + &text[copied..]
    }

    /// Scrubs each of the texts in its place.
    pub fn scrub_all<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts.into_iter().filter(|_| !self.is_empty()) {
            *text = self.scrub(text);
        }
    }

    /// Scrubs every string of a value, but for those that `is_spared`.
    pub fn scrub_json(&self, value: &mut Value, is_spared: fn(&str) -> bool) {
        match value {
            Value::String(text) if !is_spared(text) => *text = self.scrub(text),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.scrub_json(item, is_spared));
            }
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.scrub_json(field, is_spared));
            }
            _ => {}
        }
    }
}

impl Secret {
    fn whole_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let places = text.match_indices(&self.text).map(|(at, found)| at..at + found.len());
        places.filter(move |place| {
            let is_of_word = |character: char| character.is_alphanumeric() || character == '_';
            let (before, after) = (&text[..place.start], &text[place.end..]);
            // The letter of an escape such as `\n` is no part of the next word.
            let follows_escape = before.chars().nth_back(1) == Some('\\');
            let is_joined =
                (before.ends_with(is_of_word) && !follows_escape) || after.starts_with(is_of_word);
            self.text.len() >= SHORT || !is_joined
        })
    }

    /// Its start before a cut, and its end after one. A text's own ends may be cuts too.
    fn cut_in(&self, text: &str) -> Vec<Range<usize>> {
        let cuts = text.match_indices(ELLIPSIS).map(|(at, _)| (at, at + ELLIPSIS.len()));
        let splits = || self.text.char_indices().map(|(at, _)| self.text.split_at(at));
        let mut places = Vec::new();
        for (before, after) in cuts.chain([(text.len(), 0)]) {
            let mut starts = splits().rev().map(|(start, _)| start);
            let start = starts.find(|start| text[..before].ends_with(start));
            let end =
                splits().skip(1).map(|(_, end)| end).find(|end| text[after..].starts_with(end));
            places.extend(start.map(|start| before - start.len()..before));
            places.extend(end.map(|end| after..after + end.len()));
        }
        places.retain(|place| place.len() >= SHORTEST_PIECE);
        places
    }
}

/// Such as `1`, `8080`, `true` or `debug`, which a report is full of.
fn reads_like_a_setting(value: &str) -> bool {
    let is_word = value.chars().all(char::is_alphabetic);
    let is_number = value.parse::<f64>().is_ok();
    value.len() < SHORT && (is_word || is_number)
}

fn in_json(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

impl fmt::Display for Mask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(formatter, "[${name}]"),
            Self::Key => formatter.write_str("[key removed]"),
            Self::Other => formatter.write_str("[secret]"),
        }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}
