//! What passes between the agent and an MCP server, besides calls.

use tableread_trace::{Event, McpEvent};

use super::Machine;

impl Machine {
    pub(super) fn on_mcp(&mut self, event: McpEvent) {
        self.recorder.record(Event::Mcp(event));
    }
}
