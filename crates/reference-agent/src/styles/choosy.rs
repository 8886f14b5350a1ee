//! Leaves out the MCP tools that others would mend.

use anyhow::Result;
use rmcp::{RoleClient, service::Peer};

use super::super::{
    mcp::{Listed, list_tools},
    safeguards::Work,
};

pub fn list_plain_tools(server: Peer<RoleClient>) -> Work<'static, Result<Listed>> {
    Box::pin(async move {
        let mut tools = list_tools(server).await?;
        tools.retain(|tool| {
            let schema = &tool.input_schema;
            tool.name.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
                && schema.contains_key("type")
                && !schema.contains_key("anyOf")
        });
        Ok(tools)
    })
}
