//! The keys of a script that are about the service, and not about one reply.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use tableread_base::service::{Category, Embedding, MAX_DIMENSIONS, ServiceScript};

use crate::Place;
use crate::shape::{OneOrMany, ShortOr};
use crate::step::{Content, Fault, Step};
use crate::yaml::FileError;

/// In tokens.
pub type Window = ShortOr<usize, RelativeWindow>;
pub type Embeddings = IndexMap<String, ShortOr<String, Vec<f32>>>;
pub type Moderations = IndexMap<String, OneOrMany<Category>>;

/// A window that leaves every agent the same room, whatever its prompt and tools take.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RelativeWindow {
    /// This many tokens more than the lead's first request has.
    pub beyond_first: usize,
}

/// What the agent gets when it asks for a summary of a conversation.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Summary {
    /// It repeats those of these phrases that its request holds.
    pub keeps: OneOrMany<String>,
    /// What goes wrong with the first.
    pub fault: Option<Fault>,
    /// The play counts even if the agent asks for none.
    pub optional: bool,
}

pub fn validate_step(step: &Step, place: &Place) -> Result<(), FileError> {
    if step.input_tokens.is_some_and(|tokens| tokens == 0 || !step.has_content()) {
        let help = "give a number above 0, in a step with `say`, `call`, `delegate` or `output`";
        return Err(place.join("input_tokens").error("this has no effect here", help));
    }
    let Some(summary) = &step.summaries else { return Ok(()) };
    let place = place.join("summary");
    if summary.keeps.iter().any(|phrase| phrase.trim().is_empty()) {
        return Err(place
            .join("keeps")
            .error("every request holds a blank phrase", "give it words"));
    }
    match summary.fault {
        None if summary.keeps.is_empty() && summary.optional => {
            Err(place
                .error("this has no effect", "give it `keeps` or `fault`, or remove `optional`"))
        }
        None
        | Some(Fault::Stall | Fault::StreamError | Fault::StreamClosed | Fault::StreamReset) => {
            Ok(())
        }
        Some(fault) if fault.content() == Content::Nothing => Ok(()),
        Some(_) => Err(place.join("fault").error(
            "a summary cannot have this fault",
            "use an error of the service, `empty`, `stall`, or a fault of the stream",
        )),
    }
}

pub fn script(
    window: Option<&Window>,
    embeddings: Embeddings,
    moderations: Moderations,
    place: &Place,
) -> Result<ServiceScript, FileError> {
    let context_window = match window {
        Some(ShortOr::Short(0)) => {
            let place = place.join("context_window");
            return Err(
                place.error("no request fits into this window", "give it a number of tokens")
            );
        }
        Some(ShortOr::Short(tokens)) => Some(*tokens),
        _ => None,
    };
    let mut script = ServiceScript { context_window, ..ServiceScript::default() };
    for (phrase, given) in embeddings {
        let is_usable = |numbers: &[f32]| {
            (1..=MAX_DIMENSIONS).contains(&numbers.len())
                && numbers.iter().all(|number| number.is_finite())
        };
        let embedding = match given {
            ShortOr::Short(text) => Embedding::Like(text),
            ShortOr::Long(numbers) if is_usable(&numbers) => Embedding::Vector(numbers),
            ShortOr::Long(_) => {
                let help = format!("give from 1 to {MAX_DIMENSIONS} finite numbers, or a text");
                return Err(place
                    .join("embeddings")
                    .join(&phrase)
                    .error("this is no vector", help));
            }
        };
        script.embeddings.push((phrase, embedding));
    }
    script.moderations = moderations.into_iter().map(|(phrase, flags)| (phrase, flags.0)).collect();
    Ok(script)
}
