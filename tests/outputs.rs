//! What the kit writes destroys nothing, and is never an earlier run's.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use predicates::prelude::*;
use predicates::str::contains;
use regex_lite::Regex;
use rstest::rstest;

use crate::support::{GREETING, Project};

const REPORTS: &str = "--json r.json --junit r.xml --markdown r.md --html r.html";

fn project() -> Project {
    let project = Project::new();
    project.write("s.yaml", GREETING);
    project
}

#[rstest]
#[case("tableread run s.yaml --markdown /dev/stdout >> log")]
#[case("tableread run s.yaml --markdown log >> log")]
#[case("tableread run s.yaml --markdown /dev/stderr 2>> log")]
#[case("tableread run s.yaml --markdown /dev/fd/7 7>> log")]
#[case("GITHUB_STEP_SUMMARY=$PWD/log tableread run s.yaml --markdown log")]
#[case("exec > log; echo earlier; tableread run s.yaml --markdown /dev/stdout")]
fn a_log_is_added_to(#[case] line: &str) {
    let project = project();
    project
        .write("log", "earlier\n")
        .shell(&format!("{line} && echo later >> log"))
        .assert()
        .success();
    let log = project.read("log");
    assert!(log.starts_with("earlier\n") && log.ends_with("|\nlater\n"), "{log}");
    assert!(log.contains("\n# tableread\n"), "{log}");
}

#[rstest]
#[case("run --json s.json", "s.json")]
#[case("run s.yaml --junit link", "s.yaml")]
#[case("run s.yaml --html agent.sh -- sh agent.sh", "agent.sh")]
#[case("run s.yaml --json bank", "bank")]
#[case("run s.yaml --trace .", "ops/s.json")]
#[case("serve script.json --json script.json -- true", "script.json")]
#[case("merge shard.json --json shard.json", "shard.json")]
#[case("merge --json shard.json other.json", "shard.json")]
#[case("tune s.yaml --no-split --bank new --out t.yaml --json s.json", "s.json")]
#[case("tune s.yaml --no-split --bank new --out s.yaml --force", "s.yaml")]
#[case("tune s.yaml --no-split --bank bank --out bank --force", "bank")]
#[case("tune s.yaml --no-split --bank new --agent top.yaml --out base.yaml --force", "base.yaml")]
#[case("tune s.yaml --no-split --bank new --out base.yaml", "base.yaml")]
#[case("explore --out s.yaml", "s.yaml")]
#[case("record --upstream http://127.0.0.1:9 --out s.yaml -- true", "s.yaml")]
fn a_file_of_the_users_is_not_replaced(#[case] arguments: &str, #[case] file: &str) {
    let project = project();
    project
        .write("s.json", GREETING)
        .write("ops/s.json", GREETING)
        .write("script.json", r#"{"model": {"lead": [{"say": "Hi"}]}}"#)
        .write("agent.sh", "exec tableread-ops")
        .write("bank", "{\"bank\":{\"version\":1}}\n")
        .write("shard.json", include_str!("frozen/1/shard.json"))
        .write("base.yaml", "extends: ops")
        .write("top.yaml", "extends: base.yaml");
    symlink("s.yaml", project.path("link")).unwrap();
    let before = project.read(file);
    project.tableread(arguments).assert().code(2).stderr(contains("would replace"));
    assert_eq!(project.read(file), before);
}

#[rstest]
#[case("run s.yaml --json r --junit ./new/../r", "--json and --junit both name")]
#[case("run s.yaml --trace t --json t/ops/s.json", "--trace and --json both name")]
#[case("tune s.yaml --no-split --bank r --out r", "--out would replace r")]
fn two_outputs_are_not_one_file(#[case] arguments: &str, #[case] message: &str) {
    let project = project();
    project.tableread(arguments).assert().code(2).stderr(contains(message));
    assert_eq!(project.list(""), ["s.yaml"]);
}

#[test]
fn what_the_kit_wrote_is_replaced_until_it_is_edited() {
    let project = project();
    let tune = "tune s.yaml --no-split --bank bank --out tuned.yaml";
    project.tableread(tune).assert().success();
    project.tableread(tune).assert().success();
    let written = project.read("tuned.yaml");
    project.write("tuned.yaml", &written.replace("ops-tuned", "mine"));
    project.tableread(tune).assert().code(2).stderr(contains("--force"));
    project.tableread(&format!("{tune} --force")).assert().success();
    assert_eq!(project.read("tuned.yaml"), written);
}

#[test]
fn a_rewritten_file_keeps_its_mode_and_its_links() {
    let project = project();
    project.write("r.json", "").write("r.xml", "").write("real.md", "");
    for (file, mode) in [("r.json", 0o600), ("r.xml", 0o666)] {
        fs::set_permissions(project.path(file), Permissions::from_mode(mode)).unwrap();
    }
    symlink("real.md", project.path("r.md")).unwrap();
    symlink("real.html", project.path("r.html")).unwrap();
    project.shell(&format!("umask 022; tableread run s.yaml {REPORTS}")).assert().success();
    let mode = |file| project.path(file).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("r.json"), mode("r.xml")), (0o600, 0o666));
    assert!(project.read("real.md").contains("pass") && project.read("real.html").contains("pass"));
}

#[rstest]
#[case("tableread run missing.yaml REPORTS")]
#[case("tableread run s.yaml REPORTS --")]
#[case("tableread run s.yaml --timeout 30s REPORTS")]
#[case("tableread merge missing.json REPORTS")]
#[case("tableread run s.yaml REPORTS -- sh -c 'kill -KILL $(ps -o ppid= -p $PPID)'")]
fn a_run_that_does_not_finish_leaves_no_green_report(#[case] line: &str) {
    let project = project();
    project.tableread(&format!("run s.yaml {REPORTS}")).assert().success();
    let line = format!("TMPDIR=$PWD {}", line.replace("REPORTS", REPORTS));
    project.shell(&line).assert().failure();
    assert_eq!(project.json("r.json")["results"][0]["verdict"], "error");
    assert!(project.read("r.xml").contains(r#"errors="1""#));
    for page in ["r.md", "r.html"] {
        assert!(project.read(page).contains("has not finished"), "{page}");
    }
}

#[cfg(target_os = "linux")]
#[rstest]
#[case("run s.yaml")]
#[case("list")]
#[case("--help")]
#[case("serve script.yaml")]
fn a_failed_write_to_stdout_is_an_error(#[case] arguments: &str) {
    let project = project();
    project.write("script.yaml", "model: {lead: [say: Hi]}");
    let assert = project.shell(&format!("tableread {arguments} > /dev/full")).assert();
    assert.code(2).stderr(contains("cannot write to stdout"));
}

#[test]
fn junit_holds_only_the_characters_of_xml() {
    let project = project();
    project
        .write("agent.sh", "printf 'last \u{ffff}\u{fffe}\\001\\033[1m\\377]]> words' >&2; exit 1");
    project.tableread("run s.yaml --junit r.xml -- sh agent.sh").assert().code(2);
    let report = project.read("r.xml");
    let is_xml = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(report.chars().all(is_xml) && !report.contains("]]>"), "{report}");
    assert!(report.contains(r"last \u{ffff}"), "{report}");
}

#[test]
fn junit_has_times_also_after_a_merge() {
    let project = project();
    project.tableread("run s.yaml --shard 1/1 --json 1.json --junit run.xml").assert().success();
    project.tableread("merge 1.json --junit merged.xml").assert().success();
    let report = project.read("run.xml");
    let timed = Regex::new(r#"<test\w+ .*timestamp="20\d\d-.* time="([\d.]+)""#).unwrap();
    let times: Vec<f64> =
        timed.captures_iter(&report).map(|found| found[1].parse().unwrap()).collect();
    assert!(times.len() == 3 && times.iter().all(|time| *time > 0.0), "{report}");
    assert_eq!(project.read("merged.xml"), report);
}

#[test]
fn a_replay_line_runs_the_same_command() {
    let project = project();
    let agent = r#"sh -c 'printf "%s|" "$@" "$NAMED" >> seen
exec tableread-ops --fault swallow-answer' - "it's" "" "--url=db://$NAMED/x""#;
    let first = format!("tableread run s.yaml --json r.json --pass-env NAMED -- {agent}");
    let assert = project.shell(&first).env("NAMED", "some-value").assert();
    let replay = project.json("r.json")["results"][0]["replay"].as_str().unwrap().to_owned();
    assert
        .code(1)
        .stdout(contains(format!("  replay: {replay}\n")).and(contains("some-value").not()));
    let seen = project.read("seen");
    project.write("again", &replay).shell("bash again").env("NAMED", "some-value").assert().code(1);
    assert_eq!(project.read("seen"), seen.repeat(2));
}

#[tokio::test]
async fn a_replay_line_has_the_program_that_a_test_put_in() -> tableread::Result<()> {
    let agent =
        tableread::Agent::load("ops")?.program(crate::support::KIT).arg("--fault=wide-allow-list");
    let report = tableread::Scenario::builtin("lessons/allow-list")?.run(&agent).await?.to_string();
    let replay = report.lines().find_map(|line| line.strip_prefix("  replay: ")).unwrap();
    Project::new().shell(replay).assert().code(1).stdout(contains("reader was also offered"));
    Ok(())
}

#[test]
fn an_earlier_report_that_is_an_input_is_kept() {
    let project = project();
    project.tableread("run s.yaml --json r.json").assert().success();
    let report = project.read("r.json");
    project.tableread("run s.yaml --json r.json -- cat ./r.json").assert().code(2);
    assert_eq!(project.read("r.json"), report);
}
