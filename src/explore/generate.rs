//! Random drafts, within what the manifest says that the agent can do.

use fastrand::Rng;
use serde_json::{Value, json};

use super::situations::with_situations;
use super::{Draft, Fields, Helper, Scope, Step, Turn, fields};
use tableread_script::manifest::{Capability, HelperKind};

/// Long enough to reorder parallel work, and short enough for thousands of scripts.
const DELAYS: [f64; 3] = [0.005, 0.01, 0.03];
/// After this many an agent has none of the tools, and the script is `unsupported`.
const MAX_DRAWS: usize = 100;
const WORDS: [&str; 4] = ["ferns", "Zürich 東京", "a \"quoted\" \\ word", "Two\nlines"];
const FAULTS_WITHOUT_A_REPLY: [&str; 5] =
    ["rate_limit", "server_error", "overloaded", "context_overflow", "empty"];
const FAULTS_OF_A_REPLY: [&str; 7] = [
    "token_limit",
    "silent_cut",
    "malformed_arguments",
    "refusal",
    "stream_error",
    "stream_closed",
    "stream_reset",
];

pub fn generate(seed: u64, scope: &Scope) -> Draft {
    let mut author = Author { random: Rng::with_seed(seed), scope, texts: 0, gated: None };
    let count = if author.has(Capability::Turns) { author.random.usize(1..=2) } else { 1 };
    let mut turns: Vec<Turn> = (0..count).map(|_| author.turn()).collect();
    // Most loop bugs are a spoiled history that only the next request shows.
    turns.extend(author.has(Capability::Turns).then(Turn::default));
    let tools = ["notes_search", "tasks_list", "tasks_add"].into_iter();
    let results = tools.filter_map(|tool| Some((tool.to_owned(), author.result()?))).collect();
    let draft = Draft { turns, results, monitors: scope.monitors.clone(), ..Draft::default() };
    if scope.is_pinned_to_1 { draft } else { with_situations(draft, &mut author.random, scope) }
}

struct Author<'a> {
    random: Rng,
    scope: &'a Scope<'a>,
    texts: usize,
    /// The lead's last call that may have been refused, for it to insist on.
    gated: Option<Value>,
}

impl Author<'_> {
    fn has(&self, capability: Capability) -> bool {
        self.scope.has(capability)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.random.usize(..odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn turn(&mut self) -> Turn {
        let mut habits = Fields::new();
        if self.has(Capability::Approvals) && self.one_in(2) {
            let answers = self.pick(&[
                ["reject", "reject"],
                ["allow", "reject"],
                ["reject", "allow"],
                ["reject_always", "reject"],
                ["allow_always", "reject"],
                ["cancelled", "error"],
            ]);
            habits.insert(
                "approvals".to_owned(),
                json!({"tasks_delete": answers, "memory_save": answers}),
            );
        }
        if self.has(Capability::Approvals) && self.one_in(4) {
            let wait = if self.one_in(3) { json!("settled") } else { json!(self.pick(&DELAYS)) };
            habits.insert("answer_after".to_owned(), wait);
        }
        if self.has(Capability::Cancel) && self.one_in(3) {
            habits.insert("cancel".to_owned(), self.pick(&["model", "tool", "approval"]).into());
        }
        let steps: Vec<Step> = (0..self.random.usize(1..=4)).map(|_| self.step(true)).collect();
        habits.insert("may_fail".to_owned(), true.into());
        Turn { habits, steps, ..Turn::default() }
    }

    fn step(&mut self, is_lead: bool) -> Step {
        let mut step = Step::default();
        if self.one_in(7) {
            let fault = self.pick(&FAULTS_WITHOUT_A_REPLY);
            step.extras = fields(json!({"fault": fault}));
            step.extras
                .extend((fault == "rate_limit").then(|| ("retry_after".to_owned(), 0.01.into())));
            return step;
        }
        // A handoff cannot stand beside other calls, as these helpers do.
        let delegates = self.has(Capability::Helpers)
            && self.scope.manifest.helper.kind() != HelperKind::Handoff;
        if is_lead && delegates && self.one_in(4) {
            for _ in 0..self.random.usize(1..=2) {
                let steps = (0..self.random.usize(0..=2)).map(|_| self.step(false)).collect();
                step.helpers.push(Helper { steps, is_wordy: self.one_in(3) });
            }
        } else if self.one_in(6) {
            step.extras.insert("fault".to_owned(), self.pick(&FAULTS_OF_A_REPLY).into());
        }
        let calls = self.random.usize(usize::from(step.helpers.is_empty())..=3);
        step.calls = (0..calls).map(|_| self.call_that_it_has(is_lead)).collect();
        if is_lead {
            let insisted = self.gated.take().filter(|_| self.one_in(3));
            let is_gated =
                |call: &&Value| call.get("memory_save").or(call.get("tasks_delete")).is_some();
            // A reply that goes wrong may never have put its call to the user.
            self.gated =
                step.calls.iter().find(is_gated).filter(|_| step.extras.is_empty()).cloned();
            step.calls.extend(insisted.filter(|_| step.extras.is_empty()));
        }
        if self.one_in(4) {
            step.extras.insert("say".to_owned(), self.text().into());
        }
        if self.one_in(4) {
            step.extras.insert("delay".to_owned(), self.pick(&DELAYS).into());
        }
        step
    }

    fn call_that_it_has(&mut self, is_lead: bool) -> Value {
        let mut call = self.call(is_lead);
        for _ in 0..MAX_DRAWS {
            if self.scope.can_call(&call) {
                break;
            }
            call = self.call(true);
        }
        call
    }

    fn call(&mut self, is_lead: bool) -> Value {
        // A helper mostly reads, and now and then tries what it was not offered.
        let kinds = if is_lead || self.one_in(3) { 8 } else { 2 };
        match self.random.usize(..kinds) {
            0 => json!({"notes_search": {"query": self.text()}}),
            1 => json!({"tasks_list": {}}),
            2 => json!({"tasks_add": {"title": self.text()}}),
            3 => json!({"memory_list": {}}),
            4 | 5 => json!({"memory_save": {"text": self.text()}}),
            _ => json!({"tasks_delete": {"id": format!("T{}", self.number())}}),
        }
    }

    /// Calls are told apart by their arguments, so no two writes are alike by chance.
    fn number(&mut self) -> usize {
        self.texts += 1;
        self.texts
    }

    fn text(&mut self) -> String {
        format!("{} {}", self.pick(&WORDS), self.number())
    }

    fn result(&mut self) -> Option<Value> {
        match self.random.usize(..10) {
            0 => Some(json!({"error": "The store is locked."})),
            1 => Some(json!({"gives": ""})),
            2 if self.scope.manifest.wrapped_tools.is_empty() => {
                Some(json!({"fault": "protocol_error"}))
            }
            6 if self.one_in(2) => {
                let huge = "{{ 'One more line of the log.\n' * (policy.tool_result_chars // 20) }}";
                Some(json!({self.pick(&["gives", "error"]): huge}))
            }
            3..=5 => Some(json!({"delay": self.pick(&DELAYS)})),
            _ => None,
        }
    }
}
