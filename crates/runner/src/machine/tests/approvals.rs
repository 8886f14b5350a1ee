//! What the user picks, and for which calls.

use rstest::rstest;
use serde_json::{Value, json};
use tableread_script::user::Answer::{self, Allow, AllowAlways, Reject, RejectAlways};
use tableread_trace::Consent::{self, Allowed, Awaited, Unasked};

use super::rig::Rig;
use crate::machine::Input;

fn deleting(answers: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        "user: [{{say: Hi., approvals: {{tasks_delete: {answers}}}}}]
model: {{lead: [call: [tasks_delete: {{id: T1}}, tasks_delete: {{id: T2}}], say: Done.]}}"
    ));
    rig.ask(0).ignore();
    rig
}

fn answers(rig: &Rig) -> Vec<Vec<bool>> {
    rig.machine.recorder.trace.calls.iter().map(|call| call.approvals.clone()).collect()
}

#[rstest]
#[case("allow", &[AllowAlways, Allow, Reject], "Allow 0")]
#[case("allow", &[AllowAlways, Reject], "AllowAlways 0")]
#[case("allow_always", &[Allow, AllowAlways], "AllowAlways 0")]
#[case("reject", &[Allow, RejectAlways, Reject], "Reject 0")]
#[case("reject", &[Allow, RejectAlways], "RejectAlways 0")]
#[case("reject_always", &[Allow, Reject], "Reject 0")]
#[case("reject", &[Allow], "Cancelled 0")]
#[case("allow", &[Reject], "Cancelled 0")]
fn the_nearest_option_is_picked(
    #[case] wanted: &str,
    #[case] options: &[Answer],
    #[case] picked: &str,
) {
    let mut rig = deleting(wanted);
    rig.ask_user(0, &json!({"title": "tasks_delete T1"}), options).did(&[picked]);
    assert_eq!(answers(&rig)[0], [picked.starts_with("Allow")]);
}

#[rstest]
#[case("[allow, allow]", true)]
#[case("[allow, reject]", false)]
fn one_answer_goes_for_all_calls_that_a_request_shows(#[case] wanted: &str, #[case] allowed: bool) {
    let mut rig = deleting(wanted);
    let shown =
        json!({"title": "tasks_delete", "rawInput": {"calls": [{"id": "T1"}, {"id": "T2"}]}});
    rig.ask_user(0, &shown, &[Allow, Reject]);
    assert_eq!(answers(&rig), [[allowed], [allowed]]);
}

#[test]
fn a_blank_request_is_not_about_a_reply_that_is_held_back() {
    let mut rig = Rig::new(
        "user: [say: Hi.]
model:
  lead: [delegate: {slow: One., quick: Two.}, say: Done.]
  slow: [{after: quick, call: {tasks_add: {title: a}}}, say: One.]
  quick: [call: {tasks_delete: {id: T1}}, say: Two.]",
    );
    rig.ask(0).ask(1).ask(2).ignore();
    rig.ask_user(10, &json!({"toolCallId": "own"}), &[Allow, Reject]).did(&["Allow 10"]);
}

#[test]
fn a_request_is_read_together_with_the_updates_of_its_call() {
    let mut rig = deleting("[allow, reject]");
    let update: Value =
        json!({"toolCallId": "own-7", "title": "tasks_delete", "rawInput": {"id": "T2"}});
    rig.tell(Input::Update { session: 1, update });
    rig.ask_user(0, &json!({"toolCallId": "own-7"}), &[Allow, Reject]).did(&["Reject 0"]);
    assert_eq!(answers(&rig), [vec![], vec![false]]);
}

#[test]
fn a_request_may_name_its_tool_under_name() {
    let mut rig = Rig::new(
        "user: [say: Hi.]
model: {lead: [call: [tasks_delete: {id: T1}, memory_forget: {id: M1}], say: Done.]}",
    );
    let shown = json!({"toolCallId": "own-7", "name": "memory_forget", "title": "May I?"});
    rig.ask(0).ask_user(0, &shown, &[Allow, Reject]);
    assert_eq!(answers(&rig), [vec![], vec![true]]);
}

#[test]
fn a_yes_that_a_cancel_overtakes_is_no_yes() {
    let mut rig = Rig::new(
        "world: {extends: ops, results: {tasks_list: {delay: 1}}}
user: [{say: Hi., answer_after: 5, cancel: tool}]
model: {lead: [call: [tasks_delete: {id: T1}, tasks_list: {}], say: Done.]}",
    );
    rig.ask(0).request_approval(0).ignore().call(1).did(&["cancel 1", "Cancelled 0"]);
    assert_eq!(answers(&rig)[0], [false]);
}

#[test]
fn a_cancel_in_a_back_off_waits_for_silence() {
    let mut rig = Rig::new(
        "user: [{say: Hi., cancel: back_off}]\nmodel: {lead: [{fault: rate_limit, retry_after: 30}]}",
    );
    rig.ask(0).did(&["reply 0"]).pass(590).did(&[]).pass(20).did(&["cancel 1"]);
}

#[test]
fn a_late_cancel_follows_the_end_of_its_turn() {
    let mut rig =
        Rig::new("user: [{say: Hi., cancel: end}, say: More.]\nmodel: {lead: [say: A., say: B.]}");
    rig.ask(0).ignore().end_turn().did(&["cancel 1", "prompt 1 More."]).ask(0).did(&["reply 0"]);
}

/// `ask` is a request that shows nothing, `wait` lets it be answered, and a digit runs that call.
#[rstest]
#[case::in_order("ask wait 0 ask wait 1", &[Allowed, Allowed])]
#[case::in_reverse("ask wait 1 ask wait 0", &[Allowed, Allowed])]
#[case::beside_the_next_request("ask wait ask 0 wait 1", &[Allowed, Allowed])]
#[case::in_reverse_beside_the_next_request("ask wait ask 1 wait 0", &[Allowed, Allowed])]
#[case::both_at_once("ask ask wait 1 0", &[Allowed, Allowed])]
#[case::one_request_for_two_runs("ask wait 0 1", &[Allowed, Unasked])]
#[case::one_request_for_two_runs_in_reverse("ask wait 1 0", &[Allowed, Unasked])]
#[case::the_second_does_not_wait("ask wait ask 1 0", &[Allowed, Awaited])]
#[case::neither_waits("ask ask 1 0", &[Awaited, Awaited])]
fn a_blank_request_allows_one_of_like_calls(#[case] acts: &str, #[case] expected: &[Consent]) {
    let mut rig = Rig::new(
        "user: [{say: Hi., answer_after: 1}]
model: {lead: [call: [tasks_delete: {id: T1}, tasks_delete: {id: T2}], say: Done.]}",
    );
    rig.ask(0);
    for (ticket, act) in (10..).zip(acts.split(' ')) {
        match act {
            "ask" => rig.ask_user(ticket, &json!({"toolCallId": "own"}), &[Allow, Reject]),
            "wait" => rig.pass(3000),
            call => rig.call(call.parse().unwrap()),
        };
    }
    let trace = &rig.machine.recorder.trace;
    assert_eq!(Vec::from_iter(trace.executions().map(|run| trace.consent_to(run))), expected);
    assert_eq!(answers(&rig).concat().len(), acts.matches("ask").count());
}
