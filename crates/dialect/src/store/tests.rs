use rstest::rstest;
use serde_json::{Value, json};

use super::*;
use crate::test_client::parsed;
use crate::wire::{Dialect, Incoming};
use crate::{Received, Service};
use tableread_base::chat::Reply;

/// Counted from what is held, and checked against the count that the cap rests on.
fn bytes_kept(store: &Store) -> usize {
    let generations = store.lock();
    let mut total = 0;
    for generation in [&generations.young, &generations.old] {
        let entries: usize =
            generation.entries.values().map(|entry| entry.output.len() + ENTRY_BYTES).sum();
        assert_eq!(entries + generation.inputs.bytes(), generation.bytes);
        total += generation.bytes;
    }
    total
}

fn input_of(store: &Store, tag: u64) -> Option<String> {
    store.find(&format!("resp_{tag:x}")).map(|stored| stored.input)
}

#[test]
fn only_the_latest_responses_are_kept() {
    let store = Store::default();
    for tag in 1..=3 {
        store.keep(tag, &tag.to_string().repeat(GENERATION_BYTES / 2), String::new);
        assert!(bytes_kept(&store) <= 2 * GENERATION_BYTES);
    }
    assert_eq!([1, 2, 3].map(|tag| input_of(&store, tag).is_some()), [false, true, true]);
}

#[test]
fn a_long_conversation_outlives_its_first_responses() {
    let (store, mut input) = (Store::default(), String::new());
    for tag in 1..=5 {
        input += &tag.to_string().repeat(2000);
        store.keep(tag, &input, || " ".repeat(GENERATION_BYTES / 2));
    }
    assert_eq!((input_of(&store, 1), input_of(&store, 5)), (None, Some(input)));
}

#[test]
fn inputs_that_branch_come_back_whole() {
    let (store, mut random) = (Store::default(), fastrand::Rng::with_seed(1));
    let mut inputs = vec![String::new()];
    store.keep(0, "", String::new);
    for tag in 1..300 {
        let mut input: String =
            inputs[random.usize(..inputs.len())].chars().take(random.usize(..3000)).collect();
        input += &["a", "é", "語"][random.usize(..3)].repeat(random.usize(..4) * 256);
        store.keep(tag, &input, String::new);
        inputs.push(input);
    }
    for (tag, input) in (0..).zip(inputs) {
        assert_eq!(input_of(&store, tag), Some(input));
    }
}

fn by_previous_id(messages: &[Value], previous: &Value) -> Value {
    json!({"model": "m", "input": [messages.last()], "previous_response_id": previous})
}

fn sent_whole(messages: &[Value], _: &Value) -> Value {
    json!({"model": "m", "input": messages})
}

fn by_thread(messages: &[Value], previous: &Value) -> Value {
    let thread = match previous {
        Value::Null => json!({"type": "create"}),
        id => json!({"type": "continue", "previous_message_id": id}),
    };
    json!({"model": "m", "max_tokens": 9, "thread": thread, "messages": [messages.last()]})
}

#[rstest]
#[case(Dialect::OpenaiResponses, by_previous_id)]
#[case(Dialect::OpenaiResponses, sent_whole)]
#[case(Dialect::Anthropic, by_thread)]
fn memory_follows_the_new_text(
    #[case] dialect: Dialect,
    #[case] request: fn(&[Value], &Value) -> Value,
) {
    const STEPS: usize = 100;
    const STEP_BYTES: usize = 2000;
    let (service, reply) =
        (Service::default(), Reply { text: Some("Go on.".into()), ..Reply::default() });
    let (mut messages, mut previous) = (Vec::new(), Value::Null);
    for step in 0..STEPS {
        messages.push(json!({"role": "user", "content": format!("{step:x<STEP_BYTES$}")}));
        let incoming =
            Incoming::from_stdio(dialect, request(&messages, &previous).to_string().into());
        let Received::Chat(decoded) = service.receive(&incoming) else {
            panic!("refused step {step}")
        };
        previous = parsed(&service.reply(&decoded, &reply))["id"].take();
        messages.push(json!({"role": "assistant", "content": "Go on."}));
    }
    // Whole inputs would take fifty times the text.
    let kept = bytes_kept(service.store(dialect));
    assert!((STEPS * STEP_BYTES..2 * STEPS * STEP_BYTES).contains(&kept), "{kept}");
}
