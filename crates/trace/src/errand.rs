//! The client's requests about sessions, besides making one and prompting it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Sessions count from 1 over the whole play.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    /// An `initialize` that asks for this version.
    Greet(u16),
    /// A `session/new` for a session that gets no prompt yet.
    Open,
    Load(usize),
    Resume(usize),
    Close(usize),
    Delete(usize),
    List {
        /// It is for a folder that has no sessions.
        is_elsewhere: bool,
        cursor: Option<String>,
    },
    SetMode {
        session: usize,
        mode: String,
    },
    SetOption {
        session: usize,
        option: String,
        value: String,
    },
    PromptUnknown,
    LoadUnknown,
}

impl Errand {
    pub fn method(&self) -> &'static str {
        match self {
            Self::Greet(_) => "initialize",
            Self::Open => "session/new",
            Self::Load(_) | Self::LoadUnknown => "session/load",
            Self::Resume(_) => "session/resume",
            Self::Close(_) => "session/close",
            Self::Delete(_) => "session/delete",
            Self::List { .. } => "session/list",
            Self::SetMode { .. } => "session/set_mode",
            Self::SetOption { .. } => "session/set_config_option",
            Self::PromptUnknown => "session/prompt",
        }
    }

    /// Whether any answer lets the play go on, for a check to judge.
    pub fn is_a_trial(&self) -> bool {
        matches!(self, Self::Greet(_) | Self::PromptUnknown | Self::LoadUnknown)
    }

    /// The session that it makes active again.
    pub fn reopens(&self) -> Option<usize> {
        match self {
            Self::Load(session) | Self::Resume(session) => Some(*session),
            _ => None,
        }
    }
}

impl fmt::Display for Errand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Greet(version) => write!(f, "asks for version {version} of ACP"),
            Self::Open => write!(f, "opens a session, and leaves it"),
            Self::Load(session) => write!(f, "loads session {session}"),
            Self::Resume(session) => write!(f, "resumes session {session}"),
            Self::Close(session) => write!(f, "closes session {session}"),
            Self::Delete(session) => write!(f, "deletes session {session}"),
            Self::List { cursor: Some(_), .. } => write!(f, "asks for the next page"),
            Self::List { is_elsewhere: true, .. } => write!(f, "lists another folder's sessions"),
            Self::List { .. } => write!(f, "lists the sessions"),
            Self::SetMode { mode, .. } => write!(f, "sets the mode to {mode}"),
            Self::SetOption { option, value, .. } => write!(f, "sets {option} to {value}"),
            Self::PromptUnknown => write!(f, "prompts a session that never existed"),
            Self::LoadUnknown => write!(f, "loads a session that never existed"),
        }
    }
}
