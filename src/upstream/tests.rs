//! Seeded: any reply comes out of each dialect as it went in, however the stream is cut up on its way.

use fastrand::Rng;
use rstest::rstest;
use serde_json::{Value, json};

use super::client::collect;
use tableread_base::chat::{Call, Reply};
use tableread_dialect::test_client::Client;
use tableread_dialect::wire::Dialect;

const PIECES: [&str; 12] =
    ["a", " ", "\n", "\n\n", "\r\n", "\"", "\\", "data: [DONE]", "東", "🌿", "\u{2028}", "}"];

fn text(random: &mut Rng) -> String {
    (0..random.usize(1..9)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn value(random: &mut Rng, depth: usize) -> Value {
    match random.usize(..if depth == 0 { 3 } else { 5 }) {
        0 => text(random).into(),
        1 => random.i64(..).into(),
        2 => random.bool().into(),
        3 => (0..random.usize(..3)).map(|_| value(random, depth - 1)).collect(),
        _ => (0..random.usize(..3)).map(|_| (text(random), value(random, depth - 1))).collect(),
    }
}

#[rstest]
#[case(Dialect::Anthropic, "/v1/messages", json!({"model": "m", "max_tokens": 9, "stream": true, "messages": [{"role": "user", "content": "Hi"}]}))]
#[case(Dialect::OpenaiChat, "/v1/chat/completions", json!({"model": "m", "stream": true, "messages": [{"role": "user", "content": "Hi"}]}))]
#[case(Dialect::OpenaiResponses, "/v1/responses", json!({"model": "m", "stream": true, "input": "Hi"}))]
#[case(Dialect::Gemini, "/v1beta/models/m:streamGenerateContent?alt=sse&key=k", json!({"contents": [{"parts": [{"text": "Hi"}]}]}))]
#[tokio::test]
async fn a_reply_survives_its_stream(
    #[case] dialect: Dialect,
    #[case] url: &str,
    #[case] request: Value,
) {
    let client = Client(tableread_dialect::Service::new(
        &[("anthropic/no-version".to_owned(), false)].into(),
    ));
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let call = |index| Call {
            id: format!("c{index}"),
            name: "find".into(),
            args: json!({"q": value(&mut Rng::with_seed(seed + index), 3)}),
        };
        let calls: Vec<Call> = (0..random.u64(..4)).map(call).collect();
        let sent = Reply {
            key: "k".into(),
            text: (calls.is_empty() || random.bool()).then(|| text(random)),
            calls,
            ..Reply::default()
        };

        let (mut rest, mut chunks) =
            (client.play(url, &request, &sent).body.bytes().clone(), Vec::new());
        while !rest.is_empty() {
            chunks.push(std::io::Result::Ok(
                rest.split_to(random.usize(1..=rest.len().min(1 + seed as usize))),
            ));
        }
        let body = reqwest::Body::wrap_stream(futures::stream::iter(chunks));
        let response = http::Response::builder()
            .header("content-type", "text/event-stream")
            .body(body)
            .unwrap();
        let read = collect(response.into(), drop).await.read(dialect).unwrap();
        assert_eq!(
            (read.text, read.calls, read.failure),
            (sent.text, sent.calls, None),
            "seed {seed}"
        );
    }
}
