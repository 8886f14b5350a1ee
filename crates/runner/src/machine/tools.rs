//! The world's part in a play: a call, from its arrival through the scheduler to its result.

use std::collections::{HashMap, VecDeque};

use tableread_base::chat::Media;
use tableread_script::attachment::Attachment;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::shape::Wait;
use tableread_script::world::{Item, State, ToolFault};
use tableread_trace::{Arrival, Awaited, Conversation, Event, EventId, Execution, Recorder};
use tableread_world::packing::Packing;
use tableread_world::store::{Effect, Store};

use super::holds::{GivenUp, Hold, Output, Until};
use super::messages::{Ticket, ToolCall, ToolOutcome};
use super::scheduler::Scheduler;
use super::timing::Cue;

pub struct Tools {
    store: Store,
    scheduler: Scheduler<Pending>,
    /// Calls that are with the world's own server, or with a wrapped tool's own body.
    forwarded: HashMap<Ticket, Running>,
}

/// A call that has arrived and not yet run.
pub struct Pending {
    pub ticket: Ticket,
    pub arrival: Arrival,
}

/// A call that has had its effect, and how the script wants its result sent.
struct Running {
    event: EventId,
    fault: Option<ToolFault>,
    delay: Option<Wait>,
    packing: Packing,
    attachments: Vec<Attachment>,
}

/// What is to be done about a call that has run.
pub enum Next {
    Send(Hold),
    /// Its result never comes.
    Stall,
    /// Nor does anything else from its server.
    Freeze(Ticket),
    Forward(Ticket, String, Item),
    /// The world lacks the tool, so its own body is to run.
    LetRun(Ticket),
}

impl Tools {
    pub fn new(play: &Play, manifest: &Manifest, seed: u64) -> Self {
        let store = Store::new(&play.world, manifest.policy.clone());
        Self { store, scheduler: Scheduler::new(seed), forwarded: HashMap::new() }
    }

    pub fn connect(&mut self, connection: usize) {
        self.store.connect(connection);
    }

    /// Ties the call to the model's proposal, under the script's name for its tool.
    pub fn arrive(
        play: &Play,
        manifest: &Manifest,
        recorder: &mut Recorder,
        call: ToolCall,
    ) -> Arrival {
        let mut renamed = manifest.rename.iter();
        let renamed =
            renamed.find(|(name, own)| **own == call.tool && play.world.tools.contains_key(*name));
        let tool = renamed.map_or(call.tool, |(name, _)| name.clone());
        let writes = play.writes(&tool);
        recorder.arrive(call.connection, tool, call.args, writes)
    }

    /// Gives the call back unless it is a write that must wait for a sibling of `caller`.
    pub fn schedule(
        &mut self,
        play: &Play,
        pending: Pending,
        caller: Option<usize>,
        conversations: &[Conversation],
    ) -> Option<Pending> {
        match caller.filter(|_| play.is_scheduled && play.writes(&pending.arrival.tool)) {
            Some(writer) => self.scheduler.hold(writer, pending, conversations),
            None => Some(pending),
        }
    }

    pub fn take_due(&mut self, conversations: &[Conversation]) -> Vec<Pending> {
        self.scheduler.release(conversations)
    }

    pub fn is_holding(&self) -> bool {
        self.scheduler.writers().next().is_some()
    }

    /// Lets every write go, now and from now on.
    pub fn give_up(&mut self, conversations: &[Conversation]) -> (GivenUp, Vec<Pending>) {
        let waiters: Vec<usize> = self.scheduler.writers().collect();
        let is_sibling = |other: &&Conversation| {
            waiters.iter().any(|&waiter| conversations[waiter].asked_at == other.asked_at)
        };
        let roles =
            conversations.iter().filter(is_sibling).map(|sibling| sibling.role.clone()).collect();
        (GivenUp { awaited: Awaited::Sibling, roles, waiters }, self.scheduler.expire())
    }

    pub fn is_awaited(&self) -> bool {
        !self.forwarded.is_empty()
    }

    /// The call is in the trace from now on, even if its result never comes.
    pub fn execute(
        &mut self,
        play: &Play,
        recorder: &mut Recorder,
        Pending { ticket, arrival }: Pending,
    ) -> Next {
        let world = &play.world;
        let (effect, scripted, forward) = match world.tools.get(&arrival.tool) {
            Some(tool) => {
                let (effect, scripted) =
                    self.store.call(arrival.connection, world, &arrival.tool, &arrival.args);
                let is_scripted = scripted
                    .is_some_and(|scripted| scripted.gives.is_some() || scripted.error.is_some());
                let forward = (tool.is_proxied && !is_scripted)
                    .then(|| Next::Forward(ticket, arrival.tool.clone(), arrival.args.clone()));
                (effect, scripted, forward)
            }
            None => (
                Effect { result: Ok(String::new()), change: None },
                None,
                Some(Next::LetRun(ticket)),
            ),
        };
        let unanswered = Err(ToolFault::Stall.symptom().to_owned());
        let execution = Execution {
            arrival,
            result: unanswered,
            media: Vec::new(),
            change: effect.change,
            answered: None,
        };
        let running = Running {
            event: recorder.record(Event::Ran(Box::new(execution))),
            fault: scripted.and_then(|scripted| scripted.fault),
            delay: scripted.and_then(|scripted| scripted.delay),
            packing: scripted.map_or(Packing::PLAIN, |scripted| Packing {
                blocks: scripted.blocks.map_or(1, usize::from),
                is_embedded: scripted.embedded,
                is_structured: scripted.structured,
                links: scripted.links.to_vec(),
            }),
            attachments: scripted.map(|scripted| scripted.attachments.clone()).unwrap_or_default(),
        };
        match forward {
            Some(forward) => {
                self.forwarded.insert(ticket, running);
                forward
            }
            None => running.conclude(ticket, effect.result, Vec::new(), recorder),
        }
    }

    pub fn take_server_result(
        &mut self,
        ticket: Ticket,
        result: Result<String, String>,
        media: Vec<Media>,
        recorder: &mut Recorder,
    ) -> Option<Next> {
        Some(self.forwarded.remove(&ticket)?.conclude(ticket, result, media, recorder))
    }

    /// The call stays in the trace as one that had no answer.
    pub fn stop_awaiting(&mut self, ticket: Ticket) {
        self.forwarded.remove(&ticket);
    }

    pub fn into_state(self) -> State {
        self.store.into_state()
    }
}

impl Running {
    fn conclude(
        self,
        ticket: Ticket,
        result: Result<String, String>,
        mut media: Vec<Media>,
        recorder: &mut Recorder,
    ) -> Next {
        let (Ok(text) | Err(text)) = &result;
        recorder.bytes += text.len();
        if let Some(Event::Ran(execution)) = recorder.event_mut(self.event) {
            if self.fault.is_none() {
                media.extend(self.attachments.iter().map(|attachment| attachment.media.clone()));
                execution.media = media;
            }
            execution.result = match self.fault {
                None => result.clone(),
                Some(ToolFault::ProtocolError) if result.is_err() => result.clone(),
                Some(fault) => Err(fault.symptom().to_owned()),
            };
        }
        let (outcome, cue, delay) = match self.fault {
            Some(ToolFault::Stall) => return Next::Stall,
            Some(ToolFault::Freeze) => return Next::Freeze(ticket),
            Some(ToolFault::Disconnect) => (ToolOutcome::Disconnect, Cue::Unmeasured, None),
            Some(ToolFault::ProtocolError) => {
                (ToolOutcome::ProtocolError(result.err()), Cue::Unmeasured, None)
            }
            None => (
                ToolOutcome::Given(result, self.packing, self.attachments),
                Cue::Ordinary,
                self.delay,
            ),
        };
        let waits = VecDeque::from_iter(delay.and_then(Until::of_delay));
        Next::Send(Hold {
            ticket,
            event: self.event,
            output: Output::Result(outcome),
            cue,
            conversation: None,
            waits,
        })
    }
}
