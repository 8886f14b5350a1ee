//! What a scalar means: null, a boolean, a number or text. `serde_yaml` decides.

use serde_yaml::Value;

use super::error::Fault;
use super::tree::{Content, Literal};
use tableread_base::text::excerpt;

const CORE_TAG: &str = "tag:yaml.org,2002:";

/// `is_plain` if it has no quotes and is no block.
pub fn resolve(text: String, tag: Option<&str>, is_plain: bool) -> Result<Content, Fault> {
    match tag.map(|tag| tag.strip_prefix(CORE_TAG)) {
        None if is_plain && text.is_empty() => Ok(Content::Null),
        None if is_plain && may_be_literal(&text) => ask("", text).map_err(|text| {
            Fault::new(
                format!("the number `{}` is too long", excerpt(&text, 60)),
                "put quotes around it",
            )
        }),
        Some(Some(kind @ ("null" | "bool" | "int" | "float"))) => {
            let content =
                if may_be_literal(&text) { ask(&format!("!!{kind}"), text) } else { Err(text) };
            content.map_err(|text| {
                let cause = format!("`{}` is not a valid `!!{kind}`", excerpt(&text, 60));
                Fault::new(cause, "change the value, or remove the tag")
            })
        }
        _ => Ok(Content::Text(text)),
    }
}

/// True of every null, boolean and number, and only of words that need no quotes inside brackets.
fn may_be_literal(text: &str) -> bool {
    let is_numeric = text
        .starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    is_numeric || ["~", "null", "true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Gives the word back if `serde_yaml` refuses it.
fn ask(tag: &str, word: String) -> Result<Content, String> {
    // Outside brackets, `-` would be a list and `---` a document.
    let Ok([value]) = serde_yaml::from_str::<[Value; 1]>(&format!("[{tag} {word}]")) else {
        return Err(word);
    };
    let literal = match value {
        Value::Null => return Ok(Content::Null),
        Value::Bool(flag) => Literal::Bool(flag),
        Value::Number(number) => Literal::number(number.as_u64(), number.as_i64(), number.as_f64()),
        _ => return Ok(Content::Text(word)),
    };
    Ok(Content::Literal(literal, word))
}
