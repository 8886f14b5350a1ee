//! The files of `run --trace`, and `tableread trace`.

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::broken_agents::after_the_handshake;
use crate::support::{Project, repository, stdout};

#[rstest]
fn a_trace_grows_with_the_new_text(#[values("anthropic", "openai-responses")] dialect: &str) {
    let project = Project::new();
    let [short, long] = [50, 200].map(|steps| {
        let lead = format!("[{{call: {{tasks_list: {{}}}}, repeat: {steps}}}, say: Done.]");
        project.write(
            "s.yaml",
            &format!("{{user: [say: Hi], model: {{lead: {lead}}}, expect: [answered: lead]}}"),
        );
        let agent = format!("tableread-ops --max-steps 999 --dialect {dialect}");
        project.tableread(&format!("run s.yaml --trace t -- {agent}")).assert().success();
        project.read("t/tableread-ops/s.json").len()
    });
    assert!(long < short * 42 / 10, "{short} bytes, then {long}");

    let last =
        stdout(&project.tableread("trace t/tableread-ops/s.json --request 200").assert().success());
    let last: Value = serde_json::from_str(&last).unwrap();
    assert_eq!(last["request"]["messages"].as_array().unwrap().len(), 401);
    assert!(last["body"].to_string().contains("call_0_0_199_0_tr"));
}

#[test]
fn a_refused_request_is_kept_with_its_body_and_every_event_has_its_time() {
    let project = Project::new();
    let ask = r#"say '"id":9,"method":"_tableread/model","params":{"dialect":"anthropic","body":{"model":"odd"}}'"#;
    let rest = format!(
        r#"read -r _; {ask}; read -r _; say '"id":3,"result":{{"stopReason":"end_turn"}}'; cat"#
    );
    project.write("agent.sh", &after_the_handshake(&rest));
    project.tableread("run lessons/allow --trace t -- sh agent.sh").assert().code(1);

    let file = "t/agent/lessons/allow-list.json";
    let shown = stdout(&project.tableread(&format!("trace {file} --request 0")).assert().success());
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap()["body"], json!({"model": "odd"}));
    let events = project.json(file)["events"].take();
    let times: Vec<f64> =
        events.as_array().unwrap().iter().map(|event| event["at"].as_f64().unwrap()).collect();
    assert!(times.is_sorted() && times[times.len() - 1] >= times[0] + 0.6, "{times:?}");
}

#[rstest]
#[case("/version", json!(3), "reads traces of format 1 to 2, not 3")]
#[case("/conversations", json!([]), "a call or a conversation that it does not hold")]
#[case("/events/3/exchanged/request/body", json!({"from": 7, "parts": [{"keep": {"start": 0, "end": 9}}]}), "request 0 refers")]
#[case("/events/0/at", json!(-1), "negative")]
fn a_damaged_trace_is_refused(#[case] pointer: &str, #[case] value: Value, #[case] message: &str) {
    let text = std::fs::read_to_string(repository().join("tests/frozen/2/trace.json")).unwrap();
    let mut trace: Value = serde_json::from_str(&text).unwrap();
    let first = trace["events"]
        .as_array()
        .unwrap()
        .iter()
        .position(|event| event.get("exchanged").is_some());
    *trace.pointer_mut(&pointer.replace("/3/", &format!("/{}/", first.unwrap()))).unwrap() = value;
    let project = Project::new();
    project.write("t.json", &trace.to_string());
    project
        .tableread("trace t.json")
        .assert()
        .code(2)
        .stderr(contains(message))
        .stderr(contains("help:"));
}
