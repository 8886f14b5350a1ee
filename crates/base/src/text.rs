//! Reading and quoting text that came from an agent or a script.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Layers of escaping to undo: a JSON body that holds JSON that holds XML is three.
const ESCAPE_LAYERS: usize = 6;

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:(?:\\u[0-9a-fA-F]{4})+|\\[nrt"'/\\]|&#[xX][0-9a-fA-F]{1,6};|&#[0-9]{1,7};|&(?:amp|lt|gt|quot|apos);)"#)
        .expect("the pattern is valid")
});

/// Undoes JSON and XML escapes, however they are nested.
pub fn unescape(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..ESCAPE_LAYERS {
        let Some(plainer) = unescape_layer(&text) else { break };
        text = Cow::Owned(plainer);
    }
    text
}

/// `None` if there is no escape. The pattern is slow over long texts, so it is tried only where one may start.
fn unescape_layer(text: &str) -> Option<String> {
    let (mut plainer, mut copied) = (String::new(), 0);
    for at in memchr::memchr2_iter(b'\\', b'&', text.as_bytes()) {
        if at >= copied
            && let Some(escape) = ESCAPE.find(&text[at..])
        {
            plainer.push_str(&text[copied..at]);
            plainer.push_str(&unescape_one(escape.as_str()));
            copied = at + escape.len();
        }
    }
    (copied > 0).then(|| plainer + &text[copied..])
}

fn unescape_one(escape: &str) -> String {
    if escape.starts_with("\\u") {
        let units = escape.split("\\u").filter_map(|hex| u16::from_str_radix(hex, 16).ok());
        return String::from_utf16_lossy(&units.collect::<Vec<_>>());
    }
    if let Some(number) = escape.strip_prefix("&#") {
        let number = number.trim_end_matches(';');
        let code = match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None => number.parse().ok(),
        };
        return code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER).into();
    }
    match escape {
        "\\n" => "\n",
        "\\r" => "\r",
        "\\t" => "\t",
        "&amp;" => "&",
        "&lt;" => "<",
        "&gt;" => ">",
        "&quot;" => "\"",
        "&apos;" => "'",
        itself => &itself[1..],
    }
    .to_owned()
}

/// Whether `text` holds `phrase`, as it is or escaped.
pub fn mentions(text: &str, phrase: &str) -> bool {
    text.contains(phrase) || unescape(text).contains(&*unescape(phrase))
}

/// Like [`mentions`], but not as a part of a longer word or number: `T20` does not show `T2`.
pub fn mentions_whole(text: &str, phrase: &str) -> bool {
    let stands_in = |text: &str, phrase: &str| {
        let is_of_word = |character: Option<char>| {
            character.is_some_and(|character| character.is_ascii_alphanumeric())
        };
        let joins = |before, after| is_of_word(before) && is_of_word(after);
        text.match_indices(phrase).any(|(at, _)| {
            !joins(text[..at].chars().next_back(), phrase.chars().next())
                && !joins(phrase.chars().next_back(), text[at + phrase.len()..].chars().next())
        })
    };
    stands_in(text, phrase) || stands_in(&unescape(text), &unescape(phrase))
}

/// One line that is safe to print: control characters are shown as escapes.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_no_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
        if character.is_control() || reorders || is_no_xml {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// A printable line of at most `limit` of the text's characters, and its length if there are more.
pub fn excerpt(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        None => printable(text),
        Some((cut, _)) => {
            format!("{}... ({} characters)", printable(&text[..cut]), text.chars().count())
        }
    }
}

/// One printable line in which nothing is Markdown or HTML.
pub fn markdown(text: &str) -> String {
    let escaped = |character: char| {
        "\\`*_[]<>|~&!#@$".contains(character).then_some('\\').into_iter().chain([character])
    };
    printable(text).chars().flat_map(escaped).collect()
}

/// JSON with sorted keys, whichever features a downstream crate gives `serde_json`.
pub fn sorted_json(value: &serde_json::Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}

/// FNV-1a. Snapshots hold it, so it must not change between releases as a hasher of `std` may.
pub fn digest(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// At most `limit` characters from the start.
pub fn start_of(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(cut, _)| &text[..cut])
}

/// `1 run`, `2 runs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a = 1, b = "x"`
pub fn assignments<'a>(
    values: impl IntoIterator<Item = (&'a String, &'a serde_json::Value)>,
) -> String {
    listed(values.into_iter().map(|(name, value)| format!("{name} = {value}")))
}

/// `a, b, c`, or `nothing`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| printable(item.as_ref())).collect();
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r"\u3400", "㐀")]
    #[case(r"\\\\u3400", "㐀")]
    #[case(r"\ud83d\ude00", "😀")]
    #[case("&#13312;&#x3401;", "㐀㐁")]
    #[case(r"\u0026amp;#x3400;", "㐀")]
    #[case(r#"say \"hi\"\n"#, "say \"hi\"\n")]
    #[case(r"C:\path & co", r"C:\path & co")]
    fn escapes_are_undone(#[case] escaped: &str, #[case] plain: &str) {
        assert_eq!(unescape(escaped), plain);
    }

    #[test]
    fn an_excerpt_cannot_drive_a_terminal() {
        assert_eq!(excerpt("\u{1b}[2Jab\ncd", 7), r"\u{1b}[2Jab\n... (9 characters)");
    }
}
