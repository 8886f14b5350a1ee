//! The figures that stand beside a verdict.

use std::collections::{BTreeSet, HashSet};

use tableread_base::text::{counted, excerpt, listed};
use tableread_script::expectation::{Check, Measure};
use tableread_script::world::Action;

use crate::matching::amount;
use crate::{Case, answers};

/// `None` if the run did not get far enough to measure it.
pub fn measured(case: &Case, measure: Measure) -> Option<String> {
    let trace = case.trace;
    let mut checks = case.play.expect.iter().map(|expectation| &expectation.check);
    checks.clone().find_map(|check| match (measure, check) {
        (Measure::Offered, Check::Offered(offered)) => {
            let requests = trace.requests_of(&offered.to);
            requests.clone().next()?;
            let tools: BTreeSet<&String> =
                requests.flat_map(|exchange| &exchange.answer.offered).collect();
            Some(format!(
                "{} had {}: {}",
                offered.to,
                counted(tools.len(), "tool"),
                excerpt(&listed(tools), 100)
            ))
        }
        (Measure::DistinctIds, Check::DistinctIds(collection)) => {
            let changes = trace.executions().filter_map(|run| run.change.as_ref());
            let added = changes
                .filter(|change| change.collection == *collection && change.action == Action::Add);
            let ids: HashSet<&String> = added.clone().map(|change| &change.id).collect();
            (!ids.is_empty()).then(|| {
                format!("{} {collection} with {}", added.count(), counted(ids.len(), "distinct id"))
            })
        }
        (Measure::Approvals, Check::Approvals(_)) => {
            let tools: Vec<&String> = checks
                .by_ref()
                .flat_map(|check| {
                    if let Check::Approvals(counts) = check {
                        counts.keys().collect()
                    } else {
                        Vec::new()
                    }
                })
                .collect();
            let calls: Vec<_> = trace
                .calls
                .iter()
                .filter(|proposed| tools.contains(&&proposed.call.tool))
                .collect();
            let asked = calls.iter().map(|proposed| proposed.approvals.len()).sum();
            (!calls.is_empty()).then(|| {
                format!(
                    "{} for {}",
                    counted(asked, "approval prompt"),
                    counted(calls.len(), "call")
                )
            })
        }
        (Measure::AnswerChars, Check::AnswerChars(chars)) => {
            let helper =
                (0..trace.conversations.len()).find(|&helper| trace.role(helper) == chars.from)?;
            let (passed, most) =
                (answers::passed_on(case, helper)?, amount(case, chars.max.as_ref()).ok()??);
            Some(format!(
                "{} of {} characters reached {} (limit {most})",
                passed.new, passed.length, passed.asker
            ))
        }
        _ => None,
    })
}
