//! Failures that have one cause.

use std::cmp::Reverse;

use tableread_check::CheckResult;

use crate::ScenarioResult;

/// A failed check, and every scenario that it is the cause in.
#[derive(Debug)]
pub struct Cause {
    pub check: CheckResult,
    pub scenarios: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Causes(Vec<Cause>);

impl Causes {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a ScenarioResult>) -> Self {
        let mut causes = Self::default();
        for result in results {
            causes.add(result);
        }
        causes
    }

    /// Gives the first scenario that failed in the same way, if this is not it.
    pub fn add(&mut self, result: &ScenarioResult) -> Option<&str> {
        let check = result.cause().filter(|_| !result.expected)?;
        let is_same = |known: &CheckResult| {
            (&known.check, &known.message, &known.help)
                == (&check.check, &check.message, &check.help)
        };
        let Some(at) = self.0.iter().position(|cause| is_same(&cause.check)) else {
            self.0.push(Cause { check: check.clone(), scenarios: vec![result.scenario.clone()] });
            return None;
        };
        self.0[at].scenarios.push(result.scenario.clone());
        Some(&self.0[at].scenarios[0])
    }

    pub fn worst_first(mut self) -> Vec<Cause> {
        self.0.sort_by_key(|cause| Reverse(cause.check.harm));
        self.0
    }
}
