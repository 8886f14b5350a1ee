//! The loop around the machine: it hands over what happens, and does what the machine asks.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::time::{Duration, Instant};

use tableread_os::{Load, Shortage, TreeId};
use tableread_trace::Breakage;
use tableread_world::workspace;
use tokio::task::coop::has_budget_remaining;

use super::agent_side::{AgentSide, FromAgentSide, PassedOn};
use super::model_side::{FromModelSide, ModelSide};
use super::own_server::OwnServer;
use super::shortage::{of_error, of_shortage};
use super::stage::Stage;
use super::watch::{LONGEST_SLEEP, Watch};
use super::world_side::{FromWorldSide, WorldSide};
use super::wrapper_side::WrapperSide;
use super::{Plan, Played};
use crate::machine::{Effect, Input, Machine, Ticket};
use crate::wrapper;

/// After an event the agent is looked at this soon, to see whether the play only waits.
const FIRST_LOOK: Duration = Duration::from_millis(50);
/// A window that is over stays open while the agent is busy, and is tried again this often.
const SHORTEST_SLEEP: Duration = Duration::from_millis(10);

pub struct Shell {
    port: Port,
    agent: AgentSide,
    model: ModelSide,
    world: WorldSide,
    wrappers: WrapperSide,
    // Last, so that the agent is gone before its scratch folder is removed.
    stage: Stage,
}

/// The machine, as the sides see it.
pub struct Port {
    pub machine: Machine,
    watch: Watch,
    tickets: u64,
    effects: VecDeque<Effect>,
}

enum Happening {
    Agent(FromAgentSide),
    Model(FromModelSide),
    World(FromWorldSide),
}

impl Port {
    pub fn tell(&mut self, input: Input) {
        self.effects.extend(self.machine.step(input, self.watch.now()));
    }

    pub fn ticket(&mut self) -> Ticket {
        self.tickets += 1;
        Ticket(self.tickets)
    }
}

impl Shell {
    pub async fn set_up(plan: &Plan, server: Option<OwnServer>) -> Result<Self, Breakage> {
        let proxy = server.as_ref().map(|server| &server.proxy);
        let (stage, requests, tool_events) =
            Stage::set(&plan.play.world, &plan.manifest, proxy).await.map_err(|error| {
                let help = "the kit needs a writable temporary folder and two loopback ports.";
                of_error("cannot set up the run", &error, help)
            })?;
        let machine = plan.machine(&stage.cwd().to_string_lossy());
        Ok(Self {
            port: Port { machine, watch: Watch::start(), tickets: 0, effects: VecDeque::new() },
            agent: AgentSide::new(plan, &stage)?,
            model: ModelSide::new(plan, requests),
            world: WorldSide::new(tool_events, server),
            wrappers: WrapperSide::default(),
            stage,
        })
    }

    pub async fn run(mut self, mut on_idle: impl FnMut(Option<u64>)) -> Played {
        self.agent.start(&mut self.port).await;
        let (mut longest_sleep, mut was_between_turns) = (FIRST_LOOK, false);
        loop {
            self.carry_out_effects().await;
            let machine = &self.port.machine;
            if machine.is_over() {
                return self.finish().await;
            }
            let has_just_ended_turn = machine.is_between_turns() && !was_between_turns;
            was_between_turns = machine.is_between_turns();
            if has_just_ended_turn {
                on_idle(self.sample(Instant::now()).map(|load| load.resident_bytes));
                longest_sleep = LONGEST_SLEEP;
            }

            let wake = self.port.machine.next_wake(self.port.watch.now());
            let tick_at =
                Instant::now() + wake.unwrap_or(longest_sleep).clamp(SHORTEST_SLEEP, longest_sleep);
            // What the agent says without getting further must not put the tick off.
            while let Some(happening) = self.next_happening(tick_at).await {
                if self.take_in(happening, tick_at) || Instant::now() >= tick_at {
                    break;
                }
            }
            if Instant::now() < tick_at {
                longest_sleep = FIRST_LOOK;
                continue;
            }
            if let Some(shortage) = self.shortage() {
                self.port.tell(Input::Broke(shortage));
                continue;
            }
            let load = self.sample(tick_at);
            let is_busy = load.is_some_and(|load| load.is_busy);
            self.port.tell(Input::Tick { is_busy });
            if !is_busy && !self.port.machine.is_starting() {
                on_idle(load.map(|load| load.resident_bytes));
                longest_sleep = LONGEST_SLEEP;
            }
        }
    }

    /// `None` if nothing happens until `limit`. What is ready by then comes first.
    async fn next_happening(&mut self, limit: Instant) -> Option<Happening> {
        self.port.watch.end_work();
        let mut next = pin!(async {
            tokio::select! {
                event = self.agent.next() => Happening::Agent(event),
                event = self.model.next() => Happening::Model(event),
                event = self.world.next() => Happening::World(event),
            }
        });
        // Only a poll that ends in a happening is work, or endless noise would stop the clock.
        // The pause before it is work too, if the runtime made the kit give way with more to read.
        let mut gave_way = None;
        let timed = poll_fn(|context| {
            let since = gave_way.unwrap_or_else(Instant::now);
            let polled = next.as_mut().poll(context);
            gave_way = (!has_budget_remaining()).then(Instant::now);
            polled.map(|happening| (since, happening))
        });
        let (since, happening) = tokio::time::timeout_at(limit.into(), timed).await.ok()?;
        self.port.watch.start_work(since);
        Some(happening)
    }

    /// False for a progress update, which changes nothing that the loop goes by.
    fn take_in(&mut self, happening: Happening, tick_at: Instant) -> bool {
        if self.port.watch.is_stale() {
            self.sample(tick_at);
        }
        let is_update = matches!(&happening, Happening::Agent(event) if event.is_update());
        match happening {
            Happening::Agent(event) => match self.agent.take_in(event, &mut self.port) {
                Some(PassedOn::Model(request)) => {
                    self.model.take_in_from_stdio(request, &mut self.port, &mut self.agent)
                }
                Some(PassedOn::Tool(id, params)) => {
                    self.wrappers.take_in_from_stdio(id, &params, &mut self.port, &mut self.agent)
                }
                None => {}
            },
            Happening::Model(FromModelSide::Request(request))
                if wrapper::is_route(&request.head) =>
            {
                self.wrappers.take_in_from_http(*request, &mut self.port)
            }
            Happening::Model(event) => self.model.take_in(event, &mut self.port, &mut self.agent),
            Happening::World(event) => self.world.take_in(event, &mut self.port),
        }
        !is_update || !self.port.effects.is_empty() || self.port.machine.is_over()
    }

    async fn carry_out_effects(&mut self) {
        while let Some(effect) = self.port.effects.pop_front() {
            match effect {
                Effect::Reply(ticket, reply, event) => {
                    let status = self.model.reply(ticket, &reply, &mut self.agent);
                    self.port.machine.recorder.record_status(event, status);
                }
                Effect::AskLive(ticket) => self.model.ask_live(ticket),
                Effect::Result(ticket, outcome) => self.world.answer(ticket, outcome),
                Effect::Forward(ticket, tool, args) => self.world.forward(ticket, &tool, &args),
                Effect::AnswerWrapper(ticket, answer) => {
                    self.wrappers.answer(ticket, answer, &mut self.agent)
                }
                Effect::Resume(prompt) => {
                    self.agent.resume(&prompt, &self.stage, &mut self.port).await
                }
                for_agent => self.agent.carry_out(for_agent, &mut self.port).await,
            }
        }
    }

    fn sample(&mut self, due: Instant) -> Option<Load> {
        let trees: Vec<TreeId> = self.agent.trees().chain(self.world.tree()).collect();
        self.port.watch.sample(&trees, due)
    }

    /// A server that cannot accept, or an agent that cannot write, would look like a faulty agent.
    fn shortage(&self) -> Option<Breakage> {
        Shortage::now(self.stage.scratch()).map(of_shortage)
    }

    async fn finish(mut self) -> Played {
        let shortage = self.shortage();
        self.model.abandon_live_requests(&mut self.port);
        self.world.take_in_what_has_arrived(&mut self.port);
        // A call that was sent counts, by whichever way it came.
        for request in self.model.unread_requests() {
            if wrapper::is_route(&request.head) {
                self.wrappers.take_in_from_http(request, &mut self.port);
            }
        }
        let (play, pace) = (self.port.machine.play(), self.port.machine.pace());
        let mut trace = self.port.machine.into_trace();
        trace.breakage = shortage.or(trace.breakage);
        (trace.messages, trace.stderr) = self.agent.end().await;
        let found = workspace::read(&self.stage.cwd(), play.checked_files());
        (trace.files, trace.unread_files, trace.file_facts) =
            (found.texts, found.unread, found.facts);
        Played { play, trace, pace }
    }
}
