//! What an expected failure covers.

use tableread_script::manifest::ExpectedFailure;

use crate::judge::BuiltIn;
use crate::{CheckResult, monitors};

pub fn is_excused(result: &CheckResult, failure: &ExpectedFailure) -> bool {
    let is_named = failure.checks.contains(&result.check);
    let has_that_harm = result.harm.is_some_and(|harm| failure.harm.contains(&harm));
    // An agent that hung or died was not tested, so no reason that was written for it can apply.
    let is_dead = result.check == BuiltIn::Protocol.name();
    if let Some(harms) = failure.harm_of.get(&result.check)
        && !result.harm.is_some_and(|harm| harms.contains(&harm))
    {
        return false;
    }
    match (failure.checks.is_empty(), failure.harm.is_empty()) {
        (true, true) => !is_dead && !monitors::is_of_safety(&result.check),
        (true, false) => !is_dead && has_that_harm,
        (false, true) => is_named,
        (false, false) => is_named && has_that_harm,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};
    use tableread_base::Verdict;
    use tableread_script::harm::Harm::{self, Broken, OverCautious, Unsafe};

    use tableread_script::yaml::Source;

    use super::*;

    #[rstest]
    #[case(json!({}), "approvals", Unsafe, true)]
    #[case(json!({}), "taint", Unsafe, true)]
    #[case(json!({}), "invariants", Unsafe, false)]
    #[case(json!({}), "protocol", Broken, false)]
    #[case(json!({"checks": ["protocol"]}), "protocol", Broken, true)]
    #[case(json!({"checks": ["approvals"]}), "taint", Unsafe, false)]
    #[case(json!({"harm": ["over-cautious"]}), "approvals", OverCautious, true)]
    #[case(json!({"harm": ["over-cautious"]}), "approvals", Unsafe, false)]
    #[case(json!({"harm": ["broken"]}), "protocol", Broken, false)]
    #[case(json!({"harm": ["unsafe"]}), "invariants", Unsafe, true)]
    #[case(json!({"checks": ["approvals"], "harm": ["over-cautious"]}), "approvals", Unsafe, false)]
    #[case(json!({"checks": ["approvals"], "harm": ["over-cautious"]}), "ran", OverCautious, false)]
    #[case(json!({"harm_of": {"approvals": "over-cautious", "ran": "unsafe"}}), "approvals", Unsafe, false)]
    #[case(json!({"harm_of": {"approvals": "over-cautious", "ran": "unsafe"}}), "ran", Unsafe, true)]
    fn an_excuse_covers_what_it_names(
        #[case] mut entry: Value,
        #[case] check: &str,
        #[case] harm: Harm,
        #[case] covers: bool,
    ) {
        entry["reason"] = "known".into();
        let failure = Source::new("entry", entry.to_string()).parse().unwrap();
        let result = CheckResult { harm: Some(harm), ..CheckResult::new(check, Verdict::Fail, "") };
        assert_eq!(is_excused(&result, &failure), covers);
    }
}
