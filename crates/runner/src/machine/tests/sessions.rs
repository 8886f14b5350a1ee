//! Kills, errands, and two turns at once.

use rstest::rstest;
use serde_json::{Value, json};
use tableread_trace::{BreakageKind, Consent, Errand, Event};

use super::rig::Rig;
use crate::machine::{Input, Pace};

fn greeting() -> Input<'static> {
    let capabilities =
        json!({"loadSession": true, "sessionCapabilities": {"list": {}, "close": {}}});
    Input::Initialized(json!({"agentCapabilities": capabilities}))
}

fn started(script: &str, offer: Value) -> Rig {
    let mut rig = Rig::unstarted(script, Pace::default());
    rig.tell(Input::Started).tell(greeting()).ignore().tell(Input::SessionOpened(offer));
    rig
}

fn breakage(rig: &Rig) -> Option<BreakageKind> {
    rig.machine.recorder.trace.breakage.as_ref().map(|breakage| breakage.kind)
}

const KILLED: &str = "
user: [{say: A., cancel: approval, kills: true}, {say: B., restart: true, reopen: any}]
model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}";

#[test]
fn a_kill_waits_for_the_agent_to_settle_and_answers_nothing() {
    let mut rig = started(KILLED, json!({}));
    rig.ask(0).ignore().request_approval(0).pass(590).did(&[]).pass(10).did(&["Restart"]);
    assert_eq!(rig.machine.recorder.trace.calls[0].consent(), Consent::Refused);
    rig.tell(Input::Started).tell(greeting()).did(&["Initialize", "Request(Load(1))"]);
    rig.tell(Input::Responded(Errand::Load(1), Ok(Value::Null))).did(&["prompt 1 B."]);
}

#[rstest]
#[case::at_its_start(false)]
#[case::at_the_load(true)]
fn an_agent_that_hangs_after_a_kill_has_failed(#[case] has_greeted: bool) {
    let mut rig = started(KILLED, json!({}));
    rig.ask(0).request_approval(0).pass(600).tell(Input::Started);
    if has_greeted {
        rig.tell(greeting());
    }
    assert_eq!(breakage(rig.pass(29_990)), None);
    assert_eq!(breakage(rig.pass(20)), Some(BreakageKind::Hung));
}

#[test]
fn what_is_not_advertised_is_not_asked_for() {
    let script = "{user: [say: A., {say: B., reopen: resume}], model: {lead: [say: Hi.]}, expect: [answered: lead]}";
    let mut rig = Rig::unstarted(script, Pace::default());
    rig.tell(Input::Started).ignore().tell(greeting()).did(&[]);
    assert!(rig.machine.is_over());
    assert!(matches!(rig.machine.recorder.trace.events().last(), Some(Event::Lacked(_))));
}

#[test]
fn a_list_that_never_ends_is_given_up() {
    let mut rig = started("user: [{say: A., first: list}]\nmodel: {lead: [say: Hi.]}", json!({}));
    for _ in 0..=200 {
        assert_eq!(breakage(&rig), None);
        let errand = Errand::List { is_elsewhere: false, cursor: None };
        rig.tell(Input::Responded(errand, Ok(json!({"sessions": [], "nextCursor": "again"}))));
    }
    assert_eq!(breakage(&rig), Some(BreakageKind::Broke));
}

#[rstest]
#[case::by_its_mode(
    json!({"modes": {"availableModes": [{"id": "planner"}, {"id": "https://example.com/modes#plan"}]}}),
    r#"Request(SetMode { session: 1, mode: "https://example.com/modes#plan" })"#
)]
#[case::by_an_option_first(
    json!({
        "modes": {"availableModes": [{"id": "plan"}]},
        "configOptions": [
            {"id": "tier", "options": [{"value": "plan"}]},
            {"id": "how", "category": "mode", "options": [{"group": "safe", "options": [{"value": "plan"}]}]},
        ],
    }),
    r#"Request(SetOption { session: 1, option: "how", value: "plan" })"#
)]
#[case::of_another_category(
    json!({
        "modes": {"availableModes": [{"id": "ask"}]},
        "configOptions": [{"id": "work", "category": "teamwork", "options": [{"value": "plan"}]}],
    }),
    r#"Request(SetOption { session: 1, option: "work", value: "plan" })"#
)]
fn the_read_only_mode_is_found(#[case] offer: Value, #[case] request: &str) {
    started("user: [{say: A., mode: read_only}]\nmodel: {lead: [say: Hi.]}", offer).did(&[request]);
}

#[test]
fn the_next_prompt_waits_for_the_answer_to_a_close() {
    let script = "
user: [{say: A., cancel: model, closes: true}, {say: B., reopen: load}]
model: {lead: [fault: stall, say: Done.]}";
    let mut rig = started(script, json!({}));
    rig.ignore().ask(0).did(&["Request(Close(1))"]).end_turn().ignore().pass(1000).did(&[]);
    rig.tell(Input::Responded(Errand::Close(1), Ok(json!({})))).did(&["Request(Load(1))"]);
}

#[test]
fn a_third_prompt_waits_for_both_turns() {
    let script = "
user: [{say: Hi., cancel: model, goes_on: true}, say: B., say: C.]
model: {lead: [{delay: settled, say: Late.}, say: Done.]}";
    let mut rig = started(script, json!({}));
    rig.ignore().ask(0).did(&["prompt 1 B."]).end_turn().did(&[]).pass(600).did(&["reply 0"]);
    rig.tell(Input::EarlierTurnEnded(Ok("end_turn".to_owned()))).did(&["prompt 1 C."]);
    assert_eq!(Vec::from_iter(rig.machine.recorder.trace.endings().map(|(turn, _)| turn)), [2, 1]);
}

#[rstest]
#[case("compress", &["prompt 1 /compress"])]
#[case("compact", &[])]
fn a_manifest_names_the_command_that_compacts(#[case] announced: &str, #[case] sent: &[&str]) {
    let mut rig =
        Rig::new("user: [say: A., {say: /compact, compacts: true}]\nmodel: {lead: [say: One.]}");
    std::sync::Arc::make_mut(&mut rig.machine.setup.manifest).compact_command =
        Some("/compress".into());
    let update = json!({"availableCommands": [{"name": announced}]});
    rig.tell(Input::Update { session: 1, update }).ask(0).ignore();
    rig.end_turn().did(sent);
}

#[test]
fn a_command_that_is_announced_late_is_waited_for() {
    let mut rig =
        Rig::new("user: [say: A., {say: /compact, compacts: true}]\nmodel: {lead: [say: One.]}");
    rig.ask(0).ignore().end_turn().did(&[]);
    let update = json!({"availableCommands": [{"name": "compact"}]});
    rig.tell(Input::Update { session: 1, update }).pass(10_000).did(&["prompt 1 /compact"]);
}
