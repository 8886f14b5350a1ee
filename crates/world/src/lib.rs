//! The tools.

#[cfg(feature = "mcp")]
pub mod endpoint;
#[cfg(feature = "mcp")]
pub mod proxy;
#[cfg(feature = "mcp")]
mod relay;
pub mod store;
pub mod workspace;
