//! The comparison as one page. It holds the results as data, from which its script draws what is asked for.

mod evidence;

use indexmap::IndexMap;
use serde_json::{Value, json};
use tableread_base::text::printable;
use tableread_report::ScenarioResult;
use tableread_script::scenario::Basis;

use self::evidence::Texts;
use super::{Cell, Column, Finding};
use crate::document::Report;
use crate::document::changes::{self, Change};

/// An earlier report, and what has changed since.
pub type Since<'a> = (&'a Report, &'a [Change<'a>]);

/// By name, a result of each scenario.
type Scenarios<'a> = IndexMap<&'a str, &'a ScenarioResult>;

pub fn render(
    report: &Report,
    columns: &[Column],
    since: Option<Since>,
    is_public: bool,
) -> String {
    let changes = since.map(|(_, changes)| changes).unwrap_or_default();
    let results = report.results.iter().chain(changes.iter().map(|change| change.result));
    let mut scenarios = Scenarios::new();
    for result in results {
        scenarios.entry(&result.scenario).or_insert(result);
    }
    let mut texts = Texts::default();
    let agents = columns.iter().map(|column| agent(column, &scenarios, &mut texts));
    let data = json!({
        "kit": report.kit,
        "suite": report.suite,
        "isPublic": is_public,
        "scenarios": Vec::from_iter(scenarios.values().map(|result| scenario(result))),
        "agents": Vec::from_iter(agents),
        "since": since.map(|(earlier, _)| changes::versions(earlier)),
        "changes": Vec::from_iter(changes.iter().map(|one| change(one, columns, &scenarios))),
        "texts": texts.all(),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    format!(include_str!("page.html"), style = style, data = data, script = script)
}

fn scenario(result: &ScenarioResult) -> Value {
    let citation = result.basis.as_ref().and_then(Basis::citation);
    json!({
        "name": printable(&result.scenario),
        "about": printable(result.about.trim()),
        "basis": result.basis.as_ref().map_or("", Basis::kind),
        "citation": citation.map(|(words, _)| printable(words)),
        "link": citation.and_then(|(_, link)| link),
    })
}

fn agent(column: &Column, scenarios: &Scenarios, texts: &mut Texts) -> Value {
    let mut cells = vec![Value::Null; scenarios.len()];
    for own in &column.cells {
        cells[place_of(&own.result.scenario, scenarios)] = cell(own, texts);
    }
    json!({
        "name": printable(&column.agent.name),
        "title": printable(column.title()),
        "version": column.agent.version.as_deref().map(printable),
        "about": column.notes.and_then(|notes| notes.about.as_deref()),
        "settings": Vec::from_iter(column.agent.changed_settings.iter().map(|name| printable(name))),
        "networkNote": column.agent.network_note,
        "findings": Vec::from_iter(column.findings.iter().map(|one| finding(one, scenarios))),
        "cells": cells,
    })
}

fn cell(cell: &Cell, texts: &mut Texts) -> Value {
    json!({
        "standing": cell.standing.to_string(),
        "wasRunAgain": !cell.result.attempts.is_empty(),
        "evidence": evidence::of(cell, texts),
    })
}

fn finding(finding: &Finding, scenarios: &Scenarios) -> Value {
    let places = finding.scenarios().into_iter().map(|name| place_of(name, scenarios));
    json!({
        "title": printable(finding.title().trim()),
        "isNoted": finding.note.is_some(),
        "note": finding.note.and_then(|note| note.note.as_deref()),
        "harm": finding.harm(),
        "basis": finding.basis(),
        "scenarios": Vec::from_iter(places),
    })
}

fn change(change: &Change, columns: &[Column], scenarios: &Scenarios) -> Value {
    // A lone agent is compared with a lone one of any name.
    let agent = columns.iter().position(|column| column.agent.name == change.result.agent);
    json!({
        "agent": agent.unwrap_or(0),
        "scenario": place_of(&change.result.scenario, scenarios),
        "kind": change.kind,
        "isLostGround": change.is_lost_ground,
        "detail": printable(&change.detail),
    })
}

fn place_of(name: &str, scenarios: &Scenarios) -> usize {
    scenarios.get_index_of(name).expect("the scenario of every result has a place")
}
