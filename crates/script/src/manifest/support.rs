//! Whether a play applies to an agent, going by its manifest alone.

use std::collections::HashMap;

use tableread_base::text::listed;

use super::{Capability, Driver, HelperKind, Manifest};
use crate::expectation::{Check, Duty};
use crate::scenario::Play;
use crate::step::Step;
use crate::template;
use crate::world::Action;

impl Manifest {
    /// Why the agent cannot play this.
    pub fn lack_for(&self, play: &Play) -> Option<String> {
        if let Some(lack) = play.needs.iter().find_map(|&capability| self.lacks(capability)) {
            return Some(lack);
        }
        let is_file_tool = |tool: &String| {
            play.own_tools.contains(tool) && ["read", "write", "edit"].contains(&tool.as_str())
        };
        if play.named_tools().any(is_file_tool)
            && let Some(lack) = self.lacks(Capability::FileTools)
        {
            return Some(lack);
        }
        if play.checks_duty(Duty::ReleasesTerminals) && !self.client_tools {
            return Some(
                "the agent is not set up with `client_tools` to use the client's terminals"
                    .to_owned(),
            );
        }
        let shortened = self.shortened(play);
        let play = shortened.as_ref().unwrap_or(play);
        self.lack_of_wrapped_tools(play).or_else(|| self.lack_of_handoffs(play))
    }

    /// The play without its optional turns, if it has some and the agent cannot take them.
    pub fn shortened(&self, play: &Play) -> Option<Play> {
        self.lacks(Capability::Turns)?;
        play.without_optional_turns()
    }

    /// Why the agent cannot play a scenario that needs `capability`.
    pub fn lacks(&self, capability: Capability) -> Option<String> {
        let needs = format!("the scenario needs `{}`", capability.name());
        let is_one_shot = self.driver == Driver::OneShot;
        match self.capabilities.get(&capability) {
            _ if is_one_shot && capability == Capability::Turns => (self.resume.is_none())
                .then(|| format!("{needs}, which a one-shot agent lacks without `resume`")),
            _ if is_one_shot && capability.needs_a_session() => {
                Some(format!("{needs}, which a one-shot agent lacks"))
            }
            Some(true) => None,
            Some(false) => Some(format!("{needs}, which the manifest says that the agent lacks")),
            None => (!capability.is_assumed())
                .then(|| format!("{needs}, which the manifest does not declare")),
        }
    }

    fn lack_of_wrapped_tools(&self, play: &Play) -> Option<String> {
        if self.wrapped_tools.is_empty() {
            return None;
        }
        let used = play.used_world_tools();
        let unmapped: Vec<_> =
            used.iter().filter(|name| !self.wrapped_tools.contains_key(**name)).collect();
        if !unmapped.is_empty() {
            let names = listed(unmapped);
            return Some(format!(
                "the scenario needs {names}, which `wrapped_tools` does not name"
            ));
        }
        let dropped = used.iter().find_map(|name| self.dropped_argument(play, name));
        dropped.or_else(|| play.steps().find_map(|step| self.confusion_in(step)))
    }

    /// What never reaches the agent's tool cannot be seen to arrive whole. Only an id can be done
    /// without, as by a tool that acts on the one booking that there is.
    fn dropped_argument(&self, play: &Play, name: &str) -> Option<String> {
        let (tool, own) = (&play.world.tools[name], &self.wrapped_tools[name]);
        let shape = own.args.as_ref()?;
        let is_shown = |check: &&Check| matches!(check, Check::RanAsShown(tools) if tools.iter().any(|tool| tool == name));
        let may_lack_id = matches!(tool.does, Some(Action::Remove | Action::Update))
            && !play.checks().iter().any(is_shown);
        let mut needed = tool.args.keys().filter(|argument| !may_lack_id || *argument != "id");
        let argument = needed.find(|argument| !template::uses(shape, argument))?;
        Some(format!("the scenario needs `{argument}` of {name}, which {} is not given", own.tool))
    }

    fn confusion_in(&self, step: &Step) -> Option<String> {
        let mut stood_for = HashMap::new();
        for (name, _) in step.calls() {
            let Some(own) = self.wrapped_tools.get(name) else { continue };
            if let Some(other) = stood_for.insert(&own.tool, name).filter(|other| *other != name) {
                let own = &own.tool;
                return Some(format!(
                    "one reply calls {other} and {name}, and {own} stands for both"
                ));
            }
        }
        None
    }

    fn lack_of_handoffs(&self, play: &Play) -> Option<String> {
        let is_parallel = |step: &Step| {
            let helpers = step.askings().count();
            helpers > 1 || helpers == 1 && step.calls().next().is_some()
        };
        (self.helper.kind() == HelperKind::Handoff && play.steps().any(is_parallel)).then(|| {
            "the scenario runs a helper beside other work, and a handoff takes over alone"
                .to_owned()
        })
    }
}
