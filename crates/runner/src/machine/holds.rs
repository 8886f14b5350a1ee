//! Replies, results and answers that the script holds back, and what each waits for.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tableread_script::shape::{ShortOr, Wait};
use tableread_script::step::{After, Step};
use tableread_script::user::Answer;
use tableread_trace::{Awaited, Conversation, EventId, Position};

use super::messages::{ModelReply, Ticket, ToolOutcome};
use super::timing::{Cue, Doubt};

pub struct Hold {
    pub ticket: Ticket,
    /// The event that this answers.
    pub event: EventId,
    pub output: Output,
    pub cue: Cue,
    /// Whose reply it is.
    pub conversation: Option<usize>,
    /// One after the other.
    pub waits: VecDeque<Until>,
}

pub enum Output {
    Reply(ModelReply),
    Result(ToolOutcome),
    Answer(Option<Answer>),
}

#[derive(Debug, Clone)]
pub enum Until {
    Roles(After),
    /// Every conversation of the role has asked for the step with this index.
    Gathered(String, usize),
    /// Every helper that this step asked for has answered, or nothing else can move.
    Answered(Position),
    /// This long after the waits before it.
    Elapsed(Duration),
    /// By the wall clock.
    At(Duration),
    Settled(Doubt),
}

#[derive(Default)]
pub struct Holds {
    held: Vec<Hold>,
    /// By role and step: when the first helper asked for it, and whether its wait is over.
    gatherings: HashMap<(String, usize), Gathering>,
    /// From a cancel until the agent must have read it. What the agent did with a reply or a result
    /// in that time could not be held against it, so none goes out.
    pub is_cancel_under_way: bool,
}

struct Gathering {
    since: Duration,
    is_over: bool,
}

/// A wait for other helpers that silence has ended.
pub struct GivenUp {
    pub awaited: Awaited,
    pub roles: Vec<String>,
    /// The conversations that did the waiting.
    pub waiters: Vec<usize>,
}

impl Until {
    /// A number is a plain latency.
    pub fn of_delay(delay: Wait) -> Option<Self> {
        match delay {
            Wait::Until(_) => Some(Self::Settled(Doubt::Reaction)),
            Wait::Seconds(seconds) => (!seconds.0.is_zero()).then_some(Self::Elapsed(seconds.0)),
        }
    }

    pub fn is_for_settling(&self) -> bool {
        matches!(self, Self::Settled(_))
    }

    fn is_for_helpers(&self) -> bool {
        matches!(self, Self::Roles(_) | Self::Gathered(..))
    }
}

impl Holds {
    /// What the reply of a step waits for, in order.
    pub fn waits_of(
        &mut self,
        role: &str,
        index: usize,
        step: &Step,
        wall: Duration,
    ) -> VecDeque<Until> {
        let mut waits = VecDeque::from_iter(step.after.clone().map(Until::Roles));
        if let Some(gather) = step.gather {
            let gathering = self.gatherings.entry((role.to_owned(), index));
            let since = gathering.or_insert(Gathering { since: wall, is_over: false }).since;
            waits.extend([
                Until::At(since + gather.least()),
                Until::Gathered(role.to_owned(), index),
            ]);
        }
        waits.extend(step.delay.and_then(Until::of_delay));
        waits
    }

    pub fn add(&mut self, hold: Hold) {
        self.held.push(hold);
    }

    /// Their askers are gone.
    pub fn clear(&mut self) {
        self.held.clear();
        self.is_cancel_under_way = false;
    }

    /// The user has cancelled, so every open approval request is answered at once. Gives their events.
    pub fn cancel_answers(&mut self) -> Vec<EventId> {
        let mut events = Vec::new();
        for hold in &mut self.held {
            if let Output::Answer(answer) = &mut hold.output {
                *answer = None;
                hold.waits.clear();
                events.push(hold.event);
            }
        }
        events
    }

    pub fn is_holding_reply_of(&self, conversation: usize) -> bool {
        self.held.iter().any(|hold| hold.conversation == Some(conversation))
    }

    /// Takes out all whose waits are over.
    pub fn take_due(&mut self, wall: Duration, conversations: &[Conversation]) -> Vec<Hold> {
        for index in 0..self.held.len() {
            while let Some(until) = self.held[index].waits.front() {
                if let Until::Elapsed(delay) = until {
                    self.held[index].waits[0] = Until::At(wall + *delay);
                } else if self.has_come(until, wall, conversations) {
                    self.end_wait(index);
                } else {
                    break;
                }
            }
        }
        let is_blocked = self.is_cancel_under_way;
        let may_go = |hold: &Hold| !is_blocked || matches!(hold.output, Output::Answer(_));
        self.held.extract_if(.., |hold| hold.waits.is_empty() && may_go(hold)).collect()
    }

    /// The next wait to end by the wall clock.
    pub fn next_timer(&self) -> Option<Duration> {
        let timers = self
            .fronts()
            .filter_map(|until| if let Until::At(at) = until { Some(*at) } else { None });
        timers.min()
    }

    /// The shortest silence that lets something go on.
    pub fn least_doubt(&self) -> Option<Doubt> {
        if self.is_cancel_under_way && !self.held.is_empty() {
            let holds_result =
                self.held.iter().any(|hold| matches!(hold.output, Output::Result(_)));
            return Some(if holds_result { Doubt::UnreadCancel } else { Doubt::UnreadInput });
        }
        let doubts = self.fronts().filter_map(|until| match until {
            Until::Settled(doubt) => Some(*doubt),
            Until::Answered(_) => Some(Doubt::LateStart),
            other => other.is_for_helpers().then_some(Doubt::LateStart),
        });
        doubts.min()
    }

    /// Ends the waits that a silence has answered. False if there were none.
    pub fn settle(&mut self, ruled_out: Doubt) -> bool {
        let mut has_ended_some =
            std::mem::take(&mut self.is_cancel_under_way) && !self.held.is_empty();
        for hold in &mut self.held {
            if matches!(hold.waits.front(), Some(Until::Settled(doubt)) if *doubt <= ruled_out) {
                hold.waits.pop_front();
                has_ended_some = true;
            }
        }
        has_ended_some
    }

    /// Ends every wait for other helpers.
    pub fn give_up(&mut self) -> Vec<GivenUp> {
        let mut given_up: Vec<GivenUp> = Vec::new();
        for index in 0..self.held.len() {
            let (awaited, roles) = match self.held[index].waits.front() {
                Some(Until::Gathered(role, _)) => {
                    (Awaited::Gathering(role.clone()), vec![role.clone()])
                }
                Some(Until::Roles(after)) => {
                    let roles = match after {
                        ShortOr::Short(role) => vec![role.clone()],
                        ShortOr::Long(steps) => steps.keys().cloned().collect(),
                    };
                    (Awaited::Roles(roles.clone()), roles)
                }
                _ => continue,
            };
            let waiter = self.held[index].conversation;
            match given_up.iter_mut().find(|known| known.awaited == awaited) {
                Some(known) => known.waiters.extend(waiter),
                None => given_up.push(GivenUp { awaited, roles, waiters: Vec::from_iter(waiter) }),
            }
            self.end_wait(index);
            // The silence that ended this wait has answered the next one too.
            self.held[index].waits.retain(|until| !until.is_for_settling());
        }
        given_up
    }

    /// A helper that has failed gives no answer. False if nothing waited for one.
    pub fn stop_awaiting_answers(&mut self) -> bool {
        let is_awaiting = |hold: &&mut Hold| matches!(hold.waits.front(), Some(Until::Answered(_)));
        // The last to be held is the deepest, and its answer may be what the others wait for.
        self.held.iter_mut().rfind(is_awaiting).and_then(|hold| hold.waits.pop_front()).is_some()
    }

    fn fronts(&self) -> impl Iterator<Item = &Until> {
        self.held.iter().filter_map(|hold| hold.waits.front())
    }

    fn end_wait(&mut self, index: usize) {
        if let Some(Until::Gathered(role, step)) = self.held[index].waits.pop_front()
            && let Some(gathering) = self.gatherings.get_mut(&(role, step))
        {
            gathering.is_over = true;
        }
    }

    fn has_come(&self, until: &Until, wall: Duration, conversations: &[Conversation]) -> bool {
        let playing = |role: &'_ str| {
            let all = conversations.iter().enumerate();
            Vec::from_iter(all.filter(|(_, conversation)| conversation.role == role))
        };
        match until {
            Until::At(at) => *at <= wall,
            Until::Roles(ShortOr::Short(role)) => playing(role)
                .iter()
                .any(|(index, other)| other.finished && !self.is_holding_reply_of(*index)),
            Until::Roles(ShortOr::Long(steps)) => steps.iter().all(|(role, number)| {
                playing(role).iter().any(|(_, other)| other.has_reached(number.saturating_sub(1)))
            }),
            Until::Gathered(role, step) => {
                self.gatherings[&(role.clone(), *step)].is_over
                    || playing(role)
                        .iter()
                        .all(|(_, other)| other.finished || other.has_reached(*step))
            }
            Until::Answered(step) => {
                let all = conversations.iter().enumerate();
                let mut helpers = all.filter(|(_, helper)| helper.asked_at == Some(*step));
                helpers.all(|(index, helper)| helper.finished && !self.is_holding_reply_of(index))
            }
            Until::Elapsed(_) | Until::Settled(_) => false,
        }
    }
}
