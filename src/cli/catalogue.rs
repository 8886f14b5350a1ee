//! `tableread list` and `tableread explain`

use std::path::Path;

use indexmap::IndexMap;

use super::{Exit, output};
use crate::document::markdown::linked;
use crate::suite::select;
use crate::{Result, Scenario};
use tableread_base::text::{listed, markdown, printable};
use tableread_script::scenario::{Basis, Script};

#[derive(clap::Args)]
pub struct ListArguments {
    /// Scenario files, folders, or names or name prefixes of built-in scenarios
    #[arg(value_name = "SELECTOR", default_value = "builtin:all")]
    selectors: Vec<String>,
    /// Print a table for each group
    #[arg(long)]
    markdown: bool,
}

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// A scenario, named as for `run`
    name: String,
}

pub fn list(arguments: &ListArguments) -> Result<Exit> {
    let scenarios = select::scenarios(&arguments.selectors, Path::new(""), None)?;
    let scripts = scenarios.iter().map(|scenario| &*scenario.script);
    if arguments.markdown {
        output::print(tables(scripts));
    } else {
        let width =
            scenarios.iter().map(|scenario| scenario.name().chars().count()).max().unwrap_or(0);
        for script in scripts {
            let basis = script.basis.as_ref().map_or("", Basis::kind);
            output::print(format!(
                "{:width$}  {basis:6}  {}\n",
                script.name,
                printable(script.about.trim())
            ));
        }
    }
    Ok(Exit::Success)
}

fn tables<'a>(scripts: impl Iterator<Item = &'a Script>) -> String {
    let mut groups: IndexMap<&str, String> = IndexMap::new();
    for script in scripts {
        let (group, _) = script.name.rsplit_once('/').unwrap_or(("other", ""));
        let cells = [
            format!("`{}`", script.name),
            markdown(script.about.trim()),
            script.basis.as_ref().map(linked).unwrap_or_default(),
            needs(script),
            markdown(&paths(script)),
        ];
        *groups.entry(group).or_default() += &format!("| {} |\n", cells.join(" | "));
    }
    let head = "| Scenario | The rule | Rests on | Needs | Other paths |\n|---|---|---|---|---|";
    groups.into_iter().map(|(group, rows)| format!("\n## {group}\n\n{head}\n{rows}")).collect()
}

pub fn explain(arguments: &ExplainArguments) -> Result<Exit> {
    for Scenario { script, .. } in
        select::scenarios(std::slice::from_ref(&arguments.name), Path::new(""), None)?
    {
        let facts = [
            ("the rule", script.about.trim().to_owned()),
            ("rests on", basis(&script)),
            (
                "dimension",
                script.dimension.map(|dimension| dimension.to_string()).unwrap_or_default(),
            ),
            ("needs", needs(&script)),
            ("paths", paths(&script)),
        ];
        let advice = script
            .plays
            .iter()
            .flat_map(|play| &play.expect)
            .filter_map(|check| check.help.clone());
        let advice: indexmap::IndexSet<String> = advice.collect();
        output::print(format!("{}\n", script.name));
        for (label, text) in
            facts.into_iter().chain(advice.into_iter().map(|help| ("to pass", help)))
        {
            output::print(if text.is_empty() {
                String::new()
            } else {
                format!("  {label}: {}\n", printable(&text))
            });
        }
        let source =
            script.plays[0].place.text().lines().map(|line| format!("  | {}\n", printable(line)));
        output::print(format!("\n  {}\n{}\n", printable(&script.file), source.collect::<String>()));
    }
    Ok(Exit::Success)
}

fn basis(script: &Script) -> String {
    match &script.basis {
        Some(Basis::Spec(citation)) => format!("spec: {citation}"),
        other => other.as_ref().map_or("", Basis::kind).to_owned(),
    }
}

fn needs(script: &Script) -> String {
    if script.needs().is_empty() {
        String::new()
    } else {
        listed(script.needs().iter().map(|need| need.name()))
    }
}

fn paths(script: &Script) -> String {
    script.plays.iter().filter_map(|play| play.path.as_deref()).collect::<Vec<_>>().join("; ")
}
