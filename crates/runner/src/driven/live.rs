//! A real service in the scripted model's place.

use std::pin::Pin;

use tableread_dialect::Response;
use tableread_dialect::wire::Incoming;

/// Gives the whole response, with no key in it, or says why there is none.
pub type Asking<'a> = Pin<Box<dyn Future<Output = Result<Response, String>> + Send + 'a>>;

/// The library has no HTTP client, so the command line supplies the way to a real model.
pub trait LiveModel: std::fmt::Debug + Send + Sync {
    fn ask(&self, incoming: Incoming) -> Asking<'_>;

    /// How the command line names it.
    fn arguments(&self) -> Vec<String>;
}
