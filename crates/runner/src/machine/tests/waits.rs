//! Settling, pace and deadlines.

use rstest::rstest;
use serde_json::json;
use tableread_trace::{Awaited, BreakageKind, Consent};

use super::rig::Rig;
use crate::machine::{Input, Pace};

const PLAIN: &str = "user: [say: Hi.]\nmodel: {lead: [call: {tasks_list: {}}, say: Done.]}";
const DELETION: &str = "model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}";

/// The pace of an agent whose calls take this long to arrive.
fn pace_of(milliseconds: u32) -> Pace {
    Rig::new(PLAIN).ask(0).pass(milliseconds).call(0).machine.pace()
}

fn breakage(rig: &Rig) -> Option<BreakageKind> {
    rig.machine.recorder.trace.breakage.as_ref().map(|breakage| breakage.kind)
}

fn played_to_the_end(slowness: u32) -> Rig {
    let mut rig = Rig::new(PLAIN);
    rig.ask(0).pass(slowness).call(0).ask(0).end_turn().ignore();
    rig
}

#[rstest]
#[case::quick(0, 600)]
#[case::slow(2000, 6000)]
fn stdin_closes_once_the_agent_has_been_quiet_by_its_own_pace(
    #[case] slowness: u32,
    #[case] window: u32,
) {
    let mut rig = played_to_the_end(slowness);
    rig.pass(window - 10).did(&[]).pass(10).did(&["CloseInput"]).exit();
    assert!(rig.machine.is_over() && rig.expiries().is_empty());
}

#[test]
fn waiting_for_a_core_is_no_silence() {
    played_to_the_end(0).pass(300).starve(60_000).pass(290).did(&[]).pass(10).did(&["CloseInput"]);
}

#[test]
fn an_agent_that_computes_has_not_settled() {
    played_to_the_end(0).spin(5000).did(&[]).pass(10).did(&["CloseInput"]);
}

#[test]
fn an_agent_that_never_settles_is_given_up_on() {
    let mut rig = played_to_the_end(0);
    rig.spin(24_200).did(&["CloseInput"]);
    assert_eq!((rig.expiries()[0].awaited.clone(), breakage(&rig)), (Awaited::Settling, None));
}

#[test]
fn progress_updates_do_not_keep_a_play_open() {
    let mut rig = played_to_the_end(0);
    for _ in 0..6 {
        rig.did(&[]).tell(Input::Update { session: 0, update: json!({}) }).pass(100);
    }
    rig.did(&["CloseInput"]);
}

#[test]
fn a_refused_call_that_a_timer_runs_later_is_seen() {
    let mut rig = Rig::new(&format!("user: [{{say: Hi., approvals: reject}}]\n{DELETION}"));
    rig.ask(0).request_approval(0).ask(0).end_turn().ignore().pass(2000).did(&[]).call(0);
    assert_eq!(
        rig.machine.recorder.trace.executions().next().unwrap().arrival.consent,
        Consent::Refused
    );
}

#[rstest]
#[case::quick("settled", 0, 2200)]
#[case::slow("settled", 3000, 9000)]
#[case::a_number_is_the_least("5", 0, 5010)]
#[case::and_no_limit("0.1", 3000, 9000)]
fn the_user_outwaits_a_call_that_is_on_its_way(
    #[case] wait: &str,
    #[case] slowness: u32,
    #[case] answered: u32,
) {
    let mut rig = Rig::at(
        &format!("user: [{{say: Hi., answer_after: {wait}}}]\n{DELETION}"),
        pace_of(slowness),
    );
    rig.ask(0).ignore().request_approval(0).pass(answered - 10).did(&[]).pass(10).did(&["Allow 0"]);
}

#[test]
fn a_slow_agent_may_take_any_time_while_it_gets_further() {
    let mut rig = Rig::new(
        "user: [say: Hi.]\nmodel: {lead: [{call: {tasks_list: {}}, repeat: 30}, say: Done.]}",
    );
    for call in 0..30 {
        rig.pass(2000).ask(0).pass(2000).call(call);
    }
    assert_eq!(breakage(rig.pass(19_990)), None);
    assert_eq!(breakage(rig.pass(10)), Some(BreakageKind::Hung));
    assert_eq!(rig.expiries()[0].awaited, Awaited::EndOfTurn);
}

#[test]
fn the_same_call_again_is_no_progress() {
    let mut rig = Rig::new(PLAIN);
    rig.ask(0).call(0);
    for _ in 0..20 {
        assert_eq!(breakage(&rig), None);
        rig.pass(1000).call(0);
    }
    assert_eq!(breakage(&rig), Some(BreakageKind::Hung));
}

#[test]
fn a_deadline_leaves_out_the_wait_for_a_core() {
    assert_eq!(breakage(Rig::new(PLAIN).starve(100_000).pass(19_990)), None);
}

#[test]
fn a_deadline_leaves_out_a_wait_that_the_script_demands() {
    let model = "model: {lead: [{fault: rate_limit, retry_after: 30}, say: Done.]}";
    let mut rig = Rig::new(&format!("user: [say: Hi.]\n{model}\nexpect: [keeps: retry_after]"));
    rig.ask(0).pass(30_000).ask(0).end_turn().ignore();
    // Nor does that wait count as the agent's pace.
    assert_eq!(breakage(rig.pass(2200).did(&["CloseInput"])), None);
}

#[rstest]
fn an_agent_that_does_not_start_in_time_was_never_tested(#[values(false, true)] initializes: bool) {
    let mut rig = Rig::unstarted(PLAIN, Pace::default());
    rig.tell(Input::Started).pass(20_000);
    if initializes {
        rig.tell(Input::Initialized(json!({})));
    }
    assert_eq!(breakage(rig.pass(9990)), None);
    assert_eq!(breakage(rig.pass(10)), Some(BreakageKind::Silent));
}

#[test]
fn a_step_that_is_replayed_without_end_ends_the_play() {
    let mut rig = Rig::new(PLAIN);
    for _ in 0..51 {
        assert_eq!(breakage(&rig), None);
        rig.ask(0).forget(0);
    }
    assert_eq!(breakage(&rig), Some(BreakageKind::Repeats));
}

#[test]
fn a_served_step_may_be_played_to_any_number_of_clients() {
    let mut rig = Rig::served("model: {lead: [{say: Done., delay: 1}]}");
    for _ in 0..100 {
        rig.ask(0).pass(990).did(&[]).pass(10).did(&["reply 0"]).forget(0).pass(30_000);
    }
    assert_eq!(
        (breakage(&rig), rig.expiries(), rig.machine.pace()),
        (None, Vec::new(), Pace::default())
    );
}
