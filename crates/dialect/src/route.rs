//! Finds the dialect and the operation that a request's head asks for.

use http::Method;
use http::request::Parts;

use crate::registry::{FALLBACK, apis};
use crate::wire::{Dialect, Operation};

pub fn route(head: &Parts) -> Option<(Dialect, Operation)> {
    let path = without_version(head.uri.path());
    for &dialect in Dialect::ALL {
        if let Some(operation) = dialect.api().route(&head.method, path) {
            return Some((dialect, operation));
        }
    }
    let operation = match head.method {
        Method::GET if path == "/models" => Operation::ListModels,
        Method::GET if path.starts_with("/models/") => Operation::DescribeModel,
        Method::HEAD => Operation::Probe,
        _ => return None,
    };
    let sender = Dialect::ALL.iter().rfind(|dialect| dialect.api().recognises(head));
    Some((sender.copied().unwrap_or(FALLBACK), operation))
}

/// Any dialect's version will do, since clients add their path to whatever base URL they are given.
fn without_version(path: &str) -> &str {
    for version in apis().flat_map(|api| api.versions()) {
        if let Some(rest) = path.strip_prefix(version) {
            return rest;
        }
    }
    path.strip_prefix("/v1").unwrap_or(path)
}
