//! What `tune` prints.

use serde_json::Value;

use crate::tune::answer::{Cost, Failure, Reason, Setting};
use crate::tune::{Score, Tuning};
use tableread_base::text::{counted, listed, printable};

pub fn of(tuning: &Tuning) -> String {
    let mut lines = changes(tuning);
    if !tuning.trade_offs.is_empty() {
        lines.push("\nleft as they are, since each would lose something:".to_owned());
    }
    for trade_off in &tuning.trade_offs {
        lines.push(format!("  {}", assignment(&trade_off.knob, &trade_off.to)));
        lines.push(format!("    would mend {}", listed(&trade_off.mends)));
        lines.push(match &trade_off.loses[..] {
            [] => "    but it clashes with other changes".to_owned(),
            lost => format!("    but lose {}", listed(lost)),
        });
    }
    lines.extend(failures(&tuning.failures));
    lines.push(String::new());
    lines.extend(figures(tuning));
    lines.join("\n") + "\n"
}

fn changes(tuning: &Tuning) -> Vec<String> {
    if tuning.changes.is_empty() {
        let why = if tuning.is_out_of_budget { " within the budget" } else { "" };
        return vec![format!("nothing better was found{why}, so no setting is changed")];
    }
    let mut lines = vec![format!("change {}:", counted(tuning.changes.len(), "setting"))];
    for setting in &tuning.changes {
        let Setting { knob, from, to, .. } = setting;
        let from = if from.is_null() { "not set".to_owned() } else { from.to_string() };
        let lowers = setting.lowers.map(|what| format!(", so this lowers a {what}"));
        let was = printable(&format!("was {from}{}", lowers.unwrap_or_default()));
        lines.push(format!("  {} ({was})", assignment(knob, to)));
        for (verb, scenarios) in
            [("mends", &setting.mends), ("eases", &setting.eases), ("keeps", &setting.keeps)]
        {
            lines.extend(
                (!scenarios.is_empty()).then(|| format!("    {verb} {}", listed(scenarios))),
            );
        }
        let costs = [
            cost(&setting.cost_where_it_acts, "there"),
            cost(&setting.cost_elsewhere, "on scenarios that pass either way"),
        ];
        let costs: Vec<String> = costs.into_iter().flatten().collect();
        lines.extend((!costs.is_empty()).then(|| format!("    cost {}", listed(costs))));
    }
    lines
}

fn assignment(knob: &str, value: &Value) -> String {
    printable(&format!("{knob} = {value}"))
}

fn cost(Cost { with, without, .. }: &Cost, place: &str) -> Option<String> {
    // Adding zero turns a negative zero into a positive one.
    let percent = (100.0 * (with / without - 1.0)).round() + 0.0;
    (*without > 0.0).then(|| format!("{percent:+}% {place}"))
}

fn failures(failures: &[Failure]) -> Vec<String> {
    let mut lines = Vec::new();
    for with_one_reason in failures.chunk_by(|first, other| first.reason == other.reason) {
        let heading = match with_one_reason[0].reason {
            Reason::NeedsCode => "no single setting mends these, so they likely need code",
            Reason::TradeOff => "only a change above would mend these",
            Reason::NoEvidence => {
                "runs of these timed out or did not start, which says nothing of a setting"
            }
            Reason::Untried => "the budget ran out before every setting was tried on these",
        };
        lines.push(format!("\n{heading}:"));
        for alike in with_one_reason.chunk_by(|first, other| label(first) == label(other)) {
            let scenarios = alike.iter().map(|failure| &failure.scenario);
            lines.push(format!("  {}: {}", label(&alike[0]), listed(scenarios)));
        }
    }
    lines
}

fn label(failure: &Failure) -> String {
    let harm = failure.harm.map_or_else(|| failure.verdict.to_string(), |harm| harm.to_string());
    failure.dimension.map_or_else(|| harm.clone(), |dimension| format!("{harm}, {dimension}"))
}

fn figures(tuning: &Tuning) -> Vec<String> {
    let line = |title: &str, Score { rate, cost, .. }: &Score| {
        let (passed, runs) = (rate.passed, rate.runs());
        format!("{title:18}{passed} of {runs} pass, at {cost:.0} characters a scenario")
    };
    let mut lines = vec![line("before", &tuning.start)];
    if !tuning.changes.is_empty() {
        lines.push(line("after", &tuning.training));
    }
    if let Some(score) = &tuning.validation {
        let checked = score.rate.runs();
        lines.push(format!("{:18}{checked} checked, and none is worse", "other scenarios"));
    }
    for (harness, score) in &tuning.held_out {
        lines.push(line(&format!("held out, {harness}"), score));
    }
    for (what, scenarios) in [
        ("gave different results under the same settings", &tuning.unsteady),
        ("no longer expected to fail", &tuning.no_longer_failing),
        ("left out as unsupported", &tuning.unsupported),
    ] {
        lines.extend((!scenarios.is_empty()).then(|| format!("{what}: {}", listed(scenarios))));
    }
    let mut runs = counted(tuning.runs, "run");
    if tuning.resumed_runs > 0 {
        runs += &format!(", {} of them resumed from the bank", tuning.resumed_runs);
    }
    if tuning.was_stale {
        runs += "; the agent no longer does what the bank says, so its runs were not used";
    }
    if tuning.is_out_of_budget {
        runs += "; the budget ran out, and a higher --budget goes on from the bank";
    }
    lines.push(runs);
    lines
}
