use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use super::{edited, with_reports};
use crate::support::stdout;

const GREEN: &str = "#1a7f37";

#[rstest]
#[case("sound.json", "4 of 4 pass", GREEN)]
#[case("wide.json", "0 of 1 pass", "#7a6a00")]
#[case("trusting.json", "1 of 4 pass, 3 unsafe", "#b3201c")]
#[case("trusting.json --notes notes.yaml", "1 of 3 pass, 1 unsafe", "#b3201c")]
fn a_badge_counts_what_was_judged(
    #[case] arguments: &str,
    #[case] text: &str,
    #[case] colour: &str,
) {
    let project = with_reports();
    let title = format!("<title>tableread, in part: {text}</title>");
    let badge = project.tableread(&format!("badge {arguments}")).assert().success();
    badge.stdout(contains(title)).stdout(contains(colour));
}

#[rstest]
#[case(json!({}), "tableread: ", true)]
#[case(json!({"policy": {"retries": 99}}), "tableread, own policy: ", true)]
#[case(json!({"verdict": "fail", "expected": true}), "tableread: ", false)]
#[case(json!({"verdict": "inconclusive"}), "tableread: ", false)]
#[case(json!({"verdict": "error"}), "pass, 1 error", false)]
fn only_a_clean_run_of_the_whole_suite_gets_the_plain_green_badge(
    #[case] first: Value,
    #[case] text: &str,
    #[case] is_green: bool,
) {
    let project = with_reports();
    let listed = stdout(&project.tableread("list").assert().success());
    edited(&project, "sound.json", "whole.json", |report| {
        let passed = |line: &str| {
            let scenario = line.split(' ').next();
            json!({"scenario": scenario, "verdict": "pass", "runs": 1, "failed_runs": 0, "checks": []})
        };
        report["results"] = listed.lines().map(passed).collect();
        report["results"][0].as_object_mut().unwrap().extend(first.as_object().unwrap().clone());
    });
    project.tableread("badge whole.json --out badge.svg").assert().success();
    let badge = project.read("badge.svg");
    assert!(badge.contains(text) && badge.contains(GREEN) == is_green, "{badge}");
}
