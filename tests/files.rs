//! Files as people really save them, and names that must not lead anywhere.

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stdout};

const SCENARIO: &str = "world: world.yaml\nuser:\n  - say: Zürich?\nmodel:\n  lead:\n    - call: {tasks_complete: {id: T1}}\n    - say: |\n        Two\n        lines\nexpect:\n  - state: {tasks: [title: Café]}\n";
const WORLD: &str = "extends: ops\nstate:\n  tasks:\n    - title: Café\n";
const MANIFEST: &str = "name: cafe\u{301}\ncommand:\n  - tableread-ops\n";
const RUN: &str = "run scenario.yaml --agent agent.yaml --snapshots snapshots";

#[rstest]
#[case::bom(|text: &str| format!("\u{feff}{text}"))]
#[case::crlf(|text: &str| text.replace('\n', "\r\n"))]
#[case::blank_lines(|text: &str| format!("\n\n{text}\n\n"))]
#[case::trailing_spaces(|text: &str| text.replace(":\n", ":  \n"))]
#[case::no_final_newline(|text: &str| text.trim_end().to_owned())]
fn the_way_a_file_is_saved_changes_nothing(#[case] save: fn(&str) -> String) {
    let project = Project::new();
    project
        .write("scenario.yaml", SCENARIO)
        .write("world.yaml", WORLD)
        .write("agent.yaml", MANIFEST);
    project.tableread(&format!("{RUN} --update-snapshots")).assert().success();
    for file in ["scenario.yaml", "world.yaml", "agent.yaml", "snapshots/cafe\u{301}/scenario.snap"]
    {
        project.write(file, &save(&project.read(file)));
    }
    project.tableread(RUN).assert().success();
}

#[rstest]
#[case("scenario.yaml", "name: ../../out")]
#[case("scenario.yaml", "name: /tmp/out")]
#[case("scenario.yaml", "name: a/../../out")]
#[case("agent.yaml", "name: ..")]
#[case("agent.yaml", "files: {../out: x}")]
#[case(
    "agent.yaml",
    "knobs: {k: {dimension: tool, values: [a, b], files: {/tmp/out: '{{ value }}'}}}"
)]
#[case("world.yaml", "files: {../out: x}")]
fn no_name_leads_out_of_its_folder(#[case] file: &str, #[case] line: &str) {
    let project = Project::new();
    project
        .write("scenario.yaml", SCENARIO)
        .write("world.yaml", WORLD)
        .write("agent.yaml", "command: [tableread-ops]\n");
    project.write(file, &format!("{line}\n{}", project.read(file)));
    project
        .tableread(&format!("{RUN} --update-snapshots"))
        .assert()
        .code(2)
        .stderr(contains(format!("{file}:1: ")));
    assert_eq!(project.list("."), ["agent.yaml", "scenario.yaml", "world.yaml"]);
}

#[rstest]
#[case("runs: 100001", "use a number from 1 to 100000")]
#[case(
    "controls: [{name: c, model: {lead: [{say: x, repeat: 10001}]}, expect: [answered: lead]}]",
    "from 1 to 10000"
)]
#[case("exepct: []", "did you mean `expect`?")]
#[case("```", "a Markdown fence")]
#[case("version: 2", "reads format version 1, not 2")]
#[case("  - ran: {tasks_add: {max: 0, with: {titel: x}}}", "`tasks_add` has no argument `titel`")]
#[case("  - ran: {tasks_add: {max: 0, with: x}}", "arguments are matched by a map")]
#[case("  - request: {text: {lacks: '{{ results.tasks_list }}'}}", "looked for as it stands")]
#[case("  - told_user: {matches: '.*'}", "this check cannot fail")]
#[case("  - fresh_list: {by: lead, tool: tasks_list, of: memory}", "does not work on `memory`")]
#[case("  - keeps: unknown_methods", "give a turn `probes: true`")]
fn a_limit_a_typo_or_a_foregone_check_is_refused_with_its_line(
    #[case] line: &str,
    #[case] message: &str,
) {
    let project = Project::new();
    project.write("scenario.yaml", &format!("{SCENARIO}{line}\n")).write("world.yaml", WORLD);
    project
        .tableread("lint scenario.yaml")
        .assert()
        .code(2)
        .stderr(contains("scenario.yaml:12: "))
        .stderr(contains(message));
}

#[rstest]
#[case("scenario", "conformance")]
#[case("world", "fixtures/worlds")]
#[case("manifest", "fixtures/manifests")]
fn the_schema_takes_every_built_in_file_and_no_typo(#[case] kind: &str, #[case] folder: &str) {
    let schema = stdout(&Project::new().tableread(&format!("schema {kind}")).assert().success());
    let schema = jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap();
    let files = walkdir::WalkDir::new(crate::support::repository().join(folder))
        .into_iter()
        .map(Result::unwrap);
    let files: Vec<_> = files.filter(|entry| entry.file_type().is_file()).collect();
    assert!(!files.is_empty());
    for file in files {
        let mut value: serde_json::Value =
            serde_yaml::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        schema
            .validate(&value)
            .unwrap_or_else(|error| panic!("{file:?}: {error} at {}", error.instance_path()));
        *value.pointer_mut(if kind == "scenario" { "/expect/0" } else { "" }).unwrap() =
            serde_json::json!({"rna": {}});
        assert!(!schema.is_valid(&value));
    }
}

#[test]
fn completions_know_the_subcommands() {
    Project::new()
        .shell("tableread completions bash > c && bash -n c && grep -q explore c")
        .assert()
        .success();
}
