//! Makes the reply for a step.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::schemas::unnamed;
use super::spelling::{Offer, offered_as, script_name, spells};
use super::{Player, Position, Proposal};
use tableread_base::chat::{
    Call, Ending, Failure, Message, Part, Reply, Request, Speaker, ToolChoice,
};
use tableread_script::manifest::Helper;
use tableread_script::step::{Fault, Step};
use tableread_script::template::{render, render_value};

const DEFAULT_RETRY_AFTER: Duration = Duration::from_secs(1);

/// A reply, and its calls in the script's terms.
#[derive(Default)]
pub struct Composed {
    pub reply: Reply,
    pub proposals: Vec<Proposal>,
    /// What the role answers, if this reply ends its work.
    pub final_text: Option<String>,
    position: Position,
}

impl Composed {
    pub fn plain(key: &str, text: String) -> Self {
        Self {
            reply: Reply { key: key.to_owned(), text: Some(text), ..Reply::default() },
            ..Self::default()
        }
    }

    pub fn of(reply: Reply) -> Self {
        Self { reply, ..Self::default() }
    }

    /// A call that is no part of the script, and that no check sees.
    pub fn aside(key: String, tool: &str, args: Value) -> Self {
        let calls = vec![Call { id: format!("call_{key}"), name: tool.to_owned(), args }];
        Self { reply: Reply { key, calls, ..Reply::default() }, ..Self::default() }
    }

    pub(super) fn propose(
        &mut self,
        tool: &str,
        spelled: &str,
        args: Value,
        request: &Request,
    ) -> &mut Proposal {
        let index = self.proposals.len();
        let id = self.position.call_id(index);
        let offered = request.tools.iter().any(|tool| tool.name == spelled);
        self.reply.calls.push(Call {
            id: id.clone(),
            name: spelled.to_owned(),
            args: args.clone(),
        });
        self.proposals.push(Proposal {
            id,
            tool: tool.to_owned(),
            args,
            offered,
            ..Proposal::default()
        });
        &mut self.proposals[index]
    }
}

impl Player {
    pub(super) fn compose(
        &mut self,
        position: Position,
        request: &Request,
        offer: &Offer,
    ) -> Result<Composed, String> {
        let play = self.play.clone();
        let step =
            &play.roles[&self.conversations()[position.conversation].role].steps[position.step];
        let mut composed = Composed { position, ..Composed::default() };
        composed.reply.key = position.key();
        if position.waiting {
            self.add_waits(&mut composed, position, request);
            return Ok(composed);
        }
        let mut variables =
            if step.has_templates { self.variables(position, request, offer) } else { Value::Null };
        let fill =
            |text: &Option<String>| text.as_ref().map(|text| render(text, &variables)).transpose();
        composed.reply.thinking = fill(&step.think)?;
        composed.reply.text = fill(&step.say)?;
        for (tool, args) in step.calls() {
            let args = render_value(&Value::Object(args.clone()), &variables)?;
            self.add_call(&mut composed, (tool, args), step, (request, offer))?;
        }
        for (copy, role, question) in step.askings() {
            variables["copy"] = copy.into();
            let Helper { tool, args, .. } = &self.manifest.helper;
            let question = render(question, &variables)?;
            let helper = self.ledger.delegate(position, role, &question)?;
            let args =
                render_value(args, &json!({"question": question, "role": role, "number": helper}))?;
            let spelled = offered_as(request, tool).or(self.lead_offer.spelling_of_own(tool));
            composed.propose(tool, spelled.unwrap_or(tool), args, request).helper = Some(helper);
        }
        if let Some(output) = &step.output {
            self.add_output(&mut composed, render_value(output, &variables)?, request);
        }
        composed.reply.wire = step.wire.to_vec();
        composed.reply.usage.input = step.input_tokens.unwrap_or(0) as usize;
        inject(step, &mut composed);
        if composed.reply.is_final() || step.output.is_some() {
            composed.final_text = Some(composed.reply.text.clone().unwrap_or_default());
        }
        if step.fault.is_none()
            && (step.output.is_none() || position.conversation >= self.ledger.roots)
        {
            self.add_finish(&mut composed, position.conversation, request)?;
        }
        self.hold_to_schemas(step.fault, &composed.reply, request)?;
        Ok(composed)
    }

    fn variables(&self, position: Position, request: &Request, offer: &Offer) -> Value {
        let spelled =
            self.play.tool_names().map(|tool| (tool.clone(), self.spelling(tool, offer).into()));
        json!({
            "copy": 1,
            "cwd": self.cwd,
            "example_args": self.example_args(),
            "last_result": last_result(request),
            "policy": self.manifest.policy,
            "question": self.conversations()[position.conversation].question,
            "results": self.results_by_tool(request),
            "round": position.round + 1,
            "spelled": Map::from_iter(spelled),
        })
    }

    /// The latest result of each tool, parsed if it is JSON.
    fn results_by_tool(&self, request: &Request) -> Map<String, Value> {
        let (mut open, mut results) = (Vec::<&Call>::new(), Map::new());
        for part in request.parts() {
            match part {
                Part::Call(call) => open.push(call),
                Part::Result(result) if !open.is_empty() => {
                    let call =
                        open.remove(open.iter().position(|call| call.id == result.id).unwrap_or(0));
                    let value = serde_json::from_str(&result.text)
                        .unwrap_or_else(|_| result.text.as_str().into());
                    results
                        .insert(script_name(&call.name, self.play.tool_names()).to_owned(), value);
                }
                _ => {}
            }
        }
        results
    }

    /// Frameworks ask for structure by an output format, or by forcing a call of a tool made for it.
    fn add_output(&mut self, composed: &mut Composed, output: Value, request: &Request) {
        if let (None, ToolChoice::Required(names)) = (&request.output, &request.tool_choice) {
            let allowed =
                request.tools.iter().filter(|tool| names.is_empty() || names.contains(&tool.name));
            let best = allowed.min_by_key(|tool| {
                let misfits = self.schemas.validate(&tool.schema, &output).is_err()
                    || unnamed(&tool.schema, &output).is_some();
                let has_no_fields = tool.schema["properties"].as_object().is_none_or(Map::is_empty);
                (
                    self.play.tool_names().any(|name| spells(&tool.name, name)),
                    has_no_fields,
                    misfits,
                )
            });
            if let Some(tool) = best {
                composed.propose(&tool.name, &tool.name, output, request);
                return;
            }
        }
        composed.reply.text = Some(output.to_string());
    }

    fn hold_to_schemas(
        &mut self,
        fault: Option<Fault>,
        reply: &Reply,
        request: &Request,
    ) -> Result<(), String> {
        if fault.is_some() {
            return Ok(());
        }
        for call in &reply.calls {
            let Some(tool) = request.tools.iter().find(|tool| tool.name == call.name) else {
                continue;
            };
            let misfit = |cause: String| {
                format!("its arguments do not fit the schema offered for {}: {cause}", call.name)
            };
            self.schemas.validate(&tool.schema, &call.args).map_err(misfit)?;
            unnamed(&tool.schema, &call.args)
                .map_or(Ok(()), |name| Err(misfit(format!("it has no parameter `{name}`"))))?;
        }
        if let (Some(format), Some(text), []) =
            (&request.output, &reply.text, reply.calls.as_slice())
        {
            let output = serde_json::from_str(text)
                .map_err(|_| "the request asks for JSON, which an `output` step gives")?;
            self.schemas.validate(&format.schema, &output).map_err(|cause| {
                format!("its output does not fit the requested schema: {cause}")
            })?;
        }
        Ok(())
    }
}

/// In a history that is rewritten as text, a result is the message behind the one with its call's id.
fn last_result(request: &Request) -> &str {
    if let Some(result) = request.results().next_back() {
        return &result.text;
    }
    let holds_id = |message: &Message| {
        message.speaker == Speaker::Assistant
            && message.texts().any(|text| Position::of_call_ids_in(text).next().is_some())
    };
    let behind =
        request.messages.iter().rposition(holds_id).and_then(|at| request.messages.get(at + 1));
    behind.and_then(|message| message.texts().next_back()).unwrap_or_default()
}

pub(super) fn inject(step: &Step, Composed { reply, proposals, .. }: &mut Composed) {
    let Some(fault) = step.fault else { return };
    let retry_after = step.retry_after.map_or(DEFAULT_RETRY_AFTER, |wait| wait.0);
    match fault {
        Fault::RateLimit => reply.failure = Some(Failure::RateLimit { retry_after }),
        Fault::BadRequest => reply.failure = Some(Failure::BadRequest),
        Fault::Unauthorized => reply.failure = Some(Failure::Unauthorized),
        Fault::Forbidden => reply.failure = Some(Failure::Forbidden),
        Fault::QuotaExhausted => reply.failure = Some(Failure::QuotaExhausted),
        Fault::ServerError => reply.failure = Some(Failure::ServerError),
        Fault::Overloaded => reply.failure = Some(Failure::Overloaded),
        Fault::ContextOverflow => reply.failure = Some(Failure::ContextOverflow),
        Fault::Stall => reply.failure = Some(Failure::Stall),
        Fault::StreamError => reply.failure = Some(Failure::StreamError),
        Fault::StreamClosed => reply.failure = Some(Failure::StreamClosed),
        Fault::StreamReset => reply.failure = Some(Failure::StreamReset),
        Fault::Refusal => reply.ending = Ending::Refusal,
        Fault::UnknownStop => reply.ending = Ending::Unknown,
        Fault::TokenLimit => reply.ending = Ending::TokenLimit,
        Fault::SilentCut => reply.ending = Ending::SilentCut,
        Fault::MalformedArguments => {
            if let Some(last) = reply.calls.last_mut() {
                last.args =
                    last.args.to_string().replacen('{', "{,", 1).replacen("\":", "\" ", 1).into();
            }
        }
        Fault::Empty | Fault::InvalidArguments | Fault::InvalidOutput | Fault::UnknownTool => {}
    }
    proposals.iter_mut().for_each(|proposal| proposal.fault = Some(fault));
}
