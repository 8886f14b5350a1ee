//! A run in parts, and putting their reports together again.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Report;
use crate::error::{Problem, ShardProblem};
use crate::{Error, Result};
use tableread_report::Timing;

/// `I/N`, with I from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub index: usize,
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    #[serde(flatten)]
    pub part: Part,
    #[serde(flatten)]
    pub whole: Whole,
    /// Of each result, for the JUnit report of the whole.
    #[serde(default)]
    pub timings: Vec<Option<Timing>>,
}

/// What all shards of one run have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Whole {
    pub scenarios: Vec<String>,
    pub seed: u64,
    pub runs: Option<usize>,
    pub params: Vec<String>,
    /// The words that named the agents and set their knobs.
    #[serde(default)]
    pub agents: Vec<String>,
}

impl Part {
    /// Dealt in turn, so that each part gets some of every group.
    pub fn holds(self, place: usize) -> bool {
        place % self.count + 1 == self.index
    }
}

impl std::str::FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        part.filter(|part| (1..=part.count).contains(&part.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/3")
    }
}

/// Each report comes with the name of its file. There is at least one.
pub fn merge(reports: Vec<(String, Report)>) -> Result<Report> {
    let refuse = |problem| Error::new(Problem::Shards(problem));
    let identity = |report: &Report| {
        let shard = report.shard.clone()?;
        Some((shard.whole, shard.part.count, report.agents.len(), report.kit.clone(), report.suite))
    };
    let (first_file, mut merged) = reports[0].clone();
    let (mut files, mut results) = (HashMap::new(), HashMap::new());
    for (file, report) in reports {
        let index = report
            .shard
            .as_ref()
            .ok_or_else(|| refuse(ShardProblem::NoShard(file.clone())))?
            .part
            .index;
        let mut agents = merged.agents.iter().zip(&report.agents);
        if identity(&report) != identity(&merged)
            || !agents.all(|(first, other)| first.is_same_agent(other))
        {
            return Err(refuse(ShardProblem::OtherRun(first_file, file)));
        }
        if let Some(earlier) = files.insert(index, file.clone()) {
            return Err(refuse(ShardProblem::Twice { files: [earlier, file], index }));
        }
        for (known, agent) in merged.agents.iter_mut().zip(report.agents) {
            known.complete_from(agent);
        }
        let mut timings = report.shard.into_iter().flat_map(|shard| shard.timings);
        for mut result in report.results {
            result.timing = timings.next().flatten();
            results.insert((result.agent.clone(), result.scenario.clone()), result);
        }
    }
    let Shard { part, whole, .. } = merged.shard.take().expect("the first report was a shard");
    let missing: Vec<usize> =
        (1..=part.count).filter(|index| !files.contains_key(index)).take(20).collect();
    if !missing.is_empty() {
        return Err(refuse(ShardProblem::Missing { count: part.count, indexes: missing }));
    }
    let wanted = merged
        .agents
        .iter()
        .flat_map(|agent| whole.scenarios.iter().map(|name| (agent.name.clone(), name.clone())));
    let found = wanted.map(|key| {
        results
            .remove(&key)
            .ok_or_else(|| refuse(ShardProblem::NoResult { agent: key.0, scenario: key.1 }))
    });
    merged.results = found.collect::<Result<_>>()?;
    Ok(merged)
}
