//! Values that nothing the kit writes or shows may hold.

mod recognise;
mod spelling;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use percent_encoding::percent_decode_str;
use serde_json::Value;

pub use self::recognise::is_credential_name;
use self::spelling::Spellings;

/// A shorter value counts only as a whole word, and not at all if it reads like a setting.
const SHORT: usize = 8;
/// A shorter value is a switch, even under a name such as `ASK_PASSWORD`.
const SHORTEST: usize = 4;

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
    spellings: Spellings,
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

    /// A setting of a file: all of it if its name says so, and else what looks like a credential.
    pub fn add_setting(&mut self, name: &str, value: &str) {
        if is_credential_name(name) && !recognise::is_reference(value) {
            self.add(name, value, Mask::Other);
        }
        self.add_credentials(&[value]);
    }

    /// What looks like a credential among the words of a command.
    pub fn add_credentials(&mut self, words: &[impl AsRef<str>]) {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        for (name, value) in recognise::credentials(&words) {
            // A short key is a placeholder, or the name of a way to log in.
            if value.len() >= SHORT || recognise::is_password_name(name) {
                self.add(name, value, Mask::Other);
            }
        }
    }

    fn add(&mut self, name: &str, value: &str, mask: Mask) {
        let is_switch = ["true", "false"].contains(&value.to_lowercase().as_str());
        let is_setting =
            is_switch || reads_like_a_setting(value) && !recognise::is_password_name(name);
        if value.trim().len() < SHORTEST || is_setting {
            return;
        }
        let of_parts = if mask == Mask::Key { Mask::Key } else { Mask::Other };
        self.add_once(value, mask);
        // A program may show one line of it, one key of a list, or a URL's password decoded.
        let is_list = is_credential_name(name);
        let parts = value.split(|character| character == '\n' || is_list && character == ',');
        for part in parts.map(str::trim).filter(|part| part.len() >= SHORT) {
            self.add_once(part, of_parts.clone());
        }
        self.add_once(&percent_decode_str(value.trim()).decode_utf8_lossy(), of_parts);
    }

    fn add_once(&mut self, text: &str, mask: Mask) {
        if !self.0.iter().any(|known| known.spellings.plain == text) {
            self.0.push(Secret { spellings: Spellings::of(text), mask });
        }
    }

    /// Less those that stand in `text`, and so are no secret from its readers.
    pub fn less_those_in(&self, text: &str) -> Self {
        let unknown = self.0.iter().filter(|secret| !text.contains(&secret.spellings.plain));
        Self(unknown.cloned().collect())
    }

    /// Where secrets stand in a text, in order and apart.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, Mask)> {
        let mut found = Vec::new();
        for secret in &self.0 {
            found.extend(secret.places_in(text));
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

    /// Whether a text has been scrubbed of some of them.
    pub fn has_masked(&self, text: &str) -> bool {
        let mut masks = self.0.iter().flat_map(|secret| [&secret.mask, &Mask::Other]);
        masks.any(|mask| text.contains(&mask.to_string()))
    }

    /// Scrubs every string, key and long number of a value, but for those that `is_spared`.
    pub fn scrub_json(&self, value: &mut Value, is_spared: fn(&str) -> bool) {
        match value {
            Value::String(text) if !is_spared(text) => *text = self.scrub(text),
            Value::Number(number) if !number.is_f64() => {
                let digits = number.to_string();
                if digits.len() < SHORT || is_spared(&digits) {
                    return;
                }
                let scrubbed = self.scrub(&digits);
                if scrubbed != digits {
                    *value = scrubbed.into();
                }
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.scrub_json(item, is_spared));
            }
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    self.scrub_json(&mut field, is_spared);
                    fields.insert(if is_spared(&key) { key } else { self.scrub(&key) }, field);
                }
            }
            _ => {}
        }
    }
}

impl Secret {
    fn places_in(&self, text: &str) -> Vec<(Range<usize>, Mask)> {
        let plain = &self.spellings.plain;
        let mut places = Vec::new();
        for place in self.spellings.whole_in(text) {
            if plain.len() >= SHORT || is_a_whole_word(text, &place) {
                // A variable's name stands only for its very value, which a shell can put back.
                let is_escaped =
                    matches!(self.mask, Mask::Variable(_)) && text[place.clone()] != *plain;
                places.push((place, if is_escaped { Mask::Other } else { self.mask.clone() }));
            }
        }
        places.extend(self.spellings.cut_in(text).into_iter().map(|place| (place, Mask::Other)));
        places
    }
}

fn is_a_whole_word(text: &str, place: &Range<usize>) -> bool {
    let is_of_word = |character: char| character.is_alphanumeric() || character == '_';
    let (before, after) = (&text[..place.start], &text[place.end..]);
    // The letter of an escape such as `\n` is no part of the next word.
    let follows_escape = before.chars().nth_back(1) == Some('\\');
    (follows_escape || !before.ends_with(is_of_word)) && !after.starts_with(is_of_word)
}

/// Such as `1`, `8080`, `true` or `debug`, which a report is full of.
fn reads_like_a_setting(value: &str) -> bool {
    let is_word = value.chars().all(char::is_alphabetic);
    let is_number = value.parse::<f64>().is_ok();
    value.len() < SHORT && (is_word || is_number)
}

/// A text with what looks like a credential in it masked, such as an error that quotes a file.
pub fn without_credentials(text: &str) -> String {
    let mut secrets = Secrets::default();
    secrets.add_credentials(&text.lines().collect::<Vec<_>>());
    secrets.scrub(text)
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
