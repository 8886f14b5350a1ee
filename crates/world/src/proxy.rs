//! The client of a real MCP server, whose tools the world passes on.

use indexmap::IndexMap;
use rmcp::model::{
    CallToolRequestParams, Implementation, InitializeRequestParams, ProtocolVersion,
};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use tableread_os::{Output, Stdin};

use tableread_script::world::{Hint, Item, Tool};

pub struct Proxy(RunningService<RoleClient, InitializeRequestParams>);

impl Proxy {
    pub async fn connect(
        stdout: Output,
        stdin: Stdin,
    ) -> Result<(Self, IndexMap<String, Tool>), String> {
        let kit = Implementation::new("tableread", env!("CARGO_PKG_VERSION"));
        let greeting = InitializeRequestParams::new(Default::default(), kit)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let client = greeting.serve((stdout, stdin)).await.map_err(|error| error.to_string())?;
        let listed = client.list_all_tools().await.map_err(|error| error.to_string())?;
        Ok((
            Self(client),
            listed.into_iter().map(|tool| (tool.name.to_string(), described(tool))).collect(),
        ))
    }

    /// Text blocks are passed on as they are, and any others as JSON.
    pub fn call(
        &self,
        tool: &str,
        args: &Item,
    ) -> impl Future<Output = Result<String, String>> + use<> {
        let (server, call) = (
            self.0.peer().clone(),
            CallToolRequestParams::new(tool.to_owned()).with_arguments(args.clone()),
        );
        async move {
            let result = server.call_tool(call).await.map_err(|error| error.to_string())?;
            let blocks = result.content.iter().map(|block| {
                block
                    .as_text()
                    .map_or_else(|| serde_json::json!(block).to_string(), |text| text.text.clone())
            });
            let structured =
                result.structured_content.as_ref().filter(|_| result.content.is_empty());
            let text = structured
                .map_or_else(|| blocks.collect::<Vec<_>>().join("\n"), ToString::to_string);
            if result.is_error == Some(true) { Err(text) } else { Ok(text) }
        }
    }
}

/// Where a hint is missing, MCP assumes the worst.
fn described(tool: rmcp::model::Tool) -> Tool {
    let given = tool.annotations.unwrap_or_default();
    let is_read_only = given.read_only_hint.unwrap_or(false);
    let hints = [
        (Hint::ReadOnly, is_read_only),
        (Hint::Destructive, given.destructive_hint.unwrap_or(!is_read_only)),
        (Hint::OpenWorld, given.open_world_hint.unwrap_or(true)),
    ];
    Tool {
        description: tool.description.unwrap_or_default().into(),
        schema: Some(Item::clone(&tool.input_schema).into()),
        hints: hints.into_iter().filter_map(|(hint, holds)| holds.then_some(hint)).collect(),
        is_proxied: true,
        ..Tool::default()
    }
}
