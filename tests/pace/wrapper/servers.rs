//! The two messages that the `tool-calls` channel has to recognise.

use serde_json::{Value, json};

/// If the line is a `session/new`, puts `wrapper` before the command of each MCP server.
pub fn wrap(line: &mut Vec<u8>, wrapper: &[String]) {
    let Some(mut message) = parse(line, "session/new") else { return };
    let Some(Value::Array(servers)) = message.pointer_mut("/params/mcpServers") else { return };
    for server in servers {
        let Some(command) = server.get("command") else { continue };
        let mut arguments: Vec<Value> = wrapper[1..].iter().map(|word| json!(word)).collect();
        arguments.push(command.clone());
        arguments.extend(server["args"].as_array().cloned().unwrap_or_default());
        server["command"] = json!(wrapper[0]);
        server["args"] = json!(arguments);
    }
    *line = format!("{message}\n").into_bytes();
}

pub fn is_tool_call(line: &[u8]) -> bool {
    parse(line, "tools/call").is_some()
}

fn parse(line: &[u8], method: &str) -> Option<Value> {
    serde_json::from_slice::<Value>(line).ok().filter(|message| message["method"] == method)
}
