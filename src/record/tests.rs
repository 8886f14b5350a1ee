use rstest::rstest;
use serde_json::{Value, json};

use super::*;
use tableread_base::chat::{Call, Message, OutputFormat, Part, Speaker, Tool};
use tableread_script::template::render;

fn take(system: &str, prompt: &str, text: &str) -> Take {
    let messages = vec![Message { speaker: Speaker::User, parts: vec![Part::Text(prompt.into())] }];
    let request = Request { system: system.into(), messages, ..Request::default() };
    Take { request, reply: Reply { text: Some(text.into()), ..Reply::default() } }
}

fn model(takes: Vec<Take>) -> (Value, usize) {
    let (text, unplaced) = Recording { takes, ..Recording::new(Secrets::default()) }.script();
    (serde_yaml::from_str::<Value>(&text).unwrap()["model"].take(), unplaced)
}

#[rstest]
#[case(|request: &mut Request| request.system = "Be brief.\nJudge it.".into(), json!({"system": "Judge it."}))]
#[case(|request: &mut Request| request.model = "small".into(), json!({"model": "small"}))]
#[case(|request: &mut Request| request.tools.push(Tool { name: "add".into(), ..Tool::default() }), json!({"tools": "add"}))]
#[case(|request: &mut Request| request.output = Some(OutputFormat { name: "Plan".into(), ..OutputFormat::default() }), json!({"output": "Plan"}))]
fn a_role_is_matched_by_what_sets_it_apart(
    #[case] change: fn(&mut Request),
    #[case] matcher: Value,
) {
    let mut second = take("Be brief.", "Go.", "2");
    change(&mut second.request);
    let (model, _) = model(vec![take("Be brief.", "Go.", "1"), second]);
    assert_eq!((&model["lead"], &model["role_2"]["match"]), (&json!([{"say": "1"}]), &matcher));
}

#[test]
fn a_retry_is_one_step_and_another_conversation_has_a_condition() {
    let takes = vec![
        take("", "Go on.", "1"),
        take("", "Go on.", "2"),
        take("", "Stop.", "3"),
        take("", "Go", "4"),
    ];
    assert_eq!(
        model(takes),
        (json!({"lead": [{"when": {"sees": "Stop."}, "say": "3"}, {"say": "2"}]}), 1)
    );
}

#[rstest]
#[case("add", json!({"n": 1}), Value::Null)]
#[case("add", json!({"n": "one"}), json!("invalid_arguments"))]
#[case("add", json!("{\"n\""), json!("malformed_arguments"))]
#[case("sum", json!({}), json!("unknown_tool"))]
fn a_models_mistake_is_marked(#[case] name: &str, #[case] args: Value, #[case] fault: Value) {
    let mut take = take("", "Go.", "Adding.");
    let schema = json!({"properties": {"n": {"type": "integer"}}});
    take.request.tools.push(Tool { name: "add".into(), schema, ..Tool::default() });
    take.reply.calls.push(Call { name: name.into(), args, ..Call::default() });
    assert_eq!(model(vec![take]).0["lead"][0]["fault"], fault);
}

#[test]
fn text_that_looks_like_a_template_stays_text() {
    let text = "{{ a }} {% endraw %} {# b #}\n{{{\n";
    let (model, _) = model(vec![take("", "Go.", text)]);
    assert_eq!(render(model["lead"][0]["say"].as_str().unwrap(), &json!({})).unwrap(), text);
}
