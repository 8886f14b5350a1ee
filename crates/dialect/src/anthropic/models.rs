//! The model list.

use serde_json::{Value, json};

pub fn model(name: &str) -> Value {
    json!({"type": "model", "id": name, "display_name": name, "lifecycle": "active", "created_at": "2023-11-14T22:13:20Z"})
}

pub fn model_list(name: &str) -> Value {
    json!({"data": [model(name)], "has_more": false, "first_id": name, "last_id": name})
}
