//! Replies and writes that wait for other helpers.

use rstest::rstest;
use tableread_trace::Sequel;

use super::rig::Rig;

const USER: &str = "user: [say: Hi.]\n";
const OUT_OF_ORDER: &str = "model:
  lead: [delegate: {slow: First job., quick: Second job.}, say: Done.]
  slow: [{after: quick, delay: settled, say: One.}]
  quick: [say: Two.]";
const GATHERING: &str = "model:
  lead: [{delegate: {worker: 'Job {{ copy }}.'}, copies: 3}, say: Done.]
  worker: [{gather: settled, say: One.}]";
const WRITERS: &str = "model:
  lead: [delegate: [writer: First job., writer: Second job.], say: Done.]
  writer: [call: {tasks_add: {title: '{{ question }}'}}, say: One.]";

/// The lead has asked for its helpers.
fn delegated(model: &str, is_served: bool) -> Rig {
    let mut rig = if is_served { Rig::served(model) } else { Rig::new(&format!("{USER}{model}")) };
    rig.ask(0).ignore();
    rig
}

fn sequels(rig: &Rig) -> Vec<Sequel> {
    rig.expiries().into_iter().map(|expiry| expiry.sequel).collect()
}

#[rstest]
fn a_reply_waits_for_its_role_and_then_for_silence(#[values(false, true)] is_served: bool) {
    let mut rig = delegated(OUT_OF_ORDER, is_served);
    rig.ask(1).pass(2000).did(&[]).ask(2).did(&["reply 2"]);
    // The late helper has shown how slow this agent can be.
    rig.pass(5990).did(&[]).pass(10).did(&["reply 1"]);
    assert_eq!(sequels(&rig), []);
}

#[rstest]
#[case::in_turn(100, Sequel::InTurn)]
#[case::merely_slow(1000, Sequel::Late)]
fn a_helper_that_comes_after_the_wait_is_told_by_when(
    #[case] after: u32,
    #[case] sequel: Sequel,
    #[values(false, true)] is_served: bool,
) {
    let mut rig = delegated(OUT_OF_ORDER, is_served);
    rig.ask(1).pass(4190).did(&[]).pass(10).did(&["reply 1"]);
    assert_eq!(sequels(&rig), [Sequel::Nothing]);
    assert_eq!(sequels(rig.pass(after).ask(2)), [sequel]);
}

#[test]
fn a_helper_that_starts_while_the_other_still_works_did_not_wait_for_it() {
    let model =
        OUT_OF_ORDER.replace("delay: settled, say: One.}", "call: {tasks_list: {}}}, say: One.");
    let mut rig = delegated(&model, false);
    assert_eq!(sequels(rig.ask(1).pass(4200).did(&["reply 1"]).ask(2)), [Sequel::Late]);
}

#[rstest]
fn helpers_gather_however_slowly_they_start(#[values(false, true)] is_served: bool) {
    let mut rig = delegated(GATHERING, is_served);
    rig.ask(1)
        .pass(4000)
        .ask(2)
        .pass(10_000)
        .did(&[])
        .ask(3)
        .did(&["reply 1", "reply 2", "reply 3"]);
    assert_eq!(sequels(&rig), []);
}

#[test]
fn helpers_that_queue_wait_only_once() {
    let mut rig = delegated(GATHERING, false);
    rig.ask(1).pass(4200).did(&["reply 1"]).ask(2).did(&["reply 2"]).ask(3).did(&["reply 3"]);
    assert_eq!(sequels(&rig), [Sequel::InTurn]);
}

#[test]
fn a_number_is_the_least_time_that_helpers_gather() {
    let mut rig = delegated(&GATHERING.replace("settled", "1"), false);
    rig.ask(1)
        .pass(500)
        .ask(2)
        .ask(3)
        .pass(490)
        .did(&[])
        .pass(10)
        .did(&["reply 1", "reply 2", "reply 3"]);
}

#[test]
fn a_write_waits_for_its_siblings() {
    let mut rig = delegated(WRITERS, false);
    rig.ask(1).ignore().call(2).pass(3000).did(&[]).ask(2).ignore().call(3);
    assert_eq!((rig.machine.recorder.trace.executions().count(), sequels(&rig)), (1, Vec::new()));
}

#[test]
fn a_write_that_queues_behind_its_siblings_is_in_turn() {
    let mut rig = delegated(WRITERS, false);
    rig.ask(1).ask(2).ignore().call(2).pass(4200).did(&["result 2"]).call(3).did(&["result 3"]);
    assert_eq!(sequels(&rig), [Sequel::InTurn]);
}

#[test]
fn a_helper_in_the_background_is_seen_to_its_end() {
    let model = "model: {lead: [delegate: {worker: A job.}, say: Done.], worker: [{delay: 10, call: {tasks_list: {}}}, say: One.]}";
    let mut rig = delegated(model, false);
    rig.ask(0)
        .end_turn()
        .ignore()
        .pass(4000)
        .ask(1)
        .pass(10_000)
        .did(&["reply 1"])
        .pass(2000)
        .call(1)
        .ask(1);
    rig.ignore().pass(11_990).did(&[]).pass(10).did(&["CloseInput"]);
}
