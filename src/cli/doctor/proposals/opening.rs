//! For an agent that gets no request to the model.

use serde_json::json;
use tableread_trace::BreakageKind;

use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{Trial, ways_to_log_in};

pub fn proposals(trial: &Trial) -> Vec<Line> {
    let mut lines = Vec::new();
    // The kit supplies dummy keys. Any other way may open a browser, or touch the user's account.
    for id in ways_to_log_in(&trial.trace.greeting) {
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
