//! `tableread diff`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{Exit, output};
use crate::document::{AgentReport, Report};
use crate::{Result, Verdict};
use tableread_base::text::{counted, listed, printable};
use tableread_report::{ScenarioResult, newly_failing};

#[derive(clap::Args)]
pub struct Arguments {
    /// The JSON report from before
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The JSON report from after
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
}

struct Change {
    kind: &'static str,
    is_lost_ground: bool,
    detail: String,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let reports = [Report::read(&arguments.old)?, Report::read(&arguments.new)?];
    output::print(format!("old: {}\nnew: {}\n", versions(&reports[0]), versions(&reports[1])));
    // One agent is compared with one whatever their names, since an upgrade may change the name.
    let by_agent = reports.iter().any(|report| {
        report.results.iter().map(|result| &result.agent).collect::<BTreeSet<_>>().len() > 1
    });
    let mut pairs: BTreeMap<_, [Option<&ScenarioResult>; 2]> = BTreeMap::new();
    for (side, report) in reports.iter().enumerate() {
        for result in &report.results {
            pairs.entry((by_agent.then_some(&result.agent), &result.scenario)).or_default()[side] =
                Some(result);
        }
    }
    let (mut changes, mut losses) = (0, 0);
    for ((agent, scenario), [old, new]) in pairs {
        let Some(Change { kind, is_lost_ground, detail }) = change(old, new) else { continue };
        let agent = agent.map(|agent| format!(" ({agent})")).unwrap_or_default();
        let kind = if is_lost_ground { kind.to_uppercase() } else { kind.to_owned() };
        output::print(printable(&format!("{kind} {scenario}{agent}: {detail}")) + "\n");
        changes += 1;
        losses += usize::from(is_lost_ground);
    }
    output::print(format!("{}, {losses} of them lost ground\n", counted(changes, "change")));
    Ok(if losses > 0 { Exit::FellShort } else { Exit::Success })
}

fn versions(report: &Report) -> String {
    let mut parts: Vec<String> = report.agents.iter().map(AgentReport::title).collect();

    parts.extend(report.kit.iter().map(|kit| format!("kit {kit}")));
    parts.extend(report.suite.iter().map(|suite| format!("suite {suite}")));
    listed(parts)
}

fn change(old: Option<&ScenarioResult>, new: Option<&ScenarioResult>) -> Option<Change> {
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
    Some(Change { kind, is_lost_ground, detail })
}

fn standing(result: Option<&ScenarioResult>) -> String {
    let Some(result) = result else { return "absent".to_owned() };
    let policy = result.policy_line().map(|changes| format!(" [changed policy: {changes}]"));
    format!("{}{}", result.verdict, policy.unwrap_or_default())
}
