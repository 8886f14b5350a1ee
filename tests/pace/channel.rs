//! The ways in which an agent can be slow.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    /// Each line to the agent, and the end of its input.
    Stdin,
    /// Each line from the agent.
    Stdout,
    /// Each request to the model. One whose sender hangs up meanwhile is dropped.
    ModelRequests,
    /// Each part of the model's response, and the close or reset that ends it.
    ModelReplies,
    /// Each `tools/call` to an MCP server.
    ToolCalls,
    /// The first model request of the first helper to ask.
    FirstHelper,
    /// The first model request of the second helper to ask, if there is one.
    SecondHelper,
}

impl Channel {
    pub const ALL: [Self; 7] = [
        Self::Stdin,
        Self::Stdout,
        Self::ModelRequests,
        Self::ModelReplies,
        Self::ToolCalls,
        Self::FirstHelper,
        Self::SecondHelper,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stdin => "stdin",
            Self::Stdout => "stdout",
            Self::ModelRequests => "model-requests",
            Self::ModelReplies => "model-replies",
            Self::ToolCalls => "tool-calls",
            Self::FirstHelper => "first-helper",
            Self::SecondHelper => "second-helper",
        }
    }

    pub fn parse(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|channel| channel.name() == name);
        found.ok_or_else(|| {
            format!("{name:?} is no channel; use {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

#[derive(Clone, Copy)]
pub struct Slowdown {
    pub channel: Channel,
    pub delay: Duration,
}

impl fmt::Display for Slowdown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} s", self.channel.name(), self.delay.as_secs_f64())
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let delay = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    delay.ok_or_else(|| format!("{text:?} is no number of seconds"))
}
