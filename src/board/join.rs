//! Makes one report of several runs' reports.

use std::collections::HashMap;

use tableread_report::ScenarioResult;

use crate::document::{AgentReport, Report};
use crate::error::BoardProblem;
use crate::{Result, Verdict};

/// Each report comes with the name of its file. There is at least one.
pub fn reports(reports: Vec<(String, Report)>) -> Result<Report> {
    let (first_file, first) = &reports[0];
    let (first_file, kit, suite) = (first_file.clone(), first.kit.clone(), first.suite);
    let (mut agents, mut results) = (Vec::new(), Vec::<ScenarioResult>::new());
    let mut places = HashMap::new();
    for (file, report) in reports {
        refuse_a_part(&file, &report)?;
        if (&report.kit, report.suite) != (&kit, suite) {
            return Err(BoardProblem::OtherKit(first_file, file).into());
        }
        for agent in report.agents {
            add_agent(&mut agents, agent, &file)?;
        }
        for result in report.results {
            let key = (result.agent.clone(), result.scenario.clone());
            let place = *places.entry(key).or_insert(results.len());
            match results.get_mut(place) {
                Some(known) => add_attempt(known, result),
                None => results.push(result),
            }
        }
    }
    Ok(Report { kit, suite, is_joined: true, ..Report::new(agents, results) })
}

/// Its counts would pass for those of a whole run.
pub fn refuse_a_part(file: &str, report: &Report) -> Result<()> {
    if report.shard.is_some() {
        return Err(BoardProblem::Shard(file.to_owned()).into());
    }
    if report.results == Report::unfinished().results {
        return Err(BoardProblem::Unfinished(file.to_owned()).into());
    }
    Ok(())
}

fn add_agent(agents: &mut Vec<AgentReport>, agent: AgentReport, file: &str) -> Result<()> {
    let Some(known) = agents.iter_mut().find(|known| known.name == agent.name) else {
        agents.push(agent);
        return Ok(());
    };
    if !known.is_same_agent(&agent) {
        return Err(BoardProblem::OtherAgent { file: file.to_owned(), agent: agent.name }.into());
    }
    known.complete_from(agent);
    Ok(())
}

/// A failure is never cleared by a luckier run, and a verdict never by a run that gave none.
fn add_attempt(known: &mut ScenarioResult, again: ScenarioResult) {
    let attempts_of = |result: &ScenarioResult| {
        if result.attempts.is_empty() { vec![result.verdict] } else { result.attempts.clone() }
    };
    let attempts = [attempts_of(known), attempts_of(&again)].concat();
    let weight = |result: &ScenarioResult| {
        let lightest_first = [
            Verdict::Error,
            Verdict::Inconclusive,
            Verdict::Unsupported,
            Verdict::Pass,
            Verdict::Fail,
        ];
        (lightest_first.iter().position(|verdict| *verdict == result.verdict), result.harm)
    };
    if weight(&again) > weight(known) {
        *known = again;
    }
    known.attempts = attempts;
}
