//! What a well-formed manifest can still get wrong.

use serde_json::{Value, json};

use super::layer::Layer;
use super::{CodeTool, Driver, Extra, Helper, HelperKind, Manifest, ManifestFile};
use crate::role::Matcher;
use crate::shape::ShortOr;
use crate::yaml::FileError;
use crate::{Place, template, validate};

/// What the templates in `command`, `env` and `files` may name.
const LAUNCH_VARIABLES: &[&str] =
    &["cwd", "home", "mcp_args", "mcp_command", "mcp_url", "model_url", "prompt", "tableread"];

/// The longest bound that can be tested: twice as many distinct characters must exist.
const MAX_ANSWER_CHARS: usize = 19_000;
const MAX_VALUES: usize = 100;
const MAX_REPETITIONS: usize = 5_000;

pub fn layer(Layer { file, place, .. }: &Layer) -> Result<(), FileError> {
    file.name.iter().try_for_each(|name| validate::name(name, &place.join("name")))?;
    template::validate_value(
        &json!([file.command, file.args]),
        LAUNCH_VARIABLES,
        &place.join("command"),
    )?;
    for (key, entries) in [("env", &file.env), ("files", &file.files)] {
        entries.iter().try_for_each(|(name, value)| {
            template::validate_value(value, LAUNCH_VARIABLES, &place.join(key).join(name))
        })?;
    }
    file.files.keys().try_for_each(|path| validate::inner_path(path, &place.join("files")))?;
    if file.compact_command.as_ref().is_some_and(|command| !command.starts_with('/')) {
        let help = "write it as the user would, such as `/compress`";
        return Err(place.join("compact_command").error("a command starts with a slash", help));
    }
    file.when_needed.iter().try_for_each(|(capability, added)| {
        extra(added, &place.join("when_needed").join(capability.name()))
    })?;
    for (name, knob) in &file.knobs {
        let place = place.join("knobs").join(name);
        let extras: Vec<Extra> =
            knob.values.iter().take(MAX_VALUES + 1).map(|value| knob.extra(value)).collect();
        if !(2..=MAX_VALUES).contains(&extras.len())
            || (1..extras.len()).any(|at| extras[..at].contains(&extras[at]))
        {
            let help = format!(
                "give it 2 to {MAX_VALUES} different values, and use `{{{{ value }}}}` in `args`, `env` or `files`"
            );
            return Err(place
                .error(format!("the values of `{name}` make no difference to the agent"), help));
        }
        extras.iter().try_for_each(|added| extra(added, &place))?;
    }
    template::validate_value(&json!(file.tool_names), &["tool"], &place.join("tool_names"))?;
    if let Some(index) =
        file.side_requests.iter().position(|side| side.matcher == Matcher::default())
    {
        return Err(place.join("side_requests").join(index).error(
            "this `match` is empty",
            "give it `system`, `sees`, `tools`, `model` or `output`",
        ));
    }
    if let Some(resume) = &file.resume {
        let place = place.join("resume");
        template::validate_value(&json!([resume.command, resume.args]), LAUNCH_VARIABLES, &place)?;
        if resume.command.as_ref().is_some_and(Vec::is_empty) {
            return Err(place.error("this command is empty", "name a program, or give only `args`"));
        }
    }
    calls(file, place)?;
    match &file.helper {
        Some(ShortOr::Long(own)) => helper(own, &place.join("helper")),
        _ => Ok(()),
    }
}

fn extra(extra: &Extra, place: &Place) -> Result<(), FileError> {
    template::validate_value(
        &json!([extra.args, extra.env, extra.files]),
        LAUNCH_VARIABLES,
        place,
    )?;
    extra.files.keys().try_for_each(|path| validate::inner_path(path, &place.join("files")))
}

fn calls(file: &ManifestFile, place: &Place) -> Result<(), FileError> {
    for (name, own) in &file.wrapped_tools {
        let ShortOr::Long(own) = own else { continue };
        let place = place.join("wrapped_tools").join(name);
        if own.args.as_ref().is_some_and(|args| !args.is_object()) {
            let help = "write a map, such as `{text: \"{{ title }}\"}`";
            return Err(place.join("args").error("these are no arguments", help));
        }
        // The script's arguments differ from world to world, so their names cannot be checked here.
        template::validate_syntax(&json!(own.args), &place.join("args"))?;
        template::validate_value(&json!(own.gives), &["result"], &place.join("gives"))?;
    }
    if let Some(router) = &file.router {
        template::validate_value(&json!(router.args), &["prompt"], &place.join("router"))?;
    }
    if let Some(finish) = &file.finish {
        carries(&json!(finish.args), "answer", &["answer"], &place.join("finish"))?;
    }
    file.code_tool.iter().try_for_each(|code| code_tool(code, &place.join("code_tool")))
}

fn code_tool(code: &CodeTool, place: &Place) -> Result<(), FileError> {
    let at_args = place.join("args");
    template::validate_value(&code.args, &["args", "cwd", "tableread", "tool"], &at_args)?;
    if !["tool", "args"].iter().all(|variable| template::uses(&code.args, variable)) {
        let help = "use both, as in `tools.{{ tool }}({{ args | tojson }})`";
        return Err(at_args.error("this does not carry the call's `tool` and `args`", help));
    }
    if code.search.is_some() && code.lists.is_none() {
        let help = "add `lists`, a pattern whose first group is a tool's name";
        return Err(place.join("search").error("nothing reads the result of this call", help));
    }
    if code.lists.as_ref().is_some_and(|pattern| pattern.0.captures_len() < 2) {
        let help = "put brackets around the tool's name, as in `function (\\w+)`";
        return Err(place.join("lists").error("this pattern has no group", help));
    }
    Ok(())
}

fn helper(helper: &Helper, place: &Place) -> Result<(), FileError> {
    let (variables, at_args) = (&["number", "question", "role"], place.join("args"));
    if helper.kind() != HelperKind::Handoff {
        carries(&helper.args, "question", variables, &at_args)?;
    } else if helper.wait.is_some() {
        return Err(place.join("wait").error("nobody waits for a handoff", "remove `wait`"));
    } else {
        template::validate_value(&helper.args, variables, &at_args)?;
    }
    if let Some(close) = &helper.close {
        if helper.wait.is_none() {
            return Err(place
                .join("close")
                .error("`close` follows `wait`, which is missing", "add `wait`"));
        }
        template::validate_value(&json!(close.args), &["result"], &place.join("close"))?;
    }
    if let Some(wait) = &helper.wait {
        template::validate_value(&json!(wait.args), &["result", "results"], &place.join("wait"))?;
    }
    helper.finish.iter().try_for_each(|finish| {
        carries(&json!(finish.args), "answer", &["answer"], &place.join("finish"))
    })
}

fn carries(args: &Value, what: &str, variables: &[&str], place: &Place) -> Result<(), FileError> {
    template::validate_value(args, variables, place)?;
    let probe = template::render_value(args, &json!({what: "TheProbe", "role": "", "number": 1}));
    if probe.is_ok_and(|args| args.is_object() && args.to_string().contains("TheProbe")) {
        return Ok(());
    }
    let otherwise = if what == "question" { ", or say `kind: handoff`" } else { "" };
    Err(place.error(
        format!("these arguments do not carry the {what}"),
        format!("give one argument the value \"{{{{ {what} }}}}\"{otherwise}"),
    ))
}

/// `place` is the topmost file.
pub fn whole(manifest: &Manifest, place: &Place) -> Result<(), FileError> {
    if manifest.command.is_empty() {
        return Err(place.join("command").error(
            "the manifest has no command",
            "add one, such as `command: [python3, agent.py]`",
        ));
    }
    if manifest.resume.is_some() && manifest.driver != Driver::OneShot {
        let help = "remove it, or add `driver: one_shot`";
        return Err(place.join("resume").error("only a one-shot agent is resumed", help));
    }
    if let Some(name) =
        manifest.wrapped_tools.keys().find(|name| manifest.tools.contains_key(*name))
    {
        let cause = format!("`{name}` is under `tools` too");
        return Err(place.join("wrapped_tools").join(name).error(cause, "keep one of the two"));
    }
    for (name, value) in &manifest.settings {
        manifest.refuses(name, value).map_or(Ok(()), |bad| {
            Err(place.join("settings").join(name).error(bad.to_string(), bad.help()))
        })?;
    }
    let mut names = std::collections::HashSet::new();
    if let Some((tool, name)) = manifest.rename.iter().find(|(_, name)| !names.insert(*name)) {
        return Err(place
            .join("rename")
            .join(tool)
            .error(format!("two tools are renamed to `{name}`"), "give each a name of its own"));
    }
    if !(1..=MAX_ANSWER_CHARS).contains(&manifest.policy.helper_answer_chars) {
        let place = place.join("policy").join("helper_answer_chars");
        return Err(place.error(
            "this bound cannot be tested",
            format!("use a number from 1 to {MAX_ANSWER_CHARS}"),
        ));
    }
    if let Some((name, _)) = manifest
        .policy
        .repetitions()
        .into_iter()
        .find(|(_, limit)| !(1..=MAX_REPETITIONS).contains(limit))
    {
        return Err(place.join("policy").join(name).error(
            "this limit cannot be tested",
            format!("use a number from 1 to {MAX_REPETITIONS}"),
        ));
    }
    Ok(())
}
