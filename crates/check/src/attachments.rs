//! Whether the images and files that a script attaches to results can reach this agent.

use crate::{Case, Finding, Shortfall};

pub fn can_be_carried(case: &Case) -> Finding {
    let &Case { play, manifest, trace, .. } = case;
    let has_attachments = |tool: &&String| {
        let mut results = play.world.results.get(*tool).into_iter().flatten();
        results.any(|result| !result.attachments.is_empty())
    };
    for tool in play.used_world_tools().into_iter().filter(has_attachments) {
        let carrier =
            if manifest.wrapped_tools.contains_key(tool) || trace.wrapped_tools.contains(tool) {
                "a wrapped tool"
            } else if manifest.code_tool.is_some() {
                "the code that calls it"
            } else {
                continue;
            };
        return Err(Shortfall::unsupported(format!(
            "a result of {tool} has an attachment, and {carrier} carries only text"
        )));
    }
    Ok(())
}
