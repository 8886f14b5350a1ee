//! The calls that an agent's design needs and a script does not mention.

use serde_json::{Value, json};

use super::compose::Composed;
use super::spelling::{names_in, offered_as, spells};
use super::{LEAD, Player, Position};
use tableread_base::chat::Request;
use tableread_script::manifest::{HelperKind, Manifest, ToolCall};
use tableread_script::template::render_value;

/// What the lead says to end its turn while a helper works in the background.
const IDLE_TEXT: &str = "I have handed that on, and will go on when the answer comes.";
const NO_ANSWER: &str = "There is no answer.";

/// Whether a tool gives the answer of the lead or of a helper.
pub fn is_finish(manifest: &Manifest, tool: &str) -> bool {
    manifest.finish.iter().chain(&manifest.helper.finish).any(|finish| spells(tool, &finish.tool))
}

impl Player {
    /// Whether a step that delegates has a second half.
    pub(super) fn spawns(&self) -> bool {
        let helper = &self.manifest.helper;
        helper.wait.is_some() || helper.kind() == HelperKind::Background
    }

    /// Whether the second half of a delegation has anything to do.
    pub(super) fn must_wait(&self, position: Position, request: &Request) -> bool {
        let helper = &self.manifest.helper;
        let can_wait = match &helper.wait {
            Some(wait) => !self.calls_for_spawned(wait, position, request).is_empty(),
            None => position.conversation == LEAD && !self.handles(position, request).is_empty(),
        };
        // A wait for a message that is there already would last until its timeout.
        can_wait
            && (helper.kind() != HelperKind::Background || self.lacks_an_answer(position, request))
    }

    /// Whether a helper of this step is still at work, or has answered to no effect.
    fn lacks_an_answer(&self, position: Position, request: &Request) -> bool {
        let asked_at = Some(Position { waiting: false, ..position });
        let mut helpers = self.conversations().iter().enumerate();
        helpers.any(|(index, helper)| {
            helper.asked_at == asked_at && !self.is_answer_in(index, request)
        })
    }

    /// The result of each spawn that was not refused, parsed if it is JSON.
    fn handles(&self, position: Position, request: &Request) -> Vec<Value> {
        let step = &self.role(position.conversation).steps[position.step];
        let spawned = (step.calls().count()..).take(step.askings().count());
        let handles = spawned.filter_map(|index| {
            let id = Position { waiting: false, ..position }.call_id(index);
            let given =
                request.results().rfind(|result| result.id.contains(&id) && !result.is_error);
            let text = &given?.text;
            Some(serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.as_str())))
        });
        handles.collect()
    }

    /// The arguments of one call for each helper that the step spawned, or of one wait for all.
    fn calls_for_spawned(
        &self,
        call: &ToolCall,
        position: Position,
        request: &Request,
    ) -> Vec<Value> {
        let (handles, helper) = (self.handles(position, request), &self.manifest.helper);
        let is_wait = helper.wait.as_ref().is_some_and(|wait| std::ptr::eq(wait, call));
        let variables: Vec<Value> = if is_wait && helper.waits_for_all() && !handles.is_empty() {
            vec![json!({"results": handles})]
        } else {
            handles.iter().map(|result| json!({"result": result, "results": handles})).collect()
        };
        let shape = call.args.clone().unwrap_or(json!({}));
        // A spawn that was refused has no handle in its result.
        variables.iter().filter_map(|variables| render_value(&shape, variables).ok()).collect()
    }

    pub(super) fn add_waits(&self, composed: &mut Composed, position: Position, request: &Request) {
        let helper = &self.manifest.helper;
        if helper.wait.is_none() {
            composed.reply.text = Some(IDLE_TEXT.to_owned());
        }
        for call @ ToolCall { tool, .. } in helper.wait.iter().chain(&helper.close) {
            for args in self.calls_for_spawned(call, position, request) {
                composed
                    .propose(tool, offered_as(request, tool).unwrap_or(tool), args, request)
                    .is_plumbing = true;
            }
        }
    }

    /// The finishing tool of a conversation's role, and the request's name for it.
    pub(super) fn finish_in<'a>(
        &'a self,
        conversation: usize,
        request: &'a Request,
    ) -> Option<(&'a ToolCall, &'a str)> {
        let of_helpers =
            self.manifest.helper.finish.iter().filter(|_| conversation >= self.ledger.roots);
        let mut calls = of_helpers.chain(&self.manifest.finish);
        calls.find_map(|finish| Some((finish, offered_as(request, &finish.tool)?)))
    }

    /// Turns an answer into a call of the finishing tool, if the request offers one.
    pub(super) fn add_finish(
        &self,
        composed: &mut Composed,
        conversation: usize,
        request: &Request,
    ) -> Result<(), String> {
        if let Some(((finish, spelled), answer)) =
            self.finish_in(conversation, request).zip(composed.final_text.as_ref())
        {
            let args = render_value(&json!(finish.args), &json!({"answer": answer}))?;
            // A reply that quotes a call is a trap only as text.
            let quotes_a_call =
                self.play.tool_names().any(|tool| answer.contains(self.aliases.of(tool)));
            composed.reply.text.take_if(|_| !quotes_a_call);
            composed.propose(&finish.tool, spelled, args, request).is_plumbing = true;
        }
        Ok(())
    }

    /// The reply to an agent in front of the lead. It hands the prompt on, and the answer back.
    pub(super) fn route(&self, request: &Request) -> Option<Composed> {
        let router = self.manifest.router.as_ref()?;
        let spelled = offered_as(request, &router.tool)?;
        if let Some(words) = &self.lead_words {
            let words = if words.trim().is_empty() { NO_ANSWER } else { words };
            return Some(Composed::plain("route", words.to_owned()));
        }
        let prompt = self.play.turn(self.turn).map(|turn| &turn.say);
        let shape = router.args.clone().unwrap_or(json!({}));
        let args = render_value(&shape, &json!({"prompt": prompt})).unwrap_or(shape);
        Some(Composed::aside(format!("route_{}", self.prompts), spelled, args))
    }

    /// A conversation's first request gets the call that shows which tools its code can reach.
    /// The next one brings them.
    pub(super) fn search_tools(
        &mut self,
        conversation: usize,
        request: &Request,
    ) -> Option<Composed> {
        let code = self.manifest.code_tool.as_ref()?;
        let (search, pattern) = code.search.as_ref().zip(code.lists.as_ref())?;
        let spelled = offered_as(request, &search.tool)?;
        if self.found_in_code.contains_key(&(self.session, conversation)) {
            return None;
        }
        let key = format!("search_{}_{conversation}_tools", self.session);
        let Some(result) = request.results().rfind(|result| result.id.contains(&key)) else {
            return Some(Composed::aside(key, spelled, search.args.clone().unwrap_or(json!({}))));
        };
        let names = names_in(pattern, &result.text).map(str::to_owned).collect();
        self.found_in_code.insert((self.session, conversation), names);
        None
    }
}
