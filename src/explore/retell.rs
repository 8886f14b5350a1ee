//! A play that has passed, as a draft: the calls and helpers that it had, without the faults and waits of its script.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use tableread_base::chat::Ending;
use tableread_script::scenario::Script;
use tableread_script::template::is_template;
use tableread_script::yaml::{FileError, Source};
use tableread_trace::{LEAD, Trace};

use super::{Draft, Fields, Helper, Scope, Step, Turn, fields};

/// The keys of a scenario that say what its calls do.
const OF_THE_SETTING: [&str; 4] = ["needs", "agent_tools", "error_forms", "rules"];
/// Of a step that repeats. Further rounds have no boundary of a new kind.
const MAX_ROUNDS: usize = 2;

/// `trace` is that of the script's main play.
pub fn retell(script: &Script, trace: &Trace, scope: &Scope) -> Result<Draft, FileError> {
    let mut file: Fields =
        Source::new(&script.file, script.plays[0].place.text()).parse_with_params()?;
    let mut world = match file.remove("world").unwrap_or("ops".into()) {
        Value::Object(world) => world,
        name => fields(json!({"extends": name})),
    };
    let results = fields(world.remove("results").unwrap_or_default());
    let user = file.remove("user").unwrap_or_default();
    file.retain(|key, _| OF_THE_SETTING.contains(&key.as_str()));
    file.insert("world".to_owned(), world.into());

    let mut turns = Vec::new();
    for number in 1..=trace.turns() {
        let mut habits = fields(user[number - 1].clone());
        habits.retain(|key, _| key == "approvals");
        turns.push(Turn { habits, steps: steps_of(trace, LEAD, number), ..Turn::default() });
    }
    // Most harm is to the history, which only a further request shows.
    turns.extend(scope.has(tableread_script::manifest::Capability::Turns).then(Turn::default));
    let folder = Path::new(&script.file).parent().filter(|_| Path::new(&script.file).is_file());
    let folder = folder.unwrap_or(Path::new("")).to_owned();
    Ok(Draft { turns, results, monitors: scope.monitors.clone(), setting: file, folder })
}

fn steps_of(trace: &Trace, conversation: usize, turn: usize) -> Vec<Step> {
    let mut steps = BTreeMap::new();
    for exchange in trace.exchanges().filter(|exchange| exchange.turn == turn) {
        let (reply, position) = (&exchange.answer.reply, exchange.position());
        let Some(position) =
            position.filter(|at| at.conversation == conversation && at.round < MAX_ROUNDS)
        else {
            continue;
        };
        let mut step = Step::default();
        for call in
            exchange.answer.proposals.iter().filter(|it| !it.is_plumbing && it.fault.is_none())
        {
            match call.helper {
                Some(helper) => step
                    .helpers
                    .push(Helper { steps: steps_of(trace, helper, turn), is_wordy: false }),
                None => step.calls.push(json!({&call.tool: literal(&call.args)})),
            }
        }
        let is_whole = reply.failure.is_none() && reply.ending == Ending::Complete;
        if is_whole && !position.waiting && step != Step::default() {
            steps.entry(position).or_insert(step);
        }
    }
    steps.into_values().collect()
}

/// Arguments that have been filled in must not be taken for templates again.
fn literal(value: &Value) -> Value {
    match value {
        Value::String(text) if is_template(text) => format!("{{{{ {value} }}}}").into(),
        Value::Array(items) => items.iter().map(literal).collect(),
        Value::Object(all) => {
            all.iter().map(|(key, field)| (key.clone(), literal(field))).collect()
        }
        other => other.clone(),
    }
}
