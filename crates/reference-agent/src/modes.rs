//! What a user can set in a session. ACP has two ways to set the mode, and both are offered.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const MODE: &str = "mode";
pub const RESULTS: &str = "results";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Act,
    /// Nothing is changed, by the lead or by a helper.
    Plan,
}

/// Whether the update that ends a call holds its result.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Results {
    #[default]
    Shown,
    Hidden,
}

pub fn state(mode: Mode) -> Value {
    json!({
        "currentModeId": mode,
        "availableModes": [{"id": Mode::Act, "name": "Act"}, {"id": Mode::Plan, "name": "Plan"}],
    })
}

pub fn options(mode: Mode, results: Results) -> Vec<Value> {
    vec![
        json!({
            "id": MODE, "name": "Mode", "category": "mode", "type": "select", "currentValue": mode,
            "options": [{"value": Mode::Act, "name": "Act"}, {"value": Mode::Plan, "name": "Plan"}],
        }),
        json!({
            "id": RESULTS, "name": "Results", "type": "select", "currentValue": results,
            "options": [{"value": Results::Shown, "name": "Shown"}, {"value": Results::Hidden, "name": "Hidden"}],
        }),
    ]
}
