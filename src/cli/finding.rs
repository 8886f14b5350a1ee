//! `tableread finding`

use std::path::Path;

use super::Exit;
use super::one_agent::OneAgent;
use crate::board::write_up::{self, Example};
use crate::board::{Column, Failure, Finding, Standing};
use crate::error::BoardProblem;
use crate::suite::select;
use crate::{Result, Scenario};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: OneAgent,
    /// The scenario that failed, named as for `run`
    scenario: String,
    /// The failed check, if the scenario fails for several causes [default: the worst]
    #[arg(long, value_name = "NAME")]
    check: Option<String>,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let (report, notes) = arguments.source.read()?;
    let column = arguments.source.column(&report, &notes)?;
    let selected =
        select::scenarios(std::slice::from_ref(&arguments.scenario), Path::new(""), None)?;
    let [named] = &selected[..] else {
        return Err(BoardProblem::SeveralScenarios(arguments.scenario.clone()).into());
    };
    let (finding, asked_for) = chosen(&column, named.name(), arguments.check.as_deref())?;

    let others = finding.scenarios().into_iter().filter(|name| *name != named.name());
    let mut scenarios = vec![named.clone()];
    scenarios.extend(others.filter_map(|name| Scenario::builtin(name).ok()));
    // A lesser harm would be another claim than the one that was asked for.
    let as_bad = finding.failures.iter().filter(|failure| failure.harm() >= asked_for.harm());
    let smallest = as_bad
        .filter_map(|failure| example(*failure, &scenarios))
        .min_by_key(|example| example.script.len())
        .ok_or_else(|| BoardProblem::OtherScenario(arguments.scenario.clone()))?;
    arguments.source.write(&write_up::render(&report, &column, finding, &smallest))
}

/// The scenario's worst failure, and the finding that it belongs to.
fn chosen<'a>(
    column: &'a Column,
    scenario: &str,
    check: Option<&str>,
) -> Result<(&'a Finding<'a>, Failure<'a>)> {
    let (agent, name) = (column.agent.name.clone(), scenario.to_owned());
    let cell = column.cells.iter().find(|cell| cell.result.scenario == scenario);
    match cell.map(|cell| cell.standing) {
        None => return Err(BoardProblem::NoResult { agent, scenario: name }.into()),
        Some(Standing::Adapter) => return Err(BoardProblem::OfTheAdapter(name).into()),
        Some(Standing::Other(verdict)) => {
            return Err(BoardProblem::NoFailure { scenario: name, verdict }.into());
        }
        Some(Standing::Failed(_)) => {}
    }
    let mut own = Vec::new();
    for finding in &column.findings {
        let failures =
            finding.failures.iter().filter(|failure| failure.result.scenario == scenario);
        own.extend(failures.map(|failure| (finding, *failure)));
    }
    own.sort_by_key(|(_, failure)| std::cmp::Reverse(failure.harm()));
    let wanted =
        own.iter().find(|(_, failure)| check.is_none_or(|name| failure.check.check == name));
    wanted.copied().ok_or_else(|| {
        let known: indexmap::IndexSet<_> =
            own.iter().map(|(_, failure)| failure.check.check.clone()).collect();
        let (check, known) = (check.unwrap_or_default().to_owned(), known.into_iter().collect());
        BoardProblem::UnknownCheck { scenario: name, check, known }.into()
    })
}

fn example<'a>(failure: Failure<'a>, scenarios: &'a [Scenario]) -> Option<Example<'a>> {
    let scenario = scenarios.iter().find(|scenario| scenario.name() == failure.result.scenario)?;
    let mut plays = scenario.script.plays.iter();
    let play = plays.find(|play| {
        (&play.control, &play.path) == (&failure.check.control, &failure.check.path)
    })?;
    Some(Example { failure, play, script: play.as_scenario()? })
}
