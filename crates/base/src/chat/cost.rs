//! What a request costs, in characters, and how much of it a prefix cache would serve.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hasher};
use std::iter::Sum;

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Part, Purpose, Reply, Request, Usage};

pub const CHARACTERS_PER_TOKEN: usize = 4;
/// The cache forgets everything at this size, which bounds its memory.
const MAX_PREFIXES: usize = 50_000;

/// Characters of content. The dialect's own framing is left out, so that all dialects cost the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub system: usize,
    pub tools: usize,
    pub history: usize,
    /// The longest start of the request (tools, system prompt, then messages) that an earlier one had too.
    pub cached: usize,
}

impl Cost {
    pub fn total(&self) -> usize {
        self.system + self.tools + self.history
    }

    /// The reply may already claim a larger input.
    pub fn usage(&self, reply: &Reply) -> Usage {
        let texts = reply.thinking.iter().chain(&reply.text).map(|text| text.chars().count());
        let calls = reply
            .calls
            .iter()
            .map(|call| call.name.len() + Fingerprint::default().value(&call.args));
        Usage {
            input: tokens(self.total()).max(reply.usage.input),
            cached: self.cached / CHARACTERS_PER_TOKEN,
            output: tokens(texts.chain(calls).sum()),
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, cost| Self {
            system: sum.system + cost.system,
            tools: sum.tools + cost.tools,
            history: sum.history + cost.history,
            cached: sum.cached + cost.cached,
        })
    }
}

pub fn tokens(characters: usize) -> usize {
    characters.div_ceil(CHARACTERS_PER_TOKEN)
}

/// A request's size, and a fingerprint of each of its starts.
#[derive(Debug, Default)]
pub struct Measure {
    pub cost: Cost,
    prefixes: Vec<(u64, usize)>,
    /// The same request for a reply is no repeat of it, and reads what it wrote.
    is_warm_up: bool,
}

impl Measure {
    pub fn of(request: &Request) -> Self {
        let (mut measure, mut fingerprint) = (Self::default(), Fingerprint::default());
        measure.is_warm_up = request.purpose == Purpose::WarmUp;
        fingerprint.text(&request.model);
        for tool in &request.tools {
            measure.cost.tools += fingerprint.text(&tool.name)
                + fingerprint.text(&tool.description)
                + fingerprint.value(&tool.schema);
        }
        measure.mark(&fingerprint);
        measure.cost.system = fingerprint.text(&request.system);
        measure.mark(&fingerprint);
        for part in request.parts() {
            measure.cost.history += match part {
                Part::Text(text) | Part::Thinking(text) => fingerprint.text(text),
                Part::Call(call) => fingerprint.text(&call.name) + fingerprint.value(&call.args),
                Part::Result(result) => fingerprint.text(&result.text),
                Part::Media(_) => 0,
            };
            for media in part.media() {
                fingerprint.text(&media.digest);
                fingerprint.text(&media.name);
                measure.cost.history += media.tokens * CHARACTERS_PER_TOKEN;
            }
            measure.mark(&fingerprint);
        }
        measure
    }

    fn mark(&mut self, fingerprint: &Fingerprint) {
        self.prefixes.push((fingerprint.0.finish(), self.cost.total()));
    }
}

/// An ideal prefix cache: it has no minimum size and needs no marks.
#[derive(Debug, Default)]
pub struct PrefixCache {
    prefixes: HashSet<u64, FixedState>,
    /// A repeated request is charged as it was the first time, since it must get the same reply.
    cached_by_request: HashMap<(u64, bool), usize, FixedState>,
}

impl PrefixCache {
    pub fn charge(&mut self, measure: &Measure) -> Cost {
        if self.prefixes.len() + self.cached_by_request.len() > MAX_PREFIXES {
            *self = Self::default();
        }
        let whole = measure.prefixes.last().map_or(0, |(whole, _)| *whole);
        let cached =
            self.cached_by_request.entry((whole, measure.is_warm_up)).or_insert_with(|| {
                let is_known = |(prefix, _): &&(u64, usize)| !self.prefixes.insert(*prefix);
                measure
                    .prefixes
                    .iter()
                    .rev()
                    .find(is_known)
                    .map_or(0, |(_, characters)| *characters)
            });
        Cost { cached: *cached, ..measure.cost }
    }
}

/// Hashes content as it counts it.
struct Fingerprint(<FixedState as BuildHasher>::Hasher);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(FixedState::default().build_hasher())
    }
}

impl Fingerprint {
    fn text(&mut self, text: &str) -> usize {
        self.0.write(text.as_bytes());
        self.0.write_u8(0xff);
        text.chars().count()
    }

    fn value(&mut self, value: &Value) -> usize {
        if value.is_null() {
            return 0;
        }
        // `Display` writes the same, but a piece at a time through a formatter.
        self.text(&serde_json::to_string(value).expect("a value has only text keys"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::chat::{Message, Speaker, Tool};

    fn request(system: &str, texts: &[&str]) -> Measure {
        let parts = texts.iter().map(|text| Part::Text(text.to_string())).collect();
        let tools = vec![Tool { name: "ab".into(), description: "c".into(), schema: json!({}) }];
        let messages = vec![Message { speaker: Speaker::User, parts }];
        Measure::of(&Request { system: system.into(), tools, messages, ..Request::default() })
    }

    #[test]
    fn the_cache_serves_the_longest_start_that_it_has_seen() {
        let mut cache = PrefixCache::default();
        assert_eq!(
            cache.charge(&request("é", &["one"])),
            Cost { system: 1, tools: 5, history: 3, cached: 0 }
        );
        assert_eq!(cache.charge(&request("é", &["one", "more"])).cached, 9);
        assert_eq!(cache.charge(&request("é", &["two", "more"])).cached, 6);
        assert_eq!(cache.charge(&request("x", &["one"])).cached, 5);
    }

    #[test]
    fn a_warm_up_serves_the_same_request_after_it() {
        let mut cache = PrefixCache::default();
        let mut charge = |purpose| {
            let request = Request { system: "rules".into(), purpose, ..Request::default() };
            cache.charge(&Measure::of(&request)).cached
        };
        assert_eq!([Purpose::WarmUp, Purpose::Reply, Purpose::Reply].map(&mut charge), [0, 5, 5]);
    }
}
