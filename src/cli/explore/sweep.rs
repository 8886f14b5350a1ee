//! `tableread explore --sweep`

use std::path::Path;

use indexmap::IndexMap;

use super::exit_of;
use super::explorer::{Explorer, Found, Trial};
use crate::cli::progress::Progress;
use crate::cli::{Exit, output};
use crate::explore::{Draft, Injection, Scope, injections, retell, tours};
use crate::suite::select;
use crate::{Result, Scenario, Verdict};
use tableread_base::text::{counted, listed, printable};

/// How many of the injections that show one failure are named.
const PLACES_SHOWN: usize = 4;

#[derive(Default)]
struct Tally {
    injected: usize,
    untested: usize,
    /// A play was not swept, since it does not pass as it is.
    has_fallen_short: bool,
    /// By symptom: the first play that has it, and every place at which it shows.
    failures: IndexMap<String, (Found, Vec<String>)>,
}

pub async fn sweep(explorer: &Explorer, scope: &Scope<'_>, selectors: &[String]) -> Result<Exit> {
    let mut tally = Tally::default();
    let plays = match selectors {
        [] => tours(scope),
        _ => passing_plays(explorer, scope, selectors, &mut tally).await?,
    };
    for (name, draft) in plays {
        sweep_play(explorer, scope, &name, draft, &mut tally).await?;
    }
    let Tally { injected, untested, has_fallen_short, failures } = tally;
    let (found, failed) =
        (failures.len(), failures.values().map(|(_, at)| at.len()).sum::<usize>());
    for (number, (mut first, places)) in (1..).zip(failures.into_values()) {
        let more = places.len().saturating_sub(PLACES_SHOWN);
        output::print(format!("\n`{}` fails after:\n", first.check().unwrap_or_default()));
        places
            .iter()
            .take(PLACES_SHOWN)
            .for_each(|place| output::print(format!("  {}\n", printable(place))));
        output::print(if more > 0 { format!("  and {more} more\n") } else { String::new() });
        first.trial.name = format!("swept-{number}");
        explorer.report(first, Found::check_and_message, number == 1).await?;
    }
    let passed = counted(injected - untested - failed, "injection");
    if found > 0 {
        output::print(format!(
            "\nfound {}: {passed} passed, {failed} failed, {untested} inconclusive\n",
            counted(found, "failure")
        ));
        return Ok(Exit::FellShort);
    }
    output::print(format!("found nothing: {passed} passed, {untested} inconclusive\n"));
    Ok(if has_fallen_short || injected == 0 {
        Exit::FellShort
    } else {
        exit_of(untested, injected)
    })
}

/// The main play of each scenario that the agent passes.
async fn passing_plays(
    explorer: &Explorer,
    scope: &Scope<'_>,
    selectors: &[String],
    tally: &mut Tally,
) -> Result<Vec<(String, Draft)>> {
    let mut scenarios: Vec<Scenario> = select::scenarios(selectors, Path::new(""), None)?;
    for scenario in &mut scenarios {
        scenario.settings = explorer.settings(explorer.arguments.seed);
        scenario.settings.runs = Some(1);
        std::sync::Arc::make_mut(&mut scenario.script).plays.truncate(1);
    }
    let mut plays = Vec::new();
    for (scenario, outcome) in scenarios.iter().zip(explorer.run(&scenarios, || ()).await?) {
        match (outcome.verdict(), outcome.traces.first()) {
            (Verdict::Pass, Some((_, trace))) => {
                plays.push((scenario.name().to_owned(), retell(&scenario.script, trace, scope)?))
            }
            (verdict, _) => {
                tally.has_fallen_short |= verdict != Verdict::Unsupported;
                output::print(format!(
                    "{} is not swept, since its verdict is `{verdict}`\n",
                    printable(scenario.name())
                ));
            }
        }
    }
    Ok(plays)
}

async fn sweep_play(
    explorer: &Explorer,
    scope: &Scope<'_>,
    name: &str,
    mut draft: Draft,
    tally: &mut Tally,
) -> Result<()> {
    let trial =
        |draft: Draft| Trial { name: "swept".to_owned(), seed: explorer.arguments.seed, draft };
    let calm = explorer.try_all(vec![trial(draft.clone())], || ()).await?.remove(0);
    // What is broken anyway would hide what only an injection breaks.
    let broken = Vec::from_iter(calm.failures().map(|failure| failure.check.as_str()));
    let can_be_swept =
        !calm.is_untested() && broken.iter().all(|check| draft.monitors.contains(check));
    let Some(trace) = calm.trace().filter(|_| can_be_swept) else {
        tally.has_fallen_short = true;
        output::print(format!(
            "{} is not swept, since it does not pass undisturbed:\n",
            printable(name)
        ));
        for check in calm.outcome.result.checks.iter().filter(|it| it.verdict != Verdict::Pass) {
            output::print(format!("  {}: {}\n", check.check, printable(&check.message)));
        }
        return Ok(());
    };
    if !broken.is_empty() {
        tally.has_fallen_short = true;
        output::print(format!(
            "{} breaks {} undisturbed, and is swept without that\n",
            printable(name),
            listed(&broken)
        ));
        draft.monitors.retain(|monitor| !broken.contains(monitor));
    }
    let all: Vec<Injection> = injections(&draft, trace, scope);
    let progress = Progress::new(all.len() as u64);
    let trials = all.iter().map(|injection| trial(injection.applied_to(&draft))).collect();
    for (injection, found) in all.iter().zip(explorer.try_all(trials, || progress.advance()).await?)
    {
        tally.injected += 1;
        match found.check_and_message() {
            Some(symptom) => tally
                .failures
                .entry(symptom)
                .or_insert((found, Vec::new()))
                .1
                .push(format!("{injection}, in {name}")),
            None => tally.untested += usize::from(found.is_untested()),
        }
    }
    Ok(())
}
