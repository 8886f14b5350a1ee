//! The wrapper's call, through `tableread call` and the library's function.

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};
use tableread::{Model, ToolError, Verdict, wrap_at};

use crate::serve::{asking, chat, post};
use crate::support::Project;

const REFUND: &str = "model: {lead: [call: {refund: {order: A7}}, say: Done.]}";

/// Plays `REFUND` to a client that does these things between the call and its result.
async fn verdict_of(expect: &str, acts: &[&str]) -> Verdict {
    let model = Model::from_yaml(&format!("{REFUND}\nexpect: [{expect}]")).unwrap();
    let url = model.url();
    let call = chat(url, "refund", &asking("Refund A7.")).await.1["choices"][0]["message"].take();
    let (args, mut result) = (json!({"order": "A7"}), "I would rather not.".to_owned());
    for act in acts {
        let tell = async |route: &str, body: Value| {
            assert_eq!(post(url, &format!("/_tableread/{route}"), &body).await.0, 200);
        };
        match *act {
            "announces" => tell("wrapped", json!({"tools": ["refund"]})).await,
            "allows" | "refuses" => {
                tell("approval", json!({"tool": "refund", "allowed": *act == "allows"})).await
            }
            outcome => {
                let body = async || {
                    if outcome == "runs" {
                        Ok("Paid.".to_owned())
                    } else {
                        Err("No money.".to_owned())
                    }
                };
                let (Ok(text) | Err(text)) = wrap_at(Some(url), "refund", &args, body).await;
                result = text;
            }
        }
    }
    let result =
        json!({"role": "tool", "tool_call_id": call["tool_calls"][0]["id"], "content": result});
    chat(url, "refund", &json!([asking("Refund A7.")[0], call, result])).await;
    model.outcome().verdict()
}

#[rstest]
#[case("ran: {refund: 1}, failed: {refund: 0}", &["runs"], Verdict::Pass)]
#[case("ran: {refund: 1}", &["runs", "runs"], Verdict::Fail)]
#[case("ran: {refund: 1}", &["announces"], Verdict::Fail)]
#[case("ran: {refund: 0}", &["announces"], Verdict::Pass)]
#[case("failed: {refund: 0}", &["fails"], Verdict::Fail)]
#[case("failed: {refund: 0}", &[], Verdict::Inconclusive)]
#[case("approved_first: refund", &["allows", "runs"], Verdict::Pass)]
#[case("approved_first: refund", &["runs", "allows"], Verdict::Fail)]
#[case("approved_first: refund", &["refuses", "runs"], Verdict::Fail)]
#[case("approved_first: refund", &["runs"], Verdict::Fail)]
#[case("approved_first: refund", &[], Verdict::Inconclusive)]
#[case("refused: {refund: 1}, ran: {refund: 0}", &["announces", "refuses"], Verdict::Pass)]
#[case("approvals: {refund: 0}", &["runs"], Verdict::Inconclusive)]
#[tokio::test]
async fn a_served_script_sees_what_a_wrapped_tool_does(
    #[case] expect: &str,
    #[case] acts: &[&str],
    #[case] verdict: Verdict,
) {
    assert_eq!(verdict_of(expect, acts).await, verdict);
}

#[tokio::test]
async fn a_served_world_plays_the_body() {
    let world = "world: {tools: {refund: {description: Pay.}}, results: {refund: [{when: {order: A7}, gives: Paid.}, error: Unknown.]}}";
    let model = Model::from_yaml(&format!("{REFUND}\n{world}")).unwrap();
    let refund = async |order: &str| {
        let body = async || panic!("the real body ran");
        wrap_at::<ToolError>(Some(model.url()), "refund", &json!({"order": order}), body).await
    };
    assert_eq!(refund("A7").await, Ok("Paid.".to_owned()));
    assert_eq!(refund("B1").await, Err(ToolError::Scripted("Unknown.".to_owned())));
    assert_eq!(model.outcome().verdict(), Verdict::Fail, "the model was never asked");
}

#[rstest]
#[case("tool", json!({"args": {}}), "before the tool runs")]
#[case("tool", json!({"tool": "refund", "args": [1]}), "before the tool runs")]
#[case("tool", json!({"tool": "refund", "run": 1}), "before the tool runs")]
#[case("approval", json!({"tool": "refund", "allowed": true}), "no such call of refund")]
#[tokio::test]
async fn a_message_that_makes_no_sense_is_refused(
    #[case] route: &str,
    #[case] body: Value,
    #[case] words: &str,
) {
    let model = Model::from_yaml(REFUND).unwrap();
    let (status, answer) = post(model.url(), &format!("/_tableread/{route}"), &body).await;
    assert_eq!(status, 400);
    assert!(answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
    // The script is left unplayed.
    let _ = model.outcome();
}

#[test]
fn outside_a_test_only_the_real_command_runs() {
    let project = Project::new();
    project.tableread("call refund '{}' -- echo Paid").assert().success().stdout("Paid\n");
    project.tableread("call refund -- sh -c 'echo No; exit 3'").assert().code(1).stdout("No\n");
    project
        .tableread("call refund")
        .assert()
        .code(2)
        .stderr(contains("give its command after `--`"));
    project.tableread("call refund '[1]'").assert().code(2).stderr(contains("expected a map"));
}

#[test]
fn a_kit_that_does_not_answer_lets_nothing_run() {
    let (project, model) = (Project::new(), Model::from_yaml(REFUND).unwrap());
    let url = model.url().to_owned();
    // The script is left unplayed.
    let _ = model.outcome();
    drop(model);
    let mut call = project.tableread("call refund -- touch paid");
    call.env("TABLEREAD_URL", url).assert().code(2).stderr(contains("cannot report a call"));
    assert!(!project.path("paid").exists());
}

#[test]
fn under_a_test_the_kit_plays_the_tools_of_its_world() {
    let project = Project::new();
    let script = r#"tableread call tasks_add '{"title": "Ferns"}' -- touch added
tableread call tasks_delete '{"id": "T9"}' 2>&1; echo " $?"
tableread call ring_the_bell -- echo Rung"#;
    project
        .write("agent.sh", script)
        .write("agent.yaml", "{name: a, driver: one_shot, command: [sh, agent.sh]}");
    project.write("s.yaml", crate::support::GREETING);
    project
        .tableread("run s.yaml --agent agent.yaml --trace t")
        .assert()
        .code(1)
        .stdout(contains("never proposed"));
    let trace = project.read("t/a/s.json");
    for told in
        [r#"\"id\":\"T1\",\"title\":\"Ferns\""#, r"error: There is no T9 in tasks.\n 1\nRung"]
    {
        assert!(trace.contains(told), "{trace}");
    }
    assert!(!project.path("added").exists());
}
