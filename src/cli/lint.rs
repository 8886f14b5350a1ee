//! `tableread lint`

use std::path::{Path, PathBuf};

use super::{Exit, output};
use crate::Result;
use crate::builtin::BUILTINS;
use crate::error::Problem;
use crate::suite::folder;
use tableread_base::text::printable;
use tableread_script::Place;
use tableread_script::kind::Kind;
use tableread_script::manifest::Manifest;
use tableread_script::notes::Notes;
use tableread_script::project::Project;
use tableread_script::scenario::Script;
use tableread_script::world::World;
use tableread_script::yaml::Source;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Exit {
    let mut exit = Exit::Success;
    let mut fail = |error| {
        output::error(error);
        exit = Exit::SetUp;
    };
    for path in &arguments.files {
        let inside = folder::kit_files(path).map_err(&mut fail).unwrap_or_default();
        for file in if inside.is_empty() { vec![path.clone()] } else { inside } {
            match kind_of(&file) {
                Ok(kind) => output::print(format!(
                    "ok {} ({})\n",
                    printable(&file.to_string_lossy()),
                    format!("{kind:?}").to_lowercase()
                )),
                Err(error) => fail(error),
            }
        }
    }
    exit
}

/// Fails unless the file is a valid one of its kind.
pub fn kind_of(path: &Path) -> Result<Kind> {
    if path.is_dir() {
        return Err(crate::Error::new(Problem::NoYaml(path.to_owned())));
    }
    let (source, folder) = (Source::read(path)?, path.parent().unwrap_or(Path::new(".")));
    let kind = Kind::of(&source, &BUILTINS)?;
    match kind {
        Kind::Scenario => drop(Script::parse(source, folder, &BUILTINS)?),
        Kind::Script => drop(Script::parse_served(source, folder, &BUILTINS)?),
        Kind::World => {
            drop(World::from_file(source.parse()?, folder, &Place::root(source), &BUILTINS)?)
        }
        Kind::Manifest => drop(Manifest::parse(source, folder, &BUILTINS)?),
        // It is checked in whole with each scenario that includes it, whose params and tools it uses.
        Kind::Fragment => {}
        Kind::Project => drop(source.parse::<Project>()?),
        Kind::Notes => drop(Notes::parse(source)?),
    }
    Ok(kind)
}
