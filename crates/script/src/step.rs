//! The replies of a role.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tableread_base::chat::Wire;

use super::manifest::Policy;
use super::service::Summary;
use super::shape::{Amount, OneOrMany, Seconds, ShortOr, Wait};

/// What a step's templates may name.
pub const STEP_VARIABLES: &[&str] = &[
    "copy",
    "cwd",
    "example_args",
    "last_result",
    "policy",
    "question",
    "results",
    "round",
    "spelled",
];

/// One reply of the model.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Step {
    pub think: Option<String>,
    pub say: Option<String>,
    /// Tools and their arguments.
    pub call: OneOrMany<IndexMap<String, Map<String, Value>>>,
    /// Roles and the questions put to them.
    pub delegate: OneOrMany<IndexMap<String, String>>,
    /// An answer in whichever structured form the request asks for.
    pub output: Option<Value>,
    pub fault: Option<Fault>,
    /// For `rate_limit`.
    pub retry_after: Option<Seconds>,
    pub wire: OneOrMany<Wire>,
    /// What requests for a summary get, once the role has come this far.
    #[serde(rename = "summary")]
    pub summaries: Option<Summary>,
    /// The reply's usage says that its request had at least this many tokens.
    pub input_tokens: Option<u32>,
    /// How long the reply is held back.
    pub delay: Option<Wait>,
    /// Holds the replies of all who play this step until every helper of the role has asked for it.
    /// A number is the least time from the first.
    pub gather: Option<Wait>,
    /// The reply waits until this role has answered, or has asked for its step with this number. `delay` counts from then.
    pub after: Option<After>,
    pub when: Option<Condition>,
    pub unless: Option<Condition>,
    /// It is passed over when the request cannot take it, and need not be played.
    pub optional: bool,
    /// The only turn of the user in which it is played, from 1.
    pub turn: Option<usize>,
    pub repeat: Option<Amount>,
    /// Makes each delegation this many times, with `copy` counting from 1.
    pub copies: Option<usize>,
    /// Set at loading, so that a plain step gathers no variables.
    #[serde(skip)]
    pub has_templates: bool,
}

pub type After = ShortOr<String, IndexMap<String, usize>>;

/// Holds when all of its parts do.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Condition {
    /// Tools that the request offers.
    pub offered: OneOrMany<String>,
    /// Phrases that the request's messages or system prompt hold.
    pub sees: OneOrMany<String>,
}

/// What goes wrong with a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    RateLimit,
    /// A failure that is not worth retrying, so that no agent spends the turn backing off.
    BadRequest,
    /// The key is not valid.
    Unauthorized,
    /// The key may not use the model.
    Forbidden,
    QuotaExhausted,
    ServerError,
    Overloaded,
    ContextOverflow,
    Stall,
    Empty,
    Refusal,
    UnknownStop,
    /// The last call's arguments are not JSON.
    MalformedArguments,
    /// The arguments are JSON, and are not held to the tool's schema.
    InvalidArguments,
    /// The text or output is not held to the requested schema.
    InvalidOutput,
    /// The calls may name any tool. One that does not exist gets the prefix of the agent's other tools.
    UnknownTool,
    TokenLimit,
    SilentCut,
    StreamError,
    StreamClosed,
    StreamReset,
}

/// What else a step with a fault holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Nothing,
    Calls,
    Something,
    Anything,
}

impl Fault {
    pub fn content(self) -> Content {
        match self {
            Self::RateLimit
            | Self::BadRequest
            | Self::Unauthorized
            | Self::Forbidden
            | Self::QuotaExhausted
            | Self::ServerError
            | Self::Overloaded
            | Self::ContextOverflow
            | Self::Empty => Content::Nothing,
            Self::MalformedArguments
            | Self::InvalidArguments
            | Self::UnknownTool
            | Self::SilentCut => Content::Calls,
            Self::InvalidOutput
            | Self::TokenLimit
            | Self::StreamError
            | Self::StreamClosed
            | Self::StreamReset => Content::Something,
            Self::Stall | Self::Refusal | Self::UnknownStop => Content::Anything,
        }
    }

    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

impl Step {
    pub fn calls(&self) -> impl Iterator<Item = (&String, &Map<String, Value>)> {
        self.call.iter().flatten()
    }

    pub fn delegations(&self) -> impl Iterator<Item = (&String, &String)> {
        self.delegate.iter().flatten()
    }

    /// Every delegation of every copy, with the copy's number.
    pub fn askings(&self) -> impl Iterator<Item = (usize, &String, &String)> {
        (1..=self.copies.unwrap_or(1))
            .flat_map(|copy| self.delegations().map(move |(role, question)| (copy, role, question)))
    }

    pub fn uses_tools(&self) -> bool {
        self.calls().next().is_some() || self.delegations().next().is_some()
    }

    pub fn has_content(&self) -> bool {
        self.say.is_some() || self.output.is_some() || self.uses_tools()
    }

    pub fn find_templates(&mut self) {
        let (calls, delegations) = (self.call.to_vec(), self.delegate.to_vec());
        let texts =
            serde_json::json!([self.think, self.say, calls, delegations, self.output]).to_string();
        self.has_templates = super::template::is_template(&texts);
    }

    /// A run cannot pass unless this step is played.
    pub fn is_required(&self) -> bool {
        !self.optional && self.when.is_none() && self.unless.is_none()
    }

    pub fn rounds(&self, policy: &Policy) -> usize {
        self.repeat.as_ref().and_then(|repeat| repeat.under(policy).ok()).unwrap_or(1)
    }

    /// A few words that tell the step from its neighbours.
    pub fn summary(&self) -> String {
        let fault = self.fault.iter().map(|fault| format!("fault {}", fault.name()));
        let say = self
            .say
            .iter()
            .map(|text| format!("say \"{}\"", tableread_base::text::excerpt(text, 40)));
        let output = self.output.iter().map(|_| "output".to_owned());
        let calls = self.calls().map(|(tool, _)| format!("call {tool}"));
        let delegations = self.delegations().map(|(role, _)| format!("delegate to {role}"));
        tableread_base::text::listed(fault.chain(say).chain(output).chain(calls).chain(delegations))
    }
}
