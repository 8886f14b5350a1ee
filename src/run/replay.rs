//! The command that plays one run again.

use crate::{Agent, Scenario};

pub fn line(
    Scenario { script, selector, settings }: &Scenario,
    agent: &Agent,
    run: usize,
) -> String {
    let seed = settings.seed.wrapping_add(run as u64).to_string();
    let mut words = ["tableread", "run", selector, "--seed", &seed].map(String::from).to_vec();
    if script.runs > 1 {
        words.extend(["--runs".to_owned(), "1".to_owned()]);
    }
    if let Some(timeout) = settings.timeout {
        words.extend(["--timeout".to_owned(), timeout.as_secs_f64().to_string()]);
    }
    words.extend(settings.params.iter().map(|param| format!("--param={param}")));
    words.extend(settings.knobs.iter().map(|(name, value)| format!("--set={name}={value}")));
    words.extend(settings.live.iter().flat_map(|live| live.arguments()));
    words.extend(agent.arguments());
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
