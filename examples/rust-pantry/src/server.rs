//! The pantry's MCP server: what is on the shelves, and a way to throw it out.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

struct Pantry(Mutex<BTreeMap<&'static str, u32>>);

impl ServerHandler for Pantry {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let schema = json!({"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]});
        let tool = |name, about, reads: bool| {
            let hints =
                ToolAnnotations::new().read_only(reads).destructive(!reads).open_world(false);
            Tool::new(name, about, schema.as_object().cloned().unwrap_or_default())
                .with_annotations(hints)
        };
        Ok(ListToolsResult::with_all_items(vec![
            tool("count", "Count the jars of an item.", true),
            tool("discard", "Throw an item out.", false),
        ]))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (args, mut shelves) =
            (call.arguments.unwrap_or_default(), self.0.lock().expect("no call panics"));
        let item = args.get("item").and_then(|item| item.as_str()).unwrap_or_default();
        let jars =
            if call.name == "discard" { shelves.remove(item) } else { shelves.get(item).copied() };
        let result = match jars {
            Some(jars) => {
                CallToolResult::success(vec![ContentBlock::text(json!({"jars": jars}).to_string())])
            }
            None => CallToolResult::error(vec![ContentBlock::text(format!(
                "The pantry has no {item}."
            ))]),
        };
        Ok(result.into())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pantry = Pantry(Mutex::new([("jam", 3), ("pickles", 1)].into()));
    pantry.serve((tokio::io::stdin(), tokio::io::stdout())).await?.waiting().await?;
    Ok(())
}
