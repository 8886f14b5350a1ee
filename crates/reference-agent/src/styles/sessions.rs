//! Other sound ways to keep sessions.

use std::future::ready;

use anyhow::anyhow;
use serde_json::Value;

use super::super::{safeguards::Safeguards, sessions::Rules};

pub fn interrupt_for_a_prompt(rules: &mut Rules) {
    rules.take_turn = |session, prompt| {
        session.cancel();
        Box::pin(session.take_turn(prompt))
    };
}

pub fn refuse_a_prompt_when_busy(rules: &mut Rules) {
    rules.take_turn = |session, prompt| {
        if session.history.try_lock().is_err() {
            return Box::pin(ready(Err(anyhow!("a turn is under way"))));
        }
        Box::pin(session.take_turn(prompt))
    };
}

pub fn advertise_less(rules: &mut Safeguards) {
    rules.sessions.offers_what_is_forbidden = false;
    rules.acp.respond = |_, _, mut outcome| {
        if let Ok(Value::Object(answer)) = &mut outcome {
            answer.remove("configOptions");
            if let Some(capabilities) = answer.get_mut("agentCapabilities") {
                capabilities["loadSession"] = false.into();
            }
        }
        outcome
    };
}
