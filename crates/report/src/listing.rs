//! A trace as lines of text, and one of its requests whole.

use serde_json::{Value, json};
use tableread_base::text::{counted, excerpt, listed, printable};
use tableread_trace::describe::{attached, call_line};
use tableread_trace::{Awaited, Event, Exchange, Expiry, ProbeAnswer, Route, Sequel, Trace};

const TEXT_SHOWN: usize = 100;

/// A line for each event: its time in seconds, its process and session, and what happened.
pub fn of_events(trace: &Trace) -> String {
    let mut text = String::new();
    for entry in &trace.entries {
        let (seconds, what) =
            (entry.at.0.as_secs_f64(), printable(&described(trace, &entry.event)));
        text += &format!("{seconds:8.3}  {}/{}  {what}\n", entry.process, entry.session);
    }
    text.extend(
        trace.breakage.iter().map(|breakage| format!("stopped: {}\n", printable(&breakage.what))),
    );
    text
}

/// Its body as it was sent, and how the kit read it. `None` if there is no such request.
pub fn of_request(trace: &Trace, number: usize) -> Option<String> {
    let request = trace.events().filter_map(Event::request).nth(number)?;
    let body = request.body();
    let body = serde_json::from_str(&body).unwrap_or_else(|_| Value::from(&*body));
    let json = format!("{:#}", json!({"body": body, "request": request.whole()}));
    // JSON leaves some characters as they are that a terminal would act on.
    let escaped = |character: char| match character {
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        plain => plain.to_string(),
    };
    Some(json.chars().map(escaped).chain(["\n".to_owned()]).collect())
}

fn described(trace: &Trace, event: &Event) -> String {
    let short = |text: &str| excerpt(text, TEXT_SHOWN);
    match event {
        Event::Started => "the agent starts".to_owned(),
        Event::SessionOpened => "a session opens".to_owned(),
        Event::Requested(errand) => format!("the user {}", short(&errand.to_string())),
        Event::Responded(errand, Ok(_)) => format!("{} is answered", errand.method()),
        Event::Responded(errand, Err(error)) => {
            format!("{} fails: {}", errand.method(), short(error))
        }
        Event::Lacked(what) => format!("the agent does not advertise {}", short(what)),
        Event::Killed => "the agent is killed".to_owned(),
        Event::EarlierTurnEnded { turn, ending: Ok(reason) } => {
            format!("turn {turn} ends: {}", short(reason))
        }
        Event::EarlierTurnEnded { turn, ending: Err(error) } => {
            format!("turn {turn} fails: {}", short(error))
        }
        Event::Prompted { turn, text, media } => {
            format!("turn {turn}: the user says \"{}\"{}", short(text), attached(media))
        }
        Event::Exchanged(exchange) => {
            format!("request {}: {}", exchange.request.number, reply(trace, exchange))
        }
        Event::Answered(other) => {
            let (request, target) = (&other.request, format!("{} {}", other.method, other.path));
            let first = other.inputs.first().map(|input| {
                format!(", for {}: \"{}\"", counted(other.inputs.len(), "text"), short(input))
            });
            let first = first.unwrap_or_default();
            format!("request {}: {} gets {}{first}", request.number, short(&target), request.status)
        }
        Event::Rejected(rejection) => {
            format!("request {}: rejected by {}", rejection.request.number, short(&rejection.rule))
        }
        Event::Unrouted(unrouted) => {
            let (request, target) =
                (&unrouted.request, format!("{} {}", unrouted.method, unrouted.path));
            format!("request {}: {} gets {}", request.number, short(&target), request.status)
        }
        Event::Asked(approval) => {
            format!(
                "the user {} \"{}\"",
                if approval.allowed { "allows" } else { "refuses" },
                short(&approval.title)
            )
        }
        Event::Ran(execution) => trace.describe_execution(execution),
        Event::Cancelled => "the user cancels".to_owned(),
        Event::Connected => "an MCP connection opens".to_owned(),
        Event::Disconnected => "an MCP connection closes".to_owned(),
        Event::Mcp(event) => short(&event.to_string()),
        Event::Updated(update) => {
            format!("update: {}", short(update["sessionUpdate"].as_str().unwrap_or("unreadable")))
        }
        Event::ClientCall(method) => format!("the agent calls {}", short(method)),
        Event::UnknownRequest(method) => format!("the agent calls the unknown {}", short(method)),
        Event::Probed(ProbeAnswer::MethodNotFound) => "an unknown method gets its error".to_owned(),
        Event::Probed(ProbeAnswer::Other(answer)) => {
            format!("an unknown method gets {}", short(answer))
        }
        Event::TurnEnded(Ok(reason)) => format!("the turn ends: {}", short(reason)),
        Event::TurnEnded(Err(error)) => format!("the turn fails: {}", short(error)),
        Event::Settled { window } => {
            format!("the agent has been quiet for {:.1} s", window.0.as_secs_f64())
        }
        Event::Expired(expiry) => expired(expiry),
        Event::InputClosed => "stdin closes".to_owned(),
        Event::Exited(status) => format!("the agent ends ({})", short(status)),
    }
}

fn reply(trace: &Trace, exchange: &Exchange) -> String {
    let answer = &exchange.answer;
    let position = match &answer.route {
        Route::Step(position) => position,
        Route::Overflowed { conversation } => {
            return format!("{} is beyond the context window", trace.role(*conversation));
        }
        Route::Side { .. } if answer.reply.context_window.is_some() => {
            return "a side request, which is beyond the context window".to_owned();
        }
        Route::Side { .. } if answer.reply.failure.is_some() => {
            return "a request for a summary, which fails".to_owned();
        }
        Route::Side { .. } if answer.reply.summary.is_some() => {
            return "the service sums the history up".to_owned();
        }
        Route::Side { .. } => {
            let call = exchange
                .answer
                .reply
                .calls
                .first()
                .map(|call| format!(", which gets a call of {}", call.name));
            return format!("a side request{}", call.unwrap_or_default());
        }
        Route::Unmatched { conversation, .. } => {
            return format!("the script has no reply for {}", trace.role(*conversation));
        }
    };
    let failure = answer.reply.failure.iter().map(|failure| format!("fails: {failure:?}"));
    let text =
        answer.reply.text.iter().map(|text| format!("says \"{}\"", excerpt(text, TEXT_SHOWN)));
    let calls =
        answer.proposals.iter().map(|call| format!("calls {}", call_line(&call.tool, &call.args)));
    let acts = excerpt(&listed(failure.chain(text).chain(calls)), 2 * TEXT_SHOWN);
    let held = match exchange.answered {
        Some(answered) if answered == exchange.asked => String::new(),
        Some(answered) => format!(" (sent at {:.3})", answered.0.as_secs_f64()),
        None => " (never sent)".to_owned(),
    };
    format!(
        "{}, step {}: {acts}{held}",
        trace.role(position.conversation),
        position.step.saturating_add(1)
    )
}

fn expired(Expiry { awaited, sequel }: &Expiry) -> String {
    let awaited = match awaited {
        Awaited::StartUp => "the start".to_owned(),
        Awaited::EndOfTurn => "the end of the turn".to_owned(),
        Awaited::Exit => "the exit".to_owned(),
        Awaited::Settling => "the agent to settle".to_owned(),
        Awaited::Roles(roles) => listed(roles),
        Awaited::Gathering(role) => format!("every {role}"),
        Awaited::Sibling => "a sibling's write".to_owned(),
    };
    let sequel = match sequel {
        Sequel::Nothing => "",
        Sequel::InTurn => "; the helpers run in turn",
        Sequel::Late => "; it came late",
    };
    format!("the kit stops waiting for {awaited}{sequel}")
}
