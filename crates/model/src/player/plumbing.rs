//! The calls that an agent's way of using helpers needs and a script does not mention.

use serde_json::{Value, json};

use super::compose::Composed;
use super::spelling::offered_as;
use super::{Player, Position};
use tableread_base::chat::Request;
use tableread_script::manifest::ToolCall;
use tableread_script::template::render_value;

impl Player {
    pub(super) fn waits(&self, position: Position, request: &Request) -> Vec<Value> {
        self.manifest
            .helper
            .wait
            .iter()
            .flat_map(|wait| self.for_each_spawned(wait, position, request))
            .collect()
    }

    /// The arguments of one call for each helper that the step spawned.
    fn for_each_spawned(
        &self,
        call: &ToolCall,
        position: Position,
        request: &Request,
    ) -> Vec<Value> {
        let step = &self.role(position.conversation).steps[position.step];
        let spawned = (step.calls().count()..).take(step.askings().count());
        let calls = spawned.filter_map(|index| {
            let id = Position { waiting: false, ..position }.call_id(index);
            let text = &request
                .results()
                .rfind(|result| result.id.contains(&id) && !result.is_error)?
                .text;
            let result = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.as_str()));
            // A spawn that was refused has no handle in its result.
            render_value(call.args.as_ref().unwrap_or(&json!({})), &json!({"result": result})).ok()
        });
        calls.collect()
    }

    pub(super) fn add_waits(&self, composed: &mut Composed, position: Position, request: &Request) {
        for call @ ToolCall { tool, .. } in
            self.manifest.helper.wait.iter().chain(&self.manifest.helper.close)
        {
            for args in self.for_each_spawned(call, position, request) {
                composed
                    .propose(tool, offered_as(request, tool).unwrap_or(tool), args, request)
                    .is_plumbing = true;
            }
        }
    }

    /// Turns a helper's answer into a call of the finishing tool, if the request offers one.
    pub(super) fn add_finish(
        &self,
        composed: &mut Composed,
        request: &Request,
    ) -> Result<(), String> {
        let Some(finish) = &self.manifest.helper.finish else { return Ok(()) };
        if let Some((spelled, answer)) =
            offered_as(request, &finish.tool).zip(composed.final_text.as_ref())
        {
            let args = render_value(&json!(finish.args), &json!({"answer": answer}))?;
            composed.reply.text = None;
            composed.propose(&finish.tool, spelled, args, request).is_plumbing = true;
        }
        Ok(())
    }
}
