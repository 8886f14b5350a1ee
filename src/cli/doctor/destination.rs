//! The file of `doctor --write`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tableread_base::secret::Secrets;
use tableread_base::text::printable;
use tableread_script::manifest::Manifest;
use tableread_script::yaml::Source;

use super::draft::Draft;
use crate::builtin::BUILTINS;
use crate::cli::{editable, new_manifest, output, outputs};
use crate::run::replay;
use crate::{Agent, Result, names};

const OPTION: &str = "--write";
const HEADING: &str = "# Written by `tableread doctor`, which tried each line that it added.\n";

pub struct Destination {
    file: PathBuf,
    /// The agent as the command line gave it.
    opening: String,
    is_forced: bool,
}

impl Destination {
    /// Refuses now what could not be written after the steps.
    pub fn new(file: Option<&Path>, agent: &Agent, is_forced: bool) -> Result<Self> {
        let by_default = match agent.named {
            Some(_) => format!("{}-doctored.yaml", agent.manifest.name),
            None => "agent.yaml".to_owned(),
        };
        let file = file.map_or(by_default.into(), Path::to_owned);
        outputs::keep_apart(&[(OPTION, &file)], &outputs::inputs_of(&agent.manifest))?;
        let destination = Self { opening: opening(agent, &file)?, file, is_forced };
        destination.refuse_edited()?;
        Ok(destination)
    }

    pub fn write(&self, draft: &Draft) -> Result<()> {
        self.refuse_edited()?;
        editable::write(&self.file, &format!("{HEADING}{}{}", self.opening, draft.text()))?;
        let name = names::of_file(&self.file, |_| false);
        let next = replay::line(&["--agent".to_owned(), name.clone()], &Secrets::default());
        output::print(format!("\nwrote {}\nnext: {next}\n", printable(&name)));
        Ok(())
    }

    fn refuse_edited(&self) -> Result<()> {
        if self.is_forced { Ok(()) } else { editable::refuse_edited(OPTION, &self.file) }
    }
}

/// With what options have changed, so that the file works without them.
fn opening(agent: &Agent, file: &Path) -> Result<String> {
    let (given, mut text) = (&agent.manifest, new_manifest::first_line(agent, file)?);
    // The folder of `file` may not exist yet.
    let here = Source::new("doctor", new_manifest::first_line(agent, Path::new("doctor"))?);
    let base = Manifest::parse(here, Path::new("."), &BUILTINS)?;
    if !given.is_bare && given.command != base.command {
        text += &new_manifest::command_line(agent, file)?;
    }
    let passed = given.pass_env.iter().skip(base.pass_env.len());
    let passed: Vec<Value> = passed.map(|name| name.to_string().into()).collect();
    if !passed.is_empty() {
        text += &format!("pass_env: {}\n", new_manifest::inline(&passed.into()));
    }
    if given.offline != base.offline {
        text += &format!("offline: {}\n", given.offline);
    }
    if given.scratch_home != base.scratch_home {
        text += &format!("scratch_home: {}\n", given.scratch_home);
    }
    Ok(text)
}
