//! `tableread init`

mod kit;
mod origin;
mod package_json;
mod plan;
mod python;
mod rust;
mod templates;
mod typescript;
mod workflow;

use std::path::Path;

use clap::ValueEnum;
use tableread_script::kind::Kind;

use self::kit::Kit;
use self::plan::Plan;
use super::{Exit, output};
use crate::{Result, files};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Arguments {
    language: Language,
    /// Depend on this clone, git URL or folder of built packages [default: where this binary came from]
    #[arg(long, value_name = "SOURCE")]
    kit: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    Python,
    Typescript,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let kit = match &arguments.kit {
        Some(source) => Kit::named(source)?,
        None => origin::of_this_binary()?,
    };
    let mut plan = Plan::default();
    let next = match arguments.language {
        Language::Rust => rust::plan(&mut plan, &kit)?,
        Language::Python => python::plan(&mut plan, &kit)?,
        Language::Typescript => typescript::plan(&mut plan, &kit)?,
    };
    plan.write_files()?;
    for kind in Kind::value_variants().iter().filter(|kind| **kind != Kind::Script) {
        let path = format!(".tableread/{kind:?}.schema.json").to_lowercase();
        files::write_json(Path::new(&path), &kind.json_schema())?;
    }
    output::print("wrote schemas for your editor into .tableread\n");
    plan.print_notes();
    output::print(format!("\nnext: {next}\n"));
    Ok(Exit::Success)
}
