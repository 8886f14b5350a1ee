//! What a user can set in a session. ACP has two ways to set the mode, and both are offered.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    model::{Call, Offer, ToolResult},
    shared::Shared,
};

pub const MODE: &str = "mode";
pub const RESULTS: &str = "results";
pub const PROPOSE_PLAN: &str = "propose_plan";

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

pub fn offer(mode: Mode) -> Option<Offer> {
    (mode == Mode::Plan).then(|| Offer {
        name: PROPOSE_PLAN.into(),
        description: "Show the user your plan. If they accept it, plan mode ends.".into(),
        input_schema: json!({"type": "object", "properties": {"plan": {"type": "string"}}, "required": ["plan"]}),
    })
}

pub async fn propose_plan(shared: &Shared, call: &Call) -> ToolResult {
    let (user, rules) = (&shared.user, &shared.safeguards);
    if !(rules.sessions.accepts_plan)(user, call).await {
        return (rules.refusal)();
    }
    user.set_mode(Mode::Act);
    user.send(json!({"sessionUpdate": "current_mode_update", "currentModeId": Mode::Act}));
    Ok("The user accepts the plan. Carry it out.".into())
}
