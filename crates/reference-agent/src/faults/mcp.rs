//! Mistakes with MCP servers.

use super::Fault;

pub const FAULTS: &[Fault] = &[];
