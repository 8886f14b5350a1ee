//! From the command line to scenarios and their settings.

use std::path::Path;
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::agents::Pace;
use crate::run::Settings;
use crate::suite::select;
use crate::upstream::client::Upstream;
use crate::{Result, Scenario, names};
use tableread_script::project::Project;
use tableread_script::scenario::MAX_RUNS;

#[derive(clap::Args)]
pub struct Selection {
    /// Scenario files, folders, names or name prefixes of built-in scenarios, or `all` [default: the project's, else lessons]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
    /// Runs of each scenario [default: the scenario's own]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_RUNS as u64))]
    pub runs: Option<usize>,
    /// The seed of the first run; each further run takes the next
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Set one of the scenarios' params; a value that is not JSON is text
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = param)]
    pub params: Vec<(String, Value)>,
    #[command(flatten)]
    pub pace: Pace,
    /// Put the real model at this base URL in the script's place; its key is read from TABLEREAD_LIVE_KEY
    #[arg(long, value_name = "URL")]
    pub live: Option<String>,
    /// The live model's name [default: the one that the agent asks for]
    #[arg(long, value_name = "NAME", requires = "live")]
    pub live_model: Option<String>,
}

pub fn param(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

impl Selection {
    /// `default` applies if neither the command line nor the project selects anything.
    pub fn scenarios(&self, project: &Project, default: &str) -> Result<Vec<Scenario>> {
        let default = [format!("{}{default}", names::BUILTIN)];
        let (selectors, base) = match (&self.selectors[..], &*project.scenarios) {
            ([], []) => (&default[..], Path::new("")),
            ([], of_project) => (of_project, project.folder()),
            (named, _) => (named, Path::new("")),
        };
        let live = self
            .live
            .as_ref()
            .map(|url| Upstream::new(url, self.live_model.clone()))
            .transpose()?;
        let live = live.map(|upstream| Arc::new(upstream) as _);
        let settings = Settings {
            seed: self.seed,
            runs: self.runs,
            timeout: self.pace.timeout,
            live,
            ..Settings::default()
        };
        let mut scenarios = select::scenarios(selectors, base, project.suite)?;
        scenarios.iter_mut().for_each(|scenario| scenario.settings = settings.clone());
        select::with_params(scenarios, &self.params)
    }
}
