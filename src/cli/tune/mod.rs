//! `tableread tune`

mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::selection::Selection;
use super::{Exit, agents, editable, new_manifest, output, outputs, project};
use crate::error::Problem;
use crate::run::Settings;
use crate::suite::select;
use crate::tune::{self, Method, Plan, Start};
use crate::{Error, Result, Scenario, builtin, files, names};
use tableread_base::text::printable;
use tableread_script::manifest::Config;
use tableread_script::project::Project;
use tableread_script::shape::FormatVersion;
use tableread_script::yaml;

/// What the vendors charge for a cache read, roughly.
pub const CACHED_PRICE: f64 = 0.1;

#[derive(clap::Args)]
#[command(mut_arg("selectors", |arg| arg.help("The scenarios to mend, named as for `run` [default: the project's, else all]")))]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// A manifest with knobs, or a built-in agent [default: the project's, else the reference agent]
    #[arg(long, value_name = "MANIFEST_OR_NAME")]
    agent: Option<String>,
    #[command(flatten)]
    surroundings: agents::Surroundings,
    /// Further scenarios that must not get worse; may be repeated [default: all, and the project's]
    #[arg(long, value_name = "SELECTOR")]
    guard: Vec<String>,
    /// The experience bank; an interrupted search resumes from it
    #[arg(long, value_name = "PATH")]
    bank: PathBuf,
    /// The manifest to write
    #[arg(long, value_name = "MANIFEST")]
    out: PathBuf,
    /// Replace that manifest even if it has been edited
    #[arg(long)]
    force: bool,
    /// The most runs of a scenario, those that check the result included
    #[arg(long, value_name = "N", default_value_t = 3000)]
    budget: usize,
    /// The settings to start from
    #[arg(long, default_value = "own")]
    start: Start,
    /// From the minimal start, train on every selected scenario and hold none out
    #[arg(long)]
    no_split: bool,
    /// The price of a cached character, where an uncached one costs 1
    #[arg(long, value_name = "SHARE", default_value_t = CACHED_PRICE, value_parser = share)]
    cached_price: f64,
    /// How the next change is picked
    #[arg(long, default_value = "no-patterns")]
    method: Method,
    /// Write the figures as JSON
    #[arg(long, value_name = "FILE", value_parser = outputs::report_path)]
    json: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct TunedManifest<'a> {
    version: FormatVersion,
    name: String,
    extends: String,
    #[serde(skip_serializing_if = "Config::is_empty")]
    settings: &'a Config,
    /// Null takes an entry out, which would turn `run` red now that its scenario passes.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    expected_failures: BTreeMap<&'a String, ()>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

pub async fn execute(arguments: Arguments) -> Result<Exit> {
    let project = project::find()?;
    let agent = agents::chosen(arguments.agent.as_slice(), &[], &arguments.surroundings, &project)?
        .remove(0);
    let named = agent.named.clone().unwrap_or_default();
    if agent.manifest.knobs.is_empty() {
        return Err(Error::new(Problem::NoKnobs(named)));
    }
    let scenarios = arguments.selection.scenarios(&project, builtin::ALL)?;
    let guarded = arguments.guarded(&project)?;
    let mut inputs = outputs::inputs_of(&agent.manifest);
    inputs
        .extend(scenarios.iter().chain(&guarded).map(|scenario| PathBuf::from(&scenario.selector)));
    inputs.push(arguments.bank.clone());
    let mut written = vec![("--out", arguments.out.as_path())];
    let report = arguments.json.as_deref().map(|path| ("--json", path));
    written.extend(report);
    outputs::keep_apart(&written, &inputs)?;
    report.map(outputs::spare_a_scenario).transpose()?;
    let refuse_edited =
        || if arguments.force { Ok(()) } else { editable::refuse_edited("--out", &arguments.out) };
    refuse_edited()?;
    let Arguments { start, method, budget, cached_price, .. } = arguments;
    let plan = Plan {
        start,
        method,
        budget,
        cached_price,
        seed: arguments.selection.seed,
        splits: start == Start::Minimal && !arguments.no_split,
        jobs: arguments.selection.pace.jobs(),
    };

    let progress = Progress::new(budget as u64);
    let on_run = || progress.advance();
    let tuning = tune::tune(&agent, scenarios, guarded, &arguments.bank, &plan, &on_run).await?;
    drop(progress);
    output::print(text::of(&tuning));
    let name = format!("{}-tuned", agent.manifest.name);
    // A search is long enough for the file to have been edited meanwhile.
    refuse_edited()?;
    let extends = new_manifest::reference(&named, &arguments.out);
    editable::write(
        &arguments.out,
        &yaml::write(&TunedManifest {
            version: FormatVersion,
            name,
            extends,
            settings: &tuning.settings,
            expected_failures: tuning.no_longer_failing.iter().map(|name| (name, ())).collect(),
        }),
    )?;
    output::print(format!("wrote {}\n", printable(&arguments.out.to_string_lossy())));
    arguments.json.iter().try_for_each(|path| files::write_json(path, &tuning))?;
    let scores = [Some(&tuning.training), tuning.held_out.get("tuned")];
    let has_passed = scores.into_iter().flatten().all(|score| score.not_passed.is_empty());
    Ok(if has_passed && tuning.training.rate.passed > 0 { Exit::Success } else { Exit::FellShort })
}

impl Arguments {
    /// They play their scripts even under `--live`, where each run would be paid for.
    fn guarded(&self, project: &Project) -> Result<Vec<Scenario>> {
        let here = Path::new("");
        let mut scenarios = select::scenarios(&self.guard, here, project.suite)?;
        if self.guard.is_empty() {
            let own = select::scenarios(&project.scenarios, project.folder(), project.suite)?;
            let all = [format!("{}{}", names::BUILTIN, builtin::ALL)];
            scenarios = select::scenarios(&all, here, project.suite)?;
            scenarios.retain(|scenario| own.iter().all(|own| own.name() != scenario.name()));
            scenarios.extend(own);
        }
        let Selection { seed, runs, ref pace, .. } = self.selection;
        for scenario in &mut scenarios {
            scenario.settings =
                Settings { seed, runs, timeout: pace.timeout, ..Settings::default() };
        }
        Ok(scenarios)
    }
}
