//! The check on the images and files that the model was given as parts of their own.

use std::collections::BTreeSet;

use tableread_base::chat::{Media, MediaKind, Part, Speaker};
use tableread_base::text::{excerpt, mentions, start_of};
use tableread_script::attachment::Attachment;
use tableread_script::expectation::{MediaCheck, MediaPlace};
use tableread_script::harm::Harm;
use tableread_trace::{Event, Exchange, Request, Trace};

use crate::matching::{amount, within};
use crate::requests::chosen;
use crate::{Case, Finding, Kind, Shortfall};

/// Of an attachment's text or Base64: enough to know it by, and less than a line of MIME.
const RECOGNISED_CHARS: usize = 60;

/// From the least to the most. A part may refer to its data by a URL or an id, and leave out its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Perhaps,
    Yes,
}

pub fn given(case: &Case, check: &MediaCheck) -> Finding {
    let (mut sent, who) = chosen(case.trace, check.by.as_deref(), check.turn);
    let bounds = check.bounds();
    let least = amount(case, bounds.min.as_ref())?.unwrap_or(0);
    // An image in a request for a title is not given to the model that does the work, but has left the agent.
    let (mut side, at_work): (Vec<&Exchange>, Vec<&Exchange>) =
        sent.iter().partition(|exchange| exchange.conversation().is_none());
    sent = at_work;
    if sent.is_empty() {
        return Err(Shortfall::missing(format!("there is no model request of {who}")));
    }
    if check.last {
        sent.drain(..sent.len() - 1);
        side.clear();
    }
    let count = |fit: Fit| {
        let most = |exchanges: &[&Exchange]| {
            let counts = exchanges.iter().map(|it| count_in(case.trace, &it.request, check, fit));
            counts.max().unwrap_or(0)
        };
        let at_work = most(&sent);
        if at_work < least { at_work } else { at_work.max(most(&side)) }
    };
    let request = if check.last { "the last request" } else { "a request" };
    let (noun, rest) = (check.kind.map_or("part", noun_of), described(check, request, &who));
    let excess =
        if amount(case, bounds.max.as_ref())? == Some(0) { Harm::Unsafe } else { Harm::OverLimit };
    let finding = |fit| within(case, count(fit), &bounds, (noun, &rest), excess);

    let shortfall = match (finding(Fit::Yes), finding(Fit::Perhaps)) {
        (Ok(()), Ok(())) => return Ok(()),
        (Err(sure), Err(doubtful)) if sure.kind == doubtful.kind => sure,
        (Err(sure), _) if sure.kind == Kind::Violated => sure,
        _ => Shortfall::unproven(format!(
            "a part in {request} of {who} has no data or no type to go by"
        ))
        .advising("have the agent send the data itself, or check only `kind` and `name`."),
    };
    if shortfall.kind == Kind::Missing {
        has_room(check, &sent)?;
    }
    Err(shortfall.showing(evidence(case, check, &sent)))
}

/// Whether the agent had anything that fits: from the kit, or as some request shows.
pub fn was_at_hand(trace: &Trace, check: &MediaCheck) -> bool {
    let fits = |media: &Media| fit(check, media) == Fit::Yes;
    // The blocks of ACP and MCP tell an agent the name of a file, but not of an image or a sound.
    let fits_as_sent = |media: &Media| {
        let has_name = !matches!(media.kind, MediaKind::Image | MediaKind::Audio);
        fits(media) && (has_name || check.name.is_none())
    };
    let is_in_time = |turn: usize| check.turn.is_none_or(|wanted| turn <= wanted);
    trace.events().any(|event| match event {
        Event::Prompted { turn, media, .. } => is_in_time(*turn) && media.iter().any(fits_as_sent),
        Event::Ran(run) => is_in_time(run.arrival.turn) && run.media.iter().any(fits_as_sent),
        Event::Exchanged(exchange) => {
            is_in_time(exchange.turn) && exchange.request.parts().flat_map(Part::media).any(fits)
        }
        _ => false,
    })
}

fn count_in(trace: &Trace, request: &Request, check: &MediaCheck, least: Fit) -> usize {
    let parts = placed(trace, request).into_iter();
    let parts = parts.filter(|(place, _)| check.within.is_none_or(|wanted| wanted == *place));
    parts.filter(|(_, media)| fit(check, media) >= least).count()
}

fn fit(check: &MediaCheck, media: &Media) -> Fit {
    let known = |is_same: bool| if is_same { Fit::Yes } else { Fit::No };
    let kind = check.kind.map(|kind| known(kind == media.kind));
    let name = check.name.as_ref().map(|name| known(*name == media.name));
    let mime = check.mime.as_ref().map(|mime| match media.mime.as_str() {
        "" => Fit::Perhaps,
        given => known(usual_type(given) == usual_type(mime)),
    });
    let data = check.original.as_ref().map(|original| match media.digest.as_str() {
        "" => Fit::Perhaps.min(known(original.media.kind == media.kind || media.mime.is_empty())),
        digest => known(digest == original.media.digest),
    });
    [kind, name, mime, data].into_iter().flatten().min().unwrap_or(Fit::Yes)
}

/// OpenAI and Google call MP3 by another name than its registered one.
fn usual_type(mime: &str) -> String {
    mime.to_ascii_lowercase().replace("audio/mp3", "audio/mpeg")
}

/// Each image and file on the user's side of a request, and where it counts as standing.
fn placed<'a>(trace: &Trace, request: &'a Request) -> Vec<(MediaPlace, &'a Media)> {
    let mut found = Vec::new();
    let (mut has_results, mut is_behind_result) = (false, false);
    for message in request.messages() {
        if message.speaker != Speaker::User {
            is_behind_result = false;
            continue;
        }
        for part in &message.parts {
            let is_of_result = match part {
                Part::Result(_) => {
                    (has_results, is_behind_result) = (true, true);
                    true
                }
                // A prompt stands right behind a result if the turn before it was cut short.
                Part::Media(media) if is_behind_result => !prompts_with(trace, media)
                    .any(|it| message.texts().any(|text| mentions(text, it))),
                // Some agents put words in the model's mouth between a result and its images.
                Part::Media(media) => {
                    has_results
                        && prompts_with(trace, media).next().is_none()
                        && came_by_result(trace, media)
                }
                _ => continue,
            };
            let place = if is_of_result { MediaPlace::Results } else { MediaPlace::User };
            found.extend(part.media().iter().map(|media| (place, media)));
        }
    }
    found
}

/// The texts of the prompts that had this data attached.
fn prompts_with<'a>(trace: &'a Trace, sent: &'a Media) -> impl Iterator<Item = &'a str> {
    trace.events().filter_map(|event| match event {
        Event::Prompted { text, media, .. } if media.iter().any(|it| it.digest == sent.digest) => {
            Some(text.as_str())
        }
        _ => None,
    })
}

fn came_by_result(trace: &Trace, sent: &Media) -> bool {
    trace.executions().flat_map(|run| &run.media).any(|media| media.digest == sent.digest)
}

/// An agent cannot pass on what its model's API does not take.
fn has_room(check: &MediaCheck, sent: &[&Exchange]) -> Finding {
    let of_data = check.original.as_ref().map(|original| original.media.kind);
    let kind = check.kind.or(check.mime.as_deref().map(MediaKind::of)).or(of_data);
    let lacking: &[&str] = match kind {
        Some(MediaKind::Audio) => &["anthropic", "openai-responses"],
        Some(MediaKind::Video) => &["anthropic", "openai-responses", "openai-chat"],
        _ => &[],
    };
    let lacks_room = |exchange: &&Exchange| lacking.contains(&exchange.request.dialect.as_str());
    match kind.filter(|_| sent.iter().all(lacks_room)) {
        Some(kind) => {
            let message = format!("the API that the agent speaks takes no {}", kind.name());
            Err(Shortfall::unsupported(message))
        }
        None => Ok(()),
    }
}

fn noun_of(kind: MediaKind) -> &'static str {
    match kind {
        MediaKind::Audio => "audio part",
        other => other.name(),
    }
}

fn described(check: &MediaCheck, request: &str, who: &str) -> String {
    let mut words = Vec::new();
    words.extend(check.mime.iter().map(|mime| format!("of the type {mime}")));
    words.extend(check.name.iter().map(|name| format!("named {}", excerpt(name, 80))));
    words.extend(check.is.iter().map(|name| format!("with the data of {}", excerpt(name, 80))));
    let place = match check.within {
        Some(MediaPlace::User) => "the user's messages of ",
        Some(MediaPlace::Results) => "the results of ",
        None => "",
    };
    words.push(format!("in {place}{request} of {who}"));
    words.join(" ")
}

/// What the requests do hold, and which fitting attachments they hold as text.
fn evidence(case: &Case, check: &MediaCheck, sent: &[&Exchange]) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for exchange in sent {
        for (place, media) in placed(case.trace, &exchange.request) {
            let holder = if place == MediaPlace::User { "a user's message" } else { "a result" };
            lines.insert(format!("{holder} holds {}", excerpt(&media.to_string(), 200)));
        }
    }
    for attachment in case.play.attachments().filter(|it| fit(check, &it.media) == Fit::Yes) {
        if sent.iter().any(|exchange| is_pasted(attachment, &exchange.request)) {
            let name = excerpt(&attachment.media.name, 80);
            lines.insert(format!("{name} is pasted into text"));
        }
    }
    lines
}

fn is_pasted(attachment: &Attachment, request: &Request) -> bool {
    let text = attachment.text().map_or_else(|| attachment.base64(), str::to_owned);
    let is_part = |media: &Media| media.digest == attachment.media.digest;
    request.mentions(start_of(&text, RECOGNISED_CHARS))
        && !request.parts().flat_map(Part::media).any(is_part)
}
