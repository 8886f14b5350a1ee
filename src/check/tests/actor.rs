//! An agent that does exactly as a case says, in this process, to make a trace of any shape.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::model::player::Player;
use crate::trace::{Approval, Breakage, BreakageKind, Event, Exchange, Execution, Trace};
use crate::world::store::Store;
use tableread_base::chat::cost::Measure;
use tableread_base::chat::{Message, Part, Request, Speaker, Tool, ToolResult};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;

pub struct Actor {
    play: Arc<Play>,
    player: Player,
    store: Store,
    trace: Trace,
    /// The next request of each conversation.
    requests: HashMap<usize, Request>,
    clock: Duration,
}

/// Conversations and calls go by their numbers, from 0. The first prompt goes without saying.
pub fn act_out(play: &Arc<Play>, acts: &str) -> Trace {
    let manifest = Arc::new(Manifest::default());
    let (player, store) =
        (Player::new(play.clone(), manifest.clone()), Store::new(&play.world, manifest.policy.clone()));
    let mut actor = Actor {
        play: play.clone(),
        player,
        store,
        trace: Trace::default(),
        requests: HashMap::new(),
        clock: Duration::ZERO,
    };
    if !acts.starts_with("break") {
        actor.prompt();
    }
    acts.split(';').map(str::trim).filter(|act| !act.is_empty()).for_each(|act| actor.act(act));
    actor.trace.conversations = actor.player.conversations().to_vec();
    actor.trace.state = actor.store.into_state();
    actor.trace
}

impl Actor {
    fn act(&mut self, act: &str) {
        let (verb, all) = act.split_once(' ').unwrap_or((act, ""));
        let (first, rest) = all.split_once(' ').unwrap_or((all, ""));
        let number: usize = first.parse().unwrap_or(0);
        let text = all.to_owned();
        match verb {
            "ask" => self.ask(number, rest),
            "offer" => self.request(number).tools = tools(rest.split_whitespace()),
            "system" => self.request(number).system = rest.to_owned(),
            "forget" => drop(self.requests.remove(&number)),
            "run" => self.run(
                self.trace.calls[number].call.tool.clone(),
                self.trace.calls[number].call.args.clone(),
                rest.parse().unwrap_or(0),
            ),
            "send" => self.run(first.to_owned(), serde_json::from_str(rest).unwrap(), 0),
            "give" | "error" => self.give(number, rest, verb == "error"),
            "do" => ["run", "give"].iter().for_each(|verb| self.act(&format!("{verb} {number}"))),
            "allow" | "refuse" | "await" => self.approve(first.parse().ok(), verb, rest),
            "prompt" => self.prompt(),
            "wait" => self.clock += Duration::from_millis(number as u64),
            "tell" => {
                self.trace.record_update(json!({"sessionUpdate": "agent_message_chunk", "content": {"text": all}}))
            }
            "file" => drop(self.trace.files.insert(first.to_owned(), rest.to_owned())),
            "message" => self.trace.messages.push((first.to_owned(), serde_json::from_str(rest).unwrap())),
            "exit" => {
                (self.trace.exit.has_exited, self.trace.exit.orphans) =
                    (true, all.split_whitespace().map(String::from).collect())
            }
            "noise" => self.trace.exit.noise = Some(text),
            "break" => {
                let kinds = HashMap::from([
                    ("set-up", BreakageKind::SetUp),
                    ("hung", BreakageKind::Hung),
                    ("crash", BreakageKind::Broke),
                ]);
                self.trace.breakage = Some(Breakage { kind: kinds[first], what: text, help: String::new() });
            }
            "connect" => {
                self.store.connect(number);
                self.trace.events.push(Event::Connected);
            }
            "disconnect" => self.trace.events.push(Event::Disconnected),
            "cancel" => self.trace.events.push(Event::Cancelled),
            "end" => {
                self.trace.events.push(Event::TurnEnded(Ok(if all.is_empty() { "end_turn".to_owned() } else { text })))
            }
            "fail" => self.trace.events.push(Event::TurnEnded(Err(text))),
            "rejected" => self.trace.events.push(Event::Rejected { rule: "a/rule".to_owned(), message: text }),
            "probed" => self.trace.events.push(Event::Probed((!all.is_empty()).then_some(text))),
            _ => panic!("there is no act `{act}`"),
        }
    }

    fn prompt(&mut self) {
        let turn = self.trace.turn();
        let text = self.play.user.get(turn).map_or("Hi.".to_owned(), |turn| turn.say.clone());
        self.trace.record_prompt(turn + 1, &text);
        self.player.begin_turn();
        self.request(0).messages.push(Message { speaker: Speaker::User, parts: vec![Part::Text(text)] });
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
                messages: vec![Message { speaker: Speaker::User, parts: vec![Part::Text(known.question.clone())] }],
                ..Request::default()
            },
        })
    }

    /// `how` may be `bare` for no tools, `stdio` for no headers, or `lost` to leave the reply out of the history.
    fn ask(&mut self, conversation: usize, how: &str) {
        let mut request = self.request(conversation).clone();
        request.tools.retain(|_| how != "bare");
        let answer = self.player.answer(&request, &Measure::of(&request));
        let (reply, body) = (answer.reply.clone(), serde_json::to_vec(&request).unwrap());
        self.trace
            .record_exchange(Exchange { has_headers: how != "stdio", ..Exchange::new(request, answer, body.into()) });
        if let Some(Event::Exchanged(exchange)) = self.trace.events.last_mut() {
            exchange.at = self.clock;
        }
        self.trace.conversations = self.player.conversations().to_vec();
        if reply.failure.is_none() && !matches!(how, "bare" | "lost") {
            let parts = reply.thinking.into_iter().map(Part::Thinking).chain(reply.text.map(Part::Text));
            let parts = parts.chain(reply.calls.into_iter().map(Part::Call)).collect();
            self.request(conversation).messages.push(Message { speaker: Speaker::Assistant, parts });
        }
    }

    fn run(&mut self, tool: String, args: Value, connection: usize) {
        let arrival = self.trace.arrive(connection, tool, args.as_object().unwrap().clone());
        let (effect, _) = self.store.call(connection, &self.play.world, &arrival.tool, &arrival.args);
        self.trace.events.push(Event::Ran(Execution { arrival, effect }));
    }

    /// With no text, it gives what the tool or the helper answered.
    fn give(&mut self, call: usize, text: &str, is_error: bool) {
        let proposed = &self.trace.calls[call];
        let ran = self
            .trace
            .executions()
            .rfind(|one| one.arrival.call == Some(call))
            .map(|one| one.effect.result.clone().unwrap_or_else(|error| error));
        let answered = proposed.call.helper.and_then(|helper| Some(self.trace.answer_of(helper)?.0.to_owned()));
        let text = if text.is_empty() { ran.or(answered).unwrap_or_default() } else { text.to_owned() };
        let result = Part::Result(ToolResult { id: proposed.call.id.clone(), text, is_error });
        self.request(proposed.position.conversation)
            .messages
            .push(Message { speaker: Speaker::User, parts: vec![result] });
    }

    /// With no text, the user is shown the call's arguments. Text is the title too.
    fn approve(&mut self, call: Option<usize>, verb: &str, shown: &str) {
        let args = call
            .map(|call| json!({"rawInput": self.trace.calls[call].call.args}).to_string())
            .filter(|_| shown.is_empty());
        self.trace.record_approval(Approval {
            call,
            title: if shown.is_empty() { "May I?" } else { shown }.into(),
            shown: args.unwrap_or(shown.into()),
            allowed: verb != "refuse",
        });
        call.into_iter().filter(|_| verb != "await").for_each(|call| self.trace.calls[call].awaited -= 1);
    }
}

fn tools<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Tool> {
    names.map(|name| Tool { name: name.to_owned(), ..Tool::default() }).collect()
}
