//! Message content, which the APIs take as a string or as a list of typed blocks.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::json;
use tableread_base::chat::{Message, Part, Speaker};

pub enum Content<'a> {
    Text(String),
    Blocks(Vec<&'a RawValue>),
}

impl Content<'_> {
    pub fn into_texts(self) -> Result<Vec<String>, String> {
        match self {
            Self::Text(text) => Ok(vec![text]),
            Self::Blocks(blocks) => {
                blocks.into_iter().map(|block| Ok(prose(block)?.text)).collect()
            }
        }
    }
}

/// A block that is read only for its text.
pub struct Prose {
    pub text: String,
    pub has_cache_mark: bool,
}

pub fn prose(block: &RawValue) -> Result<Prose, String> {
    #[derive(Deserialize)]
    struct Text<'a> {
        #[serde(borrow)]
        r#type: Cow<'a, str>,
        text: Option<String>,
        cache_control: Option<IgnoredAny>,
    }
    // Nearly every block is text, which this reads in one pass.
    let sent = serde_json::from_str::<Text>(block.get()).ok();
    let has_cache_mark = sent.as_ref().is_some_and(|sent| sent.cache_control.is_some());
    let text = match sent {
        Some(Text { r#type, text: Some(text), .. }) if r#type == "text" => text,
        _ => block_text(&block_type(block)?, block)?,
    };
    Ok(Prose { text, has_cache_mark })
}

/// Joins by `separator`, without copying a text that stands alone.
pub fn join(mut texts: Vec<String>, separator: &str) -> String {
    if texts.len() == 1 { texts.remove(0) } else { texts.join(separator) }
}

pub fn texts(content: Option<Content>) -> Result<Vec<String>, String> {
    content.map_or(Ok(Vec::new()), Content::into_texts)
}

pub fn block_type(block: &RawValue) -> Result<Cow<'_, str>, String> {
    #[derive(Deserialize)]
    #[serde(expecting = "a content block")]
    struct Typed<'a> {
        #[serde(borrow)]
        r#type: Cow<'a, str>,
    }
    Ok(json::piece::<Typed>(block)?.r#type)
}

/// Any block but text is kept as its JSON, because checks search for whatever the model could read.
pub fn block_text(block_type: &str, block: &RawValue) -> Result<String, String> {
    #[derive(Deserialize)]
    struct Text {
        text: String,
    }
    if block_type == "text" { Ok(json::piece::<Text>(block)?.text) } else { json::as_text(block) }
}

/// Adds to the last message if that has the same speaker.
pub fn append(messages: &mut Vec<Message>, speaker: Speaker, parts: Vec<Part>) {
    match messages.last_mut() {
        Some(last) if last.speaker == speaker => last.parts.extend(parts),
        _ => messages.push(Message { speaker, parts }),
    }
}

// An untagged enum would buffer the whole value, and could not hold raw blocks.
impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of content blocks")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Content::Blocks)
    }
}
