//! For an agent that gets no request to the model.

use serde_json::json;
use tableread_trace::BreakageKind;

use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::Trial;

pub fn proposals(trial: &Trial) -> Vec<Line> {
    let mut lines = Vec::new();
    let methods = trial.trace.greeting["authMethods"].as_array().into_iter().flatten();
    // The kit supplies dummy keys. Any other way may open a browser, or touch the user's account.
    for id in methods.filter_map(|method| method["id"].as_str()) {
        if id.to_lowercase().contains("key") && trial.manifest.authenticate.as_deref() != Some(id) {
            let why = "It does nothing before a log-in.";
            lines.push(Line { key: "authenticate", value: id.into(), why });
        }
    }
    let ending = trial.trace.breakage.as_ref().map(|breakage| breakage.kind);
    let deadlines = trial.manifest.deadlines;
    let has_none = deadlines.start_up.is_none() && deadlines.turn.is_none();
    let is_late = matches!(ending, Some(BreakageKind::Silent | BreakageKind::Hung));
    if is_late && has_none && !trial.has_timeout {
        let value = json!({"start_up": 90, "turn": 60});
        lines.push(Line { key: "deadlines", value, why: "It is slow to start." });
    }
    lines
}
