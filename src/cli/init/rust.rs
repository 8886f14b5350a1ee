//! What a Rust project needs.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::kit::{Kit, refuse};
use super::plan::{Plan, exists, read, unreadable};
use super::{VERSION, templates, workflow};
use crate::Result;
use crate::error::InitProblem;

const CARGO_TOML: &str = "Cargo.toml";
const TEST: &str = "scenarios";

/// Gives the commands to run next.
pub fn plan(plan: &mut Plan, kit: &Kit) -> Result<String> {
    let text = read(CARGO_TOML)?;
    let is_new = !templates::has_code_of_its_own("rust", &["rs"]);
    let text = match text {
        Some(text) => text,
        None if is_new => templates::text("rust/Cargo.toml.in").to_owned(),
        None => return Err(refuse(InitProblem::NoRustProgram)),
    };
    let mut manifest: DocumentMut = text.parse().map_err(|error| unreadable(CARGO_TOML, error))?;
    let program =
        program_of(&manifest, is_new).ok_or_else(|| refuse(InitProblem::NoRustProgram))?;
    add_dependency(&mut manifest, kit)?;

    // A test of that name which is there already may need Cargo's own harness.
    let writes_test = !exists("tests/scenarios.rs") && (is_new || !templates::has_project_file());
    if writes_test {
        add_test(&mut manifest)?;
    }
    plan.extend(CARGO_TOML, manifest.to_string())?;
    if is_new {
        templates::add_starter(plan, "rust", &program)?;
    } else if templates::add_way_in(plan, "rust", &program) {
        plan.note(format!(
            "the test fails until `{program}` speaks the Agent Client Protocol on stdio. `tableread init rust` in an empty folder writes a small agent that does."
        ));
    }
    workflow::add(plan, kit, &[workflow::run("cargo test")]);
    Ok("cargo test".to_owned())
}

/// The binary that Cargo builds for the package's tests.
fn program_of(manifest: &DocumentMut, is_new: bool) -> Option<String> {
    let package = manifest.get("package")?;
    let declared = manifest.get("bin").and_then(|programs| programs.get(0)?.get("name"));
    let of_main = package.get("name").filter(|_| is_new || exists("src/main.rs"));
    if let Some(name) = package.get("default-run").or(declared).or(of_main) {
        return name.as_str().map(String::from);
    }
    let others = std::fs::read_dir("src/bin").ok()?.flatten();
    others.filter_map(|entry| Some(entry.path().file_stem()?.to_str()?.to_owned())).min()
}

fn add_dependency(manifest: &mut DocumentMut, kit: &Kit) -> Result<()> {
    let has = |section| manifest.get(section).is_some_and(|table| table.get("tableread").is_some());
    if has("dev-dependencies") {
        return Ok(());
    }
    let source = match kit {
        Kit::Published => vec![("version", VERSION)],
        Kit::Clone(path) => vec![("path", path.as_str())],
        Kit::Git(repository) => {
            let revision = repository.revision.as_deref().map(|revision| ("rev", revision));
            [("git", repository.url.as_str())].into_iter().chain(revision).collect()
        }
        Kit::Packages(_) => return Err(refuse(InitProblem::NoCrateInPackages)),
    };
    let mut dependency = InlineTable::from_iter(source);
    dependency.insert("default-features", false.into());
    dependency.insert("features", Array::from_iter(["harness"]).into());
    let section = manifest.entry("dev-dependencies").or_insert(Item::Table(Table::new()));
    let section = section.as_table_like_mut();
    let section =
        section.ok_or_else(|| unreadable(CARGO_TOML, "`dev-dependencies` is no table"))?;
    section.insert("tableread", value(dependency));
    Ok(())
}

fn add_test(manifest: &mut DocumentMut) -> Result<()> {
    let tests = manifest.entry("test").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let tests = tests.as_array_of_tables_mut();
    let tests = tests.ok_or_else(|| unreadable(CARGO_TOML, "`test` is not written as [[test]]"))?;
    if !tests.iter().any(|test| test.get("name").and_then(Item::as_str) == Some(TEST)) {
        tests.push(Table::from_iter([("name", value(TEST)), ("harness", value(false))]));
    }
    Ok(())
}
