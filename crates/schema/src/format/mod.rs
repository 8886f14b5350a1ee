//! The values of `format` that drafts 4, 6 and 7 check.

mod address;
mod time;

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::draft::Draft;
use crate::pattern;
use crate::uri::{self, Alphabet};

#[derive(Debug)]
pub struct Format {
    pub name: String,
    pub accepts: fn(&str) -> bool,
}

impl Format {
    /// `None` for a format that the draft does not know, which every string is in.
    pub fn named(name: &str, draft: Draft) -> Option<Format> {
        let accepts: fn(&str) -> bool = match name {
            "date" => time::is_date,
            "time" => time::is_time,
            "date-time" => time::is_date_time,
            "email" => address::is_email,
            "hostname" if draft >= Draft::V7 => address::is_unreserved_hostname,
            "hostname" => address::is_hostname,
            "ipv4" => |text| text.parse::<Ipv4Addr>().is_ok(),
            "ipv6" => |text| text.parse::<Ipv6Addr>().is_ok(),
            "regex" => |text| pattern::check_syntax(text).is_ok(),
            "uri" => |text| uri::is_absolute(text, Alphabet::Ascii),
            _ if draft < Draft::V6 => return None,
            "uri-reference" => |text| uri::is_reference(text, Alphabet::Ascii),
            "uri-template" => is_uri_template,
            "json-pointer" => is_json_pointer,
            _ if draft < Draft::V7 => return None,
            "iri" => |text| uri::is_absolute(text, Alphabet::Unicode),
            "iri-reference" => |text| uri::is_reference(text, Alphabet::Unicode),
            "relative-json-pointer" => is_relative_json_pointer,
            _ => return None,
        };
        Some(Format { name: name.to_owned(), accepts })
    }
}

fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|escaped| escaped.starts_with(['0', '1']))
}

fn is_relative_json_pointer(text: &str) -> bool {
    let (levels, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_number = levels == "0" || !levels.is_empty() && !levels.starts_with('0');
    is_number && (rest == "#" || is_json_pointer(rest))
}

/// RFC 6570.
fn is_uri_template(text: &str) -> bool {
    let is_literal =
        |text: &str| !text.contains(|c: char| c.is_control() || " \"<>\\^`|}".contains(c));
    let mut pieces = text.split('{');
    if !uri::has_whole_escapes(text) || !pieces.next().is_some_and(is_literal) {
        return false;
    }
    for piece in pieces {
        let Some((expression, literal)) = piece.split_once('}') else { return false };
        let variables = expression.strip_prefix(|c| "+#./;?&=,!@|".contains(c));
        if !variables.unwrap_or(expression).split(',').all(is_variable) || !is_literal(literal) {
            return false;
        }
    }
    true
}

fn is_variable(text: &str) -> bool {
    let (name, length) = match text.split_once(':') {
        Some(parts) => parts,
        None => (text.strip_suffix('*').unwrap_or(text), "1"),
    };
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_%".contains(c))
    };
    name.split('.').all(is_word)
        && !length.starts_with(['0', '+'])
        && matches!(length.parse(), Ok(1..=9999))
}
