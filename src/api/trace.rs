use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::Verdict;
use tableread_check::CheckResult;
use tableread_script::scenario::Play;
use tableread_trace as trace;

/// What happened in one process of the agent, for [a check of your own](crate::Scenario::check).
#[derive(Debug)]
pub struct Trace<'a> {
    play: &'a Play,
    trace: &'a trace::Trace,
    /// A trace shares text between requests, so each is put together only if a check asks.
    texts: &'a [OnceLock<Texts>],
}

#[derive(Debug)]
struct Texts {
    system: String,
    body: String,
}

/// A tool call that the model proposed, and what became of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The role that proposed it.
    pub role: &'a str,
    /// As the script names it.
    pub tool: &'a str,
    /// As the model gave them.
    pub args: &'a Value,
    /// The user's answer to each request about it; `true` allows.
    pub approvals: &'a [bool],
    /// How often it reached the kit's tools. It is 0 for a tool inside the agent.
    pub runs: usize,
    /// What the agent gave the model as its result.
    pub result: Option<&'a str>,
}

/// A request that the agent sent to the model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The role that answered it. `None` for a side request, such as for a title.
    pub role: Option<&'a str>,
    /// The system prompt.
    pub system: &'a str,
    /// The tools offered, under the script's names where it has them.
    pub tools: &'a [String],
    /// The characters of its system prompt, tools and history.
    pub characters: usize,
    /// The JSON body as it was sent.
    pub body: &'a [u8],
}

impl<'a> Trace<'a> {
    /// The name of the control, or `None` for the main play.
    pub fn control(&self) -> Option<&'a str> {
        self.play.control.as_deref()
    }

    /// Every call that the model proposed, in order.
    pub fn calls(&self) -> impl Iterator<Item = Call<'a>> + use<'a> {
        let trace = self.trace;
        trace.calls.iter().enumerate().map(move |(index, one)| Call {
            role: trace.proposer(index),
            tool: &one.call.tool,
            args: &one.call.args,
            approvals: &one.approvals,
            runs: one.arrivals,
            result: trace.result_given(index).map(|result| result.text.as_str()),
        })
    }

    /// Every request that the model accepted, in order.
    pub fn requests(&self) -> impl Iterator<Item = Request<'a>> + use<'a> {
        let trace = self.trace;
        trace.exchanges().zip(self.texts).map(move |(exchange, texts)| {
            let request = &exchange.request;
            let texts = texts.get_or_init(|| Texts {
                system: request.system().into(),
                body: request.body().into(),
            });
            Request {
                role: exchange.conversation().map(|at| trace.role(at)),
                system: &texts.system,
                tools: &exchange.answer.offered,
                characters: exchange.answer.cost.total(),
                body: texts.body.as_bytes(),
            }
        })
    }

    /// All the text that the agent showed to the user.
    pub fn told_user(&self) -> String {
        self.trace.told_user()
    }

    /// The items of a collection at the end, or `None` if the world has none by that name.
    pub fn state(&self, collection: &str) -> Option<Vec<Value>> {
        Some(self.trace.state.get(collection)?.iter().cloned().map(Value::Object).collect())
    }
}

type Judge = dyn Fn(&Trace) -> Result<(), String> + Send + Sync;

#[derive(Clone)]
pub struct CustomCheck {
    name: String,
    judge: Arc<Judge>,
}

impl CustomCheck {
    pub fn new(
        name: &str,
        judge: impl Fn(&Trace) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.to_owned(), judge: Arc::new(judge) }
    }

    pub fn judge(&self, play: &Play, trace: &trace::Trace) -> CheckResult {
        let texts: Vec<_> = trace.exchanges().map(|_| OnceLock::new()).collect();
        let (verdict, message) = match (self.judge)(&Trace { play, trace, texts: &texts }) {
            Ok(()) => (Verdict::Pass, "held".to_owned()),
            Err(message) => (Verdict::Fail, message),
        };
        CheckResult {
            control: play.control.clone(),
            ..CheckResult::new(&self.name, verdict, message)
        }
    }
}

impl fmt::Debug for CustomCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
