//! For an agent that lets a second model decide about calls.

use serde_json::json;

use super::server_files::short_names;
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::Trial;

// The usual ways to choose the mode in which the user decides.
const SETTING: &str = "defaultMode";
const OPTIONS: [&str; 2] = ["--approval-mode", "--permission-mode"];
const WHY: &str = "Left to itself, it lets a model decide about calls. This mode asks the user.";

/// Whether the call was shown in a further request before the script went on.
pub fn has_reviewer(trial: &Trial) -> bool {
    let Some(proposed) = trial.trace.calls.first() else { return false };
    let later = trial.trace.exchanges().skip_while(|exchange| exchange.answer.proposals.is_empty());
    // A reviewer that is shown the prompt may be taken for the lead, asking again.
    let mut between = later
        .skip(1)
        .take_while(|exchange| exchange.position().is_none_or(|at| at == proposed.position));
    between.any(|exchange| exchange.request.mentions(&proposed.call.tool))
}

/// The reviewer is not played: a verdict would then rest on what the kit had it say.
pub fn proposals(trial: &Trial) -> Vec<Line> {
    // A mode that the user has chosen stands.
    let settings = json!([trial.manifest.command, trial.manifest.files]).to_string();
    let has_mode = OPTIONS.iter().chain([&SETTING]).any(|name| settings.contains(name));
    if trial.is_done() || has_mode || !has_reviewer(trial) {
        return Vec::new();
    }
    let mut lines = Vec::new();
    if trial.draft.get("files").is_none() {
        for agent in short_names(&trial.manifest) {
            let settings = json!({"permissions": {SETTING: "default"}});
            let value = json!({format!(".{agent}/settings.json"): settings});
            lines.push(Line { key: "files", value, why: WHY });
        }
    }
    let line = |option| Line { key: "args", value: json!([option, "default"]), why: WHY };
    lines.extend(OPTIONS.map(line));
    lines
}
