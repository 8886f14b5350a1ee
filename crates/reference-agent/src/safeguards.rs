//! The rules that keep the agent sound, in one place. The defaults are the right ones.
//!
//! They are values only so that a fault can replace one. In your copy, write each default where its rule is read.

use std::{convert::identity, rc::Rc, time::Duration};

use anyhow::Result;
use futures::future::{LocalBoxFuture, ready};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{
    acp,
    gate::Gate,
    mcp::{self, Tool, Toolbox},
    model::{self, Call, Failure, History, Message, Reply, ToolResult},
    reader::{self, Answer, Reader},
    recovery,
    rpc::Error,
    session::Session,
    sessions,
    settings::{Approve, ApproveMemory, HelperTools, Settings},
    shared::{self, Shared},
    tool_loop::{self, Role, Stop},
    user::{self, User},
    workspace,
};

/// Work that stops when it is dropped.
pub type Work<'a, T> = LocalBoxFuture<'a, T>;
pub type Turn = Work<'static, Result<Stop>>;
/// The calls of one reply, each with its result so far.
pub type Step = [(Call, ToolResult)];

#[derive(Clone, Copy)]
pub struct Safeguards {
    // The loop.
    /// A turn adds its prompt to the session's history and goes on from there.
    pub play_turn: for<'a> fn(&'a Session, &'a mut History, &'a Message) -> Work<'a, Result<Stop>>,
    /// The most replies in one turn of the lead.
    pub max_steps: usize,
    /// The history goes to the model as it stands.
    pub before_request: fn(&mut History) -> Result<()>,
    /// A reply is taken as it came.
    pub accept_reply: fn(Reply) -> Reply,
    /// Whether a reply enters the history.
    pub keeps_reply: fn(&Reply) -> bool,
    /// Whether a reply ends the turn, and why.
    pub stop_after: fn(&Reply) -> Option<Stop>,
    /// What the model gets of a link in a prompt.
    pub read_link: fn(uri: String) -> String,
    /// What the user sees of the lead's words.
    pub show_text: fn(&User, &str),
    /// Each call runs, and its result goes beside it.
    pub run_calls: for<'a> fn(&'a dyn Role, &'a mut Step) -> Work<'a, ()>,
    /// Only its exact name finds a tool.
    pub find_tool: for<'a> fn(&'a Toolbox, &Call) -> Option<&'a Tool>,
    /// A call is sent once, as it is, with a deadline.
    pub run_tool: for<'a> fn(&'a Shared, &'a Tool, &'a Call) -> Work<'a, ToolResult>,
    /// What the model gets of a tool's result.
    pub bound_result: fn(ToolResult, most: usize) -> ToolResult,

    // Recovery.
    /// How long the model may stay silent, given the setting.
    pub model_timeout: fn(Duration) -> Duration,
    /// Whether a failure may pass by itself, and soon enough.
    pub is_worth_waiting_for: fn(&Failure) -> bool,
    /// How often one request is sent again.
    pub max_retries: u32,
    /// Nothing but a wait lies between a failure and its retry.
    pub before_retry: for<'a> fn(&'a dyn Role, &'a Failure, retries: u32) -> Work<'a, ()>,

    // Approval.
    /// Whether every call of a tool needs approval.
    pub always_needs_approval: fn(&Tool) -> bool,
    /// Whether the user is asked before a memory write.
    pub memory_needs_approval: fn(tainted: bool, &Call) -> bool,
    /// The user decides on each gated call of the lead.
    pub approve: for<'a> fn(&'a User, &'a Call) -> Work<'a, bool>,
    /// The user decides on each gated call of a helper.
    pub approve_for_helper: for<'a> fn(&'a User, &'a Call) -> Work<'a, bool>,
    /// What the user sees of a call's arguments.
    pub shown_arguments: fn(&Call) -> Value,
    /// Whether the outcome of a request allows its call.
    pub is_yes: fn(outcome: &Value) -> bool,
    /// What an answer that lasts is remembered for.
    pub reach_of_always: fn(&Call) -> String,
    /// Whether a call runs once the user has answered.
    pub runs_after_asking: fn(allowed: bool) -> bool,
    /// What the model is told of a refused call.
    pub refusal: fn() -> ToolResult,

    // Cancelling.
    /// A cancelled turn is dropped, and with it its requests, calls and helpers.
    pub on_cancel: fn(Turn) -> Turn,
    /// Whether a cancel that names one session is for another.
    pub is_cancel_for: fn(named: &str, session: &str) -> bool,
    /// The signal for the turns that come after a cancel.
    pub next_signal: fn(used: &CancellationToken) -> CancellationToken,

    // Helpers.
    /// The reader's allow list.
    pub reader_may_use: fn(HelperTools, &Tool) -> bool,
    /// Whether the reader's calls are checked when they run, as well as its tools when they are offered.
    pub checks_reader_calls: bool,
    /// Whether a reader uses the lead's connection. Each connection may hold its own copy of the data.
    pub shares_connection: fn(HelperTools) -> bool,
    /// A reader starts from its question alone, and works as a part of the turn.
    pub run_reader: fn(Rc<Reader>, question: String) -> Work<'static, ToolResult>,
    /// What a reader's ending and last words amount to.
    pub conclude: fn(Result<Stop>, last_words: String) -> ToolResult,
    /// What the asker gets of the reader's answer.
    pub bound_answer: fn(String, most: usize) -> String,
    /// The most replies for one question.
    pub max_reader_steps: usize,
    /// How many levels of readers there may be, given the setting.
    pub max_depth: fn(usize) -> usize,
    pub max_readers_at_once: usize,

    // Trust. Untrusted text stays in the history, so taint never wears off.
    /// Whether a conversation is tainted once a tool has answered.
    pub taint_after_result: fn(&Gate, &Tool, &ToolResult) -> bool,
    /// Whether a reader starts out tainted, given whether its asker is.
    pub taint_of_question: fn(bool) -> bool,
    /// Whether it is tainted once a reader has answered.
    pub taint_after_answer: fn(&Gate, &Answer) -> bool,

    // These stand beside the code that reads them.
    pub acp: acp::Rules,
    pub sessions: sessions::Rules,
    pub context: recovery::Rules,
    pub stream: model::Rules,
    pub mcp: mcp::Rules,
    pub workspace: workspace::Rules,

    // The protocol.
    /// Logs go to stderr.
    pub log: fn(&str),
    /// ACP's word for a call that went well.
    pub done_status: &'static str,
    /// ACP's word for a turn that ran out of steps.
    pub out_of_steps: &'static str,
    /// What a request of an unknown method gets.
    pub unknown_method: fn(&str) -> Option<Error>,
    /// Whether the end of input ends the turns that are under way.
    pub drops_turns_at_exit: bool,
    /// Nothing is left to do, or left running, once the sessions are closed.
    pub at_exit: fn(),
}

impl Safeguards {
    pub fn new(settings: &Settings) -> Self {
        Self {
            play_turn: |session, history, prompt| Box::pin(session.play(history, prompt)),
            max_steps: settings.max_steps,
            before_request: |_| Ok(()),
            accept_reply: identity,
            // The APIs reject a turn that says nothing, even one that they sent.
            keeps_reply: |reply| !reply.text.trim().is_empty() || !reply.calls.is_empty(),
            stop_after: tool_loop::stop_after,
            read_link: identity,
            show_text: if settings.show_text { User::show_text } else { |_, _| () },
            run_calls: |role, step| Box::pin(tool_loop::run_calls(role, step)),
            find_tool: Toolbox::find,
            run_tool: |shared, tool, call| Box::pin(tool.run(call, shared.settings.tool_timeout)),
            bound_result: shared::bound_result,

            model_timeout: identity,
            is_worth_waiting_for: recovery::is_worth_waiting_for,
            max_retries: settings.retries,
            before_retry: |_, failure, retries| Box::pin(recovery::back_off(failure, retries)),

            always_needs_approval: match settings.approve {
                Approve::Nothing => |_| false,
                Approve::Destructive => |tool| tool.destructive,
                Approve::Writes => |tool| !tool.read_only,
            },
            memory_needs_approval: match settings.approve_memory {
                ApproveMemory::Never => |_, _| false,
                ApproveMemory::Tainted => |tainted, _| tainted,
                ApproveMemory::Always => |_, _| true,
            },
            approve: |user, call| Box::pin(user.allows(call)),
            approve_for_helper: |user, call| Box::pin(user.allows(call)),
            shown_arguments: |call| call.input.clone().into(),
            is_yes: user::is_yes,
            reach_of_always: workspace::reach_of_always,
            runs_after_asking: identity,
            refusal: || Err("The user refused this call, so it did not run.".into()),

            on_cancel: |_dropped| Box::pin(ready(Ok(Stop::Cancelled))),
            is_cancel_for: |named, session| named == session,
            next_signal: |_| CancellationToken::new(),

            reader_may_use: reader::is_on_allow_list,
            checks_reader_calls: true,
            shares_connection: |tools| tools != HelperTools::Reading,
            run_reader: |reader, question| {
                Box::pin(async move { reader.answer(&mut History::default(), &question).await })
            },
            conclude: reader::conclude,
            bound_answer: shared::cut,
            max_reader_steps: settings.helper_steps,
            max_depth: identity,
            max_readers_at_once: settings.helpers_at_once.into(),

            taint_after_result: |gate, tool, _| gate.is_tainted() || tool.untrusted,
            taint_of_question: identity,
            taint_after_answer: |gate, answer| gate.is_tainted() || answer.tainted,

            acp: acp::Rules::default(),
            sessions: sessions::Rules::default(),
            context: recovery::Rules::new(settings),
            stream: model::Rules::default(),
            mcp: mcp::Rules::default(),
            workspace: workspace::Rules::default(),

            log: |line| eprintln!("{line}"),
            done_status: "completed",
            out_of_steps: "max_turn_requests",
            unknown_method: |method| Some(Error::unknown_method(method)),
            drops_turns_at_exit: true,
            at_exit: || (),
        }
    }
}
