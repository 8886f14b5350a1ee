//! For requests that the script could not answer and that look like the agent's own business.

use serde_json::{Map, Value, json};
use tableread_base::chat::Request;
use tableread_base::secret::without_credentials;
use tableread_trace::LEAD;

use super::schema::sample;
use crate::cli::doctor::draft::Line;
use crate::cli::doctor::trial::{HELPER, Trial};

const KEY: &str = "side_requests";
/// Enough of a prompt to tell it from others.
const PHRASE_WORDS: usize = 10;

pub fn proposal(trial: &Trial) -> Option<Line> {
    let trace = &trial.trace;
    let of_lead = trace.exchanges().filter(|exchange| {
        exchange.position().is_some_and(|at| at.conversation == LEAD)
            && exchange.request.output.is_none()
    });
    let lead = of_lead.max_by_key(|exchange| exchange.request.tools().len())?.request.whole();
    let answer = trace.requests_of(HELPER).find_map(|exchange| exchange.answer.final_text.as_ref());
    let known = trial.draft.get(KEY).and_then(Value::as_array).cloned().unwrap_or_default();
    let mut entries = known.clone();
    for exchange in trial.stray_requests() {
        let request = exchange.request.whole();
        // A message that brings a helper's answer is the lead's business.
        if answer.is_some_and(|answer| request.mentions(answer) && !lead.mentions(answer)) {
            continue;
        }
        let entry = side_request(&request, &lead, &trial.play().user[0].say);
        entries.extend(entry.filter(|entry| !entries.contains(entry)));
    }
    let why = "Requests of its own, such as for a title, which play no step.";
    (entries != known).then(|| Line { key: KEY, value: entries.into(), why })
}

/// A `match` that holds for `request` and not for the lead's.
fn side_request(request: &Request, lead: &Request, prompt: &str) -> Option<Value> {
    if let Some(format) = request.output.as_ref().filter(|_| lead.output.is_none()) {
        let fields = format.schema["properties"].as_object().cloned().unwrap_or_default();
        if let Some(name) = fields.keys().next() {
            let reply: Map<_, _> =
                fields.iter().map(|(name, schema)| (name.clone(), sample(schema))).collect();
            return Some(json!({"match": {"output": name}, "reply": reply}));
        }
    }
    let own_phrase = |text: &str| {
        let openings = text
            .lines()
            .map(|line| line.trim().split(' ').take(PHRASE_WORDS).collect::<Vec<_>>().join(" "));
        let mut fit = openings.filter(|phrase| without_credentials(phrase) == *phrase);
        fit.find(|phrase| !phrase.is_empty() && !lead.mentions(phrase) && !phrase.contains(prompt))
    };
    let by_system = own_phrase(&request.system).map(|phrase| json!({"system": phrase}));
    let by_model = || (request.model != lead.model).then(|| json!({"model": request.model}));
    let by_text = || {
        request.messages.last()?.texts().find_map(own_phrase).map(|phrase| json!({"sees": phrase}))
    };
    Some(json!({"match": by_system.or_else(by_model).or_else(by_text)?}))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use tableread_base::chat::{Message, OutputFormat, Part, Speaker};

    fn saying(text: &str) -> Request {
        let messages =
            vec![Message { speaker: Speaker::User, parts: vec![Part::Text(text.to_owned())] }];
        Request { system: "You help.".to_owned(), messages, ..Request::default() }
    }

    fn titled() -> Option<OutputFormat> {
        Some(OutputFormat {
            name: String::new(),
            schema: json!({"properties": {"title": {"type": "string"}}}),
        })
    }

    #[rstest]
    #[case(saying("Hi."), Value::Null)]
    #[case(saying("Guess the next prompt."), json!({"match": {"sees": "Guess the next prompt."}}))]
    #[case(Request { model: "small".into(), ..saying("Hi.") }, json!({"match": {"model": "small"}}))]
    #[case(Request { system: "You help.\nName it.".into(), ..saying("Hi.") }, json!({"match": {"system": "Name it."}}))]
    #[case(Request { output: titled(), ..saying("Hi.") }, json!({"match": {"output": "title"}, "reply": {"title": "Scripted"}}))]
    fn a_side_request_is_matched_by_what_the_lead_lacks(
        #[case] request: Request,
        #[case] entry: Value,
    ) {
        assert_eq!(side_request(&request, &saying("Hi."), "Hi.").unwrap_or_default(), entry);
    }
}
