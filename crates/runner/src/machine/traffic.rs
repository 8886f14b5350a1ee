//! Model requests and tool calls, from their arrival until their answers go out.

use std::collections::VecDeque;
use std::time::Duration;

use tableread_base::chat::{Delivery, Failure, Media, Reply, Wire};
use tableread_base::text::excerpt;
use tableread_script::expectation::Duty;
use tableread_script::user::Cancel;
use tableread_trace::{
    Answer, Breakage, BreakageKind, Event, LEAD, OtherRequest, Position, Rejection, Request, Route,
    Unrouted,
};

use super::cancels::Settling;
use super::holds::{Hold, Output, Until};
use super::model::Replays;
use super::timing::{Cue, Doubt};
use super::tools::{Next, Pending, Tools};
use super::{
    Admission, Effect, Machine, ModelReply, ModelRequest, Purpose, Ticket, ToolCall, ToolOutcome,
};

impl Machine {
    pub(super) fn on_model_request(&mut self, ticket: Ticket, sent: &ModelRequest) {
        match &sent.admission {
            Admission::Chat(request, measure, _) => {
                match self.model.answer(ticket, request, measure, self.now.wall) {
                    Some(answer) => self.on_answer(ticket, sent, answer, self.now.wall),
                    None => {
                        self.note_act(None);
                        self.timing.stop_measuring();
                        self.effects.push(Effect::AskLive(ticket));
                    }
                }
            }
            Admission::Other { operation, method, path, answer } => {
                let other = OtherRequest {
                    operation: (*operation).to_owned(),
                    method: (*method).to_owned(),
                    path: (*path).to_owned(),
                    turn: self.recorder.turn,
                    inputs: answer.inputs.clone(),
                    has_token_ids: answer.has_token_ids,
                    lack: answer.lack.clone(),
                    request: self.keep_body(sent, answer.outgoing.status),
                };
                self.recorder.record(Event::Answered(Box::new(other)));
            }
            Admission::Refused { rule, message, status } => {
                self.note_act(None);
                self.timing.stop_measuring();
                let request = self.keep_body(sent, *status);
                let rejection =
                    Rejection { rule: (*rule).to_owned(), message: (*message).to_owned(), request };
                self.recorder.record(Event::Rejected(Box::new(rejection)));
            }
            Admission::Unrouted { method, path, status } => {
                let request = self.keep_body(sent, *status);
                let unrouted =
                    Unrouted { method: (*method).to_owned(), path: (*path).to_owned(), request };
                self.recorder.record(Event::Unrouted(Box::new(unrouted)));
            }
        }
    }

    pub(super) fn on_live_reply(&mut self, ticket: Ticket, sent: &ModelRequest, reply: Reply) {
        if let Admission::Chat(request, ..) = sent.admission
            && let Some((answer, asked)) = self.model.follow(ticket, request, reply)
        {
            self.on_answer(ticket, sent, answer, asked);
        }
    }

    fn keep_body(&mut self, sent: &ModelRequest, status: u16) -> Request {
        let mut request = self.recorder.keep_body(&sent.body);
        (request.dialect, request.status) = (sent.dialect.to_owned(), status);
        request
    }

    fn on_answer(
        &mut self,
        ticket: Ticket,
        sent: &ModelRequest,
        mut answer: Answer,
        asked: Duration,
    ) {
        let Admission::Chat(request, _, delivery) = sent.admission else { return };
        self.shape(&mut answer.reply, &delivery);
        let conversation = answer.route.conversation();
        let waits =
            if self.model.is_live() { VecDeque::new() } else { self.follow_script(&answer) };
        let (reply, cue, failure) =
            (self.reply_for(&answer), self.cue_of(&answer), answer.reply.failure);

        let is_scripted = answer.route.position().is_some_and(|at| !at.waiting);
        let stalls_midway = failure == Some(Failure::Stall) && !answer.reply.stalls_at_once();

        let mut kept = self.recorder.keep_request(conversation, request, &sent.body);
        sent.dialect.clone_into(&mut kept.dialect);
        let event = self.recorder.record_exchange(kept, answer, delivery, asked);
        if conversation.is_none() {
            // An agent may ask for titles at any time, so they neither wait nor count as activity.
            self.recorder.record_answer(event);
            if failure == Some(Failure::Stall) {
                self.cancel_at(&Cancel::Model, Settling::Possible);
            }
            return self.effects.push(Effect::Reply(ticket, reply, event));
        }

        self.user.is_disturbed |= failure.is_some();
        let is_late = is_scripted && waits.iter().any(|until| !matches!(until, Until::Roles(_)));
        if stalls_midway {
            // The agent must have read the content first.
            self.cancel_at(&Cancel::Model, Settling::Needed);
        } else if failure == Some(Failure::Stall) {
            self.cancel_at(&Cancel::Model, Settling::Possible);
        } else if is_late {
            self.cancel_at(&Cancel::Model, Settling::during(&waits));
        }
        self.hold(Hold { ticket, event, output: Output::Reply(reply), cue, conversation, waits });
        let Some(Failure::RateLimit { retry_after }) = failure else { return };
        self.cancel_at(&Cancel::BackOff, Settling::Needed);
        if self.setup.play.checks_duty(Duty::RetryAfter) {
            // The scenario wants this time waited, so the deadline does not count it.
            self.timing.progressed = self.now.own + retry_after;
        }
    }

    /// A scenario's streams are uneven unless it says otherwise, as real ones are.
    fn shape(&self, reply: &mut Reply, delivery: &Delivery) {
        let is_scenario = matches!(self.setup.purpose, Purpose::Scripted | Purpose::Pacing);
        if is_scenario && delivery.is_streamed && reply.wire.is_empty() {
            reply.wire.push(Wire::Uneven);
        }
        reply.settle_wire(self.seed, delivery);
    }

    /// Notes how far a request gets the script, and gives what its reply has to wait for.
    fn follow_script(&mut self, answer: &Answer) -> VecDeque<Until> {
        let Some(conversation) = answer.route.conversation() else { return VecDeque::new() };
        self.note_act(Some(conversation));
        let count = self.replays.count(&answer.route);
        if count == 1 {
            self.note_progress();
        }
        let role = &self.model.conversations()[conversation].role;
        let waits = match answer.route.position() {
            Some(at) if !at.waiting => self.holds.waits_of(
                role,
                at.step,
                &self.setup.play.roles[role].steps[at.step],
                self.now.wall,
            ),
            // A wait for all may end at the first answer, and an idle lead gets those that are there.
            Some(at) if !self.setup.manifest.helper.answers_by_result() => VecDeque::from([
                Until::Answered(Position { waiting: false, ..at }),
                Until::Settled(Doubt::Reaction),
            ]),
            _ => VecDeque::new(),
        };
        // A served script may be played to any number of clients.
        if self.setup.purpose != Purpose::Served
            && let Some(breakage) =
                Replays::excess(count, &answer.route, role, &self.setup.manifest)
        {
            self.stop(breakage);
        }
        waits
    }

    fn reply_for(&self, answer: &Answer) -> ModelReply {
        match &answer.route {
            // A scripted user's turn must end in order, so there the reply is plain text.
            Route::Unmatched { why, help, .. } if self.setup.purpose == Purpose::Served => {
                ModelReply::Lacking(format!(
                    "The script has no reply to this request: {why}\nhelp: {help}"
                ))
            }
            _ => ModelReply::Given(Box::new(answer.reply.clone())),
        }
    }

    fn cue_of(&self, answer: &Answer) -> Cue {
        // A client's next request may then belong to another test.
        let ends_conversation = self.setup.purpose == Purpose::Served
            && answer.route.conversation() == Some(LEAD)
            && answer.proposals.is_empty();
        if ends_conversation || answer.reply.failure.is_some() {
            Cue::Unmeasured
        } else {
            Cue::Ordinary
        }
    }

    pub(super) fn on_call(&mut self, ticket: Ticket, call: ToolCall) {
        let arrival =
            Tools::arrive(&self.setup.play, &self.setup.manifest, &mut self.recorder, call);
        if !self.setup.play.world.tools.contains_key(&arrival.tool) {
            let tool = excerpt(&arrival.tool, 80);
            let what = format!("the agent called `{tool}`, which the MCP server added in the play");
            let help = "name it under the server's `adds`.";
            return self.stop(Breakage::new(BreakageKind::SetUp, what, help));
        }
        self.on_arrival(Pending { ticket, arrival });
    }

    pub(super) fn on_arrival(&mut self, pending: Pending) {
        let proposed = pending.arrival.call.map(|call| &self.recorder.trace.calls[call]);
        let caller = proposed.map(|proposed| proposed.position.conversation);
        if proposed.is_some_and(|proposed| proposed.arrivals == 1) {
            self.note_progress();
        }
        self.note_act(caller);
        if let Some(pending) =
            self.tools.schedule(&self.setup.play, pending, caller, self.model.conversations())
        {
            self.execute(pending);
        }
    }

    pub(super) fn on_server_result(
        &mut self,
        ticket: Ticket,
        result: Result<String, String>,
        media: Vec<Media>,
    ) {
        if let Some(next) = self.tools.take_server_result(ticket, result, media, &mut self.recorder)
        {
            self.follow_call(next);
        }
    }

    pub(super) fn on_call_cancelled(&mut self, ticket: Ticket) {
        self.tools.stop_awaiting(ticket);
        self.user.is_disturbed = true;
        self.timing.stir(self.now.own);
    }

    pub(super) fn execute(&mut self, pending: Pending) {
        let next = self.tools.execute(&self.setup.play, &mut self.recorder, pending);
        self.follow_call(next);
    }

    fn follow_call(&mut self, next: Next) {
        match next {
            Next::Forward(ticket, tool, args) => {
                self.effects.push(Effect::Forward(ticket, tool, args))
            }
            Next::LetRun(ticket) => {
                let answer = serde_json::json!({"run": ticket.0});
                self.effects.push(Effect::AnswerWrapper(ticket, Ok(answer)));
            }
            Next::Freeze(ticket) => {
                let effect = self.result_effect(ticket, ToolOutcome::Freeze);
                self.effects.push(effect);
                self.follow_call(Next::Stall);
            }
            Next::Stall => {
                self.user.is_disturbed = true;
                self.timing.stop_measuring();
                self.cancel_at(&Cancel::Tool, Settling::Possible);
            }
            Next::Send(hold) => {
                self.user.is_disturbed |=
                    !matches!(hold.output, Output::Result(ToolOutcome::Given(Ok(_), ..)));
                if !hold.waits.is_empty() {
                    self.cancel_at(&Cancel::Tool, Settling::during(&hold.waits));
                }
                self.hold(hold);
            }
        }
    }

    pub(super) fn hold(&mut self, hold: Hold) {
        if hold.waits.iter().any(|until| matches!(until, Until::Elapsed(_))) {
            self.timing.stop_measuring();
        }
        if !hold.waits.is_empty()
            && self.setup.purpose == Purpose::Served
            && self.holds.least_doubt().is_none()
        {
            // For a standing server the script's last new step may be hours old.
            self.note_progress();
        }
        self.holds.add(hold);
    }

    pub(super) fn release_what_is_due(&mut self) {
        loop {
            let writes = self.tools.take_due(self.model.conversations());
            let has_writes = !writes.is_empty();
            for pending in writes {
                self.execute(pending);
            }
            let due = self.holds.take_due(self.now.wall, self.model.conversations());
            if due.is_empty() && !has_writes {
                return;
            }
            for Hold { ticket, event, output, cue, .. } in due {
                self.recorder.record_answer(event);
                // The agent cannot act on a reply before the last of it has come.
                let spread = match &output {
                    Output::Reply(ModelReply::Given(reply)) => reply.spread().unwrap_or_default(),
                    _ => Duration::ZERO,
                };
                self.timing.kit_sent(self.now.own + spread, cue);
                self.timing.progressed += spread;
                let effect = match output {
                    Output::Reply(reply) => Effect::Reply(ticket, reply, event),
                    Output::Result(outcome) => self.result_effect(ticket, outcome),
                    Output::Answer(answer) => Effect::AnswerPermission(ticket, answer),
                };
                self.effects.push(effect);
            }
        }
    }
}
