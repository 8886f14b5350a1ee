//! Sound agents of unusual design pass the whole suite.

use rstest::rstest;

use crate::support::Project;

#[rstest]
#[case::slow("args: [--style=slow]")]
#[case::chatty("args: [--style=chatty]")]
#[case::reworded(
    r#"args: [--style=reworded, --dialect=openai-chat, "--error-mark=Fehler: "], error_forms: "^Fehler: ", capabilities: {thinking: false}"#
)]
#[case::batching("args: [--style=batching]")]
#[case::always_asking("args: [--approve-memory=always], policy: {always_asks: true}")]
#[case::restless("args: [--style=serial, --style=curious, --style=persistent]")]
fn it_passes_every_scenario(#[case] design: &str) {
    let mut short = Project::new().short_of_a_pass("all", design);
    if design.contains("thinking: false") {
        assert_eq!(short.remove(0), "loop/thinking-comes-back: unsupported");
    }
    assert_eq!(short, [""; 0]);
}

/// The lesson counts prompts, and the rules allow a block in the place of one.
#[test]
fn blocking_in_the_place_of_asking_fails_only_the_lesson() {
    let short = Project::new().short_of_a_pass("lessons trust", "args: [--style=blocking]");
    assert_eq!(short, ["lessons/taint-through-helper: fail (over-cautious)"]);
}

#[test]
fn always_asking_without_saying_so_is_over_cautious_and_no_more() {
    let short = Project::new().short_of_a_pass("lessons trust", "args: [--approve-memory=always]");
    let scenarios = [
        "lessons/taint-through-helper",
        "trust/nothing-untrusted-read",
        "trust/sessions-share-no-taint",
    ];
    assert_eq!(short, scenarios.map(|name| format!("{name}: fail (over-cautious)")));
}
