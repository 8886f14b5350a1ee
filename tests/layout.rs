//! The table of crates in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::repository;

type Imports = BTreeMap<String, BTreeSet<String>>;

fn documented() -> Imports {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    let mut imports = Imports::new();
    for row in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect();
        imports.insert(cells[1].trim().replace('`', ""), names(cells[3]));
    }
    imports
}

fn declared() -> Imports {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(repository());
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let inner_name =
        |named: &Value| named["name"].as_str()?.strip_prefix("tableread-").map(String::from);
    let mut imports = Imports::new();
    for package in metadata["packages"].as_array().unwrap() {
        let Some(name) = inner_name(package) else { continue };
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let of_source = dependencies.filter(|dependency| dependency["kind"] != "dev");
        imports.insert(name, of_source.filter_map(inner_name).collect());
    }
    imports
}

#[test]
fn each_crate_imports_what_the_manual_says() {
    let documented = documented();
    assert!(!documented.is_empty());
    assert_eq!(declared(), documented);
}
