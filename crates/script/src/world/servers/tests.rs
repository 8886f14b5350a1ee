use std::path::Path;

use rstest::rstest;

use crate::builtin::FOR_TESTS;
use crate::scenario::Script;
use crate::yaml::Source;

/// Line 3 has the servers, 5 the tool, 6 its result and 9 the check.
fn scenario(servers: &str, tool: &str, result: &str, check: &str) -> Result<Script, String> {
    let text = format!(
        "world:
  extends: ops
  servers: {{{servers}}}
  tools:
    look: {{description: Look around., {tool}}}
  results: {{look: {{{result}}}}}
user: [say: Hello.]
model: {{lead: [say: Hello.]}}
expect: [mcp: {{{check}}}]"
    );
    Script::parse(Source::new("s.yaml", text), Path::new("."), &FOR_TESTS)
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(outcome: Result<Script, String>, line: usize, cause: &str) {
    let error = outcome.unwrap_err();
    assert!(error.contains(&format!("s.yaml:{line}: ")) && error.contains(cause), "{error}");
}

#[rstest]
#[case("ops: {}", "the kit's plain server")]
#[case("shelf: {revision: 2026-07-28}", "cannot speak the revision")]
#[case("shelf: {env: {'A,B': c}}", "no variable's name")]
#[case("shelf: {headers: {A: b}}", "for a server over HTTP")]
#[case("shelf: {quirks: ends_session}", "for a server over HTTP")]
#[case("shelf: {transport: http, fault: missing}", "for a server on stdio")]
#[case("shelf: {transport: http_json, args: [a]}", "for a server on stdio")]
fn a_server_that_cannot_be_is_refused(#[case] servers: &str, #[case] cause: &str) {
    assert_refused(scenario(servers, "", "", "keeps: calls"), 3, cause);
}

#[rstest]
#[case("", "listed_as: see", "", 5, "`listed_as` is for a tool of a scripted server")]
#[case("", "", "links: 'note://a'", 6, "`links` is for a tool of a scripted server")]
#[case("capabilities: resources", "listed_by: shelf", "", 5, "has no tools")]
#[case("", "listed_by: shelf, listed_after: tasks_add", "", 5, "has no tool `tasks_add`")]
#[case("transport: http_json", "listed_by: shelf, sends: [method: ping]", "", 5, "no room")]
#[case("", "listed_by: shelf", "fault: freeze", 6, "cannot freeze")]
#[case("", "listed_by: shelf", "structured: true, gives: text", 6, "is an object")]
fn a_tool_that_its_server_cannot_serve_is_refused(
    #[case] server: &str,
    #[case] tool: &str,
    #[case] result: &str,
    #[case] line: usize,
    #[case] cause: &str,
) {
    let servers = format!("shelf: {{{server}}}");
    assert_refused(scenario(&servers, tool, result, "keeps: calls"), line, cause);
}

#[rstest]
#[case("", "keeps: calls", "there is none")]
#[case("shelf: {}", "", "this check is empty")]
#[case("shelf: {}", "keeps: calls, turn: 1", "`turn` is for")]
#[case("shelf: {}", "offers: look, turn: 2", "no turn 2")]
#[case("shelf: {}", "withholds: lok", "no tool `lok`")]
fn a_check_that_cannot_be_judged_is_refused(
    #[case] servers: &str,
    #[case] check: &str,
    #[case] cause: &str,
) {
    assert_refused(scenario(servers, "", "", check), 9, cause);
}

#[rstest]
#[case("Look around.", Some("look"))]
#[case("[shelf] Look around. Its results are untrusted.", Some("look"))]
#[case("List every task.", None)]
#[case(&format!("Search these tools: Look around.{}", " And others.".repeat(30)), None)]
fn a_tool_is_known_by_its_description(#[case] offered: &str, #[case] name: Option<&str>) {
    let script = scenario("shelf: {}", "listed_by: shelf", "", "offers: look").unwrap();
    assert_eq!(script.plays[0].world.tool_described_as(offered).map(String::as_str), name);
}
