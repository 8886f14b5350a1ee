//! `tableread badge`

use super::Exit;
use super::one_agent::OneAgent;
use crate::Result;
use crate::board::badge;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: OneAgent,
}

pub fn execute(Arguments { source }: &Arguments) -> Result<Exit> {
    let (report, notes) = source.read()?;
    source.write(&badge::render(&source.column(&report, &notes)?))
}
