//! An agent that takes one prompt, prints its answer and exits.

use std::collections::VecDeque;
use std::io;

use serde_json::json;
use tableread_os::Exit;

use super::FromAgent;
use super::pipes::{Input, LINE_LIMIT, Line, Lines};
use super::process::{Launch, Life, Process};

pub struct OneShotAgent {
    pub(crate) process: Process,
    /// Open only until the prompt is sent, and only if the launch does not carry it.
    stdin: Option<Input>,
    stdout: Lines,
    answer: Vec<u8>,
    reading: bool,
    life: Life,
    /// What an agent that speaks ACP would have sent by now.
    implied: VecDeque<FromAgent>,
}

impl OneShotAgent {
    pub async fn start(launch: &Launch, reads_stdin: bool) -> io::Result<Self> {
        let (process, stdin, stdout) = Process::start(launch).await?;
        Ok(Self {
            process,
            stdin: reads_stdin.then(|| Input::new(stdin)),
            stdout: Lines::new(stdout),
            answer: Vec::new(),
            reading: true,
            life: Life::Running,
            implied: VecDeque::new(),
        })
    }

    pub fn prompt(&mut self, text: &str) {
        if let Some(stdin) = self.stdin.take() {
            stdin.send(text.to_owned());
        }
    }

    /// Cancel-safe; after `Gone` it stays pending.
    pub async fn next(&mut self) -> FromAgent {
        loop {
            if let Some(event) = self.implied.pop_front() {
                return event;
            }
            // A flood must not starve the caller's deadline.
            tokio::task::coop::consume_budget().await;
            tokio::select! {
                line = self.stdout.next(), if self.reading => match line {
                    None => self.reading = false,
                    Some(Line::Whole(bytes) | Line::Unfinished(bytes)) if self.answer.len() + bytes.len() <= LINE_LIMIT => {
                        self.answer.extend(bytes);
                    }
                    Some(_) => return FromAgent::Broke {
                        what: format!("the agent wrote an answer of more than {} MiB", LINE_LIMIT >> 20),
                        help: "look for a loop that does not end.".to_owned(),
                    },
                },
                exit = self.process.tree.exited(), if self.life == Life::Running => {
                    self.stdout.end_after_what_is_written();
                    self.life = Life::Exited(exit);
                }
                else => match self.life {
                    Life::Exited(exit) => {
                        self.life = Life::Survived;
                        self.conclude(exit);
                    }
                    _ => {
                        self.life.end_of(&self.process).await;
                        return FromAgent::Gone;
                    }
                },
            }
        }
    }

    fn conclude(&mut self, exit: Exit) {
        if !self.answer.is_empty() {
            let content = json!({"type": "text", "text": String::from_utf8_lossy(&self.answer)});
            let update = json!({"sessionUpdate": "agent_message_chunk", "content": content});
            self.implied.push_back(FromAgent::Update { session: 1, update });
        }
        self.implied.push_back(match exit.code {
            Some(0) => FromAgent::TurnEnded(Ok("end_turn".to_owned())),
            Some(_) => FromAgent::TurnEnded(Err(exit.to_string())),
            None => FromAgent::Broke {
                what: format!("the agent crashed ({exit})"),
                help: "print the answer and exit with 0.".to_owned(),
            },
        });
        self.implied.push_back(FromAgent::Exited(exit));
    }
}
