//! The files that `init` writes. `tests/packages/run` and `tests/install` install and run its projects.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fs;

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::boolean::PredicateBooleanExt;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{KIT, Project};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const URL: &str = "https://example.com/kit.git";
const WORKFLOW: &str = ".github/workflows/tableread.yml";
const PACKAGE: &str = "[package]\nname = \"desk\"   # ours\nversion = \"1.0.0\"\n";

fn init(project: &Project, arguments: &str) -> Assert {
    project.tableread(&format!("init {arguments}")).assert()
}

fn all_files(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let found = project.command("find").args([".", "-type", "f"]).output().unwrap();
    let names = String::from_utf8(found.stdout).unwrap();
    names.lines().map(|name| (name.to_owned(), fs::read(project.path(name)).unwrap())).collect()
}

fn dependencies(project: &Project, language: &str) -> String {
    project.read(match language {
        "rust" => "Cargo.toml",
        "python" => "requirements.txt",
        _ => "package.json",
    })
}

fn write_clone(project: &Project, folder: &str) {
    for file in ["conformance/a.yaml", "packages/python/a.py", "Cargo.toml", "src/lib.rs"] {
        project.write(&format!("{folder}/{file}"), "");
    }
}

/// Gives the wheel's name.
fn write_packages(project: &Project, folder: &str) -> String {
    let (system, platform) = match (OS, ARCH) {
        ("macos", "aarch64") => ("macosx_11_0_arm64".to_owned(), "darwin-arm64"),
        ("macos", _) => ("macosx_10_12_x86_64".to_owned(), "darwin-x64"),
        (_, "aarch64") => ("manylinux2014_aarch64".to_owned(), "linux-arm64"),
        _ => ("manylinux2014_x86_64".to_owned(), "linux-x64"),
    };
    let wheel = format!("tableread_kit-{VERSION}-py3-none-{system}.whl");
    let foreign = format!("tableread_kit-{VERSION}-py3-none-win_amd64.whl");
    let tarballs =
        [format!("tableread-{VERSION}.tgz"), format!("tableread-{platform}-{VERSION}.tgz")];
    for name in [&wheel, &foreign].into_iter().chain(&tarballs) {
        project.write(&format!("{folder}/{name}"), name);
    }
    wheel
}

#[rstest]
fn a_starter_is_valid_and_a_second_init_changes_nothing(
    #[values("rust", "python", "typescript")] language: &str,
) {
    let project = Project::new();
    init(&project, &format!("{language} --kit {URL}")).success().stdout(contains("note:").not());
    project.tableread("lint agent.yaml tableread.yaml scenarios").assert().success();
    assert!(project.json(".tableread/scenario.schema.json")["properties"]["expect"].is_object());
    let before = all_files(&project);
    let texts = before.values().map(|bytes| String::from_utf8_lossy(bytes));
    assert!(!String::from_iter(texts).contains("@PROGRAM@"));
    init(&project, &format!("{language} --kit {URL}")).success().stdout(contains("note:").not());
    assert!(all_files(&project) == before);
}

#[rstest]
#[case("rust", "src/main.rs")]
#[case("python", "agent.py")]
#[case("typescript", "agent.ts")]
fn a_starter_that_has_been_edited_gains_nothing(#[case] language: &str, #[case] agent: &str) {
    let project = Project::new();
    init(&project, &format!("{language} --kit {URL}")).success();
    project.write(agent, "mine");
    let before = all_files(&project);
    init(&project, language).success();
    assert!(all_files(&project) == before);
}

#[rstest]
#[case(
    "rust",
    "git+https://example.com/kit.git#v1",
    r#"git = "https://example.com/kit.git", rev = "v1""#
)]
#[case(
    "python",
    "https://example.com/kit.git#v1",
    "tableread-kit @ git+https://example.com/kit.git@v1"
)]
#[case(
    "python",
    "git@example.com:a/kit.git",
    "tableread-kit @ git+ssh://git@example.com/a/kit.git"
)]
#[case("python", "file:///kit#v1", "\ngit+file:///kit@v1  # tableread-kit\n")]
#[case("typescript", URL, r#""tableread": "git+https://example.com/kit.git""#)]
#[case("rust", "'my kit'", r#"path = "./my kit""#)]
#[case("python", "'my kit'", "\n./my kit  # tableread-kit\n")]
#[case("typescript", "'my kit'", r#""tableread": "file:./my kit""#)]
fn the_project_depends_on_the_kit_that_is_named(
    #[case] language: &str,
    #[case] kit: &str,
    #[case] dependency: &str,
) {
    let project = Project::new();
    write_clone(&project, "my kit");
    init(&project, &format!("{language} --kit {kit}"))
        .success()
        .stdout(contains("wrote scenarios/"));
    let found = dependencies(&project, language);
    assert!(found.contains(dependency), "{found}");
}

#[test]
fn this_machines_packages_are_copied_into_the_project() {
    let project = Project::new();
    let wheel = write_packages(&project, "dist");
    init(&project, "python --kit dist").success();
    assert!(
        project.read("requirements.txt").ends_with(&format!("./.tableread/packages/{wheel}\n"))
    );
    assert_eq!(project.list(".tableread/packages"), [".gitignore", &wheel]);
    assert_eq!(project.read(&format!(".tableread/packages/{wheel}")), wheel);
}

#[test]
fn the_workflow_fetches_a_clone_that_is_beside_the_project() {
    let project = Project::new();
    write_clone(&project, "kit");
    let commit = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a";
    project.shell(&format!("mkdir a b && cd kit && git init -q && {commit}")).assert().success();
    let without_origin = project.shell("cd a && tableread init rust --kit ../kit").assert();
    without_origin.success().stdout(contains("note: the workflow cannot get a clone into ../kit"));

    let line =
        format!("git -C kit remote add origin {URL} && cd b && tableread init rust --kit ../kit");
    project.shell(&line).assert().success().stdout(contains("note:").not());
    assert!(project.read(&format!("b/{WORKFLOW}")).contains(&format!("git clone {URL} ../kit")));
}

/// Runs `init` in `app` with a copy of the binary at this path, and gives what the project depends on.
fn init_with_binary_at(project: &Project, path: &str, language: &str) -> String {
    // By a process, so that no other test's child inherits the copy while it is open for writing.
    project
        .shell(&format!("mkdir -p app $(dirname {path}) && cp '{KIT}' {path}"))
        .assert()
        .success();
    let mut command = project.command(project.path(path).to_str().unwrap());
    let init = command.current_dir(project.path("app")).args(["init", language]).assert().success();
    let file = if language == "python" { "app/requirements.txt" } else { "app/package.json" };
    let found = project.read(file);
    let is_published = found.contains("tableread-kit==") || found.contains(r#""tableread": "^"#);
    let said = String::from_utf8_lossy(&init.get_output().stdout);
    assert_eq!(said.contains("published version"), is_published, "{said}");
    found
}

#[rstest]
#[case::an_index(None, format!("tableread-kit=={VERSION}\n"))]
#[case::git(
    Some(json!({"url": URL, "vcs_info": {"commit_id": "abc"}})),
    format!("tableread-kit @ git+{URL}@abc\n")
)]
#[case::a_clone(Some(json!({"url": "file://TOP/my%20kit"})), "../my kit  # tableread-kit\n".into())]
#[case::a_wheel(Some(json!({"url": "file://TOP/dist/WHEEL"})), ".whl\n".into())]
fn without_a_kit_it_goes_by_what_pip_recorded(
    #[case] record: Option<serde_json::Value>,
    #[case] ending: String,
) {
    let project = Project::new();
    write_clone(&project, "my kit");
    let wheel = write_packages(&project, "dist");
    let folder = format!("venv/lib/python3.10/site-packages/tableread_kit-{VERSION}.dist-info");
    project.write(&format!("{folder}/RECORD"), "");
    if let Some(record) = record {
        let record = record.to_string().replace("TOP/", project.path("").to_str().unwrap());
        project.write(&format!("{folder}/direct_url.json"), &record.replace("WHEEL", &wheel));
    }
    let found = init_with_binary_at(&project, "venv/bin/tableread", "python");
    assert!(found.ends_with(&ending), "{found}");
}

#[rstest]
#[case("git+https://example.com/kit.git?branch=main#abc", "git+https://example.com/kit.git#abc")]
#[case("registry+https://example.com/index", "^VERSION")]
fn without_a_kit_it_goes_by_what_cargo_recorded(#[case] source: &str, #[case] dependency: &str) {
    let project = Project::new();
    let record = json!({"installs": {format!("tableread {VERSION} ({source})"): {}}});
    project.write("cargo/.crates2.json", &record.to_string());
    let found = init_with_binary_at(&project, "cargo/bin/tableread", "typescript");
    let wanted = format!("\"tableread\": \"{}\"", dependency.replace("VERSION", VERSION));
    assert!(found.contains(&wanted), "{found}");
}

#[rstest]
#[case("rust --kit nowhere", "neither a clone")]
#[case("rust --kit .", "neither a clone")]
#[case("rust --kit dist", "hold no Rust crate")]
#[case("python --kit old", "has no tableread_kit-")]
#[case("typescript --kit old", "has no tableread-")]
#[case("python --kit https://hunter2@example.com/kit.git", "holds a credential")]
#[case("python --kit ssh://me:hunter2@example.com/kit.git", "holds a credential")]
#[case("python --kit 'https://example.com/kit.git#$(date)'", "would misread")]
#[case("python --kit 'a;b'", "would misread")]
fn a_kit_that_cannot_work_is_refused_and_nothing_is_written(
    #[case] arguments: &str,
    #[case] cause: &str,
) {
    let project = Project::new();
    write_packages(&project, "dist");
    write_clone(&project, "a;b");
    project.write("old/tableread-0.0.1.tgz", "");
    let before = all_files(&project);
    let is_clear = contains(cause).and(contains("help: ")).and(contains("hunter2").not());
    init(&project, arguments).code(2).stderr(is_clear);
    assert!(all_files(&project) == before);
}

#[rstest]
#[case("rust", "Cargo.toml", b"[package\n", "line 1")]
#[case("rust", "Cargo.toml", b"[workspace]\n", "no package with a binary")]
#[case("typescript", "package.json", b"{\n  \"a\": 1,\n}", "line 3")]
#[case(
    "typescript",
    "package.json",
    b"{\"devDependencies\": []}",
    "`devDependencies` is no object"
)]
#[case("python", "requirements-dev.txt", b"\xff\xfea\0", "save it as UTF-8")]
fn a_file_that_cannot_be_extended_is_refused_and_nothing_is_written(
    #[case] language: &str,
    #[case] file: &str,
    #[case] bytes: &[u8],
    #[case] cause: &str,
) {
    let project = Project::new();
    project.write("src/main.rs", "").write("app.ts", "").write("app.py", "");
    fs::write(project.path(file), bytes).unwrap();
    let before = all_files(&project);
    init(&project, &format!("{language} --kit {URL}")).code(2).stderr(contains(cause));
    assert!(all_files(&project) == before);
}

/// Runs `init` twice, and lists the files that it made outside the hidden folders.
fn added_by_init(project: &Project, language: &str) -> Vec<String> {
    let before = all_files(project);
    init(project, &format!("{language} --kit {URL}")).success();
    let after = all_files(project);
    init(project, &format!("{language} --kit {URL}")).success();
    assert!(all_files(project) == after);
    project.tableread("lint tableread.yaml tests/scenarios").assert().success();
    let is_new = |name: &String| !before.contains_key(name) && !name.starts_with("./.");
    after.into_keys().filter(is_new).map(|name| name[2..].to_owned()).collect()
}

#[rstest]
fn an_existing_rust_project_gains_a_dependency_and_a_test(
    #[values("", "\u{feff}")] mark: &str,
    #[values("\n", "\r\n")] ending: &str,
) {
    let project = Project::new();
    let saved = |text: &str| mark.to_owned() + &text.replace('\n', ending);
    let old = format!("{PACKAGE}\n[dev-dependencies]\nrstest = \"0.29\"\n");
    project.write("Cargo.toml", &saved(&old)).write("src/main.rs", "fn main() {}");
    assert_eq!(
        added_by_init(&project, "rust"),
        ["agent.yaml", "tableread.yaml", "tests/scenarios.rs", "tests/scenarios/first.yaml"]
    );
    let dependency =
        format!(r#"{{ git = "{URL}", default-features = false, features = ["harness"] }}"#);
    let new = format!(
        "{old}tableread = {dependency}\n\n[[test]]\nname = \"scenarios\"\nharness = false\n"
    );
    assert_eq!(project.read("Cargo.toml"), saved(&new));
    assert!(project.read("tests/scenarios.rs").contains("CARGO_BIN_EXE_desk"));
}

#[test]
fn an_existing_python_project_keeps_its_options_and_its_requirements() {
    let project = Project::new();
    project.write("desk/app.py", "").write("pyproject.toml", "[project]\n");
    project.write("requirements.txt", "openai\n").write("requirements-dev.txt", "ruff");
    assert_eq!(
        added_by_init(&project, "python"),
        ["agent.yaml", "tableread.yaml", "tests/scenarios/first.yaml", "tests/serve_agent.py"]
    );
    assert_eq!(project.read("pyproject.toml"), "[project]\n");
    assert_eq!(project.read("requirements.txt"), "openai\n");
    assert_eq!(project.read("requirements-dev.txt"), format!("ruff\ntableread-kit @ git+{URL}\n"));
    assert!(project.read(WORKFLOW).contains("-r requirements.txt -r requirements-dev.txt"));
}

#[test]
fn an_existing_package_json_keeps_its_order_its_layout_and_its_versions() {
    let project = Project::new();
    let old = "{\n\t\"type\": \"commonjs\",\n\t\"files\": [\"a\", \"b\"],\n\t\"devDependencies\": {\n\t\t\"tsx\": \"3\"\n\t}\n}\n";
    project.write("src/app.js", "").write("package.json", old);
    assert_eq!(
        added_by_init(&project, "typescript"),
        ["agent.yaml", "tableread.yaml", "tests/scenarios/first.yaml", "tests/serve-agent.mts"]
    );
    let added = format!("\"3\",\n\t\t\"tableread\": \"git+{URL}\"");
    assert_eq!(project.read("package.json"), old.replace("\"3\"", &added));
}

#[rstest]
#[case::of_another_tool("instruction: Be kind.", "agent: tableread-agent.yaml", true)]
#[case::a_manifest("command: [python3, mine.py]", "agent: agent.yaml", false)]
fn an_agent_yaml_is_used_only_if_it_is_a_manifest(
    #[case] text: &str,
    #[case] line: &str,
    #[case] needs_adapter: bool,
) {
    let project = Project::new();
    project.write("mine.py", "").write("agent.yaml", text);
    let added = added_by_init(&project, "python");
    assert_eq!(project.read("agent.yaml"), text);
    assert!(project.read("tableread.yaml").contains(line));
    assert_eq!(added.contains(&"tests/serve_agent.py".to_owned()), needs_adapter);
}

#[test]
fn the_unrelated_package_on_pypi_is_pointed_out() {
    let project = Project::new();
    project.write("app.py", "").write("requirements.txt", "openai\ntableread==0.1.0\n");
    init(&project, "python").success().stdout(contains("remove `tableread` from requirements.txt"));
}
