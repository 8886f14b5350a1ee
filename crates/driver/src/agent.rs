//! An agent under either driver.

use std::io;

use tableread_os::ProcessTree;

use super::one_shot::OneShotAgent;
use super::{AcpAgent, FromAgent, Launch, Prompt};
use tableread_script::manifest::{Driver, Manifest};

pub enum RunningAgent {
    Acp(AcpAgent),
    OneShot(OneShotAgent),
}

impl RunningAgent {
    pub async fn start(launch: &Launch, manifest: &Manifest) -> io::Result<Self> {
        match manifest.driver {
            Driver::Acp => AcpAgent::start(launch).await.map(Self::Acp),
            Driver::OneShot => {
                OneShotAgent::start(launch, !manifest.uses("prompt")).await.map(Self::OneShot)
            }
        }
    }

    pub fn tree(&self) -> &ProcessTree {
        match self {
            Self::Acp(agent) => &agent.process.tree,
            Self::OneShot(agent) => &agent.process.tree,
        }
    }

    /// Sends what only ACP has words for. A one-shot agent never calls for any of it.
    pub fn over_acp(&mut self, send: impl FnOnce(&mut AcpAgent)) {
        if let Self::Acp(agent) = self {
            send(agent);
        }
    }

    pub fn prompt(&mut self, session: usize, prompt: &Prompt) {
        match self {
            Self::Acp(agent) => agent.prompt(session, prompt),
            Self::OneShot(agent) => agent.prompt(&prompt.text),
        }
    }

    /// The next thing that the agent does. Cancel-safe; after `Gone` it stays pending.
    pub async fn next(&mut self) -> FromAgent {
        match self {
            Self::Acp(agent) => agent.next().await,
            Self::OneShot(agent) => agent.next().await,
        }
    }

    /// Kills the agent and all that it started, and returns the end of its stderr.
    pub async fn end(self) -> String {
        match self {
            Self::Acp(agent) => agent.process.end().await,
            Self::OneShot(agent) => agent.process.end().await,
        }
    }
}
