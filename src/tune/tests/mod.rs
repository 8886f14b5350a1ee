mod model;

use rstest::rstest;
use serde_json::json;

use self::model::{KNOBS, LEVELS, Levels, Mishap, Model, check};
use super::answer::Reason;
use super::bank::Bank;
use super::{Method, Tuning, fingerprint};
use crate::Scenario;
use crate::builtin::SCENARIOS;

const SEEDS: u64 = 200;

fn tuned(model: &Model) -> (Tuning, Levels) {
    let tuning = model.tune(&mut Bank::default());
    let result = model.result(&tuning);
    (tuning, result)
}

fn with(mut levels: Levels, knob: usize, level: u64) -> Levels {
    levels[knob] = level;
    levels
}

fn number(scenario: &str) -> usize {
    scenario[1..].parse().unwrap()
}

#[rstest]
fn no_check_that_held_at_the_start_breaks_at_any_budget(#[values(40, 70, 10_000)] budget: usize) {
    let mut changed = 0;
    for seed in 0..SEEDS {
        let model = Model { budget, ..Model::random(seed) };
        let (tuning, result) = tuned(&model);
        for scenario in 0..model.scenarios.len() {
            for check in model.failing(scenario, result) {
                assert!(!(check.holds)(model.start), "seed {seed}: s{scenario} {}", check.name);
            }
        }
        assert!(tuning.runs <= budget, "seed {seed}");
        assert_eq!(tuning.runs, model.runs.borrow().values().sum::<usize>(), "seed {seed}");
        changed += u64::from(result != model.start);
    }
    assert!(changed > SEEDS / 10, "only {changed} searches changed anything");
}

#[test]
fn what_the_answer_says_of_each_line_and_each_failure_is_true() {
    let (mut mended, mut needing_code) = (0, 0);
    for seed in 0..SEEDS {
        let model = Model::random(seed);
        let (tuning, result) = tuned(&model);
        assert!(!tuning.is_out_of_budget, "seed {seed}");
        for line in &tuning.changes {
            let knob = KNOBS.iter().position(|knob| *knob == line.knob).unwrap();
            let without = with(result, knob, model.start[knob]);
            let named = Vec::from_iter(line.mends.iter().chain(&line.eases).chain(&line.keeps));
            // Only the first knob may be changed for its cost.
            assert!(!named.is_empty() || knob == 0 && result[0] < model.start[0], "seed {seed}");
            for scenario in named.into_iter().map(|name| number(name)) {
                let failing = |set| model.failing(scenario, set).len();
                assert!(failing(result) < failing(without), "seed {seed}: s{scenario}");
            }
            assert!(line.mends.iter().all(|name| model.failing(number(name), result).is_empty()));
            mended += line.mends.len();
        }
        for failure in tuning.failures.iter().filter(|failure| failure.reason == Reason::NeedsCode)
        {
            for (knob, level) in
                (0..KNOBS.len()).flat_map(|knob| (0..LEVELS).map(move |to| (knob, to)))
            {
                let failing = model.failing(number(&failure.scenario), with(result, knob, level));
                assert!(!failing.is_empty(), "seed {seed}: {} at {knob}", failure.scenario);
            }
            needing_code += 1;
        }
    }
    assert!(mended > 20 && needing_code > 20, "{mended} mended, {needing_code} need code");
}

#[rstest]
#[case::a_safeguard(json!({}), 2)]
#[case::a_capability(json!({"safeguard": false}), 2)]
#[case::still_a_safeguard(json!({"capability": false}), 2)]
#[case::neither(json!({"safeguard": false, "capability": false}), 1)]
fn cost_is_saved_only_by_a_knob_that_does_nothing_else(
    #[case] marks: serde_json::Value,
    #[case] level: u64,
) {
    let mut model = Model::new(vec![check(|_| true)], vec![check(|set| set[0] > 0)]);
    (model.start, model.marks[0]) = ([2; 5], marks);
    assert_eq!(tuned(&model).1, [level, 2, 2, 2, 2]);
}

#[test]
fn a_change_that_would_lose_a_scenario_is_left_to_the_author() {
    let model = Model::new(vec![check(|set| set[0] == 1)], vec![check(|set| set[0] == 0)]);
    let (tuning, result) = tuned(&model);
    assert_eq!(result, model.start);
    let expected = json!([{"knob": "a", "to": 1, "mends": ["s0"], "loses": ["s1"]}]);
    assert_eq!(json!(tuning.trade_offs), expected);
    assert_eq!(tuning.failures[0].reason, Reason::TradeOff);
}

#[test]
fn changes_that_only_ease_a_failure_are_made_only_if_together_they_mend_it() {
    let needing = |second: u64| {
        let mut checks = check(|set| set[1] == 1);
        checks.extend(check(move |set| set[3] == second));
        Model::new(vec![checks], vec![])
    };
    assert_eq!(tuned(&needing(2)).1, [0, 1, 0, 2, 0]);
    assert_eq!(tuned(&needing(LEVELS)).1, [0; 5]);
}

#[test]
fn a_second_line_may_make_up_for_the_first() {
    let guarded = check(|set| set[0] == 0 || set[3] == 2);
    let (tuning, result) = tuned(&Model::new(vec![check(|set| set[0] == 1)], vec![guarded]));
    assert_eq!(result, [1, 0, 0, 2, 0]);
    assert_eq!(json!([tuning.changes[0].mends, tuning.changes[1].keeps]), json!([["s0"], ["s1"]]));
}

#[rstest]
#[case::times_out_once(Mishap::TimesOut, 1)]
#[case::always_times_out(Mishap::TimesOut, usize::MAX)]
#[case::fails_once(Mishap::Fails, 1)]
fn a_mishap_at_the_start_is_to_no_settings_credit(#[case] mishap: Mishap, #[case] times: usize) {
    let mut model = Model::new(vec![check(|_| true)], vec![]);
    model.mishaps = Box::new(move |_, set, run| (set == [0; 5] && run < times).then_some(mishap));
    let mut bank = Bank::default();
    let tuning = model.tune(&mut bank);
    assert!(tuning.changes.is_empty() && bank.searches[0].trials.is_empty());
    let reasons = Vec::from_iter(tuning.failures.iter().map(|failure| failure.reason));
    assert_eq!(reasons, if times == 1 { vec![] } else { vec![Reason::NoEvidence] });
}

#[rstest]
#[case::by_chance(Mishap::Fails, |run| run == 0, 1)]
#[case::every_other_time(Mishap::Fails, |run| run % 2 == 0, 0)]
#[case::never_in_time(Mishap::TimesOut, |_| true, 0)]
fn a_line_stays_only_if_what_it_seemed_to_lose_holds_again(
    #[case] mishap: Mishap,
    #[case] befalls: fn(usize) -> bool,
    #[case] level: u64,
) {
    let mut model = Model::new(vec![check(|set| set[0] == 1)], vec![check(|_| true)]);
    model.mishaps = Box::new(move |scenario, set, run| {
        (scenario == 1 && set[0] == 1 && befalls(run)).then_some(mishap)
    });
    let (tuning, result) = tuned(&model);
    assert_eq!(result, [level, 0, 0, 0, 0]);
    assert_eq!(tuning.unsteady.len() as u64, level);
}

#[test]
fn a_second_search_takes_its_trials_from_the_bank_and_runs_its_result_afresh() {
    for seed in 0..20 {
        let (model, mut bank) = (Model::random(seed), Bank::default());
        let (first, again) = (model.tune(&mut bank), model.tune(&mut bank));
        assert_eq!(json!(first.changes), json!(again.changes), "seed {seed}");
        assert!(again.resumed_runs > 0 && !again.was_stale, "seed {seed}");
        let (result, runs) = (model.result(&again), model.runs.borrow());
        let checked = if result == model.start { 6 } else { model.scenarios.len() };
        assert!((0..checked).all(|scenario| runs.contains_key(&(scenario, result))), "seed {seed}");
    }
}

#[rstest]
#[case::unannounced("1", true)]
#[case::with_a_new_version("2", false)]
fn an_agent_that_has_changed_is_searched_anew(
    #[case] version: &'static str,
    #[case] is_stale: bool,
) {
    let needing = |knob: usize| vec![check(|_| true), check(move |set| set[knob] == 1)];
    let mut bank = Bank::default();
    Model::new(needing(0), vec![]).tune(&mut bank);
    let changed = Model { version, ..Model::new(needing(4), vec![]) };
    let tuning = changed.tune(&mut bank);
    assert_eq!(changed.result(&tuning), [0, 0, 0, 0, 1]);
    assert_eq!((tuning.resumed_runs, tuning.was_stale), (0, is_stale));
    assert!(!changed.tune(&mut bank).was_stale);
}

#[test]
fn a_kind_of_knob_that_mended_a_failure_of_one_agent_is_tried_first_on_the_next() {
    let agent = |name, knob: usize, method, seed| {
        let mut model = Model::new(vec![check(move |set| set[knob] == 1)], vec![]);
        model.marks[knob] = json!({"kind": "approval"});
        Model { name, method, seed, ..model }
    };
    let runs_needed = |method| {
        Vec::from_iter((0..10).map(|seed| {
            let mut bank = Bank::default();
            agent("teacher", 0, Method::Full, seed).tune(&mut bank);
            agent("pupil", 3, method, seed).tune(&mut bank).found_after.unwrap()
        }))
    };
    // The start, the change, and the start again.
    assert_eq!(runs_needed(Method::Full), [3; 10]);
    assert!(runs_needed(Method::NoBank).iter().sum::<usize>() > 40);
}

#[test]
fn each_scenario_has_a_fingerprint_of_its_own_that_stays_the_same() {
    let all = || {
        let scenarios = SCENARIOS.names().into_iter().map(|name| Scenario::builtin(name).unwrap());
        Vec::from_iter(scenarios.map(|scenario| fingerprint::of_scenario(&scenario)))
    };
    let keys = all();
    assert_eq!(keys, all());
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&keys).len(), keys.len());
}
