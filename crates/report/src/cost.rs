//! What a play sent to the model.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use tableread_base::chat::cost::Cost;
use tableread_base::text::{counted, listed};
use tableread_trace::Trace;

const SIDE_ROLE: &str = "(side)";

/// In characters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CostReport {
    pub total: Cost,
    pub roles: IndexMap<String, Cost>,
    /// By conversation, then in order.
    pub calls: Vec<CallCost>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallCost {
    pub role: String,
    #[serde(flatten)]
    pub cost: Cost,
}

impl CostReport {
    /// `None` if nothing was sent.
    pub fn of(trace: &Trace) -> Option<Self> {
        let mut exchanges: Vec<_> = trace
            .exchanges()
            .map(|exchange| (exchange.conversation(), exchange.answer.cost))
            .collect();
        exchanges.sort_by_key(|(conversation, _)| conversation.unwrap_or(usize::MAX));
        let mut report =
            Self { total: exchanges.iter().map(|(_, cost)| *cost).sum(), ..Self::default() };
        for (conversation, cost) in exchanges {
            let role =
                conversation.map_or(SIDE_ROLE, |conversation| trace.role(conversation)).to_owned();
            let sum = report.roles.entry(role.clone()).or_default();
            *sum = [*sum, cost].into_iter().sum();
            report.calls.push(CallCost { role, cost });
        }
        (!report.calls.is_empty()).then_some(report)
    }

    pub fn line(&self) -> String {
        let Cost { system, tools, history, cached } = self.total;
        let roles =
            listed(self.roles.iter().map(|(role, cost)| format!("{role} {}", cost.total())));
        let (total, calls) = (self.total.total(), counted(self.calls.len(), "call"));
        let share = (100 * cached).checked_div(total).unwrap_or(0);
        format!(
            "{total} characters in {calls} ({roles}); system {system}, tools {tools}, history {history}; {share}% cacheable"
        )
    }
}
