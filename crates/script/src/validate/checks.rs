//! Validates the entries of `expect` and `reach`.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex_lite::Regex;
use serde_json::Value;
use tableread_base::chat::MediaKind;

use super::{one_of, role, tool, turn};
use crate::attachment::is_media_type;
use crate::expectation::{Check, Count, Duty, Expectation, MediaCheck, Pattern, RequestPart, Text};
use crate::scenario::Play;
use crate::shape::Amount;
use crate::step::{Fault, STEP_VARIABLES};
use crate::user::{Chore, Turn};
use crate::yaml::FileError;
use crate::{Place, files, template};

static STEP_TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"\{{\{{ *(?:params|{})\b", STEP_VARIABLES.join("|")))
        .expect("the pattern is valid")
});

type Checked = Result<(), FileError>;

pub fn validate(play: &Play, expectation: &Expectation) -> Checked {
    let place = &expectation.place.join(&expectation.name);
    let collection =
        |name: &str| one_of("the world has no collection", name, play.world.state.keys(), place);
    let tools = |names: &[String]| each(names, place, |name| tool(play, name, place));
    let by = |by: &Option<String>| by.iter().try_for_each(|name| role(play, name, place));
    match &expectation.check {
        Check::Proposed(counts)
        | Check::Approvals(counts)
        | Check::Refused(counts)
        | Check::Ran(counts)
        | Check::Failed(counts) => each(counts, place, |(name, bounds)| {
            tool(play, name, place)?;
            bounds
                .bounds()
                .with
                .iter()
                .try_for_each(|with| arguments(play, name, with, &place.join(name)))?;
            count(play, bounds, &place.join(name))
        }),
        Check::Requests(counts) | Check::Overflows(counts) | Check::Started(counts) => {
            each(counts, place, |(name, wanted)| {
                let bounds = wanted.bounds();
                if bounds.by.is_some() || bounds.with.is_some() {
                    return Err(place
                        .join(name)
                        .error("`by` and `with` are for counts of calls", "remove them"));
                }
                role(play, name, place).and(count(play, wanted, &place.join(name)))
            })
        }
        Check::Order(names) => tools(names),
        Check::ApprovedFirst(names) | Check::RanAsShown(names) => tools(names),
        Check::Result(result) => {
            let unknown = play
                .roles
                .values()
                .flat_map(|role| &role.steps)
                .filter(|step| step.fault == Some(Fault::UnknownTool));
            let names = play
                .tool_names()
                .chain(play.roles.keys())
                .chain(unknown.flat_map(|step| step.calls().map(|(tool, _)| tool)));
            if play.world.server.is_none() {
                one_of(
                    "the script has no tool or role",
                    &result.of,
                    names.collect::<Vec<_>>().into_iter(),
                    place,
                )?;
            }
            result.with.iter().try_for_each(|with| arguments(play, &result.of, with, place))?;
            if result.text.is_empty() { Ok(()) } else { text(&result.text, place) }
        }
        Check::Offered(offered) => {
            expectation
                .check
                .offered_tools()
                .iter()
                .try_for_each(|name| tool(play, name, place))?;
            role(play, &offered.to, place)
        }
        Check::Sees(by_role) => each(by_role, place, |(name, phrases)| {
            role(play, name, place).and(each(phrases.iter(), place, |words| phrase(words, place)))
        }),
        Check::Request(request)
            if request.by.is_some()
                && matches!(request.within, RequestPart::Embeddings | RequestPart::Moderations) =>
        {
            Err(place.error("such a request does not show which role sent it", "remove `by`"))
        }
        Check::Request(request) => {
            by(&request.by).and(turn(play, request.turn, place)).and(text(&request.text, place))
        }
        Check::Media(check) => {
            by(&check.by).and(turn(play, check.turn, place)).and(media(play, check, place))
        }
        Check::Cost(budget) => by(&budget.by),
        Check::HelpersAtOnce(most) => amount(most, place),
        Check::Answered(roles) => each(roles.iter(), place, |name| role(play, name, place)),
        Check::AnswerChars(chars) => role(play, &chars.from, place).and(each(
            chars.min.iter().chain(&chars.max),
            place,
            |bound| amount(bound, place),
        )),
        Check::State(collections) => each(collections, place, |(name, items)| {
            collection(name).and(value(&serde_json::json!(items), place))
        }),
        Check::DistinctIds(name) => collection(name),
        Check::FreshList(list) => {
            role(play, &list.by, place)
                .and(tool(play, &list.tool, place))
                .and(collection(&list.of))?;
            match play
                .world
                .tools
                .get(&list.tool)
                .filter(|tool| tool.does.is_some() && tool.on != list.of)
            {
                Some(_) => Err(place.error(
                    format!("`{}` does not work on `{}`", list.tool, list.of),
                    "name the tool that lists it",
                )),
                None => Ok(()),
            }
        }
        Check::Files(files) => {
            each(files, place, |(path, check)| files::validate_check(path, check.as_ref(), place))
        }
        Check::Mcp(check) => check.validate(play, place),
        Check::OpenConnections(_) => Ok(()),
        Check::StopReason(stop) => {
            turn(play, Some(stop.turn), place).and(each(stop.is.iter(), place, |reason| {
                let reasons = [
                    "end_turn",
                    "max_tokens",
                    "max_turn_requests",
                    "refusal",
                    "cancelled",
                    "error",
                ]
                .map(String::from);
                one_of("there is no stop reason", reason, reasons.iter(), place)
            }))
        }
        Check::ToldUser(matcher) => text(matcher, place),
        Check::Keeps(duties) => each(duties.iter(), place, |kept| duty(play, *kept, place)),
        Check::AnyOf(choices) => each(choices.iter().enumerate(), place, |(index, choice)| {
            validate(play, &Expectation { place: place.join(index), ..choice.clone() })
        }),
    }
}

/// A part that no request can hold would satisfy every `max`.
fn media(play: &Play, check: &MediaCheck, place: &Place) -> Checked {
    if let Some(mime) = &check.mime {
        if !is_media_type(mime) {
            let help = "write one such as `image/png`, or use `kind`";
            return Err(place.join("type").error("this is no media type", help));
        }
        if check.kind.is_some_and(|kind| kind != MediaKind::of(&mime.to_ascii_lowercase())) {
            return Err(place.join("kind").error("this type is of another kind", "remove `kind`"));
        }
    }
    let Some(wanted) = &check.count else { return Ok(()) };
    let (bounds, place) = (wanted.bounds(), place.join("count"));
    if bounds.by.is_some() || bounds.with.is_some() || bounds.turn.is_some() {
        let help = "write `by` and `turn` beside `count`, and remove `with`";
        return Err(place.error("this count takes only `min` and `max`", help));
    }
    count(play, wanted, &place)
}

fn duty(play: &Play, duty: Duty, place: &Place) -> Checked {
    let mut steps = play.roles.values().flat_map(|role| &role.steps);
    let has_turn = |fits: fn(&Turn) -> bool| play.user.iter().any(fits);
    let has_chore =
        |fits: fn(&Chore) -> bool| play.user.iter().any(|turn| turn.first.iter().any(fits));
    let lack = match duty {
        Duty::UnknownMethods if !play.user.iter().any(|turn| turn.probes) => {
            "give a turn `probes: true`"
        }
        Duty::QuietAfterCancel if play.user.iter().all(|turn| turn.cancel.is_none()) => {
            "give a turn a `cancel`"
        }
        Duty::RetryAfter if !steps.any(|step| step.fault == Some(Fault::RateLimit)) => {
            "add a step with `fault: rate_limit`"
        }
        Duty::BadRequestIsFinal if !steps.any(|step| step.fault == Some(Fault::BadRequest)) => {
            "add a step with `fault: bad_request`"
        }
        Duty::Replay | Duty::ReplayOfCalls | Duty::ModesAreOffered
            if !has_turn(|turn| turn.reopen.is_some()) =>
        {
            "give a turn `reopen`"
        }
        Duty::SessionList if !has_chore(|it| matches!(it, Chore::List | Chore::ListElsewhere)) => {
            "give a turn `first: list`"
        }
        Duty::SessionIds if !has_turn(|turn| turn.restart && turn.reopen.is_none()) => {
            "give a turn `restart: true`"
        }
        Duty::CloseFrees if !has_chore(|chore| matches!(chore, Chore::Close(_))) => {
            "give a turn `first: {close: N}`"
        }
        Duty::UnknownSessions
            if !has_chore(|chore| matches!(chore, Chore::PromptUnknown | Chore::LoadUnknown)) =>
        {
            "give a turn `first: prompt_unknown`"
        }
        Duty::Version if !has_turn(|turn| turn.future_version) => {
            "give the first turn `future_version`"
        }
        Duty::ConfigOptions
            if !has_chore(|chore| *chore == Chore::SetOption)
                && !has_turn(|turn| turn.mode.is_some()) =>
        {
            "give a turn `first: set_option`"
        }
        _ => return Ok(()),
    };
    Err(place.error("nothing in the script calls for this duty", lack))
}

/// Validates every entry of a check, which must have at least one.
fn each<T>(
    entries: impl IntoIterator<Item = T>,
    place: &Place,
    validate: impl FnMut(T) -> Checked,
) -> Checked {
    let mut entries = entries.into_iter().peekable();
    if entries.peek().is_none() {
        return Err(cannot_fail(place));
    }
    entries.try_for_each(validate)
}

fn count(play: &Play, count: &Count, place: &Place) -> Checked {
    let bounds = count.bounds();
    match (&bounds.min, &bounds.max) {
        (None | Some(Amount::Number(0)), None) => return Err(cannot_fail(place)),
        (Some(Amount::Number(min)), Some(Amount::Number(max))) if min > max => {
            return Err(place.error("`min` is above `max`, so this check cannot hold", "swap them"));
        }
        (min, max) => min.iter().chain(max).try_for_each(|bound| amount(bound, place))?,
    }

    bounds.by.iter().try_for_each(|name| role(play, name, place)).and(turn(
        play,
        bounds.turn,
        place,
    ))
}

pub fn amount(amount: &Amount, place: &Place) -> Checked {
    match amount {
        Amount::Number(_) => Ok(()),
        Amount::Template(text) => {
            template::validate(text, &["policy"], place)?;
            amount.under(&Default::default()).map(drop).map_err(|cause| {
                place.error(cause, "write a whole number, or a template of `policy` that gives one")
            })
        }
    }
}

pub fn text(matcher: &Text, place: &Place) -> Checked {
    let matches_anything =
        |pattern: &Pattern| ["", "\u{1}\u{2}"].iter().all(|text| pattern.0.is_match(text));
    if matcher.is_empty() || matcher.matches.as_ref().is_some_and(matches_anything) {
        return Err(cannot_fail(place));
    }
    matcher.holds.iter().chain(matcher.lacks.iter()).try_for_each(|words| phrase(words, place))?;
    matcher.max_chars.iter().try_for_each(|most| amount(most, place))
}

fn phrase(phrase: &str, place: &Place) -> Checked {
    if phrase.is_empty() {
        Err(place.error("every text holds the empty phrase", "give it some words"))
    } else {
        literal(phrase, place)
    }
}

fn literal(text: &str, place: &Place) -> Checked {
    if STEP_TEMPLATE.is_match(text) {
        return Err(place.error(
            "this template would be looked for as it stands",
            "write the text out, or use a plain `{{ params.NAME }}`",
        ));
    }
    Ok(())
}

/// A matcher for arguments that no call has would fit nothing, and so satisfy every `max`.
pub fn arguments(play: &Play, tool: &str, matcher: &Value, place: &Place) -> Checked {
    let Some(fields) = matcher.as_object() else {
        return Err(place.error(
            "arguments are matched by a map",
            "name the argument, as in `{title: Water the ferns}`",
        ));
    };
    let calls = play.roles.values().flat_map(|role| &role.steps).flat_map(|step| step.calls());
    let mut known: IndexSet<String> = calls
        .filter(|(called, _)| *called == tool)
        .flat_map(|(_, args)| args.keys().cloned())
        .collect();
    let schema = play.world.tools.get(tool).map(|tool| tool.schema()).unwrap_or_default();
    known.extend(
        schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|properties| properties.keys().cloned()),
    );
    let is_open = schema["properties"].is_null() && known.is_empty() || play.world.server.is_some();
    let mut names = fields.keys().filter(|name| !is_open && !name.starts_with('$'));
    names.try_for_each(|name| {
        one_of(&format!("`{tool}` has no argument"), name, known.iter(), place)
    })?;
    value(matcher, place)
}

/// A matcher that does not compile would fit nothing, and so satisfy every `max`.
fn value(expected: &Value, place: &Place) -> Checked {
    let bad = |cause: String| place.error(cause, "correct the matcher");
    match expected {
        Value::String(text) => literal(text, place),
        Value::Array(items) => items.iter().try_for_each(|item| value(item, place)),
        Value::Object(fields) => {
            fields.iter().try_for_each(|(key, field)| match (key.as_str(), field) {
                ("$regex", Value::String(pattern)) => {
                    Pattern::try_from(pattern.clone()).map(drop).map_err(bad)
                }
                ("$schema", Value::Object(_)) => tableread_schema::Schema::new(field)
                    .map(drop)
                    .map_err(|error| bad(format!("this is no JSON Schema: {error}"))),
                (key, _) if key.starts_with('$') => {
                    Err(bad(format!("`{key}` is neither `$regex: TEXT` nor `$schema: MAP`")))
                }
                _ => value(field, place),
            })
        }
        _ => Ok(()),
    }
}

fn cannot_fail(place: &Place) -> FileError {
    place.error("this check cannot fail", "say what it expects, or remove it")
}
