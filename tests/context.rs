//! The groups `context` and `stream` beyond the reference agent's usual dialect and design, and the keys that they use.

use predicates::str::contains;
use rstest::rstest;
use serde_json::json;
use tableread::Model;

use crate::serve::{asking, chat};
use crate::support::Project;

/// Only Chat Completions has room for these paths: a fault, its scenario, and the paths that it fails.
pub const CHAT_FAULTS: [(&str, &str, &[&str]); 8] = [
    ("stop-at-usage", "framing", &["usage in every chunk"]),
    ("last-name-wins", "framing", &["empty and null fields"]),
    ("fragments-to-newest-call", "several-calls", &["their fragments take turns"]),
    ("first-call-of-a-chunk", "several-calls", &["all in the chunk that has the stop reason"]),
    ("index-as-position", "several-calls", &["numbered from one"]),
    ("wait-for-done", "endings", &["the stream closes at its stop reason"]),
    ("skip-seen-ids", "call-ids", &["ids that start again in each reply", "no ids"]),
    ("remember-approval", "call-ids", &["an id that was allowed in an earlier turn"]),
];

#[test]
fn each_path_that_only_chat_has_fails_for_a_fault() {
    let project = Project::new();
    for (fault, scenario, paths) in CHAT_FAULTS {
        let args = format!("--dialect=openai-chat, --retries=0, --fault={fault}");
        project.write("agent.yaml", &format!("{{extends: ops, args: [{args}]}}"));
        let run = format!("run stream/{scenario} --agent agent.yaml --runs 1 --json r.json");
        project.tableread(&run).assert().append_context("fault", fault).code(1);
        let checks = project.json("r.json")["results"][0]["checks"].take();
        let failed = checks.as_array().unwrap().iter().filter(|check| check["verdict"] == "fail");
        let mut failed = Vec::from_iter(failed.map(|check| check["path"].as_str().unwrap_or("")));
        failed.dedup();
        assert_eq!(failed, paths, "{fault}");
    }
}

#[rstest]
#[case("anthropic", "--style=summarising, --style=reminding")]
#[case("gemini-interactions", "--style=summarising")]
fn an_agent_that_always_summarises_passes(#[case] dialect: &str, #[case] styles: &str) {
    let manifest = format!("args: [--dialect={dialect}, {styles}]");
    assert_eq!(Project::new().short_of_a_pass("context", &manifest), [""; 0]);
}

#[test]
fn one_that_never_summarises_ahead_is_not_passed_for_it() {
    let short = Project::new().short_of_a_pass("context/nearly-full", "args: [--compact=false]");
    assert_eq!(short, ["context/nearly-full: unsupported"]);
}

#[tokio::test]
async fn a_step_can_report_a_larger_request() {
    let model = Model::from_yaml("model: {lead: [{say: Hello., input_tokens: 150000}]}").unwrap();
    let reply = chat(model.url(), "search", &asking("Hi")).await.1;
    assert_eq!(reply["usage"]["prompt_tokens"], json!(150_000));
}

#[rstest]
#[case("{say: Hi., input_tokens: 0}", "give a number above 0")]
#[case("{fault: server_error, input_tokens: 9}", "in a step with `say`")]
#[case("{say: Hi., summary: {keeps: ' '}}", "every request holds a blank phrase")]
#[case("{say: Hi., summary: {optional: true}}", "give it `keeps` or `fault`")]
#[case("{say: Hi., summary: {fault: unknown_tool}}", "a summary cannot have this fault")]
#[case("{call: {tasks_add: {title: A}}, wire: no_arguments}", "whose arguments are `{}`")]
#[case("{call: {tasks_list: {}}, wire: same_index}", "a step with several calls")]
#[case("{call: [tasks_list: {}, memory_list: {}], wire: [no_index, no_ids]}", "use it without")]
#[case(
    "{call: [tasks_list: {}, memory_list: {}], wire: [joined, repeated_names]}",
    "each call whole"
)]
fn a_mistake_is_named_with_its_line(#[case] step: &str, #[case] help: &str) {
    let project = Project::new();
    project.write(
        "s.yaml",
        &format!("user: [say: Hi.]\nmodel:\n  lead: [{step}]\nexpect: [answered: lead]"),
    );
    project
        .tableread("lint s.yaml")
        .assert()
        .code(2)
        .stderr(contains("s.yaml:3"))
        .stderr(contains(help));
}
