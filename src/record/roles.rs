//! Sorts recorded replies into roles and conversations, and finds what tells those apart.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::Take;
use super::steps::{self, StepFile};
use tableread_base::chat::{Message, Request, Speaker};
use tableread_base::secret::Secrets;
use tableread_base::text::mentions;
use tableread_model::player::spelling::spells;
use tableread_script::role::LEAD;

const PHRASE_CHARS: usize = 60;

#[derive(Serialize)]
#[serde(untagged)]
pub enum RoleFile {
    Steps(Vec<StepFile>),
    Matched {
        #[serde(rename = "match")]
        matcher: IndexMap<&'static str, serde_json::Value>,
        steps: Vec<StepFile>,
    },
}

/// One part of a `match`.
enum Mark<'a> {
    System(&'a str),
    Output(&'a str),
    Model(&'a str),
    Tool(&'a str),
}

/// The roles, and how many replies have no place in them.
pub fn cast(takes: &[Take], secrets: &Secrets) -> (IndexMap<String, RoleFile>, usize) {
    let mut groups: Vec<Vec<&Take>> = Vec::new();
    for take in takes {
        match groups
            .iter_mut()
            .find(|group| group.iter().any(|earlier| is_same_role(earlier, take)))
        {
            Some(group) => group.push(take),
            None => groups.push(vec![take]),
        }
    }
    let others = |index: usize| {
        groups
            .iter()
            .enumerate()
            .filter(move |(other, _)| *other != index)
            .flat_map(|(_, group)| group)
    };
    let mut marks: Vec<_> = (0..groups.len())
        .map(|index| marks(&groups[index], others(index).copied().collect(), secrets))
        .collect();
    // The lead takes what no `match` does: the roles that have no mark of their own, or else the first.
    if let (false, Some(first)) = (marks.iter().any(Option::is_none), marks.first_mut()) {
        *first = None;
    }
    let unmarked =
        groups.iter().zip(&marks).filter(|(_, marks)| marks.is_none()).flat_map(|(group, _)| group);
    let (steps, mut unplaced) = steps_of(unmarked.copied(), secrets);
    let mut roles = IndexMap::from([(LEAD.to_owned(), RoleFile::Steps(steps))]);
    for (group, marks) in
        groups.iter().zip(marks).filter_map(|(group, marks)| Some((group, marks?)))
    {
        let (steps, more) = steps_of(group.iter().copied(), secrets);
        unplaced += more;
        roles.insert(
            format!("role_{}", roles.len() + 1),
            RoleFile::Matched { matcher: matcher(&marks), steps },
        );
    }
    (roles, unplaced)
}

/// A system prompt that changes below its first line within one conversation, as a clock does, is one role's.
fn is_same_role(earlier: &Take, take: &Take) -> bool {
    let (one, other) = (&earlier.request, &take.request);
    let tools = |request: &Request| {
        request.tools.iter().map(|tool| tool.name.clone()).collect::<BTreeSet<_>>()
    };
    let is_alike =
        one.system == other.system && tools(one) == tools(other) && one.output == other.output;
    let goes_on =
        one.system.lines().next() == other.system.lines().next() && continues(earlier, other);
    one.model == other.model && (is_alike || (goes_on && tools(one).is_subset(&tools(other))))
}

/// Marks that every request of a role has, and no other request has all of.
fn marks<'a>(own: &[&'a Take], mut others: Vec<&Take>, secrets: &Secrets) -> Option<Vec<Mark<'a>>> {
    let request = &own[0].request;
    let output = request.output.iter().flat_map(|format| {
        let properties =
            format.schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
        [&format.name].into_iter().chain(properties).filter(|name| !name.is_empty()).take(1)
    });
    let candidates = (phrases(&request.system, secrets).map(Mark::System))
        .chain(output.map(|name| Mark::Output(name)))
        .chain([Mark::Model(&request.model)])
        .chain(request.tools.iter().map(|tool| Mark::Tool(&tool.name)));
    let shared = candidates.filter(|mark| own.iter().all(|take| mark.is_on(&take.request)));
    let marks: Vec<Mark> = shared
        .filter(|mark| {
            let before = others.len();
            others.retain(|take| mark.is_on(&take.request));
            others.len() < before
        })
        .collect();
    Some(marks).filter(|marks| others.is_empty() && !marks.is_empty())
}

impl Mark<'_> {
    fn is_on(&self, request: &Request) -> bool {
        match *self {
            Self::System(phrase) => mentions(&request.system, phrase),
            Self::Output(name) => request.output.as_ref().is_some_and(|format| {
                format.name == name
                    || format.schema["title"] == name
                    || !format.schema["properties"][name].is_null()
            }),
            Self::Model(model) => request.model == model,
            Self::Tool(name) => request.tools.iter().any(|tool| spells(&tool.name, name)),
        }
    }
}

fn matcher(marks: &[Mark]) -> IndexMap<&'static str, serde_json::Value> {
    let mut parts: IndexMap<_, Vec<&str>> = IndexMap::new();
    for mark in marks {
        let (key, value) = match *mark {
            Mark::System(phrase) => ("system", phrase),
            Mark::Output(name) => ("output", name),
            Mark::Model(model) => ("model", model),
            Mark::Tool(name) => ("tools", name),
        };
        parts.entry(key).or_default().push(value);
    }
    parts
        .into_iter()
        .map(|(key, values)| {
            (key, if values.len() == 1 { values[0].into() } else { values.into() })
        })
        .collect()
}

/// The starts of a text's lines, then the whole lines. One that holds a key would not match once scrubbed.
fn phrases<'a>(text: &'a str, secrets: &Secrets) -> impl Iterator<Item = &'a str> {
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && secrets.scrub(line) == *line);
    let start = |line: &'a str| {
        line.char_indices().nth(PHRASE_CHARS).map_or(line, |(end, _)| line[..end].trim_end())
    };
    lines.clone().map(start).chain(lines)
}

/// Later conversations come first, each under a phrase that no earlier one holds.
fn steps_of<'a>(
    takes: impl Iterator<Item = &'a Take>,
    secrets: &Secrets,
) -> (Vec<StepFile>, usize) {
    let mut conversations: Vec<(Option<&str>, Vec<&Take>)> = Vec::new();
    let mut unplaced = 0;
    for take in takes {
        let follows =
            |earlier: &Take| earlier.request == take.request || continues(earlier, &take.request);
        if let Some((_, known)) = conversations
            .iter_mut()
            .rfind(|(_, known)| known.last().is_some_and(|last| follows(last)))
        {
            // A repeated request gets one reply: the last, which the agent went on from.
            known.pop_if(|last| last.request == take.request && steps::fault(last).is_none());
            known.push(take);
            continue;
        }
        let earlier = || conversations.iter().flat_map(|(_, known)| known);
        let texts = take
            .request
            .messages
            .iter()
            .rev()
            .filter(|message| message.speaker == Speaker::User)
            .flat_map(Message::texts);
        let mut phrases =
            texts.chain([take.request.system.as_str()]).flat_map(|text| phrases(text, secrets));
        match phrases.find(|phrase| !earlier().any(|before| before.request.mentions(phrase))) {
            _ if conversations.is_empty() => conversations.push((None, vec![take])),
            Some(phrase) => conversations.push((Some(phrase), vec![take])),
            None => unplaced += 1,
        }
    }
    (
        conversations
            .iter()
            .rev()
            .flat_map(|(phrase, takes)| steps::write(takes, *phrase, secrets))
            .collect(),
        unplaced,
    )
}

/// Whether a request's history holds an earlier reply.
fn continues(earlier: &Take, request: &Request) -> bool {
    let has_same_start = earlier.request.messages.first() == request.messages.first();
    let mut replies =
        request.messages.iter().filter(|message| message.speaker == Speaker::Assistant);
    match (earlier.reply.calls.first(), &earlier.reply.text) {
        (Some(made), _) => replies.flat_map(Message::calls).any(|call| {
            if made.id.is_empty() || call.id.is_empty() {
                has_same_start && call.name == made.name
            } else {
                call.id.contains(&made.id)
            }
        }),
        (None, Some(text)) => {
            has_same_start
                && replies.any(|reply| reply.texts().collect::<String>().contains(text.trim()))
        }
        (None, None) => has_same_start && request.messages.len() >= earlier.request.messages.len(),
    }
}
