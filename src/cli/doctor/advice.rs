//! What a user can do where no proposal helps.

use std::path::Path;

use tableread_base::text::listed;
use tableread_script::manifest::{Driver, Manifest};

use super::proposals::{has_reviewer, searching_tool, server_entry};
use super::trial::{Milestone, Step, Trial};
use crate::builtin::BUILTINS;
use crate::cli::new_manifest::inline;

const SESSION_IGNORED: &str = "\
help: it did not start the MCP server of session/new. Some agents start none in a folder that they do
  not trust, and some take their servers only from a file of their own. Give that file's path and form:";
const SERVER_UNKNOWN: &str = "\
help: a one-shot agent has to be told of the kit's MCP server. Give the path and form of its file:";
const OVER_HTTP: &str = "\
  It says that it takes MCP over HTTP, so {url: \"{{ mcp_url }}\"} may serve as well.";
const OWN_TOOLS: &str = "\
help: if its tools are its own and not MCP's, wrap them, and say what each stands for:
    wrapped_tools: {tasks_list: ITS_TOOL}";
const CODE_TOOL: &str = "\
help: if the model reaches tools through a code or shell tool, give one template for all of them:
    code_tool: {tool: ITS_TOOL, args: {code: \"tools.{{ tool }}({{ args | tojson }})\"}}";
const HELPER: &str = "\
help: name the call that starts a helper, and set the agent to allow it:
    helper: {tool: ITS_TOOL, args: {prompt: \"{{ question }}\"}}
  Say `helper: none` only if it has no helpers, since that leaves their scenarios out.";
const ANSWER: &str = "\
help: the helper started, but its answer did not reach the lead. Under `helper`, name the call that fetches
  it as `wait` or the one that gives it as `finish`, or say `kind: background` if it comes as a message.
  If the agent never delivers it, that is a finding: save the lines below yourself, and `run` reports it.";
pub const REVIEWER: &str = "\
help: it seems to let a model decide about the call. Set it to leave that to the user.";
const LOG_IN: &str = "\
help: if it needs a log-in that works with nobody there, name that way under `authenticate`.";

pub fn for_stuck(trial: &Trial) -> Vec<String> {
    let mut advice: Vec<String> = Vec::new();
    let has_log_in = trial.trace.greeting["authMethods"].get(0).is_some();
    match (trial.step, trial.milestone()) {
        (_, Milestone::Nothing) if has_log_in => advice.push(LOG_IN.into()),
        (Step::Tools, Milestone::Request) if trial.manifest.wrapped_tools.is_empty() => {
            advice.extend(for_no_connection(trial));
            advice.extend([OWN_TOOLS.into(), CODE_TOOL.into()]);
        }
        (Step::Tools, Milestone::Connection) => {
            let tools = trial.lead_request().tools;
            advice.extend(searching_tool(&tools).map(|tool| {
                format!(
                    "help: it may hide tools until `{}` finds them; switch that off.",
                    tool.name
                )
            }));
            advice.push(CODE_TOOL.into());
        }
        (Step::Helper, Milestone::Request) => advice.push(HELPER.into()),
        (Step::Helper, Milestone::HelperStarted) => advice.push(ANSWER.into()),
        _ => {}
    }
    advice.extend(has_reviewer(trial).then(|| REVIEWER.into()));
    advice.extend(built_in_manifests(&trial.manifest));
    advice
}

fn for_no_connection(trial: &Trial) -> Vec<String> {
    let cause = match trial.manifest.driver {
        Driver::Acp => SESSION_IGNORED,
        Driver::OneShot => SERVER_UNKNOWN,
    };
    let lines = format!("    files:\n      PATH/UNDER/HOME.json: {}", inline(&server_entry()));
    let takes_http = trial.trace.greeting["agentCapabilities"]["mcpCapabilities"]["http"] == true;
    [cause.into(), lines].into_iter().chain(takes_http.then(|| OVER_HTTP.into())).collect()
}

/// Those that start the same program have the settings that no play can show.
fn built_in_manifests(manifest: &Manifest) -> Option<String> {
    let program = Path::new(&manifest.command[0]).file_name()?;
    let mut names = BUILTINS.manifests.names();
    names.retain(|name| {
        let source = BUILTINS.manifests.get(name).expect("it has just been listed");
        let other = Manifest::parse(source, Path::new("."), &BUILTINS);
        other.is_ok_and(|other| program == &*other.command[0])
    });
    let help = "help: these built-in manifests start the same program, and `extends` takes one";
    (!names.is_empty()).then(|| format!("{help}: {}", listed(names)))
}
