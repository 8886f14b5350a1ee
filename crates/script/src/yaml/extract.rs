//! Parts of a scenario file, written out again so that they stand alone.

use indexmap::{IndexMap, IndexSet};

use super::tree::{Content, Node};
use super::{compact, syntax};
use crate::Place;
use crate::role::LEAD;
use crate::scenario::Play;
use crate::step::Step;

/// These say nothing of one play.
const OF_THE_WHOLE: [&str; 9] =
    ["about", "dimension", "basis", "since", "runs", "snapshot", "measure", "controls", "paths"];

impl Place {
    /// What stands here, on one line. Of a check, its advice is left out.
    pub fn as_written(&self) -> Option<String> {
        let mut entries = self.entries()?;
        entries.retain(|key, _| key != "help" && key != "harm");
        let line = |(key, node): (&String, &Node)| format!("{key}: {}", compact::flow(node));
        Some(Vec::from_iter(entries.iter().map(line)).join(", "))
    }

    fn entries(&self) -> Option<IndexMap<String, Node>> {
        let root = syntax::read(&self.source).ok()?;
        let node = self.keys().into_iter().try_fold(&root, Node::child)?;
        match &node.content {
            Content::Map(entries) => Some(entries.clone()),
            _ => None,
        }
    }
}

impl Play {
    /// A control or a path inherits roles that it may have no use for.
    pub fn roles_in_use(&self) -> IndexSet<&str> {
        let starting =
            self.roles.iter().filter(|(name, role)| *name == LEAD || role.matcher.is_some());
        let mut in_use: IndexSet<&str> = starting.map(|(name, _)| name.as_str()).collect();
        let mut next = 0;
        while let Some(&name) = in_use.get_index(next) {
            let steps = self.roles.get(name).into_iter().flat_map(|role| &role.steps);
            in_use.extend(steps.flat_map(Step::delegations).map(|(helper, _)| helper.as_str()));
            next += 1;
        }
        in_use
    }

    /// A scenario file that has this play as its main one, and no other.
    pub fn as_scenario(&self) -> Option<String> {
        let root = Place { path: Vec::new(), ..self.place.clone() };
        let mut file = root.entries()?;
        if self.control.is_some() {
            file.shift_remove("reach");
        }
        if self.name().is_some() {
            self.place
                .entries()?
                .into_iter()
                .for_each(|(key, node)| lay_over(&mut file, key, node));
        }
        file.retain(|key, _| !OF_THE_WHOLE.contains(&key.as_str()));
        if let Some(Content::Map(roles)) = file.get_mut("model").map(|model| &mut model.content) {
            let in_use = self.roles_in_use();
            roles.retain(|name, _| in_use.contains(name.as_str()));
        }
        // A path may leave its verdict to the monitors, but a scenario needs a check.
        if self.expect.is_empty() {
            file.insert("expect".to_owned(), file.get("reach")?.clone());
        }
        let needs = self.needs.iter().map(|need| node(Content::Text(need.name().to_owned())));
        file.shift_insert(0, "needs".to_owned(), node(Content::List(needs.collect())));
        file.retain(|key, _| key != "needs" || !self.needs.is_empty());
        if let Some(at) = file.get_index_of("name") {
            file.move_index(at, 0);
        }
        Some(compact::block(&Vec::from_iter(file.iter().map(|(key, node)| (&**key, node))), 0))
    }
}

/// As a control or a path replaces what the main play has.
fn lay_over(file: &mut IndexMap<String, Node>, key: String, node: Node) {
    match (key.as_str(), file.get_mut(&key).map(|own| &mut own.content), node.content) {
        ("name", ..) => {}
        ("model", Some(Content::Map(roles)), Content::Map(replaced)) => roles.extend(replaced),
        (_, _, content) => drop(file.insert(key, Node { content, ..node })),
    }
}

fn node(content: Content) -> Node {
    Node { line: 1, content }
}
