//! Host names and email addresses.

use std::net::{Ipv4Addr, Ipv6Addr};

/// RFC 1123.
pub fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

/// RFC 5891 reserves labels like `ab--c` for Punycode. What follows `xn--` is not decoded, since
/// judging it takes the tables of IDNA.
pub fn is_unreserved_hostname(text: &str) -> bool {
    let is_reserved = |label: &str| label.get(2..4) == Some("--") && !label.starts_with("xn");
    is_hostname(text) && !text.split('.').any(is_reserved)
}

/// RFC 5321.
pub fn is_email(text: &str) -> bool {
    let Some((user, domain)) = text.rsplit_once('@') else { return false };
    user.len() <= 64 && (user.split('.').all(is_atom) || is_quoted(user)) && is_domain(domain)
}

fn is_atom(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic() && !"()<>[]:;@\\,\"".contains(c))
}

fn is_quoted(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return false;
    };
    let mut is_escaped = false;
    for c in inside.chars() {
        if !matches!(c, ' '..='~') || c == '"' && !is_escaped {
            return false;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    !is_escaped
}

fn is_domain(text: &str) -> bool {
    let Some(literal) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return is_unreserved_hostname(text);
    };
    match literal.split_once(':') {
        Some((tag, ip)) => tag.eq_ignore_ascii_case("IPv6") && ip.parse::<Ipv6Addr>().is_ok(),
        None => literal.parse::<Ipv4Addr>().is_ok(),
    }
}
