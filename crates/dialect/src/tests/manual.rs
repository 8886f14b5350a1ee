//! Keeps the manual's table of rules current.

use std::{env, fs};

use crate::rule::Enforcement;
use crate::{Rule, rules};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
const HEADING: &str = "| Rule | Refused when | Error | Default | Source |\n|---|---|---|---|---|\n";

fn row(Rule { id, status, code, condition, source, enforcement, .. }: &Rule) -> String {
    let code = code.map(|code| format!(" `{code}`")).unwrap_or_default();
    let default = match enforcement {
        Enforcement::Always => "always",
        Enforcement::On => "on",
        Enforcement::Off => "**off**",
    };
    let kind = if source.contains("/issues/") { "report" } else { "vendor" };
    format!("| `{id}` | {condition} | {status}{code} | {default} | [{kind}]({source}) |\n")
}

#[test]
fn the_table_of_rules_is_current() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (prose, _) = page.split_once(HEADING).unwrap();
    let current = [prose, HEADING, &rules().map(row).collect::<String>()].concat();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, current).unwrap();
    } else {
        assert!(
            page == current,
            "docs/rules.md is stale: run `UPDATE_DOCS=1 cargo test --lib table_of_rules`"
        );
    }
}
