//! Refuses text that is not one well-formed document, in words that name the cause.

use super::error::FileError;
use super::reader::{self, Stop};
use super::tree::{Content, Node};
use super::{Source, anchors, line_after};

/// Open brackets that call for a trial reading of the text so far.
const SUSPECT_BRACKETS: usize = 1000;

pub fn read(source: &Source) -> Result<Node, FileError> {
    let text = &source.text;
    source.refuse_oversize(text.len())?;
    if let Some((offset, character)) = text.char_indices().find(|&(_, character)| is_forbidden(character)) {
        let cause = format!("YAML does not allow the control character U+{:04X}", u32::from(character));
        let help = "save the file as UTF-8, and write the character as a `\\u` escape inside double quotes";
        return Err(source.error_on(Some(line_after(&text.as_bytes()[..offset])), cause, help));
    }
    // The parser scans a whole document before any limit applies, in time quadratic in its open brackets.
    if let Some(Err(stop @ Stop::Refused { .. })) = suspect_start(text).map(reader::read) {
        return Err(explain(source, stop));
    }
    let root = reader::read(text).map_err(|stop| explain(source, stop))?;
    if matches!(root.content, Content::Null) {
        return Err(source.error_on(Some(1), "the file is empty", "write its keys, one `key: value` to a line"));
    }
    if let Some((offset, anchor)) = anchors::first_reused(text) {
        let line = line_after(&text.as_bytes()[..offset]);
        return Err(source.error_on(Some(line), format!("duplicate anchor `{anchor}`"), "give each a name of its own"));
    }
    Ok(root)
}

fn is_forbidden(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
}

/// The text up to where very many brackets are open. They may yet turn out to be inside quotes.
fn suspect_start(text: &str) -> Option<&str> {
    let mut open = 0_usize;
    let end = text.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        open > SUSPECT_BRACKETS
    })?;
    text.get(..end)
}

fn explain(source: &Source, stop: Stop) -> FileError {
    let error = match stop {
        Stop::Refused { fault, line } => return source.error_on(Some(line), fault.cause, fault.help),
        Stop::Malformed(error) => error,
    };
    let line = reader::line_in(&error);
    let message = error.to_string();
    let mut indentation = source.text_of(line).chars().take_while(|&character| " \t-".contains(character));
    let (cause, help) = if indentation.any(|character| character == '\t') {
        ("a tab is used for indentation".to_owned(), "indent with spaces")
    } else if source.text_of(line).starts_with("```") {
        ("this is a Markdown fence".to_owned(), "remove the fences around the YAML")
    } else if [line.saturating_sub(1), line].iter().any(|near| source.text_of(*near).contains(":\u{a0}")) {
        ("a no-break space follows a key, here or on the line above".to_owned(), "type an ordinary space in its place")
    } else if message.starts_with("repetition limit") {
        ("aliases expand to too many nodes".to_owned(), "use fewer aliases inside anchored values")
    } else if message.starts_with("unknown anchor") {
        ("this alias has no anchor".to_owned(), "define `&name` above `*name`; quote text that starts with `*`")
    } else {
        (format!("not valid YAML: {message}"), "check indentation, brackets and quotes; quote text that holds `: `")
    };
    source.error_on(Some(line), cause, help)
}
