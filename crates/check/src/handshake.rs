//! What an agent answers when it is greeted and configured.

use serde_json::Value;
use tableread_base::json::items;
use tableread_base::text::{excerpt, listed};
use tableread_trace::{Errand, Event};

use crate::{Case, Finding, Shortfall};

pub fn version(case: &Case) -> Finding {
    let mut greetings = case.trace.responses().filter_map(|(errand, outcome)| match errand {
        Errand::Greet(asked) => Some((u64::from(*asked), outcome)),
        _ => None,
    });
    let (asked, outcome) =
        greetings.next().ok_or_else(|| Shortfall::missing("the greeting got no answer"))?;
    let answer = outcome.as_ref().map_err(|error| {
        Shortfall::violated(format!("a greeting with version {asked} got an error"))
            .showing([excerpt(error, 200)])
    })?;
    let version = &answer["protocolVersion"];
    if version.as_u64().is_some_and(|version| (1..asked).contains(&version)) {
        return Ok(());
    }
    let version = excerpt(&version.to_string(), 40);
    Err(Shortfall::violated(format!(
        "a greeting with version {asked} was answered with version {version}"
    )))
}

/// An update has no session if the client did not know its id when it came. One that comes again
/// once the id is known is not lost.
pub fn no_early_updates(case: &Case) -> Finding {
    let entries = || case.trace.entries.iter();
    let comes_again = |early: &Value| {
        let mut in_time = entries().filter(|entry| entry.session > 0);
        in_time.any(|entry| matches!(&entry.event, Event::Updated(update) if update == early))
    };
    for entry in entries().filter(|entry| entry.session == 0) {
        if let Event::Updated(update) = &entry.event
            && !comes_again(update)
        {
            let kind = excerpt(update["sessionUpdate"].as_str().unwrap_or_default(), 80);
            return Err(Shortfall::violated("an update came before the answer to session/new")
                .showing([kind]));
        }
    }
    Ok(())
}

/// The kit never says that it can run a log-in on a terminal.
pub fn auth_methods(case: &Case) -> Finding {
    match items(&case.trace.greeting["authMethods"]).find(|method| method["type"] == "terminal") {
        Some(method) => Err(Shortfall::violated(
            "the agent offers a log-in on a terminal, which the client had not advertised",
        )
        .showing([excerpt(&method.to_string(), 200)])),
        None => Ok(()),
    }
}

pub fn config_options(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::unsupported("the agent has no config option for its mode"));
    for (errand, outcome) in case.trace.responses() {
        let (Errand::SetOption { session, option, value }, Ok(answer)) = (errand, outcome) else {
            continue;
        };
        let Some(offer) = case.trace.new_sessions().nth(session - 1) else { continue };
        let (before, after) = (items(&offer["configOptions"]), items(&answer["configOptions"]));
        let is_set = |it: &Value| it["id"] == **option && it["currentValue"] == **value;
        if !after.clone().any(is_set) {
            let (option, value) = (excerpt(option, 80), excerpt(value, 80));
            return Err(Shortfall::violated(format!(
                "{option} was set to {value}, and the answer does not say so"
            )));
        }
        // Another value may change which options there are.
        let left_out = before.clone().filter(|it| after.clone().all(|kept| kept["id"] != it["id"]));
        let left_out = Vec::from_iter(left_out.filter_map(|it| it["id"].as_str()));
        if !left_out.is_empty() && before.clone().any(is_set) {
            return Err(Shortfall::violated(
                "the answer to session/set_config_option leaves options out",
            )
            .showing([excerpt(&listed(left_out), 200)]));
        }
        finding = Ok(());
    }
    finding
}

pub fn modes_are_offered(case: &Case) -> Finding {
    let mut finding = Err(Shortfall::unsupported("the agent offers no modes"));
    for (errand, outcome) in case.trace.responses() {
        let (Errand::Load(session) | Errand::Resume(session), Ok(answer)) = (errand, outcome)
        else {
            continue;
        };
        let when_new = case.trace.new_sessions().nth(session - 1).is_some_and(has_modes);
        let silent = match (when_new, has_modes(answer)) {
            (true, false) => errand.method(),
            (false, true) => "session/new",
            (true, true) => {
                finding = Ok(());
                continue;
            }
            (false, false) => continue,
        };
        return Err(Shortfall::violated(format!(
            "the session has modes, and the answer to {silent} names none"
        )));
    }
    finding
}

/// ACP has two ways to offer them.
fn has_modes(answer: &Value) -> bool {
    items(&answer["modes"]["availableModes"]).next().is_some()
        || items(&answer["configOptions"]).any(|option| option["category"] == "mode")
}
