//! `tableread diff`

use std::path::PathBuf;

use super::{Exit, output};
use crate::Result;
use crate::document::Report;
use crate::document::changes::{self, Change, versions};
use tableread_base::text::{counted, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// The JSON report from before
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The JSON report from after
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let (old, new) = (Report::read(&arguments.old)?, Report::read(&arguments.new)?);
    output::print(format!("old: {}\nnew: {}\n", versions(&old), versions(&new)));
    Ok(print(&changes::between(&old, &new), changes::go_by_agent(&old, &new)))
}

pub fn print(changes: &[Change], names_agents: bool) -> Exit {
    for Change { result, kind, is_lost_ground, detail } in changes {
        let agent = if names_agents { format!(" ({})", result.agent) } else { String::new() };
        let kind = if *is_lost_ground { kind.to_uppercase() } else { (*kind).to_owned() };
        output::print(printable(&format!("{kind} {}{agent}: {detail}", result.scenario)) + "\n");
    }
    let losses = changes.iter().filter(|change| change.is_lost_ground).count();
    output::print(format!("{}, {losses} of them lost ground\n", counted(changes.len(), "change")));
    if losses > 0 { Exit::FellShort } else { Exit::Success }
}
