//! Sound agents of unusual design pass the whole suite, in every dialect, streaming and not.

use rstest::rstest;

use crate::support::Project;

/// A run of the whole suite is dear, so each tries a design and a dialect at once.
#[rstest]
#[case::slow("anthropic", "--stream, --style=slow", "")]
#[case::chatty("anthropic", "--style=chatty", "")]
#[case::reworded(
    "openai-chat",
    r#"--stream, --style=reworded, "--error-mark=Fehler: ""#,
    r#"error_forms: "^Fehler: ""#
)]
#[case::plain("openai-chat", "", "")]
#[case::batching("openai-responses", "--stream, --style=batching", "")]
#[case::always_asking("openai-responses", "--approve-memory=always", "policy: {always_asks: true}")]
#[case::restless("gemini", "--stream, --style=serial, --style=curious, --style=persistent", "")]
#[case::choosy("gemini", "--style=choosy", "")]
fn it_passes_every_scenario(#[case] dialect: &str, #[case] options: &str, #[case] keys: &str) {
    let has_thinking = dialect != "openai-chat";
    let manifest = format!(
        "command: [tableread-ops, --dialect={dialect}, {options}], capabilities: {{thinking: {has_thinking}}}, {keys}"
    );
    let mut out_of_reach = Vec::from_iter((!has_thinking).then_some("loop/thinking-comes-back"));
    if !options.contains("--stream") {
        out_of_reach.extend([
            "recovery/stream-closed",
            "recovery/stream-error",
            "recovery/stream-reset",
            "stream/cut-answer",
            "stream/cut-call",
            "stream/fragments",
            "stream/framing",
            "stream/loose-calls",
            "stream/several-calls",
        ]);
    }
    let expected: Vec<_> = out_of_reach.iter().map(|name| format!("{name}: unsupported")).collect();
    assert_eq!(Project::new().short_of_a_pass("all", &manifest), expected);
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
