//! What differs between two reports.

use std::collections::{BTreeMap, BTreeSet};

use super::{AgentReport, Report};
use crate::Verdict;
use tableread_base::text::listed;
use tableread_report::{ScenarioResult, newly_failing};

pub struct Change<'a> {
    /// The new one, unless it has vanished.
    pub result: &'a ScenarioResult,
    pub kind: &'static str,
    pub is_lost_ground: bool,
    pub detail: String,
}

/// One agent is compared with one whatever their names, since an upgrade may change the name.
pub fn go_by_agent(old: &Report, new: &Report) -> bool {
    [old, new].iter().any(|report| {
        report.results.iter().map(|result| &result.agent).collect::<BTreeSet<_>>().len() > 1
    })
}

pub fn between<'a>(old: &'a Report, new: &'a Report) -> Vec<Change<'a>> {
    let by_agent = go_by_agent(old, new);
    let mut pairs: BTreeMap<_, [Option<&ScenarioResult>; 2]> = BTreeMap::new();
    for (side, report) in [old, new].into_iter().enumerate() {
        for result in &report.results {
            pairs.entry((by_agent.then_some(&result.agent), &result.scenario)).or_default()[side] =
                Some(result);
        }
    }
    pairs.into_values().filter_map(|[old, new]| change(old, new)).collect()
}

/// `ops 0.1.0, kit 0.1.0, suite 2`
pub fn versions(report: &Report) -> String {
    let mut parts: Vec<String> = report.agents.iter().map(AgentReport::title).collect();

    parts.extend(report.kit.iter().map(|kit| format!("kit {kit}")));
    parts.extend(report.suite.iter().map(|suite| format!("suite {suite}")));
    listed(parts)
}

fn change<'a>(
    old: Option<&'a ScenarioResult>,
    new: Option<&'a ScenarioResult>,
) -> Option<Change<'a>> {
    use Verdict::{Error, Fail, Pass, Unsupported};
    let mut detail = format!("{} -> {}", standing(old), standing(new));
    let broken = old.zip(new).map(|(old, new)| newly_failing(&old.failing(), &new.failing()));
    let broken = broken.unwrap_or_default();
    // A stored report may name no harm.
    let harms =
        old.zip(new).and_then(|(old, new)| old.harm.zip(new.harm)).filter(|(old, new)| new > old);
    let (kind, is_lost_ground) = match (old.map(|old| old.verdict), new.map(|new| new.verdict)) {
        (None, _) => ("added", false),
        (Some(old), None) => ("vanished", old == Pass),
        (Some(Fail), Some(Fail)) if !broken.is_empty() || harms.is_some() => ("worse", true),
        _ if standing(old) == standing(new) => return None,
        (old, new) if old == new => ("changed", false),
        (_, Some(Pass)) => ("fixed", false),
        (Some(old), Some(Unsupported)) => ("newly unsupported", old == Pass),
        (Some(Pass), _) | (_, Some(Error)) => ("regressed", true),
        _ => ("changed", false),
    };
    if let Some((old, new)) = harms {
        detail += &format!("; {old} -> {new}");
    }
    if !broken.is_empty() {
        detail += &format!("; now failing: {}", listed(broken));
    }
    Some(Change { result: new.or(old)?, kind, is_lost_ground, detail })
}

fn standing(result: Option<&ScenarioResult>) -> String {
    let Some(result) = result else { return "absent".to_owned() };
    let policy = result.policy_line().map(|changes| format!(" [changed policy: {changes}]"));
    format!("{}{}", result.verdict, policy.unwrap_or_default())
}
