//! `tableread call`

use std::process::Stdio;

use serde_json::{Map, Value};
use tableread_base::text::printable;

use super::{Exit, output};
use crate::api::URL_VARIABLE;
use crate::{Result, ToolError, wrap};

#[derive(clap::Args)]
pub struct Arguments {
    /// The tool's name
    tool: String,
    /// Its arguments, as a JSON object
    #[arg(default_value = "{}", value_parser = object)]
    args: Map<String, Value>,
    /// The tool's real body, which runs unless a script plays the tool
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    OfWrapper(#[from] ToolError),
    #[error(
        "no script plays `{0}`\n  help: call it under a test, which sets {URL_VARIABLE}, or give its command after `--`"
    )]
    NoBody(String),
    #[error("cannot start `{0}`: {1}")]
    NoStart(String, std::io::Error),
    /// With what it printed.
    #[error("{1}")]
    Exited(String, std::process::ExitStatus),
}

fn object(text: &str) -> Result<Map<String, Value>, serde_json::Error> {
    serde_json::from_str(text)
}

pub async fn execute(Arguments { tool, args, command }: Arguments) -> Result<Exit> {
    let body = async || {
        let (program, rest) = command.split_first().ok_or_else(|| Failure::NoBody(tool.clone()))?;
        let mut process = std::process::Command::new(program);
        let ran = process.args(rest).stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
        let ran = ran.map_err(|error| Failure::NoStart(program.clone(), error))?;
        let printed = String::from_utf8_lossy(&ran.stdout).into_owned();
        if ran.status.success() { Ok(printed) } else { Err(Failure::Exited(printed, ran.status)) }
    };
    Ok(match wrap(&tool, &args, body).await {
        Ok(result) => {
            output::print(result);
            Exit::Success
        }
        Err(Failure::Exited(printed, _)) => {
            output::print(printed);
            Exit::FellShort
        }
        Err(failure) => {
            let text: Vec<String> = failure.to_string().lines().map(printable).collect();
            output::report(format!("error: {}\n", text.join("\n")));
            let is_scripted = matches!(failure, Failure::OfWrapper(ToolError::Scripted(_)));
            if is_scripted { Exit::FellShort } else { Exit::SetUp }
        }
    })
}
