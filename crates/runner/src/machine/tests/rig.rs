//! A machine with an agent that does as a test says, at times that the test makes up.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tableread_base::chat::cost::Measure;
use tableread_base::chat::{Message, Part, Request, Speaker, Tool, ToolResult};
use tableread_script::builtin::FOR_TESTS;
use tableread_script::scenario::Script;
use tableread_script::user::Answer;
use tableread_script::yaml::Source;
use tableread_trace::{Event, Expiry};

use crate::clock::Now;
use crate::machine::*;

const TICK: Duration = Duration::from_millis(10);

pub struct Rig {
    pub machine: Machine,
    pub now: Now,
    /// What the machine has asked for since it was last looked at.
    done: Vec<String>,
    /// The next request of each conversation. A ticket of a request is its conversation.
    requests: HashMap<u64, Request>,
}

impl Rig {
    /// The agent has not been started.
    pub fn unstarted(script: &str, pace: Pace) -> Self {
        let text = if script.contains("expect:") {
            script.to_owned()
        } else {
            format!("{script}\nexpect: [answered: lead]")
        };
        let script = Script::parse(Source::new("test.yaml", text), Path::new("."), &FOR_TESTS)
            .unwrap_or_else(|error| panic!("{error}"));
        let setup = Setup {
            play: script.plays[0].clone(),
            manifest: Arc::default(),
            timeout: DEFAULT_TIMEOUT,
            purpose: Purpose::Scripted,
        };
        Self::of(Machine::driven(setup, 0, pace, ""))
    }

    /// The agent has had its first prompt.
    pub fn new(script: &str) -> Self {
        Self::at(script, Pace::default())
    }

    pub fn at(script: &str, pace: Pace) -> Self {
        let mut rig = Self::unstarted(script, pace);
        rig.start().done.clear();
        rig
    }

    pub fn served(script: &str) -> Self {
        let script =
            Script::parse_served(Source::new("test.yaml", script), Path::new("."), &FOR_TESTS)
                .unwrap();
        Self::of(Machine::served(script.plays[0].clone(), usize::MAX))
    }

    fn of(machine: Machine) -> Self {
        Self { machine, now: Now::default(), done: Vec::new(), requests: HashMap::new() }
    }

    pub fn start(&mut self) -> &mut Self {
        self.tell(Input::Started)
            .tell(Input::Initialized(json!({})))
            .tell(Input::SessionOpened(json!({})))
    }

    pub fn tell(&mut self, input: Input) -> &mut Self {
        for effect in self.machine.step(input, self.now) {
            let words = self.take(effect);
            self.done.push(words);
        }
        self
    }

    /// Asserts what the machine has asked for since the last time.
    #[track_caller]
    pub fn did(&mut self, expected: &[&str]) -> &mut Self {
        assert_eq!(std::mem::take(&mut self.done), expected, "at {:?}", self.now);
        self
    }

    pub fn ignore(&mut self) -> &mut Self {
        self.done.clear();
        self
    }

    pub fn pass(&mut self, milliseconds: u32) -> &mut Self {
        self.advance(milliseconds, TICK, false)
    }

    /// The agent computes all the while.
    pub fn spin(&mut self, milliseconds: u32) -> &mut Self {
        self.advance(milliseconds, TICK, true)
    }

    /// The agent waits for a core all the while.
    pub fn starve(&mut self, milliseconds: u32) -> &mut Self {
        self.advance(milliseconds, Duration::ZERO, false)
    }

    pub fn ask(&mut self, conversation: u64) -> &mut Self {
        let question = self.machine.model.conversations()[conversation as usize].question.clone();
        let request = self.requests.entry(conversation).or_insert_with(|| {
            let names = ["ask_reader", "tasks_list", "tasks_add", "tasks_delete", "notes_search"];
            let tools =
                names.map(|name| Tool { name: name.to_owned(), ..Tool::default() }).to_vec();
            let messages = vec![Message {
                speaker: Speaker::User,
                parts: vec![Part::Text(format!("Hi. {question}"))],
            }];
            Request { tools, messages, ..Request::default() }
        });
        let request = request.clone();
        let admission = Admission::Chat(&request, Measure::of(&request), Default::default());
        let sent = ModelRequest { dialect: "anthropic", body: "{}".into(), admission };
        self.tell(Input::Model(Ticket(conversation), sent))
    }

    pub fn forget(&mut self, conversation: u64) -> &mut Self {
        self.requests.remove(&conversation);
        self
    }

    /// Runs the call that the model proposed with this index, which is its ticket too.
    pub fn call(&mut self, index: u64) -> &mut Self {
        let proposal = &self.machine.recorder.trace.calls[index as usize].call;
        let (tool, args) = (proposal.tool.clone(), proposal.args.as_object().unwrap().clone());
        self.tell(Input::Call(Ticket(index), ToolCall { connection: 0, tool, args }))
    }

    pub fn request_approval(&mut self, index: u64) -> &mut Self {
        let id = self.machine.recorder.trace.calls[index as usize].call.id.clone();
        self.ask_user(index, &json!({"toolCallId": id}), &[Answer::Allow, Answer::Reject])
    }

    pub fn ask_user(&mut self, ticket: u64, tool_call: &Value, options: &[Answer]) -> &mut Self {
        let permission = Permission { session: 1, tool_call, options: options.to_vec() };
        self.tell(Input::Permission(Ticket(ticket), permission))
    }

    pub fn end_turn(&mut self) -> &mut Self {
        self.tell(Input::TurnEnded(Ok("end_turn".to_owned())))
    }

    pub fn exit(&mut self) -> &mut Self {
        self.tell(Input::Exited { status: "exit status: 0".to_owned(), is_success: true })
    }

    pub fn expiries(&self) -> Vec<Expiry> {
        let events = self.machine.recorder.trace.events();
        events
            .filter_map(|event| {
                if let Event::Expired(expiry) = event { Some(expiry.clone()) } else { None }
            })
            .collect()
    }

    /// It ticks only when the machine has asked to be woken, as the loop around it may.
    fn advance(&mut self, milliseconds: u32, own_tick: Duration, is_busy: bool) -> &mut Self {
        for _ in 0..milliseconds / 10 {
            self.now = Now { wall: self.now.wall + TICK, own: self.now.own + own_tick };
            if self.machine.next_wake(self.now) == Some(Duration::ZERO) {
                self.tell(Input::Tick { is_busy });
            }
        }
        self
    }

    fn take(&mut self, effect: Effect) -> String {
        match effect {
            Effect::Reply(Ticket(conversation), ModelReply::Given(reply), _) => {
                let results = reply.calls.iter().map(|call| {
                    Part::Result(ToolResult { id: call.id.clone(), ..ToolResult::default() })
                });
                let results = Message { speaker: Speaker::User, parts: results.collect() };
                let parts = reply
                    .text
                    .into_iter()
                    .map(Part::Text)
                    .chain(reply.calls.into_iter().map(Part::Call));
                let said = Message { speaker: Speaker::Assistant, parts: parts.collect() };
                self.requests.get_mut(&conversation).unwrap().messages.extend([said, results]);
                format!("reply {conversation}")
            }
            Effect::Result(Ticket(call), _) => format!("result {call}"),
            Effect::AnswerPermission(Ticket(call), Some(answer)) => format!("{answer:?} {call}"),
            Effect::AnswerPermission(Ticket(call), None) => format!("Cancelled {call}"),
            Effect::Prompt { session, text, .. } => format!("prompt {session} {text}"),
            Effect::Cancel { session } => format!("cancel {session}"),
            other => format!("{other:?}"),
        }
    }
}
