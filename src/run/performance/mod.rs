//! One play with one agent process: the loop to which the driver, the model and the world all report.

mod live;
mod model;
mod timers;
mod tools;
mod user;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::launch;
use super::own_server::OwnServer;
use super::scheduler::{GRACE, Scheduler};
use super::stage::Stage;
use crate::driver::{AcpAgent, ClientOutcome, ClientTools, FromAgent, RequestId, RunningAgent};
use crate::model::player::{Conversation, Player};
use crate::model::upstream::LiveModel;
use crate::trace::{Breakage, BreakageKind, Event, Trace};
use crate::world::store::Store;
use crate::world::workspace;
use tableread_base::text::excerpt;
use tableread_dialect::Service;
use tableread_script::expectation::Duty;
use tableread_script::manifest::{Driver, Manifest};
use tableread_script::scenario::Play;

/// Real agents take seconds to start.
pub const START_UP_ALLOWANCE: Duration = Duration::from_secs(10);
/// After the last turn, for work that the agent left running.
const LINGER: Duration = Duration::from_secs(1);
/// Where a check is about the exit, a slow one is no failure.
const EXIT_PATIENCE: Duration = Duration::from_secs(10);
const MAX_EVENTS: usize = 200_000;
const MAX_BYTES: usize = 512 << 20;
const MCP_SERVER_NAME: &str = "ops";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Initializing,
    StartingSession,
    InTurn,
    Leaving,
    Over,
}

struct Performance<'a> {
    play: &'a Play,
    manifest: &'a Manifest,
    timeout: Duration,
    start_up: Duration,
    // Declared before the stage, so that the agent is gone before its scratch folder is removed.
    agent: RunningAgent,
    stage: Stage,
    service: Service,
    player: Player,
    delayed_replies: model::DelayedReplies,
    held_replies: Vec<model::HeldReply>,
    /// Takes the player's place.
    live: Option<live::Live>,
    live_replies: live::LiveReplies,
    store: Store,
    own_server: Option<OwnServer>,
    scheduler: Scheduler<tools::Pending>,
    trace: Trace,
    phase: Phase,
    deadline: Instant,
    turn: usize,
    /// Refusals in this turn that have not yet been followed by another prompt.
    refusals: usize,
    has_cancelled: bool,
    timers: JoinSet<timers::Due>,
    /// Calls that never get their result.
    stalled: Vec<tools::Responder>,
    client_tools: ClientTools,
    client_replies: JoinSet<(RequestId, ClientOutcome)>,
    bytes_kept: usize,
}

pub async fn perform(
    play: &Arc<Play>,
    manifest: &Arc<Manifest>,
    seed: u64,
    timeout: Duration,
    live: Option<Arc<dyn LiveModel>>,
    own_server: Option<OwnServer>,
) -> Trace {
    let mut player = Player::new(play.clone(), manifest.clone());
    let (stage, mut agent) = match start(play, manifest).await {
        Ok(started) => started,
        Err(breakage) => return Trace::stopped(breakage, player.conversations(), play.world.state.clone()),
    };
    player.cwd = stage.cwd().to_string_lossy().into_owned();
    agent.over_acp(|agent| {
        agent.messages = play.checks_duty(Duty::ValidMessages).then(Vec::new);
        agent.tree().orphans = play.checks_duty(Duty::NoOrphans).then(Vec::new);
        if manifest.client_tools {
            agent.offer_client_tools();
        }
        agent.initialize();
    });

    let start_up = manifest.deadlines.start_up.map_or(timeout + START_UP_ALLOWANCE, |start_up| start_up.0);
    let timeout = match manifest.driver {
        Driver::Acp => timeout,
        // Its start-up cannot be told from its turn.
        Driver::OneShot => timeout + manifest.deadlines.start_up.map_or(START_UP_ALLOWANCE, |start_up| start_up.0),
    };
    let mut performance = Performance {
        play,
        manifest,
        timeout,
        start_up,
        agent,
        client_tools: ClientTools::new(stage.cwd()),
        client_replies: JoinSet::new(),
        stage,
        service: Service::new(&play.rules),
        player,
        delayed_replies: model::DelayedReplies::new(),
        held_replies: Vec::new(),
        live: live.map(|model| live::Live::new(model, play, manifest)),
        live_replies: live::LiveReplies::new(),
        store: Store::new(&play.world, manifest.policy.clone()),
        own_server,
        scheduler: Scheduler::new(seed),
        trace: Trace::default(),
        phase: Phase::Initializing,
        deadline: Instant::now() + start_up,
        turn: 0,
        refusals: 0,
        has_cancelled: false,
        timers: JoinSet::new(),
        stalled: Vec::new(),
        bytes_kept: 0,
    };
    while let Some(event) = performance.agent.implied() {
        performance.on_agent(event);
    }
    while performance.phase != Phase::Over {
        performance.handle_next_event().await;
    }
    performance.finish().await
}

async fn start(play: &Play, manifest: &Manifest) -> Result<(Stage, RunningAgent), Breakage> {
    let failed = |what: String, help: &str| Breakage { kind: BreakageKind::SetUp, what, help: help.to_owned() };
    let stage = Stage::set(&play.world, manifest).await.map_err(|error| {
        failed(
            format!("cannot set up the run: {error}"),
            "the kit needs a writable temporary folder and two loopback ports.",
        )
    })?;
    let launch =
        launch::prepare(manifest, &stage, &play.user[0].say).map_err(|error| failed(error, "correct the manifest."))?;
    let agent = RunningAgent::start(&launch, manifest).map_err(|error| {
        let what =
            format!("cannot start `{}` in `{}`: {error}", excerpt(&launch.command[0], 200), launch.dir.display());
        failed(
            what,
            "check that the program is installed and executable. A relative path starts at the manifest's folder.",
        )
    })?;
    Ok((stage, agent))
}

fn conversations<'a>(player: &'a Player, live: &'a Option<live::Live>) -> &'a [Conversation] {
    live.as_ref().map_or(player.conversations(), |live| &live.follower.conversations)
}

impl Performance<'_> {
    async fn handle_next_event(&mut self) {
        tokio::select! {
            event = self.agent.next() => self.on_agent(event),
            Some((incoming, respond)) = self.stage.model_requests.recv() => {
                self.on_model_request(incoming, model::Asker::Http(respond));
            }
            Some(Ok((id, outgoing))) = self.delayed_replies.join_next() => self.send_stdio_reply(id, &outgoing),
            Some(Ok((number, response))) = self.live_replies.join_next() => self.on_live_reply(number, response),
            Some(Ok((id, outcome))) = self.client_replies.join_next() => {
                self.agent.over_acp(|agent| agent.answer_client_call(&id, outcome));
            }
            Some(Ok(due)) = self.timers.join_next() => self.on_due(due),
            Some(event) = self.stage.tool_events.recv() => self.on_tools(event),
            () = sleep_until(Instant::now() + GRACE), if self.scheduler.is_holding() => self.on_grace_expired(),
            () = sleep_until(Instant::now() + GRACE), if !self.held_replies.is_empty() => self.release_replies(true),
            () = sleep_until(self.deadline) => self.on_deadline(),
        }
        self.release_writes();
        self.release_replies(false);
        if self.trace.events.len() > MAX_EVENTS || self.bytes_kept > MAX_BYTES {
            let what = format!("the agent sent more than {MAX_EVENTS} messages or {} MiB in one run", MAX_BYTES >> 20);
            self.stop(BreakageKind::Broke, what, "look for a loop that does not end.");
        }
    }

    fn on_agent(&mut self, event: FromAgent) {
        match event {
            FromAgent::Initialized { info } => {
                self.trace.greeting = info;
                self.phase = Phase::StartingSession;
                match &self.manifest.authenticate {
                    Some(method) => self.agent.over_acp(|agent| agent.authenticate(method)),
                    None => self.start_session(),
                }
            }
            FromAgent::Authenticated => self.start_session(),
            FromAgent::SessionStarted => self.begin_turn(),
            FromAgent::TurnEnded(ending) => self.on_turn_ended(ending),
            FromAgent::Permission(request) => self.on_permission(request),
            FromAgent::Model { id, dialect, body } => self.on_stdio_model_request(id, &dialect, body),
            FromAgent::Update(update) => {
                self.bytes_kept += update.to_string().len();
                self.trace.record_update(update);
            }
            FromAgent::ClientCall { id, method, params } => {
                self.bytes_kept += params.to_string().len();
                self.trace.events.push(Event::ClientCall(excerpt(&method, 200)));
                let outcome = self.client_tools.call(&method, params);
                self.client_replies.spawn(async move { (id, outcome.await) });
            }
            FromAgent::Probed(answer) => self.trace.events.push(Event::Probed(answer)),
            FromAgent::UnknownRequest { method } => {
                self.trace.events.push(Event::UnknownRequest(excerpt(&method, 200)))
            }
            FromAgent::SetupRefused { method, error } => {
                let what = format!("the agent answered {method} with an error: {}", excerpt(&error, 300));
                self.stop(
                    BreakageKind::SetUp,
                    what,
                    "it must start a session on the contract's dummy keys. If it needs a log-in, name the method under `authenticate` in a manifest.",
                );
            }
            // What an agent prints on its way out is for scenarios about leaving to judge.
            FromAgent::Broke { what, .. } if self.phase == Phase::Leaving => {
                self.trace.exit.noise.get_or_insert(what);
            }
            FromAgent::Exited { .. } if self.phase == Phase::Leaving => {
                (self.trace.exit.has_exited, self.phase) = (true, Phase::Over);
            }
            FromAgent::Broke { what, help } => self.stop(BreakageKind::Broke, what, &help),
            FromAgent::Exited { status } => {
                let kind = if self.phase == Phase::Initializing { BreakageKind::SetUp } else { BreakageKind::Broke };
                let what = format!("the agent ended ({status}) before it answered {}", self.awaited());
                self.stop(kind, what, "it must read JSON-RPC from stdin, one message a line, until stdin closes.");
            }
        }
    }

    fn start_session(&mut self) {
        self.agent.over_acp(|agent| agent.new_session(&self.stage.cwd(), MCP_SERVER_NAME, &self.stage.mcp_command));
    }

    fn on_deadline(&mut self) {
        let (kind, waited) = match self.phase {
            Phase::Leaving | Phase::Over => return self.phase = Phase::Over,
            Phase::Initializing => (BreakageKind::Silent, self.start_up),
            Phase::StartingSession => (BreakageKind::Hung, self.start_up),
            Phase::InTurn => (BreakageKind::Hung, self.timeout),
        };
        self.abandon_live_requests();
        let what = format!("the agent did not answer {} within {} s", self.awaited(), waited.as_secs_f64());
        let help = match self.manifest.driver {
            Driver::Acp if self.phase == Phase::InTurn => {
                "--trace shows the last thing that it did, and so what it waits for."
            }
            Driver::Acp => "end each message with a newline and flush stdout.",
            Driver::OneShot => "print the answer and exit.",
        };
        self.stop(kind, what, &format!("{help} If the agent is only slow, raise --timeout."));
    }

    fn awaited(&self) -> &'static str {
        match self.phase {
            _ if self.manifest.driver == Driver::OneShot => "its prompt",
            Phase::Initializing => "initialize",
            Phase::StartingSession => "session/new",
            Phase::InTurn | Phase::Leaving | Phase::Over => "session/prompt",
        }
    }

    fn leave(&mut self) {
        self.agent.over_acp(AcpAgent::close_stdin);
        self.phase = Phase::Leaving;
        let is_checked = self.play.checks_duty(Duty::Exits) || self.play.checks_duty(Duty::NoOrphans);
        let wait = if is_checked { EXIT_PATIENCE.min(self.timeout) } else { LINGER };
        self.deadline = Instant::now() + self.manifest.deadlines.exit.map_or(wait, |exit| exit.0);
    }

    fn stop(&mut self, kind: BreakageKind, what: String, help: &str) {
        self.trace.breakage.get_or_insert(Breakage { kind, what, help: help.to_owned() });
        self.phase = Phase::Over;
    }

    async fn finish(mut self) -> Trace {
        // A call that was sent counts, whether or not the agent stayed for its result.
        while let Ok(event) = self.stage.tool_events.try_recv() {
            self.on_tools(event);
        }
        self.scheduler.expire().into_iter().for_each(|pending| self.execute(pending));
        let mut trace = self.trace;
        self.agent.over_acp(|agent| {
            trace.messages = agent.messages.take().unwrap_or_default();
            trace.exit.orphans = agent.tree().orphans.take().unwrap_or_default();
        });
        trace.stderr = self.agent.end().await;
        drop(self.client_tools);
        trace.conversations = conversations(&self.player, &self.live).to_vec();
        trace.files = workspace::read(&self.stage.cwd(), self.play.checked_files());
        trace.state = self.store.into_state();
        trace
    }
}
