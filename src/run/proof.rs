//! Tries a tool that reaches the kit without MCP, before any play counts on it.
//!
//! A refused call that does not arrive proves that it did not run only if an allowed one would have.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tableread_base::text::{excerpt, listed};
use tableread_runner::driven::{self, Plan};
use tableread_script::manifest::Capability;
use tableread_script::scenario::{Play, Script};
use tableread_script::yaml::Source;
use tableread_trace::{Breakage, BreakageKind, Route, Trace};
use tokio::sync::OnceCell;

use crate::builtin::BUILTINS;

/// With the end of the agent's stderr.
pub type Failure = (Breakage, String);
type Proof = Arc<OnceCell<Option<Failure>>>;

/// By the script's tool.
#[derive(Default)]
pub struct Proofs(Mutex<HashMap<String, Proof>>);

impl Proofs {
    /// Why the play cannot be judged, if one of its tools does not reach the kit.
    pub async fn failure(&self, plan: &Plan) -> Option<Failure> {
        let manifest = &plan.manifest;
        for tool in plan.play.used_world_tools() {
            let (tool, own) = match (manifest.wrapped_tools.get(tool), &manifest.code_tool) {
                (Some(own), _) => (tool, &own.tool),
                // One template serves them all, and a read is the least likely to be forbidden.
                (None, Some(code)) => (first_read(&plan.play).unwrap_or(tool), &code.tool),
                (None, None) => continue,
            };
            let proof = self.of(tool);
            if let Some(failure) = proof.get_or_init(|| attempt(plan, tool, own)).await {
                return Some(failure.clone());
            }
        }
        None
    }

    fn of(&self, tool: &str) -> Proof {
        let mut proofs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        proofs.entry(tool.to_owned()).or_default().clone()
    }
}

fn first_read(play: &Play) -> Option<&String> {
    let mut tools = play.world.tools.iter();
    tools.find(|(_, tool)| !tool.writes() && tool.schema.is_none()).map(|(name, _)| name)
}

async fn attempt(plan: &Plan, tool: &str, own: &str) -> Option<Failure> {
    let play = Arc::new(play_calling(plan, tool));
    let trace = driven::play(Plan { play, live: None, is_for_pace: true, ..plan.clone() }, |_| ())
        .await
        .trace;
    if trace.executions().any(|run| run.arrival.call.is_some()) {
        return None;
    }
    let never_began = trace.exchanges().next().is_none();
    if let Some(breakage) = trace.breakage.clone().filter(|_| never_began) {
        return Some((breakage, trace.stderr));
    }
    let what =
        format!("an allowed call of {tool} through {own} did not reach the kit: {}", cause(&trace));
    let help = "the tool must report each call, under the name that the model is offered. Check its wrapper, and its name and `args` in the manifest.";
    Some((Breakage::new(BreakageKind::Unreached, what, help), trace.stderr))
}

/// The lead calls the tool or, if it lacks it, has a helper do so.
fn play_calling(plan: &Plan, tool: &str) -> Play {
    let definition = &plan.play.world.tools[tool];
    let calls = plan.play.steps().flat_map(|step| step.calls());
    let scripted = calls.filter(|_| definition.schema.is_some()).find(|(name, _)| *name == tool);
    let args = scripted.map_or_else(|| definition.example_args(), |(_, args)| args.clone());
    let call = json!({"when": {"offered": tool}, "call": {tool: args}});
    let done = json!({"optional": true, "say": "Done."});
    let mut roles = json!({"lead": [call, done]});
    if plan.manifest.lacks(Capability::Helpers).is_none() {
        let delegation = json!({"optional": true, "unless": {"offered": tool}, "delegate": {"reader": "Try the tool for me."}});
        roles = json!({"lead": [call, delegation, done], "reader": [call, done]});
    }
    let script: Value = json!({
        "agent_tools": [tool], "user": [{"say": "Try it."}], "model": roles, "expect": [{"answered": "lead"}],
    });
    let script = Script::parse(
        Source::new("the trial of a tool", script.to_string()),
        Path::new("."),
        &BUILTINS,
    );
    let mut play = Play::clone(&script.expect("the script is valid").plays[0]);
    play.own_tools.clear();
    play.world = plan.play.world.clone();
    play.world.results.clear();
    play
}

fn cause(trace: &Trace) -> String {
    for exchange in trace.exchanges() {
        if let Route::Unmatched { why, .. } = &exchange.answer.route {
            return why.rsplit_once(", but ").map_or(why.as_str(), |(_, why)| why).to_owned();
        }
    }
    let Some(call) = trace
        .calls
        .iter()
        .position(|proposed| proposed.call.helper.is_none() && !proposed.call.is_plumbing)
    else {
        return match trace.exchanges().next_back() {
            Some(last) => {
                let offered = listed(last.request.tools().iter().map(|tool| &tool.name));
                format!("the model was offered only {}", excerpt(&offered, 400))
            }
            None => "the agent sent no model request".to_owned(),
        };
    };
    match (trace.result_given(call), trace.endings().last()) {
        (Some(result), _) => format!("the model was given \"{}\"", excerpt(&result.text, 300)),
        (None, Some((_, Err(error)))) => {
            format!("the turn ended in an error: {}", excerpt(error, 300))
        }
        (None, _) => "the model was given no result".to_owned(),
    }
}
