//! URI references, after RFC 3986.

use std::net::Ipv6Addr;

#[derive(Clone, Copy, PartialEq)]
pub enum Alphabet {
    Ascii,
    /// That of IRIs, RFC 3987.
    Unicode,
}

struct Parts<'a> {
    scheme: Option<&'a str>,
    authority: Option<&'a str>,
    path: &'a str,
    query: Option<&'a str>,
}

impl<'a> Parts<'a> {
    /// `address` has no fragment.
    fn of(address: &'a str) -> Self {
        let (rest, query) = match address.split_once('?') {
            Some((rest, query)) => (rest, Some(query)),
            None => (address, None),
        };
        let (scheme, rest) = match rest.split_once(':') {
            Some((scheme, rest)) if !scheme.contains('/') => (Some(scheme), rest),
            _ => (None, rest),
        };
        let Some(rest) = rest.strip_prefix("//") else {
            return Parts { scheme, authority: None, path: rest, query };
        };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Parts { scheme, authority: Some(authority), path, query }
    }
}

pub fn split_fragment(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}

/// The absolute form of `address`. Neither argument has a fragment.
pub fn resolve(base: &str, address: &str) -> String {
    let base = Parts::of(base);
    let mut target = Parts::of(address);
    let mut path = target.path.to_owned();
    if target.scheme.is_none() && target.authority.is_none() {
        target.authority = base.authority;
        if path.is_empty() {
            path = base.path.to_owned();
            target.query = target.query.or(base.query);
        } else if !path.starts_with('/') {
            let folder = match base.path.rfind('/') {
                Some(slash) => &base.path[..=slash],
                None if base.authority.is_some() => "/",
                None => "",
            };
            path.insert_str(0, folder);
        }
    }
    let mut uri = target.scheme.or(base.scheme).unwrap_or_default().to_ascii_lowercase() + ":";
    if let Some(authority) = target.authority {
        uri += &format!("//{}", authority.to_ascii_lowercase());
    }
    uri += &without_dot_segments(&path);
    if let Some(query) = target.query {
        uri += &format!("?{query}");
    }
    uri
}

fn without_dot_segments(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            ".." if kept.len() > 1 => drop(kept.pop()),
            "." | ".." => {}
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    kept.join("/")
}

pub fn percent_decoded(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        bytes.push(leading_byte(piece)?);
        bytes.extend(&piece.as_bytes()[2..]);
    }
    String::from_utf8(bytes).ok()
}

/// Whether two hexadecimal digits follow every `%`.
pub fn has_whole_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|piece| leading_byte(piece).is_some())
}

fn leading_byte(text: &str) -> Option<u8> {
    let mut digits = text.chars().map(|c| c.to_digit(16));
    Some((digits.next()?? * 16 + digits.next()??) as u8)
}

pub fn is_absolute(text: &str, alphabet: Alphabet) -> bool {
    is_reference(text, alphabet) && Parts::of(split_fragment(text).0).scheme.is_some()
}

pub fn is_reference(text: &str, alphabet: Alphabet) -> bool {
    let (address, fragment) = split_fragment(text);
    let parts = Parts::of(address);
    let query = parts.query.unwrap_or_default();
    let query = query.replace(|c| alphabet == Alphabet::Unicode && is_private_use(c), "x");
    parts.scheme.is_none_or(is_scheme)
        && parts.authority.is_none_or(|authority| is_authority(authority, alphabet))
        && is_made_of(parts.path, ":@/", alphabet)
        && is_made_of(&query, ":@/?", alphabet)
        && is_made_of(fragment, ":@/?", alphabet)
}

fn is_scheme(scheme: &str) -> bool {
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_authority(authority: &str, alphabet: Alphabet) -> bool {
    let (user, address) = authority.split_once('@').unwrap_or(("", authority));
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => (host, port),
        _ => (address, ""),
    };
    let is_host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(literal) => literal.parse::<Ipv6Addr>().is_ok() || is_future_address(literal),
        None => is_made_of(host, "", alphabet),
    };
    is_host && is_made_of(user, ":", alphabet) && port.chars().all(|c| c.is_ascii_digit())
}

fn is_future_address(literal: &str) -> bool {
    let parts = literal.strip_prefix(['v', 'V']).and_then(|rest| rest.split_once('.'));
    let Some((version, address)) = parts else { return false };
    !version.is_empty()
        && version.chars().all(|c| c.is_ascii_hexdigit())
        && !address.is_empty()
        && !address.contains('%')
        && is_made_of(address, ":", Alphabet::Ascii)
}

fn is_made_of(text: &str, delimiters: &str, alphabet: Alphabet) -> bool {
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric()
            || "-._~!$&'()*+,;=%".contains(c)
            || delimiters.contains(c)
            || alphabet == Alphabet::Unicode && c >= '\u{a0}' && !is_private_use(c)
    };
    text.chars().all(is_allowed) && has_whole_escapes(text)
}

fn is_private_use(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}
