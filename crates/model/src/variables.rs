//! The one table of variables that point clients at the model and turn their telemetry off.
//!
//! A URL has no `/v1` where clients disagree on it, since the routes answer without one.

use std::collections::BTreeMap;

pub const DUMMY_KEY: &str = "tableread-dummy-key";
const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "::1"];
const PROXY_EXEMPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    /// `None` for one that must not be set, since it would take a client elsewhere.
    pub value: Option<String>,
    /// It is no address or key of the model, so a user who names it may keep their own value.
    pub is_switch: bool,
}

/// The table for the model at this URL, with loopback exempt from this process's proxies.
pub fn model_variables(base_url: &str) -> Vec<Variable> {
    let table: BTreeMap<String, Option<String>> =
        serde_json::from_str(include_str!("variables.json")).expect("it is a map of texts");
    let mut variables = Vec::new();
    for (name, template) in table {
        let value = template
            .as_ref()
            .map(|text| text.replace("{url}", base_url).replace("{key}", DUMMY_KEY));
        variables.push(Variable { name, is_switch: value == template, value });
    }
    let exempt =
        with_loopback(&PROXY_EXEMPTIONS.map(|name| std::env::var(name).unwrap_or_default()));
    for name in PROXY_EXEMPTIONS {
        variables.push(Variable {
            name: name.to_owned(),
            value: Some(exempt.clone()),
            is_switch: false,
        });
    }
    variables
}

fn with_loopback(lists: &[String]) -> String {
    let mut hosts = Vec::new();
    for host in lists.iter().flat_map(|list| list.split(',')).map(str::trim).chain(LOOPBACK) {
        if !host.is_empty() && !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    // Most clients honour `*` only when it stands alone.
    if hosts.contains(&"*") { "*".to_owned() } else { hosts.join(",") }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("intranet, localhost", "intranet,localhost,127.0.0.1,::1")]
    #[case("*", "*")]
    fn loopback_is_exempt_from_proxies(#[case] before: &str, #[case] after: &str) {
        assert_eq!(with_loopback(&[String::new(), before.to_owned()]), after);
    }
}
