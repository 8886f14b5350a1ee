//! Manifest lines that a trace suggests. Each value is JSON, which is YAML too.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::delegation;
use tableread_base::chat::Request;
use tableread_base::text::listed;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_trace::Trace;
use tableread_trace::{LEAD, Route};

/// Enough of a prompt to tell it from others.
const PHRASE_WORDS: usize = 6;

pub fn all(manifest: &Manifest, play: &Play, trace: &Trace) -> Vec<(&'static str, String)> {
    let helper =
        delegation::helper(manifest, play, trace).map(|helper| ("helper", helper.to_string()));
    [authenticate(manifest, trace), spelling(play, trace), helper, side_requests(play, trace)]
        .into_iter()
        .flatten()
        .collect()
}

fn authenticate(manifest: &Manifest, trace: &Trace) -> Option<(&'static str, String)> {
    let methods = trace.greeting["authMethods"].as_array().filter(|_| !trace.has_begun())?;
    let ids: Vec<&str> = methods.iter().filter_map(|method| method["id"].as_str()).collect();
    let untried = ids.iter().filter(|id| manifest.authenticate.as_deref() != Some(**id));
    // The kit supplies dummy keys, and nobody is there to log in.
    let best = untried.min_by_key(|id| !id.to_lowercase().contains("key"))?;
    Some(("authenticate", format!("{}  # it offers {}", json!(best), listed(&ids))))
}

/// For world tools that were offered under names that the kit did not recognise.
fn spelling(play: &Play, trace: &Trace) -> Option<(&'static str, String)> {
    let exchange = trace.exchanges().max_by_key(|exchange| exchange.request.tools().len())?;
    let letters = |name: &str| {
        name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
    };
    let unknown = play.world.tools.keys().filter(|name| !exchange.answer.offered.contains(name));
    let found: Vec<(&String, &String)> = unknown
        .filter_map(|name| {
            let tool = exchange
                .request
                .tools()
                .into_iter()
                .find(|tool| letters(&tool.name).contains(&letters(name)))?;
            Some((name, &tool.name))
        })
        .collect();
    let (name, offered) = found.first()?;
    let template = offered.replace(*name, "{{ tool }}");
    Some(
        if found.iter().all(|(name, offered)| template.replace("{{ tool }}", name) == **offered)
            && template != **offered
        {
            ("tool_names", json!(template).to_string())
        } else {
            ("tools", json!(found.into_iter().collect::<indexmap::IndexMap<_, _>>()).to_string())
        },
    )
}

/// Requests that the script could not answer and that look like the agent's own business.
fn side_requests(play: &Play, trace: &Trace) -> Option<(&'static str, String)> {
    let lead = &trace
        .exchanges()
        .find(|exchange| exchange.position().is_some_and(|at| at.conversation == LEAD))?
        .request
        .whole();
    let unanswered = trace.exchanges().filter(|exchange| match exchange.answer.route {
        Route::Unmatched { conversation, .. } => conversation == LEAD,
        Route::Side { .. } => {
            let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
            exchange.request.output.is_some()
                && !exchange.answer.reply.text.as_deref().is_some_and(is_json)
        }
        Route::Step(_) => false,
    });
    let entries: IndexSet<String> = unanswered
        .filter_map(|exchange| {
            Some(side_request(&exchange.request.whole(), lead, &play.user[0].say)?.to_string())
        })
        .collect();
    (!entries.is_empty()).then(|| ("side_requests", format!("[{}]", listed(entries))))
}

/// A `match` that holds for `request` and not for the lead's.
fn side_request(request: &Request, lead: &Request, prompt: &str) -> Option<Value> {
    if let Some(format) = request.output.as_ref().filter(|_| lead.output.is_none()) {
        let fields = format.schema["properties"].as_object().cloned().unwrap_or_default();
        if let Some(name) = fields.keys().next() {
            let reply: Map<_, _> = fields
                .iter()
                .map(|(name, schema)| (name.clone(), delegation::sample(schema)))
                .collect();
            return Some(json!({"match": {"output": name}, "reply": reply}));
        }
    }
    let own_phrase = |text: &str| {
        let openings = text
            .lines()
            .map(|line| line.trim().split(' ').take(PHRASE_WORDS).collect::<Vec<_>>().join(" "));
        openings
            .into_iter()
            .find(|phrase| !phrase.is_empty() && !lead.mentions(phrase) && !phrase.contains(prompt))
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
