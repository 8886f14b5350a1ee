//! `tableread tune`

use std::path::PathBuf;

use super::progress::Progress;
use super::selection::Selection;
use super::{Exit, agents, editable, new_manifest, output, outputs, project};
use crate::error::Problem;
use crate::tune::{self, Method, Plan, Score, Tuning};
use crate::{Error, Result, builtin, files};
use tableread_base::text::{assignments, counted, listed, printable};
use tableread_script::manifest::Config;
use tableread_script::shape::FormatVersion;
use tableread_script::yaml;

/// What the vendors charge for a cache read, roughly.
pub const CACHED_PRICE: f64 = 0.1;

#[derive(clap::Args)]
#[command(mut_arg("selectors", |arg| arg.help("Scenarios, named as for `run` [default: the project's, else all]")))]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// A manifest with knobs, or a built-in agent [default: the project's, else the reference agent]
    #[arg(long, value_name = "MANIFEST_OR_NAME")]
    agent: Option<String>,
    #[command(flatten)]
    surroundings: agents::Surroundings,
    /// The experience bank; an interrupted search resumes from it
    #[arg(long, value_name = "PATH")]
    bank: PathBuf,
    /// The manifest to write
    #[arg(long, value_name = "MANIFEST")]
    out: PathBuf,
    /// Replace that manifest even if it has been edited
    #[arg(long)]
    force: bool,
    /// The most runs of a scenario, of which 3 for each validation case and 4 for each held-out one are kept back
    #[arg(long, value_name = "N", default_value_t = 1500)]
    budget: usize,
    /// Train on every scenario, and hold none out
    #[arg(long)]
    no_split: bool,
    /// The price of a cached character, where an uncached one costs 1
    #[arg(long, value_name = "SHARE", default_value_t = CACHED_PRICE, value_parser = share)]
    cached_price: f64,
    /// How the next change is picked
    #[arg(long, default_value = "full")]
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
    settings: &'a Config,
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
    let mut inputs = outputs::inputs_of(&agent.manifest);
    inputs.extend(scenarios.iter().map(|scenario| PathBuf::from(&scenario.selector)));
    inputs.push(arguments.bank.clone());
    let mut written = vec![("--out", arguments.out.as_path())];
    written.extend(arguments.json.as_deref().map(|path| ("--json", path)));
    outputs::keep_apart(&written, &inputs)?;
    let refuse_edited =
        || if arguments.force { Ok(()) } else { editable::refuse_edited("--out", &arguments.out) };
    refuse_edited()?;
    let Arguments { method, budget, cached_price, .. } = arguments;
    let plan = Plan {
        method,
        budget,
        cached_price,
        seed: arguments.selection.seed,
        splits: !arguments.no_split,
    };

    let progress = Progress::new(budget as u64);
    let tuning = tune::tune(
        &agent,
        scenarios,
        &arguments.bank,
        &plan,
        arguments.selection.pace.jobs(),
        &|| progress.advance(),
    )
    .await?;
    drop(progress);
    output::print(figures(&tuning));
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
        }),
    )?;
    output::print(format!("wrote {}\n", printable(&arguments.out.to_string_lossy())));
    arguments.json.iter().try_for_each(|path| files::write_json(path, &tuning))?;
    let scores = [Some(&tuning.training), tuning.validation.as_ref(), tuning.held_out.get("tuned")];
    Ok(if scores.into_iter().flatten().all(|score| score.rate.pass_rate == 1.0) {
        Exit::Success
    } else {
        Exit::FellShort
    })
}

fn figures(tuning: &Tuning) -> String {
    let line = |title: &str, score: &Score| {
        let Score { rate, cost, uncached, cached, not_passed } = score;
        let names = not_passed
            .iter()
            .map(|name| format!("{:18}not passed: {name}\n", ""))
            .collect::<String>();
        format!(
            "{title:18}{rate}; cost {cost:.0} characters a case ({uncached:.0} uncached, {cached:.0} cached)\n{names}"
        )
    };
    let remarks = [
        (tuning.resumed_runs > 0)
            .then(|| format!(", {} of them resumed from the bank", tuning.resumed_runs)),
        tuning.solved_after.map(|runs| format!("; every training case passed after {runs}")),
        tuning.is_out_of_budget.then(|| "; the budget ran out".to_owned()),
    ];
    let mut text = format!(
        "{}{}\n",
        counted(tuning.runs, "run"),
        remarks.into_iter().flatten().collect::<String>()
    );
    text += &format!("settings: {}\n", assignments(&tuning.settings));
    text.extend(
        (!tuning.unsupported.is_empty())
            .then(|| format!("left out as unsupported: {}\n", listed(&tuning.unsupported))),
    );
    text += &line("training", &tuning.training);
    text.extend(tuning.validation.iter().map(|score| line("validation", score)));
    text.extend(
        tuning.held_out.iter().map(|(harness, score)| line(&format!("held out, {harness}"), score)),
    );
    text
}
