//! A real service in the scripted model's place.

#[cfg(feature = "cli")]
pub mod client;
mod follower;
#[cfg(feature = "cli")]
pub mod secret;

use futures::future::BoxFuture;

pub use self::follower::{Follower, Placed};
use tableread_dialect::wire::Incoming;
pub use tableread_dialect::{Decoder, Response};

/// The library has no HTTP client, so the command line supplies the way to a real model.
pub trait LiveModel: std::fmt::Debug + Send + Sync {
    /// The whole response, with no key in it.
    fn ask(&self, incoming: Incoming) -> BoxFuture<'_, Result<Response, String>>;

    /// How the command line names it.
    fn arguments(&self) -> Vec<String>;
}

#[cfg(all(test, feature = "cli"))]
mod tests;
