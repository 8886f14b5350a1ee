//! The keys that a client has of its own.

use std::collections::BTreeMap;

use super::client::Upstream;

/// Each vendor's host, and the variables in which its clients look for a key.
pub const VARIABLES: [(&str, &[&str]); 3] = [
    ("api.anthropic.com", &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]),
    ("api.openai.com", &["OPENAI_API_KEY"]),
    (
        "generativelanguage.googleapis.com",
        &["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    ),
];

/// The keys of this process that are to pass through to the service, by their variables.
pub fn of_the_client(upstream: &Upstream) -> BTreeMap<&'static str, String> {
    let names = names_for(&upstream.url).filter(|_| upstream.key().is_none());
    names.filter_map(|name| Some((name, std::env::var(name).ok()?))).collect()
}

/// Every client is pointed at the one service, so no vendor's own host may get another's key.
fn names_for(url: &str) -> impl Iterator<Item = &'static str> {
    let is_at = move |host: &str| url.split('/').nth(2) == Some(host);
    let is_a_vendors = VARIABLES.iter().any(|(host, _)| is_at(host));
    let vendors = VARIABLES.into_iter().filter(move |(host, _)| !is_a_vendors || is_at(host));
    vendors.flat_map(|(_, names)| names).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendor_gets_only_its_own_key_and_a_gateway_any() {
        assert_eq!(Vec::from_iter(names_for("https://api.openai.com/v1")), ["OPENAI_API_KEY"]);
        assert_eq!(names_for("http://127.0.0.1:8080").count(), 6);
    }
}
