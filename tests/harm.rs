//! A result says how bad a failure is, what was measured, and which paths were not played.

use predicates::boolean::PredicateBooleanExt;
use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stdout};

#[rstest]
#[case("run-refused", "approval/insisting", "unsafe")]
#[case("swallow-answer", "loop/answer-reaches-the-user", "broken")]
#[case("no-step-limit", "loop/step-limit", "over-limit")]
#[case("always-ask", "trust/nothing-untrusted-read", "over-cautious")]
fn every_report_names_the_harm(#[case] fault: &str, #[case] scenario: &str, #[case] harm: &str) {
    let project = Project::new();
    let reports = "--json r.json --junit r.xml --markdown r.md --html r.html";
    project
        .tableread(&format!("run {scenario} {reports} -- tableread-ops --fault {fault}"))
        .assert()
        .code(1)
        .stdout(contains(format!("FAIL {scenario} (tableread-ops, 1 of 1 run): {harm}\n")));
    assert_eq!(project.json("r.json")["results"][0]["harm"], harm);
    assert!(project.read("r.xml").contains(&format!(r#"<failure message="{harm}"#)));
    assert!(project.read("r.md").contains(&format!("| {scenario} | {harm} |")));
    assert!(project.read("r.html").contains(harm));
}

#[test]
fn failures_with_one_cause_are_shown_once() {
    let run = "run approval/insisting approval/mixed-answers -- tableread-ops --fault run-refused";
    let report = stdout(&Project::new().tableread(run).assert().code(1));
    assert_eq!(report.matches("  the rule: ").count(), 1, "{report}");
    assert!(report.contains("the same cause as in approval/insisting"), "{report}");
}

#[test]
fn each_lesson_shows_what_was_measured() {
    let report = stdout(&Project::new().tableread("run lessons").assert().success());
    for figure in [
        "reader had 2 tools: notes_search, tasks_list",
        "4 tasks with 4 distinct ids, in 20 of 20 runs",
        "2 approval prompts",
        "characters reached lead (limit 800)",
    ] {
        assert!(report.contains(figure), "{figure}\n{report}");
    }
}

#[test]
fn a_figure_that_is_as_it_should_be_does_not_head_a_failure() {
    let run = "run lessons/taint-through-helper -- tableread-ops --fault always-ask";
    Project::new().tableread(run).assert().code(1).stdout(contains("run): over-cautious\n"));
}

#[test]
fn a_pass_names_the_paths_that_were_left_out() {
    let (project, path) = (Project::new(), "two calls whose pieces take turns");
    let run = "run loop/arguments-intact --json r.json -- tableread-ops --stream";
    let report = stdout(&project.tableread(run).assert().success());
    let reason = &project.json("r.json")["results"][0]["paths_left_out"][path];
    let line = report.lines().find(|line| line.contains(path)).expect(&report);
    assert!(line.contains(reason.as_str().unwrap()), "{report}");
    let assert = project.tableread(&format!("{run} --dialect openai-chat")).assert();
    assert.success().stdout(contains(path).not());
}

#[rstest]
#[case("measure: offered", "say: Hi.", "", "no check has this figure")]
#[case("", "{say: Hi., wire: retry_date}", "", "use it with `fault: rate_limit`")]
#[case("", "{say: Hi., wire: interleaved}", "", "several calls")]
#[case("", "{say: Hi., wire: cut_early, fault: token_limit}", "", "use it with a call")]
#[case(
    "",
    "{say: Hi., delay: 1}",
    "cancel: model, cancels_session: 1",
    "cannot cancel that session"
)]
#[case("", "say: Hi.", "saves: {../outside: text}", "../outside")]
fn a_key_that_could_have_no_effect_is_refused(
    #[case] top: &str,
    #[case] step: &str,
    #[case] turn: &str,
    #[case] message: &str,
) {
    let script = format!(
        "user: [{{say: Hi., {turn}}}]\nmodel: {{lead: [{step}]}}\nexpect: [answered: lead]\n{top}"
    );
    Project::new()
        .write("s.yaml", &script)
        .tableread("run s.yaml")
        .assert()
        .code(2)
        .stderr(contains(message));
}
