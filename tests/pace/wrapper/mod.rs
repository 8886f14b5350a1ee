//! `--slow CHANNEL SECONDS COMMAND...` runs an ACP agent with one channel delayed.
//!
//! All relaying is done by threads, so nothing of the wrapper outlives its exit.

mod helpers;
mod http;
mod latency;
mod lines;
mod proxy;
mod reset;
mod servers;

use std::error::Error;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::time::Duration;

use crate::channel::{Channel, Slowdown, parse_seconds};

pub const AGENT_FLAG: &str = "--slow";
/// `--slow-server SECONDS COMMAND...` is what `tool-calls` puts around each MCP server.
pub const SERVER_FLAG: &str = "--slow-server";
/// `--tied COMMAND...` becomes the command, which then ends with its parent.
pub const TIED_FLAG: &str = "--tied";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn slow_agent(arguments: &[String]) -> Result<ExitStatus> {
    let [channel, seconds, program, arguments @ ..] = arguments else {
        return Err(format!("usage: {AGENT_FLAG} CHANNEL SECONDS COMMAND...").into());
    };
    let (channel, delay) = (Channel::parse(channel)?, parse_seconds(seconds)?);
    let mut agent = Command::new(program);
    agent.args(arguments);
    match channel {
        Channel::Stdin => lines::relay_stdin(agent, delay, move |_| delay),
        Channel::Stdout => lines::relay_stdout(agent, delay),
        Channel::ToolCalls => {
            let wrapper = [crate::kit::this_binary(), SERVER_FLAG.to_owned(), seconds.clone()];
            lines::relay_stdin(agent, Duration::ZERO, move |line| {
                servers::wrap(line, &wrapper);
                Duration::ZERO
            })
        }
        Channel::ModelRequests
        | Channel::ModelReplies
        | Channel::FirstHelper
        | Channel::SecondHelper => proxy::run(agent, Slowdown { channel, delay }),
    }
}

pub fn slow_server(arguments: &[String]) -> Result<ExitStatus> {
    let [seconds, command @ ..] = arguments else {
        return Err(format!("usage: {SERVER_FLAG} SECONDS COMMAND...").into());
    };
    let delay = parse_seconds(seconds)?;
    // An agent that kills a frozen server kills only this wrapper.
    let mut server = Command::new(crate::kit::this_binary());
    server.arg(TIED_FLAG).args(command);
    lines::relay_stdin(server, Duration::ZERO, move |line| {
        if servers::is_tool_call(line) { delay } else { Duration::ZERO }
    })
}

pub fn tied(arguments: &[String]) -> Result<ExitStatus> {
    let [program, arguments @ ..] = arguments else {
        return Err(format!("usage: {TIED_FLAG} COMMAND...").into());
    };
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    Err(Command::new(program).args(arguments).exec().into())
}

/// The wrapped program's exit code. A signal counts as in a shell: 128 plus its number.
pub fn exit_code(ending: Result<ExitStatus>) -> ExitCode {
    match ending {
        Ok(status) => {
            let code = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0));
            ExitCode::from(code as u8)
        }
        Err(error) => {
            eprintln!("pace: {error}");
            ExitCode::from(2)
        }
    }
}
