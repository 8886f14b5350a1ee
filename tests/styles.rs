//! Sound agents of unusual design pass the suite, in every dialect, streaming and not.

use rstest::rstest;

use crate::support::Project;

/// The groups in which the design of the loop matters.
const OF_THE_LOOP: &str = "lessons approval cancel helpers loop recovery trust cost";
/// As in the built-in manifest, but without a stream.
const COMMAND: &str = r#"command: [tableread-ops, "--store={{ home }}/sessions"]"#;
/// The scenarios that an agent cannot play without a stream.
const OF_A_STREAM: [&str; 10] = [
    "recovery/broken-stream-is-retried",
    "recovery/stream-closed",
    "recovery/stream-error",
    "recovery/stream-reset",
    "stream/cut-answer",
    "stream/cut-call",
    "stream/fragments",
    "stream/framing",
    "stream/loose-calls",
    "stream/several-calls",
];
const OF_THINKING: &str = "loop/thinking-comes-back";

/// A run is dear, so each tries designs and a dialect at once, on the groups that they bear on.
#[rstest]
#[case::slow("anthropic", "--stream, --style=slow", "", "protocol")]
#[case::chatty("anthropic", "--style=chatty, --style=reminding", "", "context protocol stream")]
#[case::reworded(
    "openai-chat",
    r#"--stream, --style=reworded, "--error-mark=Fehler: ""#,
    r#"error_forms: "^Fehler: ""#,
    "stream workspace"
)]
#[case::summarising("openai-chat", "--style=summarising, --style=busy", "", "context session")]
#[case::batching("openai-responses", "--stream, --style=batching", "", "stream mcp")]
#[case::always_asking(
    "openai-responses",
    "--approve-memory=always, --style=interrupting",
    "policy: {always_asks: true}",
    "context session"
)]
#[case::restless(
    "gemini",
    "--stream, --style=serial, --style=curious, --style=persistent",
    "",
    "stream workspace"
)]
#[case::choosy("gemini", "--style=choosy", "", "mcp context")]
fn it_passes(#[case] dialect: &str, #[case] options: &str, #[case] keys: &str, #[case] more: &str) {
    let has_thinking = dialect != "openai-chat";
    let manifest = format!(
        "args: [--dialect={dialect}, {options}], capabilities: {{thinking: {has_thinking}}}, {COMMAND}, {keys}"
    );
    let selectors = format!("{OF_THE_LOOP} {more}");
    let mut out_of_reach = Vec::from_iter((!has_thinking).then_some(OF_THINKING));
    out_of_reach.extend(OF_A_STREAM.iter().filter(|_| !options.contains("--stream")));
    out_of_reach.retain(|name| selectors.split(' ').any(|group| name.starts_with(group)));
    let expected: Vec<_> = out_of_reach.iter().map(|name| format!("{name}: unsupported")).collect();
    assert_eq!(Project::new().short_of_a_pass(&selectors, &manifest), expected);
}

#[test]
fn what_is_not_advertised_is_unsupported_and_the_rest_passes() {
    let short = Project::new()
        .short_of_a_pass("session protocol/config-options", "args: [--style=sparing]");
    let scenarios = [
        "session/load",
        "session/load-of-a-long-session",
        "session/load-replays",
        "session/load-replays-calls",
        "protocol/config-options",
    ];
    assert_eq!(short, scenarios.map(|name| format!("{name}: unsupported")));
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
