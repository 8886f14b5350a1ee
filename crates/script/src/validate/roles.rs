//! Validates the `model` section.

use std::collections::HashSet;

use serde_json::json;

use crate::role::{LEAD, Matcher, Role};
use crate::scenario::Play;
use crate::shape::ShortOr;
use crate::step::{Condition, Content, Fault, STEP_VARIABLES, Step};
use crate::yaml::FileError;
use crate::{Place, service, template, wire};

const MAX_ROUNDS: usize = 10_000;
const MAX_COPIES: usize = 1_000;

pub fn validate(play: &Play) -> Result<(), FileError> {
    if play.lead().steps.is_empty() && play.roles.values().all(|role| role.matcher.is_none()) {
        let help = "give the role that talks to the user the name `lead`, and a step such as `- say: Done.`";
        return Err(play.place.join("model").error("the script has no `lead` with steps", help));
    }
    let steps = play.roles.values().flat_map(|role| &role.steps);
    let helpers: HashSet<&String> =
        steps.flat_map(Step::delegations).map(|(role, _)| role).collect();
    for (name, role) in &play.roles {
        if role.steps.is_empty() && name != LEAD {
            return Err(role
                .place
                .error(format!("`{name}` has no steps"), "add one, such as `- say: Done.`"));
        }
        if role.matcher == Some(Matcher::default()) {
            return Err(role.place.error(
                format!("the `match` of `{name}` is empty"),
                "give it `system`, `sees`, `tools`, `model` or `output`",
            ));
        }
        for (index, step) in role.steps.iter().enumerate() {
            validate_step(play, step, &role.place.join(index))?;
        }
    }
    // A control or a path inherits roles that it may have no use for.
    let is_idle = |(name, role): &(&String, &Role)| {
        *name != LEAD && role.matcher.is_none() && !helpers.contains(name)
    };
    match play.roles.iter().find(is_idle).filter(|_| play.name().is_none()) {
        Some((name, role)) => Err(role.place.error(
            format!("no step delegates to `{name}`"),
            format!(
                "add `- delegate: {{{name}: A question.}}`, give the role a `match`, or remove it"
            ),
        )),
        None => Ok(()),
    }
}

fn validate_step(play: &Play, step: &Step, place: &Place) -> Result<(), FileError> {
    validate_content(step, place)?;
    service::validate_step(step, place)?;
    match &step.after {
        Some(ShortOr::Short(role)) => super::role(play, role, &place.join("after"))?,
        Some(ShortOr::Long(steps)) => {
            steps.keys().try_for_each(|role| super::role(play, role, &place.join("after")))?
        }
        None => {}
    }
    super::turn(play, step.turn, &place.join("turn"))?;
    step.repeat
        .iter()
        .try_for_each(|repeat| super::checks::amount(repeat, &place.join("repeat")))?;
    if step.copies.is_some_and(|copies| {
        !(1..=MAX_COPIES).contains(&copies)
            || !step.delegations().any(|(_, question)| question.contains("copy"))
    }) {
        let help = format!(
            "use a number from 1 to {MAX_COPIES}, and tell the questions apart with `{{{{ copy }}}}`"
        );
        return Err(place
            .join("copies")
            .error("these copies of a delegation cannot be made", help));
    }
    if !(1..=MAX_ROUNDS).contains(&step.rounds(&Default::default())) {
        let help = format!("use a number from 1 to {MAX_ROUNDS}");
        return Err(place.join("repeat").error("this is not a usable number of rounds", help));
    }
    for (key, value) in
        [("think", json!(step.think)), ("say", json!(step.say)), ("output", json!(step.output))]
    {
        template::validate_value(&value, STEP_VARIABLES, &place.join(key))?;
    }
    for (tool, args) in step.calls() {
        if step.fault != Some(Fault::UnknownTool) {
            super::tool(play, tool, &place.join("call"))?;
        }
        template::validate_value(&json!(args), STEP_VARIABLES, &place.join("call"))?;
    }
    validate_delegations(play, step, &place.join("delegate"))?;
    for (key, condition) in [("when", &step.when), ("unless", &step.unless)] {
        let Some(condition) = condition else { continue };
        if *condition == Condition::default() {
            return Err(place
                .join(key)
                .error("this condition is empty", "give it `offered` or `sees`"));
        }
        condition.offered.iter().try_for_each(|tool| super::tool(play, tool, &place.join(key)))?;
    }
    Ok(())
}

fn validate_content(step: &Step, place: &Place) -> Result<(), FileError> {
    let (cause, help) = match step.fault.map_or(Content::Something, Fault::content) {
        Content::Nothing if step.has_content() => {
            ("this fault leaves no room for a reply", "put the reply in the next step")
        }
        Content::Calls if !step.uses_tools() => {
            ("this fault needs a call", "add `call` to the step")
        }
        Content::Something if !step.has_content() => {
            ("this step has no reply", "give it `say`, `call`, `delegate` or `output`")
        }
        _ if step.output.is_some() && (step.say.is_some() || step.uses_tools()) => {
            ("`output` is a whole reply", "give it a step of its own")
        }
        _ if step.retry_after.is_some() && step.fault != Some(Fault::RateLimit) => {
            ("`retry_after` has no effect here", "use it with `fault: rate_limit`")
        }
        _ => return wire::validate(step, place),
    };
    Err(place.error(cause, help))
}

fn validate_delegations(play: &Play, step: &Step, place: &Place) -> Result<(), FileError> {
    let mut questions = HashSet::new();
    for (role, question) in step.delegations() {
        super::role(play, role, place)?;
        template::validate(question, STEP_VARIABLES, place)?;
        if role == LEAD || play.roles[role].matcher.is_some() {
            return Err(place.error(
                format!("`{role}` cannot be a helper"),
                "give the helper a role of its own, with no `match`",
            ));
        }
        if question.trim().is_empty() || !questions.insert(question.trim()) {
            return Err(place.error(
                "helpers are told apart by their questions",
                "give each helper of this step a question of its own",
            ));
        }
    }
    Ok(())
}
