//! The shapes of a stream, in every dialect.

use std::time::Duration;

use rstest::rstest;
use serde_json::{Value, json};
use tableread_base::chat::{Failure, Reply, Spread, Wire};

use crate::test_client::{Client, full_reply};
use crate::wire::{Dialect, Outgoing};
use crate::{Decoded, Response, Service};

fn streamed(dialect: Dialect) -> Decoded {
    let hello = json!([{"role": "user", "content": "Hi", "parts": [{"text": "Hi"}]}]);
    let body = json!({"model": "m", "max_tokens": 9, "stream": true, "messages": hello, "input": "Hi", "contents": hello});
    let url = dialect.chat_head("m").unwrap().uri.to_string();
    let url = url.replace(":generateContent", ":streamGenerateContent?alt=sse");
    Client(Service::new(&[("anthropic/no-version".to_owned(), false)].into())).decode(&url, &body)
}

fn awkward(wire: Vec<Wire>) -> Reply {
    let mut reply = Reply { text: Some("Grüße, \"東京\" 🌧\n".into()), wire, ..full_reply() };
    reply.calls[1].args = json!({"q": "é \\ \"🌧\"\n", "n": [1]});
    reply
}

fn sent(dialect: Dialect, reply: &Reply) -> Outgoing {
    Service::default().reply(&streamed(dialect), reply)
}

fn text(outgoing: &Outgoing) -> &str {
    str::from_utf8(outgoing.body.bytes()).unwrap()
}

fn read(dialect: Dialect, reply: &Reply) -> Reply {
    Reply { key: String::new(), ..Response::from(&sent(dialect, reply)).read(dialect).unwrap() }
}

fn data_lines(outgoing: &Outgoing) -> Vec<&str> {
    text(outgoing).lines().filter(|line| line.starts_with("data:")).collect()
}

#[test]
fn a_harmless_shape_changes_the_stream_and_not_the_reply() {
    let more = [Wire::Chunks(3), Wire::Bytes(1), Wire::Split, Wire::EndsAtStop];
    for &dialect in Dialect::ALL {
        let plain = awkward(Vec::new());
        assert_eq!(read(dialect, &plain).calls, plain.calls);
        let delivery = streamed(dialect).delivery();
        for wire in
            Wire::HARMLESS.into_iter().chain(more).filter(|wire| delivery.has_room_for(*wire))
        {
            let shaped = awkward(vec![wire]);
            assert_ne!(sent(dialect, &shaped), sent(dialect, &plain), "{dialect:?} {wire:?}");
            assert_eq!(read(dialect, &shaped), read(dialect, &plain), "{dialect:?} {wire:?}");
        }
    }
}

#[rstest]
#[case(Dialect::OpenaiChat, Wire::NoSpace, "\ndata:{")]
#[case(Dialect::Anthropic, Wire::NoSpace, "event:ping\ndata:{")]
#[case(Dialect::OpenaiChat, Wire::NoArguments, r#"{"index":0,"function":{"arguments":""}}"#)]
#[case(Dialect::Anthropic, Wire::NoArguments, r#""partial_json":"""#)]
#[case(Dialect::OpenaiChat, Wire::EmptyFields, r#""id":"","function":{"name":"","#)]
#[case(Dialect::OpenaiChat, Wire::EmptyFields, r#""content":null,"tool_calls":null"#)]
#[case(Dialect::OpenaiChat, Wire::EmptyFields, r#""tool_calls":[]"#)]
#[case(Dialect::OpenaiChat, Wire::IndexFromOne, r#"[{"index":2,"#)]
#[case(Dialect::OpenaiChat, Wire::SameIndex, r#"[{"index":0,"id":"second""#)]
#[case(Dialect::OpenaiChat, Wire::NoIndex, r#"[{"id":"second""#)]
#[case(Dialect::OpenaiChat, Wire::RepeatedNames, r#""name":"list","arguments":"}""#)]
fn a_gateways_habit_shows_in_the_stream_and_the_kit_reads_through_it(
    #[case] dialect: Dialect,
    #[case] wire: Wire,
    #[case] sign: &str,
) {
    let mut plain = awkward(Vec::new());
    (plain.calls[0].name, plain.calls[0].args) = ("list".into(), json!({}));
    plain.calls[1].id = "second".into();
    let shaped = Reply { wire: vec![wire], ..plain.clone() };
    assert!(streamed(dialect).delivery().has_room_for(wire));
    assert!(!text(&sent(dialect, &plain)).contains(sign));
    assert!(text(&sent(dialect, &shaped)).contains(sign), "{}", text(&sent(dialect, &shaped)));
    assert_eq!(read(dialect, &shaped), read(dialect, &plain));
}

#[test]
fn any_mix_that_a_seed_picks_is_harmless_and_can_be_had_again() {
    for &dialect in Dialect::ALL {
        let picked = |seed| {
            let mut reply = awkward(vec![Wire::Any]);
            reply.settle_wire(seed, &streamed(dialect).delivery());
            reply
        };
        for seed in 0..40 {
            assert_eq!(
                read(dialect, &picked(seed)),
                read(dialect, &awkward(Vec::new())),
                "{dialect:?} {seed}"
            );
            assert_eq!(sent(dialect, &picked(seed)), sent(dialect, &picked(seed)));
        }
        assert!((1..10).any(|seed| sent(dialect, &picked(seed)) != sent(dialect, &picked(0))));
    }
}

/// So a client that cannot take these fails under every seed, and not now and then.
#[rstest]
fn an_uneven_stream_is_always_cut_inside_an_escape_and_a_character(
    #[values(0, 1, 2, 3)] seed: u64,
) {
    let outgoing = sent(Dialect::OpenaiChat, &awkward(vec![Wire::Uneven, Wire::Seed(seed)]));
    assert!(outgoing.cuts.iter().any(|&at| !text(&outgoing).is_char_boundary(at)));
    assert!(text(&outgoing).contains(r#"\\"}}]"#), "{}", text(&outgoing));
}

#[test]
fn escapes_are_cut_among_their_digits_and_between_surrogates() {
    let reply = Reply { wire: vec![Wire::Escapes], ..Reply::default() };
    let fragments = crate::fragments::of_text(r"\ud83c\udf27", &reply);
    assert_eq!(fragments, [r"\", "ud8", "3c", r"\", "udf", "27"]);
}

#[rstest]
fn a_stream_can_be_cut_after_any_event(
    #[values(Failure::StreamClosed, Failure::StreamError, Failure::StreamReset)] failure: Failure,
) {
    for &dialect in Dialect::ALL {
        let failing = |failure, wire| Reply { failure: Some(failure), ..awkward(wire) };
        let uncut = sent(dialect, &failing(Failure::StreamClosed, Vec::new()));
        let all = data_lines(&uncut);
        for count in 0..all.len() + 2 {
            let reply = failing(failure, vec![Wire::CutAfter(count)]);
            let outgoing = sent(dialect, &reply);
            let (lines, kept) = (data_lines(&outgoing), count.min(all.len()));
            assert_eq!(lines[..kept], all[..kept]);
            // Gemini's error is no event.
            let has_error_event = failure == Failure::StreamError && dialect != Dialect::Gemini;
            assert_eq!(lines.len() > kept, has_error_event, "{dialect:?} {count}");
            assert_eq!(read(dialect, &reply).failure, Some(failure), "{dialect:?} {count}");
        }
    }
}

#[rstest]
fn a_spread_stream_has_a_piece_for_each_event(
    #[values(vec![], vec![Wire::Crlf])] mut wire: Vec<Wire>,
) {
    wire.push(Wire::Spread(Spread(Duration::from_secs(3))));
    let outgoing = sent(Dialect::Anthropic, &awkward(wire));
    assert_eq!(outgoing.cuts.len() + 1, data_lines(&outgoing).len());
    assert!(outgoing.cuts.iter().all(|&at| text(&outgoing)[at..].starts_with("event: ")));
    assert!(((outgoing.pause * outgoing.cuts.len() as u32).as_secs_f64() - 3.0).abs() < 1e-3);
}

#[rstest]
#[case(Dialect::OpenaiChat, Wire::ReusedIds, ["call_0", "call_1"])]
#[case(Dialect::OpenaiChat, Wire::NoIds, ["", ""])]
#[case(Dialect::Gemini, Wire::NoIds, ["", ""])]
fn ids_may_be_reused_or_missing(
    #[case] dialect: Dialect,
    #[case] wire: Wire,
    #[case] ids: [&str; 2],
) {
    let calls = read(dialect, &awkward(vec![wire])).calls;
    assert_eq!(Vec::from_iter(calls.iter().map(|call| &call.id)), ids);
}

#[rstest]
#[case(Dialect::OpenaiChat, r#""finish_reason":"stop""#)]
#[case(Dialect::Anthropic, r#""stop_reason":"end_turn""#)]
fn calls_may_come_under_the_stop_reason_of_an_answer(
    #[case] dialect: Dialect,
    #[case] reason: &str,
) {
    assert!(text(&sent(dialect, &awkward(vec![Wire::CallsUnderStop]))).contains(reason));
}

#[rstest]
#[case(Failure::Unauthorized, [401, 401, 401, 400, 401])]
#[case(Failure::Forbidden, [403; 5])]
#[case(Failure::QuotaExhausted, [400, 429, 429, 429, 429])]
fn a_failure_of_the_account_asks_for_no_retry(
    #[case] failure: Failure,
    #[case] statuses: [u16; 5],
) {
    for (&dialect, status) in Dialect::ALL.iter().zip(statuses) {
        let outgoing = sent(dialect, &Reply { failure: Some(failure), ..Reply::default() });
        let body: Value = serde_json::from_str(text(&outgoing)).unwrap();
        assert_eq!((outgoing.status, outgoing.headers.len()), (status, 0), "{dialect:?}");
        assert!(body["error"]["message"].is_string());
    }
}
