//! One request of the journal, in a form that is cheap to keep.

use bytes::Bytes;
use http::{HeaderValue, Uri};

use crate::model::player::Route;
use crate::trace::Event;
use tableread_base::chat::Request;
use tableread_dialect::wire::{Dialect, Incoming};
use tableread_dialect::{Received, Service};

/// It keeps the number of entries down, since a small request is mostly overhead.
const LEAST_WEIGHT: usize = 16 << 10;

pub struct Entry {
    pub incoming: Incoming,
    pub status: u16,
    /// `Exchanged` or `Rejected`.
    event: Event,
    /// Whether the request is left out of the event, to be decoded again.
    is_stripped: bool,
    pub weight: usize,
}

impl Entry {
    pub fn new(mut incoming: Incoming, status: u16, mut event: Event) -> Self {
        detach(&mut incoming);
        let headers = incoming.http.iter().flat_map(|head| &head.headers);
        let mut weight = headers.map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>();
        weight += incoming.body.len();
        let is_stripped = decodes_alike_later(&incoming);
        if let Event::Exchanged(exchange) = &mut event {
            exchange.body = incoming.body.clone();
            weight += exchange.answer.reply.usage.output * 4;
            if is_stripped {
                // Freeing its many small parts later, cold and on another thread, costs more than parsing them did.
                exchange.request = Request::default();
            } else {
                weight += exchange.answer.cost.total();
            }
        }
        Self { incoming, status, event, is_stripped, weight: weight.max(LEAST_WEIGHT) }
    }

    /// `service` is the one that received it.
    pub fn event(&self, service: &Service) -> Event {
        let mut event = self.event.clone();
        if let Event::Exchanged(exchange) = &mut event
            && self.is_stripped
        {
            match service.receive(&self.incoming) {
                Received::Chat(decoded) => exchange.request = decoded.request,
                // It spelt `previous_message_id` with escapes, and its thread is gone.
                Received::Refused(refusal, _) => {
                    return Event::Rejected { rule: refusal.rule.id.to_owned(), message: refusal.message };
                }
                Received::Answered(_) => unreachable!("it asked for a reply"),
            }
        }
        event
    }

    pub fn has_failed(&self) -> bool {
        self.event.exchange().is_none_or(|exchange| matches!(exchange.answer.route, Route::Unmatched { .. }))
    }
}

/// Whether the service reads a request without regard to those before it.
fn decodes_alike_later(incoming: &Incoming) -> bool {
    match incoming.dialect {
        // A thread may be forgotten by then. A search is far cheaper than a parse, and a chance match does no harm.
        Dialect::Anthropic => str::from_utf8(&incoming.body).is_ok_and(|body| !body.contains("previous_message_id")),
        Dialect::OpenaiChat => true,
        Dialect::OpenaiResponses | Dialect::Gemini => false,
    }
}

/// As it arrives, a request is made of slices that keep its connection's whole read buffer alive.
fn detach(incoming: &mut Incoming) {
    incoming.body = Bytes::copy_from_slice(&incoming.body);
    if let Some(head) = &mut incoming.http {
        head.uri = Uri::try_from(head.uri.to_string()).expect("it was a URI");
        for value in head.headers.values_mut() {
            *value = HeaderValue::from_bytes(value.as_bytes()).expect("it was a header");
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::player::Answer;
    use crate::trace::Exchange;
    use tableread_base::chat::Reply;
    use tableread_dialect::test_client::parsed;

    #[test]
    fn a_request_outlives_its_thread() {
        let (service, reply) = (Service::default(), Reply { text: Some("Yes?".into()), ..Reply::default() });
        let send = |thread: Value| {
            let messages = [json!({"role": "user", "content": "Hi"})];
            let body = json!({"model": "m", "max_tokens": 9, "thread": thread, "messages": messages});
            let incoming = Incoming::from_stdio(Dialect::Anthropic, body.to_string().into());
            let Received::Chat(decoded) = service.receive(&incoming) else { panic!("refused {body}") };
            (incoming, decoded)
        };
        let first = parsed(&service.reply(&send(json!({"type": "create"})).1, &reply));
        let (incoming, decoded) = send(json!({"type": "continue", "previous_message_id": first["id"]}));

        let route = Route::Side { quoting: None };
        let answer = Answer {
            route,
            reply,
            cost: Default::default(),
            final_text: None,
            offered: Vec::new(),
            proposals: Vec::new(),
        };
        let exchange = Exchange::new(decoded.request.clone(), answer, incoming.body.clone());
        let entry = Entry::new(incoming, 200, Event::Exchanged(Box::new(exchange)));
        assert_eq!(entry.event(&Service::default()).exchange().unwrap().request, decoded.request);
    }
}
