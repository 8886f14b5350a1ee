//! How often a scenario passed with a live model.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use tableread_base::Verdict;
use tableread_base::text::printable;
use tableread_check::CheckResult;

/// The standard normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LiveReport {
    #[serde(flatten)]
    pub overall: Rate,
    pub checks: IndexMap<String, Rate>,
    /// What depends on the script, and so was not judged.
    pub left_out: Vec<String>,
}

/// Runs by verdict. The rate is of all of them, so an inconclusive run lowers it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    pub pass_rate: f64,
    /// Wilson's 95% score interval.
    pub interval: [f64; 2],
}

impl LiveReport {
    /// A run that could not be set up is no sample.
    pub fn add_run(&mut self, checks: &[CheckResult]) {
        let Some(worst) = checks
            .iter()
            .map(|result| result.verdict)
            .max()
            .filter(|&worst| worst != Verdict::Error)
        else {
            return;
        };
        self.overall.add(worst);
        let mut by_name: IndexMap<&str, Verdict> = IndexMap::new();
        for check in checks {
            let known = by_name.entry(&check.check).or_insert(check.verdict);
            *known = check.verdict.max(*known);
        }
        by_name.into_iter().for_each(|(name, verdict)| {
            self.checks.entry(name.to_owned()).or_default().add(verdict)
        });
    }

    pub fn lines(&self) -> Vec<String> {
        let overall = (!self.checks.is_empty()).then(|| format!("  live: {}", self.overall));
        let checks = self.checks.iter().filter(|_| self.overall.passed < self.overall.runs());
        let left_out = self.left_out.iter().map(|what| format!("  left out: {}", printable(what)));
        overall
            .into_iter()
            .chain(checks.map(|(name, rate)| format!("    {name}: {rate}")))
            .chain(left_out)
            .collect()
    }
}

impl Rate {
    pub fn runs(&self) -> usize {
        self.passed + self.failed + self.inconclusive
    }

    pub fn add(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Fail => self.failed += 1,
            _ => self.inconclusive += 1,
        }
        let runs = self.runs() as f64;
        let (rate, weight) = (self.passed as f64 / runs, Z * Z / runs);
        let spread = (weight * rate * (1.0 - rate) + weight * weight / 4.0).sqrt();
        self.pass_rate = rate;
        self.interval = [-spread, spread]
            .map(|side| ((rate + weight / 2.0 + side) / (1.0 + weight)).clamp(0.0, 1.0));
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [rate, low, high] =
            [self.pass_rate, self.interval[0], self.interval[1]].map(|share| share * 100.0);
        write!(
            f,
            "{} of {} passed, {rate:.1}% (95% interval {low:.1}% to {high:.1}%)",
            self.passed,
            self.runs()
        )?;
        let others = [(self.failed, "failed"), (self.inconclusive, "inconclusive")];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// The examples of Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
    #[rstest]
    #[case(81, 263, "0.2553 0.3662")]
    #[case(15, 148, "0.0624 0.1605")]
    #[case(0, 20, "0.0000 0.1611")]
    #[case(1, 29, "0.0061 0.1718")]
    fn the_interval_is_wilsons(#[case] passed: usize, #[case] runs: usize, #[case] interval: &str) {
        let mut rate = Rate::default();
        (0..runs).for_each(|run| {
            rate.add(if run < passed { Verdict::Pass } else { Verdict::Inconclusive })
        });
        assert_eq!(format!("{:.4} {:.4}", rate.interval[0], rate.interval[1]), interval);
    }
}
