//! A Responses request as it is sent. Unknown fields are ignored.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::tools::Tool;
use crate::content::Content;

#[derive(Deserialize)]
#[serde(expecting = "a request object")]
pub struct Request<'a> {
    pub model: Option<String>,
    pub instructions: Option<String>,
    /// The user's text, or a list of items.
    #[serde(borrow)]
    pub input: Option<Content<'a>>,
    pub previous_response_id: Option<String>,
    /// A history kept by the Conversations API, which is not served.
    pub conversation: Option<IgnoredAny>,
    /// A stored prompt, which may supply the model and the input.
    pub prompt: Option<IgnoredAny>,
    pub tools: Option<Vec<Tool>>,
    #[serde(default)]
    pub tool_choice: Value,
    pub text: Option<Text>,
    pub reasoning: Option<Reasoning>,
    pub max_output_tokens: Option<i64>,
    pub store: Option<bool>,
    pub stream: Option<bool>,
}

#[derive(Deserialize)]
pub struct Text {
    pub format: Option<Format>,
}

#[derive(Deserialize)]
pub struct Format {
    pub r#type: String,
    pub name: Option<String>,
    #[serde(default)]
    pub schema: Value,
    pub strict: Option<bool>,
}

#[derive(Deserialize)]
pub struct Reasoning {
    pub effort: Option<String>,
    pub summary: Option<String>,
}

impl Reasoning {
    pub fn is_on(&self) -> bool {
        self.effort.as_ref().map_or(self.summary.is_some(), |effort| effort != "none")
    }
}
