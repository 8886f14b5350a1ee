//! Writes a tree as the built-in scenarios are written: a line for each turn, step and check.

use std::fmt::Write;

use super::tree::{Content, Node};
use tableread_base::text::printable;

const WIDTH: usize = 100;

/// Maps are opened up down to their lists, unless they fit on a line.
pub fn block(entries: &[(&str, &Node)], indent: usize) -> String {
    let (mut text, margin) = (String::new(), " ".repeat(indent));
    for (key, node) in entries {
        let (key, line) = (scalar(key), flow(node));
        let is_short = indent + key.len() + line.len() < WIDTH;
        text += &match &node.content {
            Content::List(items) if items.len() > 1 && (!is_short || has_map(items)) => {
                let lines = items.iter().map(|item| format!("{margin}  - {}\n", flow(item)));
                format!("{margin}{key}:\n{}", lines.collect::<String>())
            }
            Content::Map(inner) if !is_short && !inner.is_empty() => {
                let inner = Vec::from_iter(inner.iter().map(|(key, node)| (key.as_str(), node)));
                format!("{margin}{key}:\n{}", block(&inner, indent + 2))
            }
            _ => format!("{margin}{key}: {line}\n"),
        };
    }
    text
}

fn has_map(items: &[Node]) -> bool {
    items.iter().any(|item| matches!(item.content, Content::Map(_)))
}

pub fn flow(node: &Node) -> String {
    match &node.content {
        Content::Null => "null".to_owned(),
        Content::Text(text) => scalar(text),
        Content::Literal(_, spelling) => spelling.clone(),
        Content::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Content::Map(entries) => {
            let entries = entries.iter().map(|(key, node)| scalar(key) + ": " + &flow(node));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
    }
}

fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|sign| sign.is_ascii_alphanumeric() || " _-./'".contains(sign))
        && serde_yaml::from_str::<serde_yaml::Value>(text).is_ok_and(|read| read.is_string());
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::new();
    for sign in serde_json::Value::from(text).to_string().chars() {
        // JSON may hold these as they are, but YAML takes them for line ends or refuses them.
        let is_special = matches!(sign, '\u{2028}' | '\u{2029}' | '\u{feff}')
            || printable(&sign.to_string()).len() > sign.len_utf8();
        if is_special {
            let _ = write!(quoted, "\\u{:04x}", u32::from(sign));
        } else {
            quoted.push(sign);
        }
    }
    quoted
}
