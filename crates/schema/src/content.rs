//! `contentEncoding` and `contentMediaType`, for the encodings of RFC 4648 and for JSON.

use std::fmt;

use serde_json::Value;

const ENCODINGS: [(&str, &str); 5] = [
    ("base64", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"),
    ("base64url", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
    ("base32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
    ("base32hex", "0123456789ABCDEFGHIJKLMNOPQRSTUV"),
    ("base16", "0123456789ABCDEF"),
];

#[derive(Debug)]
pub struct Content {
    /// Its name and alphabet.
    encoding: Option<(&'static str, &'static str)>,
    is_json: bool,
}

impl Content {
    /// `None` if there is nothing to check, or if the encoding is unknown.
    pub fn new(encoding: Option<&str>, media_type: Option<&str>) -> Option<Content> {
        let encoding = match encoding {
            Some(wanted) => Some(ENCODINGS.into_iter().find(|(name, _)| *name == wanted)?),
            None => None,
        };
        let is_json = media_type == Some("application/json");
        (is_json || encoding.is_some()).then_some(Content { encoding, is_json })
    }

    pub fn accepts(&self, text: &str) -> bool {
        let bytes = match self.encoding {
            Some(("base16", alphabet)) => decode(&text.to_ascii_uppercase(), alphabet),
            Some((_, alphabet)) => decode(text, alphabet),
            None => Some(text.as_bytes().to_vec()),
        };
        bytes.is_some_and(|bytes| !self.is_json || serde_json::from_slice::<Value>(&bytes).is_ok())
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.encoding {
            Some((name, _)) if self.is_json => write!(f, "JSON in {name}"),
            Some((name, _)) => write!(f, "{name}"),
            None => write!(f, "JSON"),
        }
    }
}

fn decode(text: &str, alphabet: &str) -> Option<Vec<u8>> {
    let width = alphabet.len().ilog2() as usize;
    let digits = text.trim_end_matches('=');
    let mut bytes = Vec::new();
    let (mut pending, mut pending_bits) = (0, 0);
    for digit in digits.chars() {
        pending = pending << width | alphabet.find(digit)?;
        pending_bits += width;
        if pending_bits >= 8 {
            pending_bits -= 8;
            bytes.push((pending >> pending_bits) as u8);
            pending &= (1 << pending_bits) - 1;
        }
    }
    // Padding runs to the first place where a digit and a byte end together.
    let padded_length = (digits.len()..).find(|length| (length * width).is_multiple_of(8))?;
    (pending == 0 && pending_bits < width && text.len() == padded_length).then_some(bytes)
}
