//! The model list.

use serde_json::{Value, json};

use crate::fault::CONTEXT_WINDOW;

pub fn model(name: &str) -> Value {
    json!({
        "name": format!("models/{name}"),
        "version": "001",
        "displayName": name,
        "inputTokenLimit": CONTEXT_WINDOW,
        "outputTokenLimit": 65_536,
        "supportedGenerationMethods": ["generateContent", "countTokens"],
    })
}

pub fn model_list(name: &str) -> Value {
    json!({"models": [model(name)]})
}
