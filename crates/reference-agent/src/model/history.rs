//! A conversation, free of any vendor's format.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A tool as the model sees it.
#[derive(Clone)]
pub struct Offer {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
}

/// What the user or an asker says.
#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    pub attachments: Vec<Attachment>,
}

/// An image, a sound or a file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attachment {
    /// Empty unless it is a file.
    pub name: String,
    pub mime: String,
    pub base64: String,
}

impl Attachment {
    pub fn is_image(&self) -> bool {
        self.mime.starts_with("image/")
    }

    pub fn is_pdf(&self) -> bool {
        self.mime == "application/pdf"
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime, self.base64)
    }

    /// What the model is told in its place, where the API takes no such type.
    pub fn apology(&self) -> String {
        format!("[An attachment of the type {} cannot be shown to you.]", self.mime)
    }
}

/// A tool call that the model proposes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub input: Map<String, Value>,
    /// The arguments as they came, if they were not a JSON object. Then `input` is empty and the call must not run.
    pub malformed: Option<Value>,
    /// Those of its result. They stay apart from the text, which may be cut, marked or replaced.
    pub attachments: RefCell<Vec<Attachment>>,
}

impl Call {
    /// `arguments` is an object, or the JSON text of one.
    pub fn new(id: &str, name: &str, arguments: &Value) -> Self {
        let input = match arguments {
            // That is how some services stream a call without arguments.
            Value::String(text) if text.is_empty() => Some(Map::new()),
            Value::String(text) => serde_json::from_str(text).ok(),
            other => other.as_object().cloned(),
        };
        Self {
            id: id.into(),
            name: name.into(),
            malformed: input.is_none().then(|| arguments.clone()),
            input: input.unwrap_or_default(),
            attachments: RefCell::default(),
        }
    }
}

/// What the model is told of a call. A failed call is news for the model, not the end of the turn.
pub type ToolResult = Result<String, String>;

pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    pub ending: Ending,
    /// The vendor's own blocks, items or parts. They go back as they came, since some, such as thinking, are signed.
    pub raw: Vec<Value>,
    /// The size of its request, as the service counted it.
    pub input_tokens: u64,
}

pub enum Ending {
    Complete,
    OutOfTokens,
    Refused,
    /// The vendors add reasons from time to time.
    Unknown,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History(pub Vec<Entry>);

#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    User(Message),
    Model(Vec<Value>),
    Results(Vec<(Call, ToolResult)>),
}

impl History {
    pub fn add_user(&mut self, message: Message) {
        self.0.push(Entry::User(message));
    }

    /// Adds a reply together with a stand-in result for each of its calls: the APIs reject either alone.
    pub fn add_step(&mut self, reply: Reply, until_known: &str) -> &mut [(Call, ToolResult)] {
        self.0.push(Entry::Model(reply.raw));
        if !reply.calls.is_empty() {
            self.0.push(Entry::Results(
                reply.calls.into_iter().map(|call| (call, Err(until_known.into()))).collect(),
            ));
        }
        self.open_step()
    }

    /// The calls and results that end the history, if any do.
    pub fn open_step(&mut self) -> &mut [(Call, ToolResult)] {
        match self.0.last_mut() {
            Some(Entry::Results(results)) => results,
            _ => &mut [],
        }
    }

    /// The calls and results of each reply, oldest first.
    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Vec<(Call, ToolResult)>> {
        self.0.iter_mut().filter_map(|entry| match entry {
            Entry::Results(results) => Some(results),
            _ => None,
        })
    }
}
