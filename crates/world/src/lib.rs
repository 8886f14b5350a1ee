//! The tools.

#[cfg(feature = "mcp")]
pub mod endpoint;
pub mod packing;
#[cfg(feature = "mcp")]
pub mod proxy;
#[cfg(feature = "mcp")]
mod relay;
#[cfg(feature = "mcp")]
pub mod scripted;
#[cfg(feature = "mcp")]
mod socket;
pub mod store;
pub mod workspace;
