//! A text as the parser's events, each with its line.
//!
//! The parser is a port of libyaml, which `serde_yaml` reads with, so both accept the same texts.

use std::fmt::Write;
use std::io::Cursor;

use libyaml_safer::{Encoding, Error, EventData, Mark, Parser, ScalarStyle};

use super::tag_comma;
use super::tree::Line;

const BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
/// Ends a last line that has no break, since libyaml-safer 0.3 panics if a text ends inside a block
/// scalar or an escape. Unlike `\n` it is never folded, so a scalar can be rid of it again.
const ADDED_BREAK: char = '\u{2029}';

/// Text that is not YAML.
pub struct Malformed {
    pub line: Line,
    /// In libyaml's words.
    pub message: String,
}

pub struct Events {
    parser: Parser<Cursor<String>>,
    /// Of the parser's input, in bytes.
    length: u64,
    /// The characters on the last line. Unless there are none, `ADDED_BREAK` follows them.
    last_line: u64,
}

impl Events {
    pub fn new(text: &str) -> Self {
        let mut input = text.to_owned();
        let last_line = text.rsplit(BREAKS).next().unwrap_or_default().chars().count() as u64;
        if last_line > 0 {
            input.push(ADDED_BREAK);
        }
        let input = tag_comma::separate(input);
        let length = input.len() as u64;
        let mut parser = Parser::new();
        parser.set_encoding(Encoding::Utf8);
        parser.set_input(Cursor::new(input));
        Self { parser, length, last_line }
    }

    pub fn next(&mut self) -> Result<(EventData, Line), Malformed> {
        let mut event = self.parser.parse().map_err(|error| self.describe(&error))?;
        if let EventData::Scalar {
            value, style: ScalarStyle::Literal | ScalarStyle::Folded, ..
        } = &mut event.data
            && self.follows_added_break(event.end_mark)
            && value.ends_with(ADDED_BREAK)
        {
            value.pop();
        }
        Ok((event.data, line(event.start_mark)))
    }

    fn follows_added_break(&self, mark: Mark) -> bool {
        self.last_line > 0 && mark.index == self.length
    }

    fn describe(&self, error: &Error) -> Malformed {
        let mut at = error.problem_mark().unwrap_or_default();
        // An open quote runs to the end of the text, and the added break is no part of that.
        if self.follows_added_break(at) && error.problem() == "found unexpected end of stream" {
            (at.line, at.column) = (at.line - 1, self.last_line);
        }
        let mut message = format!("{}{}", error.problem(), position(at));
        if let (Some(context), Some(start)) = (error.context(), error.context_mark()) {
            let start = if start.index == at.index { String::new() } else { position(start) };
            write!(message, ", {context}{start}").expect("a String takes every write");
        }
        Malformed { line: line(at), message }
    }
}

fn line(mark: Mark) -> Line {
    mark.line as Line + 1
}

fn position(mark: Mark) -> String {
    if mark.index == 0 { String::new() } else { format!(" at {mark}") }
}
