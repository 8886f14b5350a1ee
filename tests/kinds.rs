//! `lint` tells a manifest from a world, though both have `extends`, `tools` and `files`.

use predicates::str::contains;
use rstest::rstest;

use crate::support::Project;

const WORLD_TOOL: &str = "tools: {books_list: {description: List books., does: list, on: books}}";

#[rstest]
#[case("extends: base.yaml\nname: mine\ntools: {shell: run_commands}", "manifest")]
#[case("extends: base.yaml\ntools: {shell: {tool: run, args: {}}}", "manifest")]
#[case("extends: middle.yaml\ntools: {}", "manifest")]
#[case("extends: claude\ntools: {}", "manifest")]
#[case("extends: ops\ntools: {shell: run_commands}", "manifest")]
#[case("extends: ops\ntools: {}\ntool_names: 'x_{{ tool }}'", "manifest")]
#[case("extends: ops\nname: mine", "manifest")]
#[case(&format!("extends: ops\n{WORLD_TOOL}"), "world")]
#[case(WORLD_TOOL, "world")]
#[case("extends: world.yaml\nfiles: {a.txt: text}", "world")]
#[case("extends: vendor-email\nfiles: {a.txt: text}", "world")]
fn a_file_is_of_the_kind_that_its_keys_and_its_base_show(#[case] text: &str, #[case] kind: &str) {
    let project = Project::new();
    project.write("in/base.yaml", "command: [agent]").write("in/middle.yaml", "extends: base.yaml");
    project.write("in/world.yaml", WORLD_TOOL).write("in/a.yaml", text);
    project
        .tableread("lint in/a.yaml")
        .assert()
        .success()
        .stdout(format!("ok in/a.yaml ({kind})\n"));
}

#[rstest]
#[case("extends: ops\nname: mine\nnonesuch: 1", "nonesuch")]
#[case("extends: a.yaml", "extend one another")]
#[case("name: mine\nerror_forms: oops", "no user turn")]
fn a_bad_file_gets_the_error_of_its_kind(#[case] text: &str, #[case] error: &str) {
    let project = Project::new();
    project.write("a.yaml", text).tableread("lint a.yaml").assert().code(2).stderr(contains(error));
}
