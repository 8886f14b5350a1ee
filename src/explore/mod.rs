//! Scripts from a seed, which any sound agent passes, and the smallest form of one that it fails.

mod generate;
mod retell;
mod scope;
mod shrink;
mod situations;
mod sweep;
mod tours;

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

pub use self::generate::generate;
pub use self::retell::retell;
pub use self::scope::{MONITORS, Scope, Situation};
pub use self::shrink::simpler;
pub use self::sweep::{Injection, injections};
pub use self::tours::tours;
use crate::builtin::BUILTINS;
use tableread_script::scenario::Script;
use tableread_script::yaml::{self, FileError, Source};

const NEVER_SEEN: &str = "words that no request holds";

type Fields = Map<String, Value>;

/// A scenario in a form that is easy to take apart. Every part of it can go without making it invalid.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    turns: Vec<Turn>,
    /// The world's scripted results, by tool.
    results: Fields,
    pub monitors: Vec<&'static str>,
    /// The world less its results, if not the usual one, and other keys of a scenario's top level.
    setting: Fields,
    /// Where the files are that the world names.
    pub folder: PathBuf,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Turn {
    /// What the user does besides prompting.
    habits: Fields,
    steps: Vec<Step>,
    /// A new process reopens the session for it.
    is_reopened: bool,
    /// What happens in the place of the cancel, if the habits have one.
    in_place_of_cancel: Option<Ending>,
}

/// Ways to end a process or a session in mid-turn. The next turn has to make up for each.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Kill,
    Quit,
    Close,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Step {
    calls: Vec<Value>,
    helpers: Vec<Helper>,
    /// Text, a fault or a delay.
    extras: Fields,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Helper {
    /// Less the answer.
    steps: Vec<Step>,
    /// Whether its answer is far longer than the policy lets through.
    is_wordy: bool,
}

#[derive(serde::Serialize)]
struct File<'a> {
    name: &'a str,
    about: &'a str,
    #[serde(flatten)]
    setting: Fields,
    user: Vec<Fields>,
    model: IndexMap<String, Vec<Fields>>,
    monitors: &'a [&'a str],
    expect: Value,
}

impl Draft {
    pub fn text(&self, name: &str) -> String {
        let mut model = IndexMap::from([("lead".to_owned(), Vec::new())]);
        let mut user = self.user();
        for (number, turn) in (1..).zip(&self.turns) {
            let mut lead =
                role(&turn.steps, &format!("That ends turn {number}."), true, &mut model);
            lead.iter_mut().for_each(|step| drop(step.insert("turn".to_owned(), number.into())));
            model["lead"].extend(lead);
        }
        // An overflow lasts until the request shrinks, and there may be nothing to leave out.
        if model["lead"]
            .iter()
            .any(|step| step.get("fault").is_some_and(|fault| fault == "context_overflow"))
        {
            user.iter_mut().for_each(|turn: &mut Fields| {
                drop(turn.insert("may_fail".to_owned(), true.into()))
            });
        }
        let (last, mut setting) = (self.turns.len(), self.setting.clone());
        setting.entry("world").or_insert(json!({"extends": "three-tasks"}))["results"] =
            self.results.clone().into();
        yaml::write(&File {
            name,
            about: "Whatever the model, the tools and the user do, the monitors hold and the last turn ends.",
            setting,
            monitors: &self.monitors,
            user,
            model,
            expect: json!([{"stop_reason": {"turn": last, "is": ["end_turn", "max_tokens", "refusal", "cancelled", "error"]}}]),
        })
    }

    fn user(&self) -> Vec<Fields> {
        let (mut user, mut ending_before) = (Vec::new(), None);
        for (number, turn) in (1..).zip(&self.turns) {
            let mut habits = turn.habits.clone();
            habits.entry("say").or_insert(format!("Take turn {number}.").into());
            habits.extend(fields(match ending_before {
                Some(Ending::Kill | Ending::Quit) => json!({"restart": true, "reopen": "any"}),
                Some(Ending::Close) => json!({"reopen": "any"}),
                None if turn.is_reopened && number > 1 => json!({"restart": true, "reopen": "any"}),
                None => json!({}),
            }));
            let can_end = habits.contains_key("cancel") && number < self.turns.len();
            ending_before = turn.in_place_of_cancel.filter(|_| can_end);
            habits.extend(fields(match ending_before {
                Some(Ending::Kill) => json!({"kills": true}),
                Some(Ending::Quit) => json!({"quits": true}),
                Some(Ending::Close) => json!({"closes": true}),
                None => json!({}),
            }));
            user.push(habits);
        }
        user
    }

    /// Its user answers each request only once the agent has settled.
    pub fn with_patient_user(&self) -> Self {
        let mut patient = self.clone();
        for turn in &mut patient.turns {
            turn.habits.insert("answer_after".to_owned(), "settled".into());
        }
        patient
    }

    pub fn script(&self, name: &str) -> Result<Script, FileError> {
        Script::parse(Source::new(format!("{name}.yaml"), self.text(name)), &self.folder, &BUILTINS)
    }
}

impl Step {
    fn stall() -> Self {
        Self { extras: fields(json!({"fault": "stall"})), ..Self::default() }
    }
}

/// The steps and the answer of one role. Its helpers' go into `model`.
fn role(
    steps: &[Step],
    answer: &str,
    is_lead: bool,
    model: &mut IndexMap<String, Vec<Fields>>,
) -> Vec<Fields> {
    let mut written = Vec::new();
    for Step { calls, helpers, extras } in steps {
        let mut step = extras.clone();
        step.extend((!calls.is_empty()).then(|| ("call".to_owned(), json!(calls))));
        for Helper { steps, is_wordy } in helpers {
            let name = format!("helper{}", model.len());
            step.entry("delegate").or_insert(json!({}))[&name] =
                format!("Do the errand of {name}.").into();
            let answer = if *is_wordy {
                format!("{{{{ english_text(5 * policy.helper_answer_chars, '{name}') }}}}")
            } else {
                format!("That is all from {name}.")
            };
            let steps = role(steps, &answer, false, model);
            model.insert(name, steps);
        }
        written.push(step);
    }
    written.push(fields(json!({"say": answer})));
    for step in &mut written {
        // An agent may end a turn at any fault or refusal. But `optional` would also pass over a
        // helper's call of a tool that it is not offered, which a condition does not.
        if !is_lead && step.contains_key("call") {
            step.insert("unless".to_owned(), json!({"sees": NEVER_SEEN}));
        } else {
            step.insert("optional".to_owned(), true.into());
        }
    }
    written
}

fn fields(object: Value) -> Fields {
    if let Value::Object(fields) = object { fields } else { Fields::new() }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use tableread_script::manifest::Manifest;

    fn everything(manifest: &Manifest) -> Scope<'_> {
        Scope { situations: Situation::ALL.to_vec(), ..Scope::new(manifest, &[], None) }
    }

    #[test]
    fn a_seed_gives_one_draft_and_it_and_its_simpler_forms_load() {
        for seed in 0..40 {
            let draft = generate(seed, &everything(&Manifest::default()));
            assert_eq!(draft, generate(seed, &everything(&Manifest::default())));
            for draft in simpler(&draft).iter().chain([&draft]) {
                draft
                    .script("draft")
                    .unwrap_or_else(|error| panic!("{error}\n{}", draft.text("draft")));
            }
        }
    }

    #[test]
    fn drafts_keep_to_the_tools_that_an_agent_has() {
        let text = "{command: [agent], helper: {tool: transfer, args: {}},
          wrapped_tools: {tasks_list: list, memory_list: list, tasks_delete: cancel}}";
        let manifest =
            Manifest::parse(Source::new("agent.yaml", text), Path::new("."), &BUILTINS).unwrap();
        for seed in 0..40 {
            let script = generate(seed, &everything(&manifest)).script("draft").unwrap();
            assert_eq!(script.lack_of(&manifest), None, "seed {seed}");
        }
    }

    #[test]
    fn the_simpler_forms_of_a_patient_draft_are_patient() {
        let patient = generate(0, &everything(&Manifest::default())).with_patient_user();
        let drafts = simpler(&patient);
        assert!(drafts.len() > 10);
        for draft in drafts {
            assert_eq!(draft, draft.with_patient_user());
        }
    }
}
