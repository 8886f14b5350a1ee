//! What the machine is told, and what it asks for.

use std::collections::BTreeMap;

use std::borrow::Cow;

use serde_json::Value;
use tableread_base::chat::cost::Measure;
use tableread_base::chat::{Delivery, Media, Reply, Request};
use tableread_script::attachment::Attachment;
use tableread_script::user::Answer;
use tableread_script::world::Item;
use tableread_trace::{Breakage, Errand, EventId, McpEvent, ProbeAnswer};
use tableread_world::packing::Packing;

use crate::wrapper::{FromWrapper, WrapperAnswer};

/// Stands for whoever waits for a reply, a result or an answer. The I/O side hands them out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

pub enum Input<'a> {
    /// The agent's process is running.
    Started,
    /// With the whole answer to `initialize`.
    Initialized(Value),
    Authenticated,
    /// With the whole answer to `session/new`.
    SessionOpened(Value),
    /// With the result, or the text of the error.
    Responded(Errand, Result<Value, String>),
    /// The stop reason, or the text of the error in its place.
    TurnEnded(Result<String, String>),
    /// The same for a turn that another has followed.
    EarlierTurnEnded(Result<String, String>),
    Update {
        /// From 1, over the whole play; 0 if it names none.
        session: usize,
        update: Value,
    },
    Permission(Ticket, Permission<'a>),
    /// The method of a request for a file or a terminal.
    ClientCall(&'a str),
    ClientCallAnswered,
    UnknownRequest(&'a str),
    Probed(ProbeAnswer),
    /// The file that the user waits for exists.
    FileMade,
    Broke(Breakage),
    Exited {
        status: String,
        is_success: bool,
    },
    /// All that the agent started has ended too.
    Gone,
    /// What still lives of the agent, if the system can show it.
    Survivors(Option<Vec<String>>),

    Model(Ticket, ModelRequest<'a>),
    /// A real model has answered, or is given up on. The request is the one that it was asked.
    LiveReply(Ticket, ModelRequest<'a>, Box<Reply>),

    Connected(usize),
    Disconnected,
    Mcp(McpEvent),
    Call(Ticket, ToolCall),
    Wrapper(Ticket, FromWrapper),
    /// The world's own server has answered, with this text and these images and files.
    ServerResult(Ticket, Result<String, String>, Vec<Media>),
    /// The agent has cancelled a call that was with that server, so no answer will come.
    CallCancelled(Ticket),

    /// Time has passed. The agent is busy if a thread of it is running or waiting for a core.
    Tick {
        is_busy: bool,
    },
}

pub struct Permission<'a> {
    /// As for an update.
    pub session: usize,
    pub tool_call: &'a Value,
    pub options: Vec<Answer>,
}

pub struct ModelRequest<'a> {
    /// Empty if it reached none.
    pub dialect: &'a str,
    pub body: Cow<'a, str>,
    pub admission: Admission<'a>,
}

/// What the service made of a request.
pub enum Admission<'a> {
    Chat(&'a Request, Measure, Delivery),
    Other {
        operation: &'a str,
        method: &'a str,
        path: &'a str,
        answer: &'a tableread_dialect::Answer,
    },
    Refused {
        rule: &'a str,
        message: &'a str,
        status: u16,
    },
    Unrouted {
        method: &'a str,
        path: &'a str,
        status: u16,
    },
}

pub struct ToolCall {
    pub connection: usize,
    /// As the MCP server lists it.
    pub tool: String,
    pub args: Item,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Initialize,
    Authenticate(String),
    OpenSession,
    Request(Errand),
    /// Send a request and a notification of methods that no agent knows.
    Probe,
    Prompt {
        session: usize,
        text: String,
        /// Paths in the working folder.
        links: Vec<String>,
        attachments: Vec<Attachment>,
        is_uncommon: bool,
    },
    Cancel {
        session: usize,
    },
    /// `None` is the outcome `cancelled`.
    AnswerPermission(Ticket, Option<Answer>),
    /// Say when this file exists in the working folder.
    WatchFile(String),
    /// Write these files of the working folder.
    SaveFiles(BTreeMap<String, String>),
    CloseInput,
    ListSurvivors,
    /// Kill what is left of the agent, and start it again.
    Restart,
    /// The same for a one-shot agent, with the command that takes this further prompt.
    Resume(String),

    /// The event is the one that should be told the response's status.
    Reply(Ticket, ModelReply, EventId),
    AskLive(Ticket),

    Result(Ticket, ToolOutcome),
    /// Pass a call on to the world's own server.
    Forward(Ticket, String, Item),
    AnswerWrapper(Ticket, WrapperAnswer),
}

#[derive(Debug, PartialEq)]
pub enum ModelReply {
    Given(Box<Reply>),
    /// Why the script has none. The client gets an error that says so.
    Lacking(String),
}

#[derive(Debug, PartialEq)]
pub enum ToolOutcome {
    /// An `Err` is a result with `isError`.
    Given(Result<String, String>, Packing, Vec<Attachment>),
    /// With the script's message, if it has one.
    ProtocolError(Option<String>),
    Disconnect,
    Freeze,
}

impl ModelRequest<'_> {
    /// Whether the machine owes it a reply.
    pub fn is_chat(&self) -> bool {
        matches!(self.admission, Admission::Chat(..))
    }
}
