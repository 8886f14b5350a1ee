//! Reading messages that may have any form.

use serde_json::Value;

/// Of what is no list, there are none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}
