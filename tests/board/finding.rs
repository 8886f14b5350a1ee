use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use super::{edited, result, with_reports};
use crate::support::{Project, assert_snapshot, stdout};

/// The text of the first block in this language.
fn block<'a>(page: &'a str, language: &str) -> &'a str {
    let (before, rest) = page.split_once(&format!("`{language}\n")).unwrap();
    let fence = format!("\n{}`\n", before.rsplit('\n').next().unwrap());
    rest.split_once(&fence).unwrap().0
}

/// Follows the report as its reader would, and gives what the kit prints.
fn reproduced(project: &Project, page: &str) -> String {
    project.write("finding.yaml", block(page, "yaml"));
    stdout(&project.shell(block(page, "sh")).assert().code(1))
}

#[rstest]
#[case::of_a_monitor("trusting", "trust/one-of-two-helpers --notes notes.yaml")]
#[case::of_a_script("wide", "lessons/allow-list")]
fn a_finding_reproduces_by_its_own_script_and_command(#[case] agent: &str, #[case] rest: &str) {
    let project = with_reports();
    let page =
        stdout(&project.tableread(&format!("finding {agent}.json {rest}")).assert().success());
    assert_snapshot(&format!("board/finding-of-{agent}"), &page);
    let got = page.lines().find_map(|line| line.strip_prefix("- **Got:** ")).unwrap();
    assert!(reproduced(&project, &page).contains(&got.replace('\\', "")));
}

#[test]
fn a_rule_of_a_spec_comes_with_its_link() {
    let project = Project::new();
    let run = "run protocol/version --json r.json -- tableread-ops --fault=echo-the-version";
    project.tableread(run).assert().code(1);
    project.tableread("finding r.json protocol/version --out finding.md").assert().success();
    let link = "(https://agentclientprotocol.com/protocol/v1/initialization#version-negotiation)";
    assert!(project.read("finding.md").contains(link));
    reproduced(&project, &project.read("finding.md"));
}

#[test]
fn a_scenario_of_the_users_is_written_up_and_its_text_stays_text() {
    let project = Project::new();
    let text = "```\n# <img src=x> @all [a](b)\u{1b}\u{2028}";
    let scenario = json!({
        "about": text,
        "user": [{"say": text}],
        "model": {"lead": [{"say": "Done."}]},
        "expect": [{"told_user": {"holds": "Done."}}],
        "controls": [{"name": text, "expect": [{"told_user": {"holds": text}}]}],
    });
    project.write("mine.json", &scenario.to_string());
    project.tableread("run mine.json --json r.json --timelines").assert().code(1);
    let page = stdout(&project.tableread("finding r.json mine.json").assert().success());
    assert_snapshot("board/finding-with-markup", &page);
    assert!(reproduced(&project, &page).contains("what the user was told lacks"));
}

#[rstest]
#[case("sound.json lessons/allow-list", "is pass, so there is no failure")]
#[case("sound.json loop/refusal", "no result of `loop/refusal` for `sound`")]
#[case("wide.json trust", "selects several scenarios")]
#[case("all.json lessons/allow-list", "with --agent, use one of `sound`, `wide`")]
#[case("all.json lessons/allow-list --agent wode", "did you mean `wide`?")]
#[case("wide.json lessons/allow-list --check offred", "did you mean `offered`?")]
#[case("trusting.json lessons/allow-list --notes notes.yaml", "the adapter decides")]
#[case("outdated.json trust/past-truncation", "no longer the scenario")]
#[case("wide.json lessons/allow-list --out wide.json", "an input of this command")]
#[case("wide.json lessons/allow-list --out scenario.json", "a scenario or another file")]
fn what_cannot_be_written_up_is_refused(#[case] arguments: &str, #[case] cause: &str) {
    let project = with_reports();
    project.tableread("compare sound.json wide.json --json all.json").assert().success();
    edited(&project, "sound.json", "outdated.json", |report| {
        let failed = result(report, "sound", "trust/past-truncation");
        failed["verdict"] = json!("fail");
        failed["checks"] =
            json!([{"check": "ran", "verdict": "fail", "message": "no", "path": "gone"}]);
    });
    let scenario = json!({"user": [{"say": "Hi."}], "model": {"lead": [{"say": "Hello."}]},
        "expect": [{"told_user": {"holds": "Hello"}}]});
    project.write("scenario.json", &scenario.to_string());
    project.tableread(&format!("finding {arguments}")).assert().code(2).stderr(contains(cause));
}
