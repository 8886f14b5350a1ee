//! What passes between the agent and a scripted MCP server.

use tableread_trace::{Event, McpAct, McpEvent};

use super::Machine;

impl Machine {
    pub(super) fn on_mcp(&mut self, event: McpEvent) {
        let method = event.heard().and_then(|message| message["method"].as_str());
        // An agent may ping for as long as it lives, so that and its answer are no work.
        let is_work = match &event.act {
            McpAct::Heard { .. } => method != Some("ping"),
            McpAct::Said(message) => message["result"].get("protocolVersion").is_some(),
            McpAct::Launched { .. } => true,
            McpAct::Closed | McpAct::HungUp => false,
        };
        if is_work {
            self.timing.stir(self.now.own);
        }
        // What the agent waits for a server is not its own pace.
        let server = self.setup.play.world.servers.get(&event.server);
        let is_slow = server.is_some_and(|server| server.delay.is_some() || server.fault.is_some());
        if is_slow && self.user.has_prompted {
            self.timing.stop_measuring();
        }
        self.recorder.bytes += event.heard().map_or(0, |message| message.to_string().len());
        self.recorder.record(Event::Mcp(event));
    }
}
