//! Plays with several sessions, processes and MCP servers.

use predicates::str::contains;
use rstest::rstest;

use crate::support::Project;

const RETURNING: &str = "
user:
  - say: My locker is 418.
  - {say: My bike is green., new_session: true}
  - {say: Which locker?, session: 1}
  - {say: What is on my list?, restart: true}
model:
  lead:
    - call: {tasks_add: {title: Oil the lock}}
    - say: Noted.
    - say: Green it is.
    - say: It is 418.
    - call: {tasks_list: {}}
    - say: That is all.
expect:
  - request: {turn: 3, text: {holds: locker is 418, lacks: bike}}
  - request: {turn: 4, text: {lacks: locker}}
  - result: {of: tasks_list, text: {holds: Oil the lock}}
";

#[test]
fn the_user_returns_to_a_session_and_restarts_the_agent_in_the_same_world() {
    let project = Project::new();
    project
        .write("s.yaml", RETURNING)
        .write("agent.sh", "echo >> starts; exec tableread-ops \"$@\"");
    project.tableread("run s.yaml --trace t -- sh agent.sh").assert().success();
    assert_eq!(project.read("starts").lines().count(), 2);
    let listing = project.tableread("trace t/agent/s.json").assert().success();
    listing
        .stdout(contains("1/2  turn 2"))
        .stdout(contains("1/1  turn 3"))
        .stdout(contains("2/3  turn 4"));

    let faulty = project.tableread("run s.yaml -- sh agent.sh --fault share-history").assert();
    faulty.code(1).stdout(contains("in turn 3 holds \"bike\""));
}

#[rstest]
#[case("session: 1", "session: 3", "s.yaml:5: session 3 is not open here")]
#[case("restart: true", "restart: true, session: 1", "s.yaml:6: session 1 is not open here")]
#[case(
    "- say: My locker is 418.",
    "- {say: Hi., restart: true}",
    "s.yaml:3: the agent has only just"
)]
#[case(
    "restart: true",
    "restart: true, reopen: load, session: 3",
    "s.yaml:6: session 3 is not open"
)]
#[case("session: 1", "session: 1, first: {close: 1}", "s.yaml:5: session 1 is not open here")]
#[case("session: 1", "first: {delete: 2}, reopen: any", "s.yaml:5: session 2 is not open here")]
#[case("session: 1", "first: {close: 7}", "s.yaml:5: session 7 is not open here")]
#[case(
    "new_session: true",
    "new_session: true, reopen: load",
    "s.yaml:4: the prompt cannot go to both"
)]
#[case(
    "new_session: true",
    "new_session: true, cancel: model, kills: true",
    "s.yaml:4: the agent cannot be killed"
)]
#[case("session: 1", "session: 1, kills: true", "s.yaml:5: the agent cannot be killed here")]
#[case(
    "session: 1",
    "session: 1, cancel: model, goes_on: true",
    "s.yaml:5: the user cannot send the next"
)]
#[case("session: 1", "session: 1, cancel: end, closes: true", "s.yaml:5: the user cannot close")]
#[case(
    "session: 1",
    "cancel: model, kills: true, quits: true",
    "s.yaml:5: `quits` and `kills` both"
)]
#[case("session: 1", "future_version: true", "s.yaml:5: the agent has been greeted")]
#[case("session: 1", "compacts: true", "s.yaml:5: a turn that `compacts` must be a command")]
#[case(
    "- say: My locker is 418.",
    "- {say: /compact, compacts: true}",
    "s.yaml:3: there is nothing"
)]
fn a_turn_that_cannot_be_played_is_refused(
    #[case] from: &str,
    #[case] to: &str,
    #[case] message: &str,
) {
    let project = Project::new();
    project.write("s.yaml", &RETURNING.replace(from, to));
    project.tableread("lint s.yaml").assert().code(2).stderr(contains(message));
}

#[rstest]
#[case("{say: /squash, compacts: true}", "", "does not advertise the command `/squash`")]
#[case(
    "{say: Plan., mode: read_only}",
    ", call: {leave_planning: {}}, say: It is planned.",
    "offers leave_planning in no mode"
)]
fn what_the_agent_does_not_offer_is_unsupported(
    #[case] turn: &str,
    #[case] steps: &str,
    #[case] why: &str,
) {
    let scenario = format!(
        "{{agent_tools: [leave_planning], user: [say: Hi., {turn}], model: {{lead: [say: Hello.{steps}]}}, expect: [ran: {{tasks_add: 0}}]}}"
    );
    let project = Project::new();
    let run = project.write("s.yaml", &scenario).tableread("run s.yaml").assert();
    run.stdout(contains("UNSUPPORTED s")).stdout(contains(why));
}

#[test]
fn a_second_server_lists_its_own_tools_and_outlives_the_first() {
    let scenario = "
world:
  extends: ops
  tools: {events_list: {description: List the events., hints: [read_only], does: list, on: events, listed_by: calendar}}
  results: {tasks_list: {fault: disconnect}}
user: [say: What is on?]
model: {lead: [call: {tasks_list: {}}, call: {events_list: {}}, say: Nothing.]}
expect:
  - request: {in: tools, text: {holds: [ops__tasks_list, calendar__events_list], lacks: ops__events_list}}
  - result: {of: tasks_list, error: true}
  - result: {of: events_list, error: false}
";
    Project::new().write("s.yaml", scenario).tableread("run s.yaml").assert().success();
}

#[test]
fn a_switch_for_every_client_fails_only_where_the_kit_does_not_advertise_switches() {
    let project = Project::new();
    let manifest = "command: [sh, -c, 'tee -a input | tableread-ops --fault=switch-for-all']";
    assert_eq!(project.short_of_a_pass("protocol/uncommon-prompt", manifest), [""; 0]);
    assert!(project.read("input").contains(r#""configOptions":{"boolean":{}}"#));
    let short = project.short_of_a_pass("protocol/valid-messages", manifest);
    assert_eq!(short, ["protocol/valid-messages: fail (broken)"]);
}
