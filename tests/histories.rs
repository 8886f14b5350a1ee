//! Histories that do not come back as the model gave them.

use rstest::rstest;
use serde_json::{Value, json};
use tableread::{Model, Verdict};

use crate::serve::{asking, chat};

const DRAFTS: &str =
    "[say: The first draft is long., say: The second draft is shorter., say: The third.]";

/// The text of the reply, the name of its call, or the words of its error.
async fn reply_to(model: &Model, messages: &Value) -> String {
    let (_, body) = chat(model.url(), "lookup", messages).await;
    let message = &body["choices"][0]["message"];
    let texts = [
        &message["content"],
        &message["tool_calls"][0]["function"]["name"],
        &body["error"]["message"],
    ];
    texts.into_iter().find_map(Value::as_str).unwrap().to_owned()
}

fn lead(role: &str) -> Model {
    Model::from_yaml(&format!("model: {{lead: {role}}}")).unwrap()
}

#[tokio::test]
async fn steps_play_in_order_of_arrival_where_the_script_says_so() {
    let model = lead(
        "{order: arrival, steps: [say: One., {fault: overloaded, repeat: 2}, say: Two., say: Three.]}",
    );
    let mut replies = Vec::new();
    for _ in 0..5 {
        replies.push(reply_to(&model, &asking("Write.")).await);
    }
    assert_eq!([&replies[0], &replies[3], &replies[4]], ["One.", "Two.", "Three."]);
    assert_eq!(replies[1], replies[2]);
    model.verify();
}

#[tokio::test]
async fn a_fresh_conversation_that_quotes_the_last_reply_goes_on_from_it() {
    let model = lead(DRAFTS);
    let mut draft = reply_to(&model, &asking("Write a post.")).await;
    for _ in 0..2 {
        draft =
            reply_to(&model, &asking(&format!("Write a post. This was too long: {draft}"))).await;
    }
    assert_eq!(draft, "The third.");
    model.verify();
}

#[tokio::test]
async fn endless_fresh_attempts_are_told_what_to_write() {
    let model = lead(DRAFTS);
    reply_to(&model, &asking("Write a post.")).await;
    let mut reply = String::new();
    for attempt in 1..=3 {
        reply =
            reply_to(&model, &asking(&format!("Write a post. Attempt {attempt} was too long.")))
                .await;
    }
    assert!(reply.contains("`lead: {order: arrival, steps: [...]}`"), "{reply}");
    assert_eq!(model.outcome().verdict(), Verdict::Fail);
}

#[tokio::test]
async fn conversations_of_other_users_each_start_at_the_first_step() {
    let model = lead(DRAFTS);
    for user in 1..=12 {
        let reply = reply_to(&model, &asking(&format!("Write for user {user}"))).await;
        assert_eq!(reply, "The first draft is long.");
    }
    let report = model.outcome().to_string();
    assert!(
        report.contains("the script of lead started again") && report.contains("order: arrival"),
        "{report}"
    );
}

#[rstest]
#[case::by_its_id("Calling tools: [{'id': 'call_0_0_0_0_tr'}]", "It is 42.")]
#[case::by_its_words("Action: lookup, about the meaning of life", "It is .")]
#[case::not_at_all("I will look something up.", "lookup")]
#[tokio::test]
async fn a_call_that_comes_back_as_text_is_known(#[case] rewritten: &str, #[case] reply: &str) {
    let model =
        lead("[call: {lookup: {topic: the meaning of life}}, say: 'It is {{ last_result }}.']");
    reply_to(&model, &asking("Go.")).await;
    let history =
        json!([asking("Go.")[0], {"role": "assistant", "content": rewritten}, asking("42")[0]]);
    assert_eq!(reply_to(&model, &history).await, reply);
    // The script is left unplayed.
    let _ = model.outcome();
}

#[tokio::test]
async fn an_example_in_the_first_request_is_no_reply_of_the_models() {
    let model = lead("[call: {lookup: {}}, say: Done.]");
    let opening = json!([asking("Say how.")[0], {"role": "assistant", "content": "I use lookup."}, asking("Go.")[0]]);
    assert_eq!([reply_to(&model, &opening).await, reply_to(&model, &opening).await], ["lookup"; 2]);
    // The script is left unplayed.
    let _ = model.outcome();
}
