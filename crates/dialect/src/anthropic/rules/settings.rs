//! Rules on tools, limits and what particular models or API versions take.

use foldhash::{HashSet, HashSetExt};

use super::list::*;
use crate::anthropic::request::{Request, Role, Settings, Tool};
use crate::wire::{Incoming, Operation};
use crate::{Refusal, Switches, name};

const MAX_TOOL_NAME: usize = 128;
const MIN_THINKING_BUDGET: u64 = 1024;
const VERSION_WITHOUT_SAMPLING: &str = "2026-10-21";
const MODELS_WITHOUT_PREFILL: [&str; 2] = ["claude-sonnet-4-6", "claude-opus-5"];
const OUTPUT_CAPS: [(&str, u64); 4] = [
    ("claude-3-haiku", 4096),
    ("claude-3-5-haiku", 8192),
    ("claude-haiku-4-5", 64_000),
    ("claude-opus-5", 128_000),
];

pub fn check(request: &Request, incoming: &Incoming, switches: &Switches) -> Result<(), Refusal> {
    let Request { settings, model, .. } = request;
    tools(&request.tools, switches)?;
    if let Some(field) = settings.sampling_field
        && incoming.header("anthropic-version") == Some(VERSION_WITHOUT_SAMPLING)
    {
        switches.enforce(SAMPLING.refusal(format!("{field}: Extra inputs are not permitted")))?;
    }
    if incoming.operation == Operation::CountTokens {
        return Ok(());
    }
    if let Err(cause) = max_tokens(model, settings, interleaves_thinking(request, incoming)) {
        switches.enforce(MAX_TOKENS.refusal(cause))?;
    }
    if request.messages[request.held..].last().is_some_and(|last| last.role == Role::Assistant)
        && MODELS_WITHOUT_PREFILL.iter().any(|known| is_model(model, known))
    {
        switches.enforce(PREFILL.refusal(
            "This model does not support assistant message prefill. The conversation must end with a user message.",
        ))?;
    }
    Ok(())
}

fn tools(tools: &[Tool], switches: &Switches) -> Result<(), Refusal> {
    let mut names = HashSet::with_capacity(tools.len());
    for (index, tool) in tools.iter().enumerate() {
        let Some(name) = &tool.name else { continue };
        if !name::is_plain(name) || name.len() > MAX_TOOL_NAME {
            switches.enforce(TOOL_NAME.refusal(format!(
                "tools.{index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{{1,{MAX_TOOL_NAME}}}$'"
            )))?;
        }
        if !names.insert(name) {
            switches.enforce(DUPLICATE_TOOL.refusal("tools: Tool names must be unique."))?;
        }
        if ["oneOf", "allOf", "anyOf"]
            .iter()
            .any(|keyword| tool.input_schema.get(keyword).is_some())
        {
            switches.enforce(SCHEMA_ROOT.refusal(format!(
                "tools.{index}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level"
            )))?;
        }
    }
    Ok(())
}

fn max_tokens(model: &str, settings: &Settings, interleaves_thinking: bool) -> Result<(), String> {
    let limit = settings.max_tokens.ok_or("max_tokens: Field required")?;
    if let Some((_, cap)) =
        OUTPUT_CAPS.iter().find(|(known, cap)| limit > *cap && is_model(model, known))
    {
        return Err(format!(
            "max_tokens: {limit} > {cap}, which is the maximum allowed number of output tokens for {model}"
        ));
    }
    match settings.thinking_budget() {
        Some(..MIN_THINKING_BUDGET) => Err(format!(
            "thinking.enabled.budget_tokens: Input should be greater than or equal to {MIN_THINKING_BUDGET}"
        )),
        Some(budget) if budget >= limit && !interleaves_thinking => {
            Err("`max_tokens` must be greater than `thinking.budget_tokens`.".into())
        }
        _ => Ok(()),
    }
}

/// Then the budget spans a whole tool loop. Stdio has no header to ask with, so there any tool loop may.
fn interleaves_thinking(request: &Request, incoming: &Incoming) -> bool {
    let Some(head) = &incoming.http else { return !request.tools.is_empty() };
    let mut betas =
        head.headers.get_all("anthropic-beta").iter().filter_map(|value| value.to_str().ok());
    betas.any(|betas| betas.contains("interleaved-thinking"))
}

/// The name itself or a dated snapshot, but not a later model such as `NAME-5`.
fn is_model(model: &str, name: &str) -> bool {
    model
        .strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest == "-latest" || rest.starts_with("-20"))
}
