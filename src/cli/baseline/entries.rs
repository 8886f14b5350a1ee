//! Changes entries of a manifest's `expected_failures`, and leaves every other line as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Map, Value};
use tableread_script::yaml::Source;

use crate::cli::new_manifest::inline;

pub const KEY: &str = "expected_failures";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// By scenario. `None` removes its entry.
pub type Changes = BTreeMap<String, Option<Value>>;

/// A manifest's text, each line with its ending.
struct Lines {
    lines: Vec<String>,
    ending: &'static str,
}

/// `None` unless the new text reads as the old one with just these changes. That fails for a file
/// in JSON's style, say, or an entry that another refers to.
pub fn changed(text: &str, changes: &Changes) -> Option<String> {
    let (other_keys, mut entries) = read(text)?;
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let mut lines = Lines::of(&text[mark.len()..]);
    for (scenario, entry) in changes {
        if entries.get(scenario) == entry.as_ref() {
            continue;
        }
        lines.set(scenario, entry.as_ref())?;
        match entry {
            Some(entry) => entries.insert(scenario.clone(), entry.clone()),
            None => entries.remove(scenario),
        };
    }
    let text = format!("{mark}{}", lines.lines.concat());
    (read(&text)? == (other_keys, entries)).then_some(text)
}

/// A manifest's other keys, and its entries.
pub fn read(text: &str) -> Option<(Map<String, Value>, Map<String, Value>)> {
    let mut keys: Map<String, Value> = Source::new("", text).parse().ok()?;
    let entries = keys.remove(KEY).unwrap_or_default();
    Some((keys, entries.as_object().cloned().unwrap_or_default()))
}

impl Lines {
    fn of(text: &str) -> Self {
        let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { lines: text.split_inclusive('\n').map(str::to_owned).collect(), ending }
    }

    fn set(&mut self, scenario: &str, entry: Option<&Value>) -> Option<()> {
        if let Some(last) = self.lines.last_mut().filter(|last| !last.ends_with('\n')) {
            *last += self.ending;
        }
        self.open_block()?;
        let block = self.span(self.line_of(&[KEY])?);
        let first = self.lines[block.start + 1..block.end].iter().find(|line| has_content(line));
        let indent = first.map_or(2, |line| indent_of(line));
        let old = self.line_of(&[KEY, scenario]).map_or(block.end..block.end, |at| self.span(at));
        let mut new = self.comments_in(old.clone(), indent);
        new.extend(entry.map(|entry| self.entry_line(scenario, entry, indent)));
        self.lines.splice(old, new);
        // A key with nothing below it is no map.
        if self.span(block.start).len() == 1 {
            let comments = self.comments_in(block.start..block.start + 1, 0);
            self.lines.splice(block.start..=block.start, comments);
        }
        Some(())
    }

    /// Gives the key a line of its own, with each entry below it.
    fn open_block(&mut self) -> Option<()> {
        let head = format!("{KEY}:{}", self.ending);
        let Some(at) = self.line_of(&[KEY]) else {
            self.lines.push(head);
            return Some(());
        };
        let rest = self.lines[at].strip_prefix(KEY)?.trim_start().strip_prefix(':')?;
        if !has_content(rest) {
            return Some(());
        }
        let (old, (_, entries)) = (self.span(at), read(&self.lines.concat())?);
        let mut new = self.comments_in(old.clone(), 0);
        new.push(head);
        new.extend(entries.iter().map(|(scenario, entry)| self.entry_line(scenario, entry, 2)));
        self.lines.splice(old, new);
        Some(())
    }

    fn entry_line(&self, scenario: &str, entry: &Value, indent: usize) -> String {
        format!("{:indent$}{}: {}{}", "", inline(&scenario.into()), inline(entry), self.ending)
    }

    /// The line of the last of these keys, each of which lies within the one before.
    fn line_of(&self, keys: &[&str]) -> Option<usize> {
        let (mut within, mut found) = (0..self.lines.len(), None);
        for key in keys {
            let first = self.lines[within.clone()].iter().find(|line| has_content(line))?;
            let at = within.find(|&at| {
                let line = &self.lines[at];
                indent_of(line) == indent_of(first) && starts_with_key(line, key)
            })?;
            (within, found) = (at + 1..self.span(at).end, Some(at));
        }
        found
    }

    /// A key's line and those of its value, without the comments that follow.
    fn span(&self, start: usize) -> Range<usize> {
        let (indent, mut end) = (indent_of(&self.lines[start]), start + 1);
        for (at, line) in self.lines.iter().enumerate().skip(start + 1) {
            let is_within = indent_of(line) > indent || line.trim_start().starts_with(['}', ']']);
            match (has_content(line), is_within) {
                (true, true) => end = at + 1,
                (true, false) => break,
                (false, _) => {}
            }
        }
        start..end
    }

    /// Each on a line of its own. A `#` starts one if the file means the same without what follows.
    fn comments_in(&self, lines: Range<usize>, indent: usize) -> Vec<String> {
        let mut comments = Vec::new();
        for at in lines {
            let line = &self.lines[at];
            let starts_comment = |&start: &usize| {
                let mut cut = self.lines.clone();
                cut[at] = format!("{}{}", &line[..start], self.ending);
                read(&cut.concat()) == read(&self.lines.concat())
            };
            let start = line.match_indices('#').map(|(start, _)| start).find(starts_comment);
            comments.extend(start.map(|start| format!("{:indent$}{}", "", &line[start..])));
        }
        comments
    }
}

fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn starts_with_key(line: &str, key: &str) -> bool {
    ["", "\"", "'"].iter().any(|quote| {
        let rest = line.trim_start().strip_prefix(&format!("{quote}{key}{quote}"));
        rest.is_some_and(|rest| rest.trim_start().starts_with(':'))
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("name: n", "name: n\nexpected_failures:\n  a: new\n")]
    #[case("\u{feff}name: n\r\n", "\u{feff}name: n\r\nexpected_failures:\r\n  a: new\r\n")]
    #[case(
        "expected_failures: # 1\n    # 2\n    'a': # 3\n      reason: 'x # y'\n    b: old\n\n# 4\nname: n\n",
        "expected_failures: # 1\n    # 2\n    # 3\n    a: new\n\n# 4\nname: n\n"
    )]
    #[case(
        "expected_failures: {b: old, c: other} # 1\nname: n\n",
        "# 1\nexpected_failures:\n  c: other\n  a: new\nname: n\n"
    )]
    #[case(
        "expected_failures:\n  ab:   other\n  b: >\n    a: old\n",
        "expected_failures:\n  ab:   other\n  a: new\n"
    )]
    fn only_the_entries_change(#[case] old: &str, #[case] new: &str) {
        let changes = Changes::from([("a".into(), Some(json!("new"))), ("b".into(), None)]);
        assert_eq!(changed(old, &changes).as_deref(), Some(new));
    }

    #[test]
    fn the_key_goes_with_its_last_entry() {
        let old = "name: n\nexpected_failures: # 1\n  a: old # 2\n";
        let new = changed(old, &Changes::from([("a".into(), None)]));
        assert_eq!(new.as_deref(), Some("name: n\n# 1\n  # 2\n"));
    }

    #[rstest]
    #[case("{name: n}")]
    #[case("expected_failures:\n  a: &shared old\n  b: *shared\n")]
    fn a_text_that_would_mean_something_else_is_refused(#[case] old: &str) {
        assert_eq!(changed(old, &Changes::from([("a".into(), Some(json!("new")))])), None);
    }
}
