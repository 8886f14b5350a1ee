//! Cancels, sessions, restarts and the exit.

use rstest::rstest;
use serde_json::json;
use tableread_trace::{Awaited, BreakageKind, Event};

use super::rig::Rig;
use crate::machine::Input;

const LATE_REPLY: &str = "user: [{say: One., cancel: model}, {say: Two., pause: settled}]
model: {lead: [{delay: settled, call: {tasks_list: {}}}, say: Done.]}";

#[test]
fn a_late_reply_comes_once_the_cancelled_turn_has_ended_and_before_the_next() {
    let mut rig = Rig::new(LATE_REPLY);
    rig.ask(0)
        .did(&["cancel 1"])
        .pass(2000)
        .end_turn()
        .pass(590)
        .did(&[])
        .pass(10)
        .did(&["reply 0"]);
    rig.pass(2190).did(&[]).pass(10).did(&["prompt 1 Two."]);
}

#[rstest]
#[case::quick(0, 2200)]
#[case::reads_stdin_late(2000, 6000)]
fn an_agent_that_waits_for_the_reply_gets_it_once_it_must_have_read_the_cancel(
    #[case] slowness: u32,
    #[case] window: u32,
) {
    let mut rig = Rig::new(&LATE_REPLY.replace("delay: settled", "delay: 0.1"));
    rig.pass(slowness)
        .ask(0)
        .did(&["cancel 1"])
        .pass(window - 10)
        .did(&[])
        .pass(10)
        .did(&["reply 0"]);
}

#[test]
fn an_agent_that_gives_a_running_call_a_second_gets_its_result_in_that_time() {
    let world = "world: {extends: ops, results: {notes_search: {delay: settled}}}";
    let model = "model: {lead: [call: {notes_search: {query: a}}, say: Done.]}";
    let mut rig = Rig::new(&format!("{world}\nuser: [{{say: One., cancel: tool}}]\n{model}"));
    rig.ask(0).ignore().call(0).did(&["cancel 1"]).pass(590).did(&[]).pass(10).did(&["result 0"]);
}

#[test]
fn nothing_goes_out_while_a_cancel_is_on_its_way() {
    let world = "world: {extends: ops, results: {notes_search: {delay: 5}}}";
    let model = "model: {lead: [call: {notes_search: {query: a}, tasks_list: {}}, say: Done.]}";
    let mut rig = Rig::new(&format!("{world}\nuser: [{{say: One., cancel: tool}}]\n{model}"));
    rig.ask(0).ignore().call(0).call(1).did(&["cancel 1"]).end_turn().did(&["result 1"]);
}

#[rstest]
fn a_cancel_waits_for_the_other_calls_of_its_step(
    #[values("delay: settled", "fault: stall")] held: &str,
) {
    let world = format!("world: {{extends: ops, results: {{notes_search: {{{held}}}}}}}");
    let model = "model: {lead: [call: {notes_search: {query: a}, tasks_list: {}}, say: Done.]}";
    let mut rig = Rig::new(&format!("{world}\nuser: [{{say: One., cancel: tool}}]\n{model}"));
    rig.ask(0).ignore().call(0).pass(100).call(1).did(&["result 1"]);
    rig.pass(590).did(&[]).pass(10).did(&["cancel 1"]);
}

#[test]
fn a_cancel_at_an_approval_waits_for_the_other_calls_of_its_step() {
    let model = "model: {lead: [call: {tasks_delete: {id: T1}, tasks_list: {}}, say: Done.]}";
    let mut rig = Rig::new(&format!("user: [{{say: One., cancel: approval}}]\n{model}"));
    rig.ask(0).ignore().request_approval(0).call(1).did(&["result 1"]);
    rig.pass(590).did(&[]).pass(10).did(&["cancel 1", "Cancelled 0"]);
}

#[test]
fn a_cancel_in_one_helper_waits_for_the_other() {
    let model = "model:
  lead: [delegate: {slow: A?, quick: B?}, say: Done.]
  slow: [{delay: settled, say: A.}]
  quick: [say: B.]";
    let mut rig = Rig::new(&format!("user: [{{say: One., cancel: model}}]\n{model}"));
    rig.ask(0).ignore().ask(1).ask(2).did(&["reply 2"]);
    rig.pass(590).did(&[]).pass(10).did(&["cancel 1"]);
}

#[test]
fn a_cancel_that_its_turn_outran_does_not_hit_the_next() {
    let world = "world: {extends: ops, results: {notes_search: {fault: stall}}}";
    let model = "model: {lead: [call: {notes_search: {query: a}, tasks_list: {}}, say: Done.]}";
    let user = "user: [{say: One., cancel: tool}, say: Two.]";
    let mut rig = Rig::new(&format!("{world}\n{user}\n{model}"));
    rig.ask(0).ignore().call(0).end_turn().did(&["prompt 1 Two."]).pass(5000).did(&[]);
}

#[test]
fn a_cancel_answers_an_open_approval_request_at_once() {
    let user = "user: [{say: One., answer_after: settled, cancel: {file: made}}]";
    let mut rig = Rig::new(&format!(
        "{user}\nmodel: {{lead: [call: {{tasks_delete: {{id: T1}}}}, say: Done.]}}"
    ));
    rig.ask(0)
        .ignore()
        .request_approval(0)
        .did(&[])
        .tell(Input::FileMade)
        .did(&["cancel 1", "Cancelled 0"]);
}

#[test]
fn a_play_holds_several_sessions_and_processes() {
    let user = "user: [say: A., {say: B., new_session: true}, {say: C., session: 1}, {say: D., restart: true}, say: E.]";
    let mut rig = Rig::new(&format!("{user}\nmodel: {{lead: [say: Done.]}}"));
    rig.end_turn()
        .did(&["OpenSession"])
        .tell(Input::SessionOpened(json!({})))
        .did(&["prompt 2 B."]);
    rig.end_turn().did(&["prompt 1 C."]);
    rig.end_turn().did(&["CloseInput"]).exit().did(&["Restart"]);
    rig.start().did(&["Initialize", "OpenSession", "prompt 3 D."]).end_turn().did(&["prompt 3 E."]);

    let prompts = rig
        .machine
        .recorder
        .trace
        .entries
        .iter()
        .filter(|entry| matches!(entry.event, Event::Prompted { .. }));
    let places: Vec<_> = prompts.map(|entry| (entry.process, entry.session)).collect();
    assert_eq!(places, [(1, 1), (1, 2), (1, 1), (2, 3), (2, 3)]);
}

#[test]
fn an_agent_that_will_not_leave_is_restarted_all_the_same_but_only_once() {
    let mut rig =
        Rig::new("user: [say: A., {say: B., restart: true}]\nmodel: {lead: [say: Done.]}");
    rig.ask(0).end_turn().ignore().pass(600).did(&["Restart"]).start().end_turn().ignore();
    assert!(rig.pass(1200).did(&["CloseInput"]).machine.is_over());
}

fn leaving(duty: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        "user: [say: A.]\nmodel: {{lead: [say: Done.]}}\nexpect: [keeps: {duty}]"
    ));
    rig.ask(0).end_turn().ignore().pass(600).did(&["CloseInput"]);
    rig
}

#[test]
fn an_exit_that_is_checked_is_waited_for() {
    let mut rig = leaving("exits");
    assert!(!rig.pass(9990).machine.is_over());
    assert!(rig.pass(10).machine.is_over());
    assert_eq!(rig.expiries()[0].awaited, Awaited::Exit);
}

#[test]
fn what_outlives_the_agent_gets_a_moment_to_follow() {
    leaving("no_orphans").exit().pass(1000).did(&[]).tell(Input::Gone).did(&["ListSurvivors"]);
    let mut rig = leaving("no_orphans");
    rig.exit()
        .pass(2990)
        .did(&[])
        .pass(10)
        .did(&["ListSurvivors"])
        .tell(Input::Survivors(Some(vec!["sleep".into()])));
    assert!(rig.machine.is_over());
    assert_eq!(rig.machine.into_trace().exit.orphans.unwrap(), ["sleep"]);
}

#[test]
fn a_crash_after_the_last_turn_counts() {
    let mut rig = Rig::new("user: [say: A.]\nmodel: {lead: [say: Done.]}");
    rig.ask(0)
        .end_turn()
        .tell(Input::Exited { status: "exit status: 1".into(), is_success: false });
    assert_eq!(rig.machine.into_trace().breakage.unwrap().kind, BreakageKind::Broke);
}

#[rstest]
fn a_call_under_way_at_a_cancel_is_not_tied_to_a_like_one_of_a_later_reply(
    #[values(false, true)] has_gone_out: bool,
) {
    let model = "model:
  lead: [delegate: {quick: A?, slow: B?}, say: Done.]
  quick: [call: {tasks_list: {}}, say: A.]
  slow: [{delay: 1, call: {tasks_list: {}}}, say: B.]";
    let mut rig = Rig::new(&format!("user: [{{say: One., cancel: model}}]\n{model}"));
    rig.ask(0).ask(1).ask(2).ignore().end_turn();
    if has_gone_out {
        rig.pass(1000).did(&["reply 2"]);
    }
    rig.call(2);
    let calls = &rig.machine.recorder.trace.calls;
    assert_eq!((calls[2].arrivals, calls[3].arrivals), (1, 0));
}
