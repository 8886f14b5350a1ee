//! An agent under either driver.

use std::io;

use super::one_shot::OneShotAgent;
use super::{AcpAgent, FromAgent, Launch};
use tableread_script::manifest::{Driver, Manifest};

pub enum RunningAgent {
    Acp(AcpAgent),
    OneShot(OneShotAgent),
}

impl RunningAgent {
    pub fn start(launch: &Launch, manifest: &Manifest) -> io::Result<Self> {
        match manifest.driver {
            Driver::Acp => AcpAgent::start(launch).map(Self::Acp),
            Driver::OneShot => OneShotAgent::start(launch, !manifest.uses("prompt")).map(Self::OneShot),
        }
    }

    /// Sends what only ACP has words for. A one-shot agent never calls for any of it.
    pub fn over_acp(&mut self, send: impl FnOnce(&mut AcpAgent)) {
        if let Self::Acp(agent) = self {
            send(agent);
        }
    }

    pub fn prompt(&mut self, text: &str) {
        match self {
            Self::Acp(agent) => agent.prompt(text),
            Self::OneShot(agent) => agent.prompt(text),
        }
    }

    /// An event that goes without saying, and so comes before all that the process does.
    pub fn implied(&mut self) -> Option<FromAgent> {
        match self {
            Self::Acp(_) => None,
            Self::OneShot(agent) => agent.implied.pop_front(),
        }
    }

    /// The next thing that the agent does. Cancel-safe; after `Exited` it stays pending.
    pub async fn next(&mut self) -> FromAgent {
        match self {
            Self::Acp(agent) => agent.next().await,
            Self::OneShot(agent) => agent.next().await,
        }
    }

    /// Kills the agent and all that it started, and returns the end of its stderr.
    pub async fn end(self) -> String {
        match self {
            Self::Acp(agent) => agent.end().await,
            Self::OneShot(agent) => agent.end().await,
        }
    }
}
