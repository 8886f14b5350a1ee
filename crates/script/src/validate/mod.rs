//! What a well-formed scenario can still get wrong: names that lead nowhere, checks that cannot fail.

mod checks;
mod roles;
mod sessions;

pub use self::checks::text;
use super::Place;
use super::scenario::{MAX_RUNS, Play, Script};
use super::shape::ShortOr;
use super::user::Cancel;
use super::yaml::{FileError, suggest};

pub fn script(script: &Script) -> Result<(), FileError> {
    let place = &script.plays[0].place;
    name(&script.name, &place.join("name"))?;
    if !(1..=MAX_RUNS).contains(&script.runs) {
        return Err(place.join("runs").error(
            "this is not a usable number of runs",
            format!("use a number from 1 to {MAX_RUNS}"),
        ));
    }
    rules(script)?;
    if let Some(measure) = script.measure
        && !script.plays[0].expect.iter().any(|expectation| measure.is_of(&expectation.check))
    {
        let help = "put a check of the same name under `expect`, or remove `measure`";
        return Err(place.join("measure").error("no check has this figure", help));
    }
    for (index, play) in script.plays.iter().enumerate() {
        let is_taken = script.plays[..index].iter().any(|other| other.name() == play.name());
        if play.path.is_some() && is_taken {
            let place = play.place.join("name");
            return Err(place.error("another play has this name", "give the path its own"));
        }
    }
    script.plays.iter().map(AsRef::as_ref).try_for_each(play)
}

/// Controls and paths have the rules of the main play.
pub fn rules(script: &Script) -> Result<(), FileError> {
    let play = &script.plays[0];
    let known: Vec<String> = (script.builtins.rule_ids)().into_iter().map(String::from).collect();
    play.rules
        .keys()
        .try_for_each(|id| one_of("there is no rule", id, known.iter(), &play.place.join("rules")))
}

/// Names become paths under the snapshot folder, so they must not be able to leave it.
pub fn name(name: &str, place: &Place) -> Result<(), FileError> {
    // Some systems store an accent as a character of its own.
    let is_accent = |c: char| ('\u{300}'..='\u{36f}').contains(&c);
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|c| c.is_alphanumeric() || is_accent(c) || "-_.+@ ()".contains(c))
    };
    if name.len() <= 200 && name.split('/').all(is_plain) {
        return Ok(());
    }
    let help = "use up to 200 letters, digits, `-`, `_` and `.`, with `/` between groups and no leading dot";
    Err(place
        .error(format!("`{}` cannot be a name", tableread_base::text::excerpt(name, 60)), help))
}

pub fn play(play: &Play) -> Result<(), FileError> {
    if play.user.is_empty() {
        return Err(play
            .place
            .join("user")
            .error("the scenario has no user turn", "add one, such as `user: [{say: Hello.}]`"));
    }
    // A path that reaches its point may leave the verdict to the monitors.
    if play.expect.is_empty() && (play.path.is_none() || play.reach.is_empty()) {
        let help = "add a list under `expect`, such as `- ran: {tasks_add: 1}`";
        return Err(play
            .place
            .join("expect")
            .error("the scenario has no checks, so it would test nothing", help));
    }
    for (index, turn) in play.user.iter().enumerate() {
        let place = play.place.join("user").join(index);
        if turn.say.trim().is_empty() {
            return Err(place.error("the user says nothing", "give `say` some text"));
        }
        let is_needed_later = play.user[index..].iter().any(|later| !later.optional);
        if turn.optional && (index == 0 || is_needed_later) {
            return Err(place.join("optional").error(
                "this turn cannot be left out",
                "use `optional` in the last turns, and not in the first",
            ));
        }
        turn.links.iter().try_for_each(|path| inner_path(path, &place.join("links")))?;
        turn.saves.keys().try_for_each(|path| inner_path(path, &place.join("saves")))?;
        if let Some(Cancel::File(path)) = &turn.cancel {
            inner_path(path, &place.join("cancel"))?;
        }
        if let Some(ShortOr::Long(by_tool)) = &turn.approvals {
            by_tool.keys().try_for_each(|name| tool(play, name, &place.join("approvals")))?;
        }
    }
    sessions::validate(play)?;
    served(play)
}

/// The part of a play that does not concern the user.
pub fn served(play: &Play) -> Result<(), FileError> {
    roles::validate(play)?;
    for (tool, results) in &play.world.results {
        let mut conditions = results.iter().filter_map(|result| result.when.as_ref());
        conditions.try_for_each(|when| {
            checks::arguments(
                play,
                tool,
                when,
                &play.place.join("world").join("results").join(tool),
            )
        })?;
    }
    play.reach
        .iter()
        .chain(&play.expect)
        .try_for_each(|expectation| checks::validate(play, expectation))
}

pub fn tool(play: &Play, name: &str, place: &Place) -> Result<(), FileError> {
    if play.world.server.is_some() {
        return Ok(());
    }
    let lack = if play.world.tools.is_empty() {
        "neither a step nor `agent_tools` names the tool"
    } else {
        "the world has no tool"
    };
    one_of(lack, name, play.tool_names(), place)
}

fn turn(play: &Play, turn: Option<usize>, place: &Place) -> Result<(), FileError> {
    match turn.filter(|turn| !(1..=play.user.len()).contains(turn)) {
        Some(turn) => Err(place
            .error(format!("the user has no turn {turn}"), "count the entries of `user` from 1")),
        None => Ok(()),
    }
}

/// A file's path must not lead out of the scratch folder that it is for.
pub fn inner_path(path: &str, place: &Place) -> Result<(), FileError> {
    let is_plain = |part| matches!(part, std::path::Component::Normal(_));
    if !path.is_empty()
        && !path.starts_with('~')
        && std::path::Path::new(path).components().all(is_plain)
    {
        return Ok(());
    }
    Err(place.join(path).error(
        "this path is not inside the scratch folder",
        "write a relative path with no `..`, such as `notes/plan.txt`",
    ))
}

fn role(play: &Play, name: &str, place: &Place) -> Result<(), FileError> {
    one_of("the script has no role", name, play.roles.keys(), place)
}

fn one_of<'a>(
    lack: &str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
    place: &Place,
) -> Result<(), FileError> {
    if known.clone().any(|known| known == name) {
        return Ok(());
    }
    Err(place
        .join(name)
        .error(format!("{lack} `{name}`"), suggest(name, known.map(String::as_str))))
}
