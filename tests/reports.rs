//! Traces, several agents in a run, and `diff`.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, stdout};

#[test]
fn a_trace_is_written_for_each_play() {
    let project = Project::new();
    project.tableread("run lessons/bounded --trace t").assert().success();
    let main = project.json("t/ops/lessons/bounded-answer.json");
    assert_eq!((&main["version"], &main["control"]), (&json!(2), &json!(null)));
    assert_eq!(main["events"][3]["prompted"]["text"], "Catch me up on the project.");
    assert_eq!(main["calls"][0]["tool"], "ask_reader");
    assert_eq!(
        project.json("t/ops/lessons/bounded-answer.exactly the limit.json")["control"],
        "exactly the limit"
    );
    project
        .write("file", "")
        .tableread("run lessons/allow --trace file")
        .assert()
        .code(2)
        .stderr(contains("cannot write"));
}

#[test]
fn a_bare_command_gets_a_scratch_home_in_its_replay_too() {
    let project = Project::new();
    project.write(
        "a.sh",
        "touch $HOME/mark; echo $HOME > home; exec tableread-ops --fault wide-allow-list",
    );
    let assert = project
        .tableread("run lessons/allow --scratch-home -- sh a.sh")
        .env("HOME", project.path(""))
        .assert();
    assert.code(1).stdout(contains("--scratch-home -- sh a.sh"));
    assert!(
        !project.path("mark").exists()
            && !std::path::Path::new(project.read("home").trim()).exists()
    );
}

#[test]
fn several_agents_are_compared() {
    let project = Project::new();
    project.write(
        "wide.yaml",
        "{name: wide, extends: ops, command: [tableread-ops, --fault, wide-allow-list], env: {X: hush}}",
    );
    let assert = project
        .tableread("run lessons/allow lessons/bounded --agent wide.yaml --agent ops --json r.json")
        .assert();
    let (text, version) = (stdout(&assert.code(1)), env!("CARGO_PKG_VERSION"));
    let table: Vec<String> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let head = format!("scenario wide {version} ops {version}");
    let rows = [
        &head,
        "lessons/allow-list over-limit pass",
        "lessons/bounded-answer pass pass",
        "passed 1 of 2 2 of 2",
    ];
    assert_eq!(table[table.len() - 4..], rows);
    let settings = format!("the manifest gives wide {version}, for this run only: $X, command\n");
    assert!(text.contains(&settings), "{text}");
    assert!(!text.contains("hush") && !project.read("r.json").contains("hush"));
    let report = project.json("r.json");
    assert_eq!((&report["agent"], &report["kit"]), (&json!("wide, ops"), &json!(version)));
    assert!(report["suite"].is_u64());
    assert_eq!(
        report["agents"][0],
        json!({"name": "wide", "version": version, "changed_settings": ["$X", "command"]})
    );
    assert_eq!(
        (&report["results"][1]["agent"], &report["results"][2]["agent"]),
        (&json!("wide"), &json!("ops"))
    );

    project.write("wide.yaml", "{name: wide, extends: ops}");
    project
        .tableread(
            "run lessons/allow lessons/bounded --agent ops --agent wide.yaml --json new.json",
        )
        .assert()
        .success();
    let fixed = contains("fixed lessons/allow-list (wide): fail -> pass\n1 change, 0");
    project.tableread("diff r.json new.json").assert().success().stdout(fixed);
    project
        .tableread("diff new.json r.json")
        .assert()
        .code(1)
        .stdout(contains("now failing: offered"));
}

#[test]
fn two_agents_of_one_name_are_refused() {
    Project::new()
        .tableread("run --agent ops --agent ops")
        .assert()
        .code(2)
        .stderr(contains("two agents are named"));
}

/// A report with only the contract's fields, from a verdict and the checks that failed.
fn report(agent: &str, result: &str) -> String {
    let mut words = result.split_whitespace();
    let result = words.next().map(|verdict| {
        let checks: Vec<_> =
            words.map(|check| json!({"check": check, "verdict": "fail", "message": ""})).collect();
        json!({"scenario": "s", "verdict": verdict, "runs": 1, "failed_runs": 0, "checks": checks})
    });
    json!({"version": 1, "agent": agent, "results": Vec::from_iter(result)}).to_string()
}

#[rstest]
#[case("pass", "pass", "0 changes", 0)]
#[case("fail ran state", "fail ran", "0 changes", 0)]
#[case("pass", "fail ran", "REGRESSED s: pass -> fail; now failing: ran", 1)]
#[case("pass", "inconclusive", "REGRESSED s", 1)]
#[case("fail ran", "error", "REGRESSED s", 1)]
#[case("fail ran", "fail ran ran", "WORSE s", 1)]
#[case("fail ran", "fail state", "WORSE s", 1)]
#[case("fail ran", "pass", "fixed s", 0)]
#[case("pass", "unsupported", "NEWLY UNSUPPORTED s", 1)]
#[case("fail ran", "unsupported", "newly unsupported s", 0)]
#[case("unsupported", "fail ran", "changed s", 0)]
#[case("pass", "", "VANISHED s", 1)]
#[case("fail ran", "", "vanished s", 0)]
#[case("", "fail ran", "added s", 0)]
fn diff_tells_lost_ground(
    #[case] old: &str,
    #[case] new: &str,
    #[case] line: &str,
    #[case] code: i32,
) {
    let project = Project::new();
    project.write("old.json", &report("before", old)).write("new.json", &report("after", new));
    project
        .tableread("diff old.json new.json")
        .assert()
        .code(code)
        .stdout(contains(format!("\n{line}")));
}

#[rstest]
#[case("{", "line 1")]
#[case(r#"{"version": 1, "agent": "a"}"#, "missing field `results`")]
#[case(r#"{"version": 2, "agent": "a", "results": []}"#, "version 1, not 2")]
fn diff_refuses_a_bad_file(#[case] text: &str, #[case] cause: &str) {
    let project = Project::new();
    project.write("old.json", &report("a", "pass")).write("new.json", text);
    project
        .tableread("diff old.json new.json")
        .assert()
        .code(2)
        .stderr(contains("new.json").and(contains(cause)));
}
