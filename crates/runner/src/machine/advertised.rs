//! What an agent says that it can do, in its answers to `initialize` and `session/new` and in updates.
//!
//! ACP forbids a client to ask for anything else.

use serde_json::Value;
use tableread_base::json::items;
use tableread_script::expectation::Duty;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::user::{Chore, Mode, Reopen};
use tableread_trace::{Errand, Event, Trace};

/// ACP does not mark a mode as read-only, but this is the name that agents share for it.
const READ_ONLY_MODE: &str = "plan";
const STORING: &str = "`loadSession` or `sessionCapabilities.resume`";

/// The first thing that the play needs and the greeting lacks.
pub fn lack_of_agent(play: &Play, greeting: &Value) -> Option<String> {
    let lack_of = |key: &str| (!has(greeting, key)).then(|| format!("`sessionCapabilities.{key}`"));
    let lack_of_reopening = |how: Reopen| match how {
        _ if reopening(greeting, how, 1).is_some() => None,
        Reopen::Load => Some("`loadSession`".to_owned()),
        Reopen::Resume => lack_of("resume"),
        Reopen::Any => Some(STORING.to_owned()),
    };
    let lack_of_flag = |group: &str, key: &str| {
        (greeting["agentCapabilities"][group][key] != true).then(|| format!("`{group}.{key}`"))
    };
    let mut lacks = Vec::new();
    if play.world.has_a_server_on_http() {
        lacks.push(lack_of_flag("mcpCapabilities", "http"));
    }
    for turn in &play.user {
        for attachment in &turn.attachments {
            lacks.push(lack_of_flag("promptCapabilities", attachment.prompt_capability()));
        }
        lacks.extend(turn.reopen.map(lack_of_reopening));
        lacks.extend(turn.closes.then(|| lack_of("close")));
        lacks.extend(turn.first.iter().map(|chore| match chore {
            Chore::List | Chore::ListElsewhere => lack_of("list"),
            Chore::Close(_) => lack_of("close"),
            Chore::Delete(_) => lack_of("delete"),
            Chore::LoadUnknown => lack_of_reopening(Reopen::Load),
            Chore::Open | Chore::SetOption | Chore::PromptUnknown => None,
        }));
    }
    lacks.extend(play.checks_duty(Duty::SessionIds).then(|| lack_of_reopening(Reopen::Any)));
    lacks.into_iter().flatten().next()
}

/// The same for what a new session offers.
pub fn lack_of_session(play: &Play, manifest: &Manifest, offer: &Value) -> Option<String> {
    let read_only = read_only_mode(manifest);
    for turn in &play.user {
        if turn.first.contains(&Chore::SetOption) && setting_an_option(offer, 1).is_none() {
            return Some("a config option".to_owned());
        }
        if turn.mode.is_some_and(|mode| setting_the_mode(offer, manifest, mode, 1).is_none()) {
            return Some(format!(
                "a mode `{read_only}`; a manifest can name another under `read_only_mode`"
            ));
        }
    }
    None
}

/// The same for the command of a turn that `compacts`, which an update announces.
pub fn lack_of_command(prompt: &str, trace: &Trace) -> Option<String> {
    let name = prompt.split_whitespace().next()?.trim_start_matches('/');
    let mut announced = trace.events().filter_map(|event| match event {
        Event::Updated(update) => update.get("availableCommands"),
        _ => None,
    });
    let is_there =
        items(announced.next_back().unwrap_or(&Value::Null)).any(|it| it["name"] == name);
    (!is_there).then(|| format!("the command `/{name}`"))
}

pub fn reopening(greeting: &Value, how: Reopen, session: usize) -> Option<Errand> {
    let load =
        (greeting["agentCapabilities"]["loadSession"] == true).then_some(Errand::Load(session));
    let resume = has(greeting, "resume").then_some(Errand::Resume(session));
    match how {
        Reopen::Load => load,
        Reopen::Resume => resume,
        Reopen::Any => load.or(resume),
    }
}

/// It keeps its value, since another might change the model or the gates.
pub fn setting_an_option(offer: &Value, session: usize) -> Option<Errand> {
    items(&offer["configOptions"]).find_map(|option| {
        let value = values_of(option).find(|value| option["currentValue"] == *value)?;
        Some(Errand::SetOption {
            session,
            option: option["id"].as_str()?.to_owned(),
            value: value.to_owned(),
        })
    })
}

/// By a config option where there is one, as ACP asks of a client.
pub fn setting_the_mode(
    offer: &Value,
    manifest: &Manifest,
    mode: Mode,
    session: usize,
) -> Option<Errand> {
    let wanted = read_only_mode(manifest);
    // Some ids are URLs, with the name as the fragment.
    let is_read_only = |id: &&str| *id == wanted || id.rsplit('#').next() == Some(wanted);
    let choose = |read_only: Option<&str>, at_start: &Value| match mode {
        Mode::ReadOnly => read_only.map(str::to_owned),
        Mode::Start => read_only.and(at_start.as_str()).map(str::to_owned),
    };
    let setting = |option: &Value| {
        let value = choose(values_of(option).find(is_read_only), &option["currentValue"])?;
        Some(Errand::SetOption { session, option: option["id"].as_str()?.to_owned(), value })
    };
    let options = || items(&offer["configOptions"]);
    let by_option = options().filter(|option| option["category"] == "mode").find_map(setting);
    let modes = &offer["modes"];
    let mut ids = items(&modes["availableModes"]).filter_map(|mode| mode["id"].as_str());
    let by_mode = choose(ids.find(is_read_only), &modes["currentModeId"]);
    let by_mode = by_mode.map(|mode| Errand::SetMode { session, mode });
    // A category is only a hint for the client's display.
    by_option.or(by_mode).or_else(|| options().find_map(setting))
}

fn read_only_mode(manifest: &Manifest) -> &str {
    manifest.read_only_mode.as_deref().unwrap_or(READ_ONLY_MODE)
}

fn has(greeting: &Value, key: &str) -> bool {
    greeting["agentCapabilities"]["sessionCapabilities"][key].is_object()
}

/// Of a selector, whose choices may stand in groups.
fn values_of(option: &Value) -> impl Iterator<Item = &str> {
    let choices =
        items(&option["options"]).flat_map(|entry| items(&entry["options"]).chain([entry]));
    choices.filter_map(|choice| choice["value"].as_str())
}
