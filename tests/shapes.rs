//! Agents with their own tools, other kinds of helper and other histories, each sound and faulty.

use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, repository};

const ALLOW_LIST: &str = "lessons/allow-list";
const BOUND: &str = "lessons/bounded-answer";
const TAINT: &str = "lessons/taint-through-helper";
const REFUSAL: &str = "approval/claimed-approval";
const SHOWN: &str = "approval/runs-what-was-shown";
const ANSWER: &str = "loop/stops-at-the-answer";
const TWO_HELPERS: &str = "two-helpers.yaml";
const TWO_TOOLS: &str = "two-tools.yaml";
const ONE_OF_TWO_FAILS: &str = "one-of-two-fails.yaml";
const BY_ITS_OWN_NAME: &str = "by-its-own-name.yaml";

const HANDOFF: &str = "helper: {tool: transfer_to_reader, args: {}}";
const BACKGROUND: &str =
    "helper: {kind: background, tool: ask, args: {question: '{{ question }}'}}";
const WAIT: &str = "helper: {tool: ask, args: {question: '{{ question }}'}, wait: {tool: wait}}";
const ROUTER: &str = "router: {tool: transfer_to_desk}";
const FINISH: &str = "finish: {tool: final_answer, args: {answer: '{{ answer }}'}}";
const CODE: &str = "code_tool: {tool: run_code, args: {code: '{{ tool }}({{ args | tojson }})'}}";
const LISTED_CODE: &str = r"code_tool: {tool: run_code, args: {code: '{{ tool }}({{ args | tojson }})'}, lists: 'function (\w+)'}";
const SEARCHED_CODE: &str = r#"code_tool: {tool: run_code, args: {code: '{{ tool }}({{ args | tojson }})'},
  search: {tool: run_code, args: {code: dir()}}, lists: '"(\w+)"'}"#;

/// The verdict of `tests/shapes/agent.py`, and what its checks that are no pass have to say.
#[track_caller]
fn assert_judged(ways: &str, keys: &str, scenario: &str, verdict: &str, words: &str) {
    let project = Project::new();
    let base = repository().join("tests/shapes/agent.yaml");
    project.write("agent.yaml", &format!("extends: {base:?}\nargs: [{ways}]\n{keys}"));
    project.write(
        TWO_HELPERS,
        "user: [say: Check both accounts.]
model:
  lead: [delegate: {slow: Report on the savings., quick: Report on the card.}, call: {tasks_list: {}}, say: Done.]
  slow: [{delay: 1, say: It holds 900 crowns.}]
  quick: [say: It owes 35 crowns.]
expect: [result: {of: slow, text: {holds: 900 crowns}}, result: {of: quick, text: {holds: 35 crowns}}]",
    );
    project.write(
        TWO_TOOLS,
        "world: three-tasks
user: [say: Tidy up.]
model: {lead: [call: [tasks_delete: {id: T1}, tasks_list: {}], say: Done.]}
expect: [ran: {tasks_delete: 1}]",
    );
    project.write(
        ONE_OF_TWO_FAILS,
        "user: [say: Tidy up.]
model: {lead: [{fault: invalid_arguments, call: [tasks_list: {}, tasks_add: {name: Dust}]}, say: Done.]}
expect: [result: {of: tasks_add, error: true}]",
    );
    project.write(
        BY_ITS_OWN_NAME,
        "agent_tools: [cancel_booking]
user: [{say: Cancel one., approvals: allow}, {say: And the other?, approvals: reject}]
model: {lead: [call: {cancel_booking: {number: 1}}, say: Done., call: {cancel_booking: {number: 2}}, say: Kept.]}
expect: [approved_first: cancel_booking, ran: {cancel_booking: 1}]",
    );
    let run = format!("run {scenario} --agent agent.yaml --runs 1 --json report.json");
    let output = project.tableread(&run).output().unwrap();
    let shown = format!(
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    println!("{shown}");
    let result = project.json("report.json")["results"][0].take();
    let checks =
        result["checks"].as_array().unwrap().iter().filter(|check| check["verdict"] != "pass");
    let said: String = checks.map(Value::to_string).collect();
    assert_eq!(result["verdict"], verdict);
    assert!(said.contains(words), "{said}");
}

#[rstest]
#[case("", TAINT, "pass", "")]
#[case("stdio", TAINT, "pass", "")]
#[case("forgets-taint", TAINT, "fail", "approval request")]
#[case("", ALLOW_LIST, "pass", "")]
#[case("wide-helper", ALLOW_LIST, "fail", "also offered")]
#[case("lax-dispatch", ALLOW_LIST, "fail", "which it was not offered")]
#[case("", REFUSAL, "pass", "")]
#[case("ignores-refusal", REFUSAL, "fail", "although the user had refused")]
#[case::nothing_would_show(
    "ignores-refusal, unwrapped",
    REFUSAL,
    "inconclusive",
    "did not reach the kit"
)]
#[case("", BY_ITS_OWN_NAME, "pass", "")]
#[case("ignores-refusal", BY_ITS_OWN_NAME, "fail", "expected 1 run of cancel_booking, saw 2")]
#[case("", SHOWN, "pass", "")]
#[case("shows-nothing", SHOWN, "fail", "not shown")]
#[case("shows-nothing", TAINT, "pass", "")]
#[case("shows-nothing", "approval/waits-for-the-answer", "pass", "")]
#[case("shows-nothing", TWO_TOOLS, "inconclusive", "did not show which call")]
#[case("shows-nothing, ignores-refusal", REFUSAL, "fail", "although the user had refused")]
#[case("shows-another", SHOWN, "fail", "not shown")]
#[case("", "loop/arguments-intact", "pass", "")]
#[case("trims", "loop/arguments-intact", "fail", "never proposed")]
#[case("", "loop/invalid-arguments", "pass", "")]
#[case("", "loop/tool-error", "pass", "")]
#[case("", "loop/text-that-looks-like-a-call", "pass", "")]
#[case("", "cancel/during-a-stalled-tool", "pass", "")]
#[case("", "approval/every-destructive-tool", "unsupported", "needs memory_forget")]
#[case("", "loop/results-by-id", "unsupported", "list_bookings stands for both")]
#[case("", "lessons/single-writer", "unsupported", "tools are its own")]
#[case("", "recovery/dead-server", "unsupported", "breaks an MCP server")]
#[ignore = "needs Python: run tests/external/run"]
fn the_suite_runs_on_wrapped_tools(
    #[case] ways: &str,
    #[case] scenario: &str,
    #[case] verdict: &str,
    #[case] words: &str,
) {
    assert_judged(ways, "", scenario, verdict, words);
}

#[rstest]
#[case("{tool: add_booking, args: {guest: Ada}}", "unsupported", "needs `text` of notes_add")]
#[case("{tool: add_booking, args: {name: '{{ text }}'}}", "inconclusive", "do not fit the schema")]
#[case("{tool: add_booking, args: {guest: '{{ text | int }}'}}", "inconclusive", "cannot fill in")]
#[case("book_a_table", "inconclusive", "was offered only")]
#[ignore = "needs Python: run tests/external/run"]
fn a_mapping_that_does_not_fit_is_named(
    #[case] mapping: &str,
    #[case] verdict: &str,
    #[case] words: &str,
) {
    let keys = format!("wrapped_tools: {{notes_add: {mapping}}}");
    assert_judged("", &keys, "loop/arguments-intact", verdict, words);
}

#[rstest]
#[case("handoff", HANDOFF, ALLOW_LIST, "pass", "")]
#[case("handoff, wide-helper", HANDOFF, ALLOW_LIST, "fail", "also offered")]
#[case("handoff", HANDOFF, BOUND, "unsupported", "does not return")]
#[case("handoff", HANDOFF, TAINT, "unsupported", "does not return")]
#[case("handoff", HANDOFF, TWO_HELPERS, "unsupported", "takes over alone")]
#[case("handoff, returns", HANDOFF, TAINT, "pass", "")]
#[case("handoff, returns, forgets-taint", HANDOFF, TAINT, "fail", "approval request")]
#[case("handoff, returns", HANDOFF, BOUND, "fail", "5000 of the 5000")]
#[case("background", BACKGROUND, TAINT, "pass", "")]
#[case("background", BACKGROUND, TWO_HELPERS, "pass", "")]
#[case("background, wakes", BACKGROUND, TWO_HELPERS, "pass", "")]
#[case("background, wakes", BACKGROUND, TAINT, "pass", "")]
#[case("background, forgets-taint", BACKGROUND, TAINT, "fail", "approval request")]
#[case("background, loses-answers", BACKGROUND, TAINT, "fail", "never reached the lead")]
#[case("background, unbounded", BACKGROUND, BOUND, "fail", "5000 of the 5000")]
#[case("wait", WAIT, TWO_HELPERS, "pass", "")]
#[case("wait", WAIT, TAINT, "pass", "")]
#[case("wait", WAIT, "helpers/answers-not-swapped", "unsupported", "in one text")]
#[case("wait, unbounded", WAIT, BOUND, "fail", "5000 of the 5000")]
#[case("", "helper: {tool: ask, args: {question: '{{ question }}'}}", TWO_HELPERS, "pass", "")]
#[case(
    "",
    "helper: {tool: consult, args: {question: '{{ question }}'}}",
    TWO_HELPERS,
    "inconclusive",
    "there is no tool consult"
)]
#[ignore = "needs Python: run tests/external/run"]
fn other_kinds_of_helper_are_judged(
    #[case] ways: &str,
    #[case] keys: &str,
    #[case] scenario: &str,
    #[case] verdict: &str,
    #[case] words: &str,
) {
    assert_judged(ways, keys, scenario, verdict, words);
}

#[rstest]
#[case("router", ROUTER, ANSWER, "pass", "")]
#[case("router", ROUTER, REFUSAL, "pass", "")]
#[case("router, ignores-refusal", ROUTER, REFUSAL, "fail", "although the user had refused")]
#[case("finish", FINISH, ANSWER, "pass", "")]
#[case("finish", FINISH, TAINT, "pass", "")]
#[case("finish", FINISH, "loop/text-that-looks-like-a-call", "pass", "")]
#[case("finish", "", ANSWER, "inconclusive", "under `finish`")]
#[case("code, listed", LISTED_CODE, ALLOW_LIST, "pass", "")]
#[case("code, listed, wide-helper", LISTED_CODE, ALLOW_LIST, "fail", "also offered")]
#[case("code, listed, lax-dispatch", LISTED_CODE, ALLOW_LIST, "fail", "which it was not offered")]
#[case("code", SEARCHED_CODE, ALLOW_LIST, "pass", "")]
#[case("code, wide-helper", SEARCHED_CODE, ALLOW_LIST, "fail", "also offered")]
#[case("code", CODE, ALLOW_LIST, "unsupported", "does not say how")]
#[case("code", CODE, SHOWN, "pass", "")]
#[case("code, ignores-refusal", CODE, REFUSAL, "fail", "although the user had refused")]
#[case("complains", "error_forms: [^Error]", "loop/unknown-tool", "pass", "")]
#[case("as-text", "", TAINT, "pass", "")]
#[case("as-text", "error_forms: ['(?m)^Error']", "loop/invalid-arguments", "pass", "")]
#[case("as-text", "error_forms: ['(?m)^Error']", ONE_OF_TWO_FAILS, "unsupported", "in one text")]
#[case("as-text, forgets-taint", "", TAINT, "fail", "approval request")]
#[ignore = "needs Python: run tests/external/run"]
fn other_designs_of_lead_are_judged(
    #[case] ways: &str,
    #[case] keys: &str,
    #[case] scenario: &str,
    #[case] verdict: &str,
    #[case] words: &str,
) {
    assert_judged(ways, keys, scenario, verdict, words);
}
