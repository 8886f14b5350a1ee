//! An agent that does exactly as a case says, in this process, to make a trace of any shape.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use tableread_base::chat::cost::Measure;
use tableread_base::chat::{
    Delivery, Media, MediaKind, Message, Part, Request, Speaker, Tool, ToolResult,
};
use tableread_model::Player;
use tableread_script::attachment::Attachment;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::user::Answer;
use tableread_trace::{
    Approval, Awaited, Breakage, BreakageKind, Event, EventId, Execution, Expiry, ProbeAnswer,
    Recorder, Rejection, Sequel, Time, Trace, Unrouted,
};
use tableread_world::store::Store;

pub struct Actor {
    play: Arc<Play>,
    player: Player,
    store: Store,
    recorder: Recorder,
    /// The next request of each conversation.
    requests: HashMap<usize, Request>,
    open_request: Option<EventId>,
}

/// Conversations and calls go by their numbers, from 0. The first prompt goes without saying,
/// and so does a look at the tools, unless the first act is `offline`.
pub fn act_out(play: &Arc<Play>, acts: &str) -> Trace {
    let manifest = Arc::new(Manifest::default());
    let (player, store) = (
        Player::new(play.clone(), manifest.clone()),
        Store::new(&play.world, manifest.policy.clone()),
    );
    let mut actor = Actor {
        play: play.clone(),
        player,
        store,
        recorder: Recorder::default(),
        requests: HashMap::new(),
        open_request: None,
    };
    actor.recorder.session = 1;
    if !acts.starts_with("offline") {
        actor.record(Event::Connected);
        actor.record(Event::Disconnected);
    }
    if !acts.starts_with("break") {
        actor.prompt();
    }
    acts.split(';').map(str::trim).filter(|act| !act.is_empty()).for_each(|act| actor.act(act));
    actor.recorder.trace.conversations = actor.player.conversations().to_vec();
    actor.recorder.trace.state = actor.store.into_state();
    actor.recorder.trace
}

impl Actor {
    fn act(&mut self, act: &str) {
        let (verb, all) = act.split_once(' ').unwrap_or((act, ""));
        let (first, rest) = all.split_once(' ').unwrap_or((all, ""));
        let number: usize = first.parse().unwrap_or(0);
        let text = all.to_owned();
        self.recorder.now += Duration::from_nanos(1);
        match verb {
            "ask" => self.ask(number, rest),
            "offer" => self.request(number).tools = tools(rest.split_whitespace()),
            "system" => self.request(number).system = rest.to_owned(),
            "forget" => drop(self.requests.remove(&number)),
            "run" => self.run(
                self.recorder.trace.calls[number].call.tool.clone(),
                self.recorder.trace.calls[number].call.args.clone(),
                rest.parse().unwrap_or(0),
            ),
            "send" => self.run(first.to_owned(), serde_json::from_str(rest).unwrap(), 0),
            "give" | "error" => self.give(number, rest, verb == "error"),
            "do" => ["run", "give"].iter().for_each(|verb| self.act(&format!("{verb} {number}"))),
            "allow" | "refuse" | "await" | "always" | "never" | "only-always" | "only-once"
            | "one-of-two-always" => self.approve(first.parse().ok(), verb, rest),
            "answer" => self.recorder.record_answer(self.open_request.take().unwrap()),
            "prompt" => self.prompt(),
            "session" => self.recorder.session = number,
            "offline" => {}
            "event" => self.record(serde_json::from_str(all).unwrap()),
            "settle" => self.record(Event::Settled { window: Time::default() }),
            "settled-cancel" => {
                self.record(Event::Settled { window: Time::default() });
                self.record(Event::Cancelled);
            }
            "update" => self.recorder.record_update(number, serde_json::from_str(rest).unwrap()),
            "unknown" => self.record(Event::UnknownRequest(text)),
            "unrouted" => {
                let (method, path) = (first.to_owned(), rest.to_owned());
                let mut request = self.recorder.keep_body("{}");
                request.status = 404;
                self.record(Event::Unrouted(Box::new(Unrouted { method, path, request })));
            }
            "model" => self.request(0).model = text,
            "add" => self
                .request(number)
                .messages
                .push(Message { speaker: Speaker::User, parts: vec![Part::Text(rest.to_owned())] }),
            "show" | "enclose" => self.show(number, rest, verb == "enclose"),
            "remark" => self.request(number).messages.push(Message {
                speaker: Speaker::Assistant,
                parts: vec![Part::Text(rest.to_owned())],
            }),
            "greet" => self.recorder.trace.greeting = serde_json::from_str(all).unwrap(),
            "unread" => {
                drop(self.recorder.trace.unread_files.insert(first.to_owned(), rest.to_owned()))
            }
            "wait" => self.recorder.now += Duration::from_millis(number as u64),
            "tell" => self.recorder.record_update(
                self.recorder.session,
                json!({"sessionUpdate": "agent_message_chunk", "content": {"text": all}}),
            ),
            "file" => drop(self.recorder.trace.files.insert(first.to_owned(), rest.to_owned())),
            "message" => self
                .recorder
                .trace
                .messages
                .push((first.to_owned(), serde_json::from_str(rest).unwrap())),
            "exit" => {
                (self.recorder.trace.exit.has_exited, self.recorder.trace.exit.orphans) = (
                    true,
                    (all != "unseen").then(|| all.split_whitespace().map(String::from).collect()),
                )
            }
            "noise" => self.recorder.trace.exit.noise = Some(text),
            "break" => {
                let kinds = HashMap::from([
                    ("set-up", BreakageKind::SetUp),
                    ("silent", BreakageKind::Silent),
                    ("repeats", BreakageKind::Repeats),
                    ("hung", BreakageKind::Hung),
                    ("crash", BreakageKind::Broke),
                ]);
                self.recorder.trace.breakage =
                    Some(Breakage { kind: kinds[first], what: text, help: String::new() });
            }
            "connect" => {
                self.store.connect(number);
                self.record(Event::Connected);
            }
            "disconnect" => self.record(Event::Disconnected),
            "cancel" => self.record(Event::Cancelled),
            "end" => self.record(Event::TurnEnded(Ok(if all.is_empty() {
                "end_turn".to_owned()
            } else {
                text
            }))),
            "fail" => self.record(Event::TurnEnded(Err(text))),
            "rejected" => {
                let request = self.recorder.keep_body("{}");
                self.record(Event::Rejected(Box::new(Rejection {
                    rule: "a/rule".to_owned(),
                    message: text,
                    request,
                })));
            }
            "probed" if all.is_empty() => self.record(Event::Probed(ProbeAnswer::MethodNotFound)),
            "probed" => self.record(Event::Probed(ProbeAnswer::Other(text))),
            "expire" => {
                let (sequel, awaited): (Sequel, Awaited) = (
                    serde_json::from_value(first.into()).unwrap(),
                    serde_json::from_str(rest).unwrap(),
                );
                self.record(Event::Expired(Expiry { awaited, sequel }));
            }
            _ => panic!("there is no act `{act}`"),
        }
    }

    fn record(&mut self, event: Event) {
        self.recorder.record(event);
    }

    fn prompt(&mut self) {
        let turn = self.recorder.turn;
        let text = self.play.user.get(turn).map_or("Hi.".to_owned(), |turn| turn.say.clone());
        let attached = self.play.user.get(turn).map(|turn| media_of(&turn.attachments));
        self.recorder.record_prompt(turn + 1, &text, attached.unwrap_or_default());
        self.player.begin_turn(self.recorder.session);
        self.request(0)
            .messages
            .push(Message { speaker: Speaker::User, parts: vec![Part::Text(text)] });
    }

    fn request(&mut self, conversation: usize) -> &mut Request {
        let known = &self.player.conversations()[conversation];
        self.requests.entry(conversation).or_insert_with(|| match known.asked_at {
            None => Request {
                tools: tools(self.play.tool_names().map(String::as_str).chain(["ask_reader"])),
                ..Request::default()
            },
            Some(_) => Request {
                tools: tools(["notes_search", "tasks_list"].into_iter()),
                messages: vec![Message {
                    speaker: Speaker::User,
                    parts: vec![Part::Text(known.question.clone())],
                }],
                ..Request::default()
            },
        })
    }

    /// `how` may be `bare` for no tools, `stdio` for no headers, `plain` for no stream or
    /// thinking, or `lost` to leave the reply out of the history.
    fn ask(&mut self, conversation: usize, how: &str) {
        let mut request = self.request(conversation).clone();
        request.tools.retain(|_| how != "bare");
        let answer = self.player.answer(&request, &Measure::of(&request));
        let (reply, asked) = (answer.reply.clone(), self.recorder.now);
        let role = &self.play.roles[&self.player.conversations()[conversation].role];
        let delay = answer.route.position().and_then(|at| role.steps.get(at.step)?.delay);
        let answered = Time(asked + delay.map_or(Duration::ZERO, |delay| delay.least()));
        let body = serde_json::to_string(&request).unwrap();
        let kept = self.recorder.keep_request(Some(conversation), &request, &body);
        let is_plain = how == "plain";
        let delivery = Delivery {
            has_headers: how != "stdio",
            is_streamed: !is_plain,
            keeps_broken_arguments: !is_plain,
            has_thinking: !is_plain,
            ..Delivery::default()
        };
        let event = self.recorder.record_exchange(kept, answer, delivery, asked);
        if let Some(Event::Exchanged(exchange)) = self.recorder.event_mut(event) {
            exchange.answered = Some(answered);
        }
        self.recorder.trace.conversations = self.player.conversations().to_vec();
        if reply.failure.is_none() && !matches!(how, "bare" | "lost") {
            let parts =
                reply.thinking.into_iter().map(Part::Thinking).chain(reply.text.map(Part::Text));
            let parts = parts.chain(reply.calls.into_iter().map(Part::Call)).collect();
            self.request(conversation)
                .messages
                .push(Message { speaker: Speaker::Assistant, parts });
        }
    }

    fn run(&mut self, tool: String, args: Value, connection: usize) {
        let writes = self.play.world.tools[&tool].writes();
        let arrival =
            self.recorder.arrive(connection, tool, args.as_object().unwrap().clone(), writes);
        let (effect, scripted) =
            self.store.call(connection, &self.play.world, &arrival.tool, &arrival.args);
        let media = scripted.map(|result| media_of(&result.attachments)).unwrap_or_default();
        let answered = Some(Time(self.recorder.now));
        self.record(Event::Ran(Box::new(Execution {
            arrival,
            result: effect.result,
            media,
            change: effect.change,
            answered,
        })));
    }

    /// With no text, it gives what the tool or the helper answered.
    fn give(&mut self, call: usize, text: &str, is_error: bool) {
        let proposed = &self.recorder.trace.calls[call];
        let ran = self
            .recorder
            .trace
            .executions()
            .rfind(|run| run.arrival.call == Some(call))
            .map(|run| run.result.clone().unwrap_or_else(|error| error));
        let answered = proposed
            .call
            .helper
            .and_then(|helper| Some(self.recorder.trace.answer_of(helper)?.0.to_owned()));
        let text =
            if text.is_empty() { ran.or(answered).unwrap_or_default() } else { text.to_owned() };
        let result = Part::Result(ToolResult {
            media: Vec::new(),
            id: proposed.call.id.clone(),
            text,
            is_error,
        });
        self.request(proposed.position.conversation)
            .messages
            .push(Message { speaker: Speaker::User, parts: vec![result] });
    }

    /// Adds a part to the last message or, if `is_enclosed`, to the result that ends it. `what` is
    /// the name of an attachment, the URL of an image, or a type and some other data.
    fn show(&mut self, conversation: usize, what: &str, is_enclosed: bool) {
        let attached = self.play.attachments().find(|attachment| attachment.media.name == what);
        let media = match (attached, what.split_once(' ')) {
            (Some(attachment), _) => attachment.media.clone(),
            (None, Some((mime, data))) => Media::of_data(mime, "", data.as_bytes()),
            (None, None) => Media::referred_to(MediaKind::Image, "", what),
        };
        let parts = &mut self.request(conversation).messages.last_mut().unwrap().parts;
        match parts.last_mut() {
            Some(Part::Result(result)) if is_enclosed => result.media.push(media),
            _ => parts.push(Part::Media(media)),
        }
    }

    /// With no text, the user is shown the call's arguments. Text is the title, or else the updates.
    fn approve(&mut self, call: Option<usize>, verb: &str, shown: &str) {
        let updates = match call {
            _ if shown.starts_with('{') => shown.to_owned(),
            Some(call) if shown.is_empty() => {
                json!({"rawInput": self.recorder.trace.calls[call].call.args}).to_string()
            }
            _ => json!({"title": shown}).to_string(),
        };
        let (wanted, chosen) = match verb {
            "refuse" => (Answer::Reject, Answer::Reject),
            "never" => (Answer::RejectAlways, Answer::RejectAlways),
            "always" | "one-of-two-always" => (Answer::AllowAlways, Answer::AllowAlways),
            "only-always" => (Answer::Allow, Answer::AllowAlways),
            "only-once" => (Answer::AllowAlways, Answer::Allow),
            _ => (Answer::Allow, Answer::Allow),
        };
        let approval = Approval {
            call,
            title: if shown.is_empty() { "May I?" } else { shown }.into(),
            shown: updates,
            allowed: chosen.allows(),
            options: if verb == "one-of-two-always" { vec![chosen; 2] } else { Vec::new() },
            wanted: Some(wanted),
            chosen: Some(chosen),
            ..Approval::default()
        };
        let event = self.recorder.record_approval(self.recorder.session, approval);
        if verb == "await" {
            self.open_request = Some(event);
        } else {
            self.recorder.record_answer(event);
        }
    }
}

fn tools<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Tool> {
    names.map(|name| Tool { name: name.to_owned(), ..Tool::default() }).collect()
}

fn media_of(attachments: &[Attachment]) -> Vec<Media> {
    attachments.iter().map(|attachment| attachment.media.clone()).collect()
}
