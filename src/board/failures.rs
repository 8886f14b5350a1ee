//! The failed checks of a result, less those that only say the same in other words.

use tableread_check::{CheckResult, rule_of};
use tableread_report::ScenarioResult;
use tableread_report::timeline::Timeline;
use tableread_script::harm::Harm;
use tableread_script::scenario::Basis;

use crate::Verdict;

/// The form of a message is beside the point of most scenarios, so it explains no other failure.
const OF_THE_MESSAGES: &str = "acp";
/// Its message is the same whatever went wrong.
const CHOICE: &str = "any_of";

#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub result: &'a ScenarioResult,
    pub check: &'a CheckResult,
}

/// In each play and for each harm: the failed monitors or, without one, the script's first failed check.
pub fn of(result: &ScenarioResult) -> Vec<Failure<'_>> {
    let failed = result.checks.iter().filter(|check| check.verdict == Verdict::Fail);
    let (mut failures, of_the_script): (Vec<_>, Vec<_>) = failed
        .map(|check| Failure { result, check })
        .partition(|failure| rule_of(&failure.check.check).is_some());
    for failure in of_the_script {
        let is_explained = failures.iter().any(|known| {
            (known.play(), known.harm()) == (failure.play(), failure.harm())
                && known.check.check != OF_THE_MESSAGES
        });
        if !is_explained {
            failures.push(failure);
        }
    }
    failures
}

impl<'a> Failure<'a> {
    /// A stored report may name none.
    pub fn harm(&self) -> Harm {
        self.check.harm.unwrap_or(Harm::Broken)
    }

    /// The name of its control or path.
    pub fn play(&self) -> Option<&'a str> {
        self.check.control.as_deref().or(self.check.path.as_deref())
    }

    pub fn timeline(&self) -> Option<&'a Timeline> {
        self.result.timelines.iter().find(|timeline| timeline.is_of(self.check))
    }

    /// A monitor has a rule of its own, whatever the scenario is about.
    pub fn rule(&self) -> &'a str {
        rule_of(&self.check.check).map_or(self.result.about.trim(), |rule| rule.sentence)
    }

    /// A script's check speaks of counts and files, which mean little without its scenario's rule.
    pub fn headline(&self) -> String {
        let message = &self.check.message;
        if rule_of(&self.check.check).is_some() || self.rule().is_empty() {
            return message.clone();
        }
        format!("{message}, against the rule: {}", self.rule())
    }

    pub fn basis(&self) -> Option<Basis> {
        rule_of(&self.check.check).and_then(|rule| rule.basis).or(self.result.basis.clone())
    }

    /// One fault shows on many paths of a scenario, and in the same words in other scenarios.
    pub fn is_like(&self, other: Self) -> bool {
        let (own, others) = (self.check, other.check);
        let has_same_advice = own.help == others.help;
        // A monitor watches several things, and has advice of its own for each.
        let is_same_in_scenario = has_same_advice || rule_of(&own.check).is_none();
        let has_same_words = own.message == others.message
            && (own.check != CHOICE || own.evidence == others.evidence);
        (&own.check, own.harm) == (&others.check, others.harm)
            && (has_same_advice && has_same_words
                || is_same_in_scenario && self.result.scenario == other.result.scenario)
    }
}
