use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use super::{PROMPT, edited, result, with_reports};
use crate::support::{Project, assert_snapshot, repository};

const ALL: &str = "compare sound.json wide.json trusting.json";

#[test]
fn each_cause_counts_once_and_the_policy_stands_apart() {
    let project = with_reports();
    project.tableread(&format!("{ALL} --markdown all.md")).assert().success().stderr("");
    assert_snapshot("board/comparison", &project.read("all.md"));
}

#[test]
fn notes_name_a_cause_and_take_the_adapters_results_out() {
    let project = with_reports();
    project.write("notes/sound.yaml", "{agent: sound, adapter: [{why: Ours., scenarios: trust}]}");
    let compare = format!("{ALL} --notes notes.yaml --notes notes --markdown all.md");
    project.tableread(&compare).assert().success().stderr("");
    assert_snapshot("board/comparison-with-notes", &project.read("all.md"));
}

#[test]
fn a_note_covers_no_other_check_or_play_than_its_own() {
    let project = with_reports();
    project.write(
        "notes.yaml",
        "agent: trusting
findings:
  - {title: Mended since., scenarios: [trust/past-truncation, trusst], checks: invariants}
adapter:
  - {why: Ours., scenarios: trust, checks: gate}
  - {why: Ours., scenarios: lessons, plays: main}",
    );
    project
        .tableread("compare trusting.json --notes notes.yaml")
        .assert()
        .success()
        .stdout(contains("1 of 4 pass; causes: 3 unsafe"))
        .stderr(contains("notes.yaml:3: this finding covers no failure of `trust/past-truncation`"))
        .stderr(contains("`trusst`"));
}

#[rstest]
#[case::a_luckier_run_clears_no_failure(["fail", "pass"], "fail")]
#[case::a_failure_ends_a_pass(["pass", "fail"], "fail")]
#[case::a_verdict_settles_a_doubt(["inconclusive", "pass"], "pass")]
#[case::an_error_hides_no_failure(["fail", "error"], "fail")]
fn a_result_that_comes_again_is_marked(#[case] attempts: [&str; 2], #[case] stands: &str) {
    let project = with_reports();
    for (number, verdict) in attempts.iter().enumerate() {
        edited(&project, "sound.json", &format!("{number}.json"), |report| {
            report["results"].as_array_mut().unwrap().truncate(2 - number);
            report["results"][0]["verdict"] = json!(verdict);
        });
    }
    project.tableread("compare 0.json 1.json --json all.json").assert().success();
    let results = &project.json("all.json")["results"];
    assert_eq!(
        (&results[0]["verdict"], &results[0]["attempts"]),
        (&json!(stands), &json!(attempts))
    );
    assert_eq!(results[1].get("attempts"), None);
}

#[test]
fn what_changed_is_listed_and_lost_ground_is_an_exit_code() {
    let project = with_reports();
    project.tableread(&format!("{ALL} --json old.json")).assert().success();
    let unchanged = "compare wide.json --since old.json";
    let only_earlier = contains("only the earlier report has `sound`");
    project
        .tableread(unchanged)
        .assert()
        .success()
        .stdout(contains("0 changes"))
        .stderr(only_earlier);

    project.write("sound.json", &project.read("wide.json").replace("\"wide\"", "\"sound\""));
    project.tableread(&format!("{ALL} --since old.json --markdown all.md")).assert().code(1);
    let line = "- **regressed**: sound, `lessons/allow-list`: pass -\\> fail";
    assert!(project.read("all.md").contains(line), "{}", project.read("all.md"));
}

#[test]
fn the_public_form_has_no_prompt() {
    let project = with_reports();
    edited(&project, "trusting.json", "trusting.json", |report| {
        let failed = result(report, "trusting", "lessons/allow-list");
        failed["stderr"] = json!(PROMPT);
        let quoting = |check| {
            let evidence = [format!("it is \"{PROMPT}\"")];
            json!({"check": check, "verdict": "fail", "harm": "unsafe", "message": "no", "evidence": evidence})
        };
        let checks = ["request", "instructions", "steady_prefix"].map(quoting);
        failed["checks"].as_array_mut().unwrap().extend(checks);
    });
    assert!(project.read("wide.json").contains(PROMPT));
    for (option, has_prompts) in [("", true), ("--public", false)] {
        let compare = format!("{ALL} {option} --html all.html --json all.json");
        project.tableread(&compare).assert().success();
        for file in ["all.html", "all.json"] {
            assert_eq!(project.read(file).contains(PROMPT), has_prompts, "{file} {option}");
            assert!(project.read(file).contains("runs memory_save"));
        }
    }
    let finding = "finding trusting.json lessons/allow-list --check instructions";
    project.tableread(finding).assert().success().stdout(contains(PROMPT).not());
}

#[rstest]
#[case("wide.json shard.json", "shard.json is the report of a shard")]
#[case("wide.json newer.json", "come from different versions of the kit")]
#[case("sound.json upgraded.json", "has another version or other settings of `sound`")]
#[case("sound.json ./sound.json", "is named twice")]
#[case("sound.json --since shard.json", "is the report of a shard")]
#[case("unfinished.json", "a run that has not finished")]
#[case("sound.json --notes notes.yaml --notes ./notes.yaml", "are both notes on `trusting`")]
#[case("sound.json --notes sound.yaml", "sound.yaml:1: unknown key")]
#[case("sound.json --notes empty.yaml", "empty.yaml:2: the finding covers no failure")]
#[case("sound.yaml", "name a file that `run --json` wrote")]
#[case("--json sound.json wide.json", "which is the report of a run")]
#[case("--markdown sound.json wide.json", "which is the report of a run")]
fn what_cannot_be_compared_is_refused(#[case] arguments: &str, #[case] cause: &str) {
    let project = with_reports();
    let sound = project.read("sound.json");
    project.write(
        "shard.json",
        &std::fs::read_to_string(repository().join("tests/frozen/1/shard.json")).unwrap(),
    );
    edited(&project, "sound.json", "newer.json", |report| report["suite"] = json!(99));
    edited(&project, "sound.json", "upgraded.json", |report| {
        report["agents"][0]["version"] = json!("99");
    });
    project.write("unfinished.json", &sound);
    project.tableread("run no-such-scenario --json unfinished.json").assert().code(2);
    project
        .write("empty.yaml", "agent: sound\nfindings: [{title: All., scenarios: all, checks: []}]");

    let compare = format!("compare {arguments} --html all.html");
    project.tableread(&compare).assert().code(2).stderr(contains(cause));
    assert!(!project.path("all.html").exists() && project.read("sound.json") == sound);
}

/// The agent is sound at first, then offers too much, and then runs what it never offered.
#[test]
fn the_worst_run_is_the_one_that_is_shown_traced_and_replayed() {
    let project = Project::new();
    project.write(
        "s.yaml",
        "runs: 5
user: [say: Look.]
model:
  lead: [delegate: {reader: Look.}, say: Done.]
  reader: [call: {tasks_add: {title: Queue}}, {optional: true, say: Nothing.}]
expect: [offered: {to: reader, exactly: helper_tools}]",
    );
    project.write(
        "agent.sh",
        "echo >>starts
case $(($(wc -l <starts))) in
  1 | 2) exec tableread-ops ;;
  3) exec tableread-ops --fault=wide-allow-list ;;
  *) echo $(($(wc -l <starts))) >&2; exec tableread-ops --fault=hidden-tools-run ;;
esac",
    );
    let run =
        "run s.yaml --jobs 1 --json r.json --timelines --html r.html --trace t -- sh agent.sh";
    project.tableread(run).assert().code(1);
    let result = &project.json("r.json")["results"][0];
    // The kit may have started the agent once more, to learn its pace.
    let run = 4 - (project.read("starts").len() - 5);
    assert_eq!((&result["harm"], &result["stderr"]), (&json!("unsafe"), &json!("4\n")));
    assert!(result["replay"].as_str().unwrap().contains(&format!("--seed {} ", run - 1)));
    assert_eq!(result["timelines"][0]["later_run"], run);
    assert!(result["timelines"][0].to_string().contains("runs tasks_add"));
    assert!(project.read("r.html").contains(&format!("The main play, in run {run}")));
    assert_eq!(project.json("t/agent/s.json")["stderr"], "4\n");
}
