//! Turns a call in the script's terms into the one that this agent's model would make.

use serde_json::{Map, Value, json};
use tableread_base::chat::{Request, Wire};
use tableread_script::step::{Fault, Step};
use tableread_script::template::{render_value, uses};
use tableread_trace::OwnCall;

use super::Player;
use super::compose::Composed;
use super::spelling::{Offer, offered_as};

impl Player {
    pub(super) fn add_call(
        &self,
        composed: &mut Composed,
        (tool, args): (&str, Value),
        step: &Step,
        (request, offer): (&Request, &Offer),
    ) -> Result<(), String> {
        let is_made_up = step.fault == Some(Fault::UnknownTool)
            && !self.play.tool_names().any(|name| name == tool)
            && offered_as(request, tool).is_none();
        if is_made_up {
            let (spelled, sent) = self.made_up(tool, &args, offer)?;
            composed.propose(tool, &spelled, sent, request).args = args;
            return Ok(());
        }
        let is_bare = step.wire.contains(&Wire::BareNames);
        let spelled = if is_bare { self.aliases.of(tool) } else { self.spelling(tool, offer) };
        let sent = self.shaped(tool, &args, step.fault == Some(Fault::InvalidArguments))?;
        let mapped = self.manifest.tools.get(tool).filter(|_| self.play.own_tools.contains(tool));
        let own = self.manifest.wrapped_tools.get(tool).map(|own| &own.tool);
        let own = own
            .or(mapped.map(|own| &own.tool))
            .map(|own| OwnCall { tool: own.clone(), args: sent.clone() });
        let is_in_code = offer.is_in_code(tool).or(self.lead_offer.is_in_code(tool));
        let is_in_code = !is_bare && is_in_code.unwrap_or(self.play.world.tools.contains_key(tool));
        let proposal = match self.manifest.code_tool.as_ref().filter(|_| is_in_code) {
            Some(code) => {
                let variables = self.with_surroundings(&json!({"tool": spelled, "args": sent}));
                let name = offered_as(request, &code.tool).unwrap_or(&code.tool);
                let proposal =
                    composed.propose(tool, name, render_value(&code.args, &variables)?, request);
                proposal.offered = offer.spelling(tool).is_some();
                proposal
            }
            None => composed.propose(tool, spelled, sent, request),
        };
        (proposal.args, proposal.own) = (args, own);
        Ok(())
    }

    pub(super) fn spelling<'a>(&'a self, tool: &'a str, offer: &'a Offer) -> &'a str {
        offer.spelling(tool).or(self.lead_offer.spelling(tool)).unwrap_or(self.aliases.of(tool))
    }

    /// By tool: JSON that the agent would take for its arguments, for a script that quotes a call.
    pub(super) fn example_args(&self) -> Map<String, Value> {
        let mut examples = Map::new();
        for (name, tool) in &self.play.world.tools {
            if let Ok(args) = self.shaped(name, &tool.example_args().into(), false) {
                examples.insert(name.clone(), args.to_string().into());
            }
        }
        examples
    }

    /// A model that makes a tool up names it like the real ones, and calls it like the nearest.
    fn made_up(&self, tool: &str, args: &Value, offer: &Offer) -> Result<(String, Value), String> {
        for (name, own) in &self.manifest.wrapped_tools {
            if let Some(ending) = tool.strip_prefix(name.as_str()) {
                return Ok((format!("{}{ending}", own.tool), self.shaped(name, args, true)?));
            }
        }
        Ok((format!("{}{tool}", offer.prefix(&self.play)), args.clone()))
    }

    /// Arguments that are meant to be wrong stay so: what they lack is left out, and what the
    /// manifest has no place for is passed on.
    fn shaped(&self, tool: &str, args: &Value, may_misfit: bool) -> Result<Value, String> {
        let wrapped = self.manifest.wrapped_tools.get(tool).map(|own| &own.args);
        let Some(Some(shape)) = wrapped.or(self.manifest.tools.get(tool).map(|call| &call.args))
        else {
            return Ok(args.clone());
        };
        let variables = self.with_surroundings(args);
        let Some(fields) = shape.as_object().filter(|_| may_misfit) else {
            return render_value(shape, &variables);
        };
        let mut sent = args.as_object().cloned().unwrap_or_default();
        sent.retain(|name, _| !uses(shape, name));
        for (name, field) in fields {
            if let Ok(value) = render_value(field, &variables) {
                sent.insert(name.clone(), value);
            }
        }
        Ok(sent.into())
    }

    fn with_surroundings(&self, args: &Value) -> Value {
        let mut variables = args.clone();
        variables["cwd"] = self.cwd.as_str().into();
        variables["tableread"] = self.manifest.kit.as_str().into();
        variables
    }
}
