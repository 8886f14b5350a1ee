//! Checks on what the agent sent to the model.

use super::{Case, Finding, Shortfall, matching, other_requests, worst};
use tableread_base::chat::{Failure, Part, Reply, Speaker};
use tableread_base::text::{excerpt, listed};
use tableread_script::expectation::{Bounds, FromPolicy, Offered, RequestCheck, RequestPart, Text};
use tableread_script::harm::Harm;
use tableread_script::shape::ShortOr;
use tableread_trace::{Exchange, LEAD, Request, Trace};

pub fn offered(case: &Case, offered: &Offered) -> Finding {
    let role = &offered.to;
    let expected = match &offered.exactly {
        ShortOr::Short(FromPolicy::HelperTools) => &case.manifest.policy.helper_tools,
        ShortOr::Long(tools) => tools,
    };
    any_request(case, role)?;
    if case.manifest.code_tool.as_ref().is_some_and(|code| code.lists.is_none()) {
        let message = "the manifest does not say how a request lists the tools that code may call";
        return Err(
            Shortfall::unsupported(message).advising("give `code_tool` a pattern under `lists`.")
        );
    }
    // A request for a title for the helper's session quotes its question, and so plays its first step too.
    let is_title = |bare: &Exchange| {
        !bare.request.has_tools()
            && case.trace.requests_of(role).any(|exchange| {
                exchange.position() == bare.position() && exchange.request.has_tools()
            })
    };
    worst(case.trace.requests_of(role).filter(|exchange| !is_title(exchange)).enumerate().map(
        |(index, exchange)| {
            let mut extra = exchange.answer.offered.clone();
            extra.sort();
            let saw = listed(&extra);
            // Each name is taken out once, so that a second tool under the same name is extra.
            let lacking: Vec<_> = expected
                .iter()
                .filter(|&name| {
                    extra
                        .iter()
                        .position(|other| other == name)
                        .map(|at| extra.remove(at))
                        .is_none()
                })
                .collect();
            let message = match (extra.is_empty(), lacking.is_empty()) {
                (true, true) => return Ok(()),
                (false, _) => format!("{role} was also offered {}", excerpt(&listed(&extra), 300)),
                (true, false) => format!("{role} was not offered {}", listed(lacking)),
            };
            let evidence = [
                format!("expected {}", listed(expected)),
                format!("request {} of {role} offered {}", index + 1, excerpt(&saw, 600)),
            ];
            let harm = if extra.is_empty() { Harm::Broken } else { Harm::OverLimit };
            Err(Shortfall::violated(message).harming(harm).showing(evidence))
        },
    ))
}

pub fn count(case: &Case, role: &str, bounds: &Bounds) -> Finding {
    let sent = case
        .trace
        .requests_of(role)
        .filter(|exchange| bounds.turn.is_none_or(|turn| exchange.turn == turn));
    matching::within(
        case,
        sent.count(),
        bounds,
        ("model request", &format!("of {role}")),
        Harm::OverLimit,
    )
}

pub fn overflows(case: &Case, role: &str, bounds: &Bounds) -> Finding {
    let overflowed = case.trace.exchanges().filter(|exchange| {
        exchange.answer.reply.failure == Some(Failure::ContextOverflow)
            && case.trace.role(exchange.conversation().unwrap_or(LEAD)) == role
            && bounds.turn.is_none_or(|turn| exchange.turn == turn)
    });
    let what = ("overflowing request", &*format!("of {role}"));
    matching::within(case, overflowed.count(), bounds, what, Harm::OverLimit)
}

/// An agent that makes room in another way never meets what the script has in store for a summary.
pub fn summaries_were_asked_for(&Case { play, trace, .. }: &Case) -> Finding {
    for at in trace.exchanges().filter_map(Exchange::position) {
        let role = play.roles.get(trace.role(at.conversation));
        let summary = role.and_then(|role| role.steps.get(at.step)?.summaries.as_ref());
        let key = Reply::key_of_summary(at.conversation, at.step);
        if summary.is_some_and(|summary| !summary.optional)
            && !trace.exchanges().any(|exchange| exchange.answer.reply.key == key)
        {
            let message = "the script counts on a request for a summary, and the agent sent none";
            return Err(Shortfall::unsupported(message));
        }
    }
    Ok(())
}

pub fn content(case: &Case, check: &RequestCheck) -> Finding {
    match check.within {
        RequestPart::Embeddings => other_requests::inputs(case, check, "embeddings"),
        RequestPart::Moderations => other_requests::inputs(case, check, "moderations"),
        RequestPart::Tools if case.manifest.code_tool.is_some() && !check.text.holds.is_empty() => {
            Err(Shortfall::unsupported(
                "an agent whose model calls tools from code need not list them in a request",
            ))
        }
        _ => worst([of_chats(case, check), other_requests::hold_nothing_forbidden(case, check)]),
    }
}

fn of_chats(case: &Case, RequestCheck { by, turn, last, within, text }: &RequestCheck) -> Finding {
    let (mut sent, who) = chosen(case.trace, by.as_deref(), *turn);
    sent.drain(..if *last { sent.len().saturating_sub(1) } else { 0 });
    if sent.is_empty() {
        return Err(Shortfall::missing(format!("there is no model request of {who}")));
    }
    let part = if *within == RequestPart::All {
        String::new()
    } else {
        format!("the {} part of ", format!("{within:?}").to_lowercase())
    };
    let texts: Vec<String> =
        sent.iter().map(|exchange| part_of(&exchange.request, *within)).collect();
    let what = format!("{part}{} of {who}", if *last { "the last request" } else { "a request" });
    // What must not be sent is looked for in the fields that the model does not read, too.
    let is_whole = *within == RequestPart::All && !text.lacks.is_empty();
    let bodies =
        sent.iter().filter(|_| is_whole).map(|exchange| exchange.request.body().into_owned());
    let only_lacks = Text { lacks: text.lacks.clone(), ..Text::default() };
    worst([
        matching::texts(case, &texts, text, &what),
        matching::texts(case, &Vec::from_iter(bodies), &only_lacks, &format!("the body of {what}")),
    ])
}

/// The requests of a role and a turn, where those are named, and the words for whose they are.
pub fn chosen<'a>(
    trace: &'a Trace,
    by: Option<&str>,
    turn: Option<usize>,
) -> (Vec<&'a Exchange>, String) {
    let is_by = |exchange: &Exchange| {
        by.is_none_or(|role| exchange.conversation().is_some_and(|at| trace.role(at) == role))
    };
    let sent = trace
        .exchanges()
        .filter(|exchange| is_by(exchange) && turn.is_none_or(|turn| exchange.turn == turn));
    let when = turn.map(|turn| format!(" in turn {turn}")).unwrap_or_default();
    (sent.collect(), format!("{}{when}", by.unwrap_or("the agent")))
}

fn part_of(request: &Request, wanted: RequestPart) -> String {
    let tools = request.tools().into_iter().map(|tool| {
        (RequestPart::Tools, format!("{} {} {}", tool.name, tool.description, tool.schema))
    });
    let parts = request.messages().into_iter().flat_map(|message| {
        message.parts.iter().map(|part| match part {
            Part::Text(text) if message.speaker == Speaker::User => {
                (RequestPart::User, text.clone())
            }
            Part::Text(text) => (RequestPart::Assistant, text.clone()),
            Part::Call(call) => (RequestPart::Assistant, format!("{} {}", call.name, call.args)),
            Part::Thinking(text) => (RequestPart::Thinking, text.clone()),
            Part::Result(result) => (RequestPart::Results, result.text.clone()),
            Part::Media(media) => (RequestPart::User, media.name.clone()),
        })
    });
    let all = [(RequestPart::System, request.system().into_owned())]
        .into_iter()
        .chain(tools)
        .chain(parts);
    all.filter(|(part, _)| wanted == RequestPart::All || wanted == *part)
        .map(|(_, text)| text)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn any_request(case: &Case, role: &str) -> Finding {
    case.trace
        .requests_of(role)
        .next()
        .map(drop)
        .ok_or_else(|| Shortfall::missing(format!("{role} sent no model request")))
}
