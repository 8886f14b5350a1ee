//! Budgets.

use super::{Case, Finding, Shortfall};
use tableread_base::chat::cost::Cost;
use tableread_script::expectation::{Budget, CostPart, Per};

pub fn within(case: &Case, Budget { max, by, of, per }: &Budget) -> Finding {
    let part = |cost: Cost| match of {
        CostPart::Total => cost.total(),
        CostPart::System => cost.system,
        CostPart::Tools => cost.tools,
        CostPart::History => cost.history,
        CostPart::Uncached => cost.total() - cost.cached,
    };
    let costs: Vec<usize> = match by {
        Some(role) => {
            case.trace.requests_of(role).map(|exchange| part(exchange.answer.cost)).collect()
        }
        None => case.trace.exchanges().map(|exchange| part(exchange.answer.cost)).collect(),
    };
    let who = by.as_deref().unwrap_or("the agent");
    let largest = costs
        .iter()
        .max()
        .ok_or_else(|| Shortfall::missing(format!("{who} sent no model request")))?;
    let (spent, scope) =
        if *per == Per::Call { (*largest, "in one call") } else { (costs.iter().sum(), "in all") };
    if spent <= *max {
        return Ok(());
    }
    let of = format!("{of:?}").to_lowercase();
    Err(Shortfall::over_limit(format!(
        "{who} sent {spent} characters ({of}) {scope}; the budget is {max}"
    ))
    .showing([format!("by call: {costs:?}")]))
}
