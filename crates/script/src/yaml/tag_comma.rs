//! Puts a space between a tag and a comma, as in `[!urgent, x]`, on which libyaml-safer 0.3 panics.

use libyaml_safer::{Encoding, Scanner, TokenData};

use super::reader::MAX_DEPTH;

/// The text with the same meaning and lines, in which no comma touches a tag.
pub fn separate(text: String) -> String {
    let suspects = suspects(&text);
    if suspects.is_empty() {
        return text;
    }
    // A space before a comma means something only in a scalar, so those commas go without.
    // In this trial, a `:` before the new space must not make a key of a scalar.
    let mut trial = spaced(&text, &suspects).into_bytes();
    for (moved, offset) in suspects.iter().enumerate() {
        if trial[offset + moved - 1] == b':' {
            trial[offset + moved - 1] = b'x';
        }
    }
    let mut scanner = Scanner::new();
    scanner.set_encoding(Encoding::Utf8);
    scanner.set_input(trial.as_slice());
    let mut outside_scalars = Vec::new();
    let mut next = 0;
    let mut open = 0_usize;
    for token in scanner {
        let Ok(token) = token else { break };
        match token.data {
            TokenData::FlowSequenceStart | TokenData::FlowMappingStart => open += 1,
            TokenData::FlowSequenceEnd | TokenData::FlowMappingEnd => open = open.saturating_sub(1),
            _ => {}
        }
        // Scanning takes time quadratic in the open brackets, and the reader will stop here too.
        if open > MAX_DEPTH {
            break;
        }
        if matches!(token.data, TokenData::Scalar { .. }) {
            // Each earlier space has moved this one on by a byte.
            while next < suspects.len() && suspects[next] + next <= token.end_mark.index as usize {
                if suspects[next] + next < token.start_mark.index as usize {
                    outside_scalars.push(suspects[next]);
                }
                next += 1;
            }
        }
    }
    outside_scalars.extend(&suspects[next..]);
    spaced(&text, &outside_scalars)
}

/// The offsets of the commas that may end a `!tag` or a `!<tag>`. That includes the one in
/// `!<a!b,c>`, so such a tag is refused.
fn suspects(text: &str) -> Vec<usize> {
    let mut commas = Vec::new();
    let (mut in_short_tag, mut in_long_tag, mut previous) = (false, false, b' ');
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'!' => in_short_tag = true,
            b'<' if previous == b'!' => (in_short_tag, in_long_tag) = (false, true),
            b',' => {
                if in_short_tag || (in_long_tag && previous == b'>') {
                    commas.push(offset);
                }
                in_short_tag = false;
            }
            b' ' | b'\n' => (in_short_tag, in_long_tag) = (false, false),
            _ => {
                in_short_tag &=
                    byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$.%~*'()".contains(&byte)
            }
        }
        previous = byte;
    }
    commas
}

fn spaced(text: &str, offsets: &[usize]) -> String {
    let mut spaced = String::with_capacity(text.len() + offsets.len());
    let mut start = 0;
    for &offset in offsets {
        spaced.push_str(&text[start..offset]);
        spaced.push(' ');
        start = offset;
    }
    spaced + &text[start..]
}
