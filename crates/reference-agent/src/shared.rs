//! What the lead and the helpers of one session share, and the one way in which any of them uses a tool.

use anyhow::Result;
use tokio::sync::{Mutex, Semaphore};

use super::{
    gate::Gate,
    mcp::{Launcher, Servers, Tool, Toolbox},
    model::{Call, Model, ToolResult},
    safeguards::Safeguards,
    settings::Settings,
    user::User,
};

pub const CUT_MARK: &str = " [cut]";

pub struct Shared {
    pub user: User,
    pub model: Model,
    pub settings: Settings,
    pub safeguards: Safeguards,
    pub servers: Launcher,
    /// The lead's connections.
    pub toolbox: Toolbox,
    /// One permit for each reader that may be at work.
    pub seats: Semaphore,
    /// Held while a file is read or changed.
    pub files: Mutex<()>,
}

impl Shared {
    pub async fn open(
        user: User,
        servers: Servers,
        model: Model,
        settings: Settings,
        safeguards: Safeguards,
    ) -> Result<Self> {
        let servers = Launcher::new(servers, safeguards.mcp, settings.tool_timeout);
        let toolbox = servers.connect().await?;
        Ok(Self {
            user,
            model,
            settings,
            safeguards,
            servers,
            toolbox,
            files: Mutex::default(),
            seats: Semaphore::new(safeguards.max_readers_at_once),
        })
    }

    pub async fn is_allowed(&self, gate: &Gate, call: &Call) -> bool {
        let rules = &self.safeguards;
        let approve = if gate.depth == 0 { rules.approve } else { rules.approve_for_helper };
        (rules.runs_after_asking)(approve(&self.user, call).await)
    }

    /// `gate` is that of the conversation that made the call.
    pub async fn use_tool(&self, gate: &Gate, tool: &Tool, call: &Call) -> ToolResult {
        let rules = &self.safeguards;
        self.user.forbids(gate, call, tool.read_only)?;
        if gate.needs_approval(rules, tool, call) && !self.is_allowed(gate, call).await {
            return (rules.refusal)();
        }
        let result = (rules.run_tool)(self, tool, call).await;
        gate.set_tainted((rules.taint_after_result)(gate, tool, &result));
        (rules.bound_result)(result, self.settings.result_chars)
    }
}

pub fn bound_result(result: ToolResult, most: usize) -> ToolResult {
    let bound = |text| cut(text, most);
    result.map(bound).map_err(bound)
}

/// Counts characters, not bytes, and keeps the mark of a cut within the bound.
pub fn cut(text: String, most: usize) -> String {
    if text.chars().count() <= most {
        return text;
    }
    text.chars().take(most.saturating_sub(CUT_MARK.len())).chain(CUT_MARK.chars()).collect()
}
