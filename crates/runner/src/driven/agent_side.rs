//! Between the machine and the agent's process.

use std::collections::HashMap;
use std::future::pending;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use serde_json::Value;
use tableread_base::text::excerpt;
use tableread_driver::{
    AcpAgent, ClientOutcome, ClientTools, FromAgent, Launch, PermissionRequest, Prompt, RequestId,
    RunningAgent, Sessions, Surroundings,
};
use tableread_os::TreeId;
use tableread_script::manifest::Manifest;
use tableread_trace::{Breakage, BreakageKind};
use tokio::task::JoinSet;

use super::shell::Port;
use super::shortage::of_error;
use super::stage::Stage;
use super::{Plan, launch};
use crate::machine::{Effect, Input, Permission, Ticket};

/// Nothing tells the kit when a command of the agent's makes a file.
const FILE_POLL: Duration = Duration::from_millis(10);

pub struct AgentSide {
    manifest: Arc<Manifest>,
    advertises_switches: bool,
    launch: Launch,
    surroundings: Surroundings,
    /// Between two processes.
    sessions: Sessions,
    running: Option<RunningAgent>,
    permissions: HashMap<Ticket, PermissionRequest>,
    client_tools: ClientTools,
    /// What is under way for the running process.
    tasks: JoinSet<FromAgentSide>,
    /// Of every process so far.
    messages: Vec<(String, Value)>,
    stderr: String,
}

pub enum FromAgentSide {
    Process(FromAgent),
    ClientOutcome(RequestId, ClientOutcome),
    FileMade,
}

/// What came over stdout for another side.
pub enum PassedOn {
    Model(StdioRequest),
    /// With the params of the request.
    Tool(RequestId, String),
}

pub struct StdioRequest {
    pub id: RequestId,
    pub dialect: String,
    pub body: Bytes,
}

impl FromAgentSide {
    pub fn is_update(&self) -> bool {
        matches!(self, Self::Process(FromAgent::Update { .. }))
    }
}

impl AgentSide {
    pub fn new(plan: &Plan, stage: &Stage) -> Result<Self, Breakage> {
        let launch = launch::prepare(&plan.manifest, stage, &plan.play.user[0].say)?;
        Ok(Self {
            manifest: plan.manifest.clone(),
            advertises_switches: plan.play.advertises_switches(),
            client_tools: ClientTools::new(stage.cwd(), launch.clone()),
            launch,
            surroundings: Surroundings {
                cwd: stage.cwd(),
                elsewhere: stage.home(),
                servers: stage.mcp_servers.clone(),
            },
            sessions: Sessions::default(),
            running: None,
            permissions: HashMap::new(),
            tasks: JoinSet::new(),
            messages: Vec::new(),
            stderr: String::new(),
        })
    }

    pub async fn start(&mut self, port: &mut Port) {
        match RunningAgent::start(&self.launch, &self.manifest).await {
            Ok(mut running) => {
                if self.manifest.client_tools {
                    running.over_acp(AcpAgent::offer_client_tools);
                }
                if self.advertises_switches {
                    running.over_acp(AcpAgent::take_switches);
                }
                running.over_acp(|agent| agent.sessions = take(&mut self.sessions).handed_on());
                self.running = Some(running);
                port.tell(Input::Started);
            }
            Err(error) => {
                let Launch { command, dir, .. } = &self.launch;
                let what =
                    format!("cannot start `{}` in `{}`", excerpt(&command[0], 200), dir.display());
                let help = "check that the program is installed and executable. A relative path starts at the manifest's folder.";
                port.tell(Input::Broke(of_error(&what, &error, help)));
            }
        }
    }

    /// Cancel-safe.
    pub async fn next(&mut self) -> FromAgentSide {
        let Some(running) = &mut self.running else { return pending().await };
        tokio::select! {
            event = running.next() => FromAgentSide::Process(event),
            Some(Ok(event)) = self.tasks.join_next() => event,
        }
    }

    /// Gives back what is not for this side.
    pub fn take_in(&mut self, event: FromAgentSide, port: &mut Port) -> Option<PassedOn> {
        match event {
            FromAgentSide::Process(event) => return self.take_in_from_process(event, port),
            FromAgentSide::FileMade => port.tell(Input::FileMade),
            FromAgentSide::ClientOutcome(id, outcome) => {
                self.over_acp(|agent| agent.answer_client_call(&id, outcome));
                port.tell(Input::ClientCallAnswered);
            }
        }
        None
    }

    fn take_in_from_process(&mut self, event: FromAgent, port: &mut Port) -> Option<PassedOn> {
        match event {
            FromAgent::Model { id, dialect, body } => {
                return Some(PassedOn::Model(StdioRequest { id, dialect, body }));
            }
            FromAgent::Tool { id, params } => return Some(PassedOn::Tool(id, params)),
            FromAgent::Initialized { info } => port.tell(Input::Initialized(info)),
            FromAgent::Authenticated => port.tell(Input::Authenticated),
            FromAgent::SessionStarted(answer) => port.tell(Input::SessionOpened(answer)),
            FromAgent::Responded(errand, outcome) => port.tell(Input::Responded(errand, outcome)),
            FromAgent::EarlierTurnEnded(ending) => port.tell(Input::EarlierTurnEnded(ending)),
            FromAgent::TurnEnded(ending) => port.tell(Input::TurnEnded(ending)),
            FromAgent::Update { session, update } => port.tell(Input::Update { session, update }),
            FromAgent::Probed(answer) => port.tell(Input::Probed(answer)),
            FromAgent::UnknownRequest { method } => port.tell(Input::UnknownRequest(&method)),
            FromAgent::Permission(request) => {
                let (ticket, options) = (port.ticket(), request.options());
                let (session, tool_call) = (request.session, &request.tool_call);
                port.tell(Input::Permission(ticket, Permission { session, tool_call, options }));
                self.permissions.insert(ticket, request);
            }
            FromAgent::ClientCall { id, method, params } => {
                // The trace does not keep them, but they count against the limit on what is sent.
                port.machine.recorder.bytes += params.to_string().len();
                port.tell(Input::ClientCall(&method));
                let outcome = self.client_tools.call(&method, params);
                self.tasks.spawn(async move { FromAgentSide::ClientOutcome(id, outcome.await) });
            }
            FromAgent::SetupRefused { method, error } => {
                let what =
                    format!("the agent answered {method} with an error: {}", excerpt(&error, 300));
                let help = "it must start a session on the contract's dummy keys. If it needs a log-in, name the method under `authenticate` in a manifest.";
                port.tell(Input::Broke(Breakage::new(BreakageKind::SetUp, what, help)));
            }
            FromAgent::OtherVersion(version) => {
                let what = format!(
                    "the agent speaks version {version} of ACP, and the kit only version 1"
                );
                let help = "have it answer with version 1 when the client asks for that, or run it with `driver: one_shot`.";
                port.tell(Input::Broke(Breakage::new(BreakageKind::SetUp, what, help)));
            }
            FromAgent::Broke { what, help } => {
                port.tell(Input::Broke(Breakage::new(BreakageKind::Broke, what, help)))
            }
            FromAgent::Exited(exit) => port
                .tell(Input::Exited { status: exit.to_string(), is_success: exit.code == Some(0) }),
            FromAgent::Gone => port.tell(Input::Gone),
        }
        None
    }

    pub async fn carry_out(&mut self, effect: Effect, port: &mut Port) {
        let Some(running) = &mut self.running else { return };
        match effect {
            Effect::Initialize => running.over_acp(AcpAgent::initialize),
            Effect::Authenticate(method) => running.over_acp(|agent| agent.authenticate(&method)),
            Effect::OpenSession => running.over_acp(|agent| agent.new_session(&self.surroundings)),
            Effect::Request(errand) => {
                running.over_acp(|agent| agent.run_errand(errand, &self.surroundings))
            }
            Effect::Probe => running.over_acp(AcpAgent::probe),
            Effect::Prompt { session, text, links, attachments, is_uncommon } => {
                let links = links.iter().map(|path| self.surroundings.cwd.join(path)).collect();
                running.prompt(session, &Prompt { text, links, attachments, is_uncommon });
            }
            Effect::Cancel { session } => running.over_acp(|agent| agent.cancel(session)),
            Effect::CloseInput => running.over_acp(AcpAgent::close_stdin),
            Effect::AnswerPermission(ticket, answer) => {
                let Some(request) = self.permissions.remove(&ticket) else { return };
                running.over_acp(|agent| agent.answer_permission(&request, answer));
            }
            Effect::WatchFile(path) => {
                let path = self.surroundings.cwd.join(path);
                self.tasks.spawn(async move {
                    while !path.exists() {
                        tokio::time::sleep(FILE_POLL).await;
                    }
                    FromAgentSide::FileMade
                });
            }
            Effect::SaveFiles(files) => {
                if let Err(error) = tableread_world::workspace::save(&self.surroundings.cwd, &files)
                {
                    let help = "name a file under `saves` that is no folder by then.";
                    port.tell(Input::Broke(of_error("the user cannot save a file", &error, help)));
                }
            }
            Effect::ListSurvivors => port.tell(Input::Survivors(running.tree().survivors())),
            Effect::Restart => {
                self.stop().await;
                self.start(port).await;
            }
            Effect::Reply(..)
            | Effect::AskLive(_)
            | Effect::Result(..)
            | Effect::Forward(..)
            | Effect::AnswerWrapper(..)
            | Effect::Resume(_) => {}
        }
    }

    /// Starts a one-shot agent again, for a further prompt.
    pub async fn resume(&mut self, prompt: &str, stage: &Stage, port: &mut Port) {
        self.stop().await;
        let resumed = self.manifest.resumed();
        match launch::prepare(&resumed, stage, prompt) {
            Ok(launch) => self.launch = launch,
            Err(breakage) => return port.tell(Input::Broke(breakage)),
        }
        self.manifest = Arc::new(resumed);
        self.start(port).await;
    }

    pub fn over_acp(&mut self, send: impl FnOnce(&mut AcpAgent)) {
        if let Some(running) = &mut self.running {
            running.over_acp(send);
        }
    }

    /// The agent's own, and those of its terminals.
    pub fn trees(&self) -> impl Iterator<Item = TreeId> {
        self.running.iter().map(|running| running.tree().id()).chain(self.client_tools.trees())
    }

    /// Kills all that is left. Gives the agent's messages, and the end of its stderr.
    pub async fn end(&mut self) -> (Vec<(String, Value)>, String) {
        self.stop().await;
        (take(&mut self.messages), take(&mut self.stderr))
    }

    async fn stop(&mut self) {
        if let Some(mut running) = self.running.take() {
            running.over_acp(|agent| {
                self.messages.append(&mut agent.messages);
                self.sessions = take(&mut agent.sessions);
            });
            self.stderr = running.end().await;
        }
        self.tasks.shutdown().await;
        self.client_tools.end_commands().await;
    }
}
