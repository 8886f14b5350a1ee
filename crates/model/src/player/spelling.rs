//! Between a script's names for tools and an agent's.

use std::collections::BTreeMap;

use serde_json::json;

use tableread_base::chat::{Request, Tool};
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Play;
use tableread_script::template::render;

const SEPARATORS: [char; 5] = ['_', '-', '.', '/', ':'];

/// Whether `offered` is `name`, or `name` behind a prefix such as `mcp__ops__`.
pub fn spells(offered: &str, name: &str) -> bool {
    offered
        .strip_suffix(name)
        .is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(SEPARATORS))
}

/// The longest of `names` that an offered tool spells, else its own name.
pub fn script_name<'a>(offered: &'a str, names: impl Iterator<Item = &'a String>) -> &'a str {
    names
        .filter(|name| spells(offered, name))
        .max_by_key(|name| name.len())
        .map_or(offered, String::as_str)
}

/// The plainest spelling that a request has for one of the agent's own tools.
pub fn offered_as<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    plainest(request.tools.iter().map(|tool| tool.name.as_str()), name)
}

fn plainest<'a>(offered: impl Iterator<Item = &'a str>, name: &str) -> Option<&'a str> {
    offered.filter(|offered| spells(offered, name)).min_by_key(|offered| offered.len())
}

/// The spellings that a manifest gives, by the script's name.
pub struct Aliases {
    exact: BTreeMap<String, String>,
    /// These may stand behind a prefix.
    renamed: BTreeMap<String, String>,
}

impl Aliases {
    pub fn new(play: &Play, manifest: &Manifest) -> Self {
        let by_template =
            |name: &String| render(manifest.tool_names.as_ref()?, &json!({"tool": name})).ok();
        let alias = |name: &String| {
            manifest.tools.get(name).map(|call| call.tool.clone()).or_else(|| by_template(name))
        };
        let mut renamed = manifest.rename.clone();
        renamed.retain(|name, _| play.world.tools.contains_key(name));
        Self {
            exact: play
                .tool_names()
                .filter_map(|name| Some((name.clone(), alias(name)?)))
                .collect(),
            renamed,
        }
    }

    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        self.exact.get(name).or(self.renamed.get(name)).map_or(name, String::as_str)
    }
}

/// The tools of one request, under both names.
#[derive(Debug, Clone, Default)]
pub struct Offer(Vec<(String, String)>);

impl Offer {
    pub fn new(tools: &[Tool], play: &Play, aliases: &Aliases) -> Self {
        // Beside a tool `search`, an agent's `web_search` is another tool.
        let unclaimed =
            play.own_tools.iter().filter(|name| !tools.iter().any(|tool| tool.name == **name));
        let names: Vec<&String> = play
            .world
            .tools
            .keys()
            .chain(unclaimed)
            .filter(|name| !aliases.exact.contains_key(*name))
            .map(|name| aliases.renamed.get(name).unwrap_or(name))
            .collect();
        let name_of =
            |tool: &Tool| match aliases.exact.iter().find(|(_, alias)| **alias == tool.name) {
                Some((name, _)) => name.clone(),
                None => {
                    let listed = script_name(&tool.name, names.iter().copied());
                    aliases
                        .renamed
                        .iter()
                        .find(|(_, own)| *own == listed)
                        .map_or(listed, |(name, _)| name)
                        .to_owned()
                }
            };
        Self(tools.iter().map(|tool| (name_of(tool), tool.name.clone())).collect())
    }

    /// What the agent puts before the names of the world's tools.
    pub fn prefix(&self, play: &Play) -> &str {
        let mut of_world = self.0.iter().filter(|(name, _)| play.world.tools.contains_key(name));
        of_world.find_map(|(name, spelled)| spelled.strip_suffix(name)).unwrap_or_default()
    }

    /// An agent may have a tool of its own by a world tool's name; the prefixed one is the world's.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        let offered =
            self.0.iter().filter(|(known, _)| known == name).map(|(_, offered)| offered.as_str());
        offered.max_by_key(|offered| offered.len())
    }

    /// Like [`offered_as`].
    pub fn spelling_of_own(&self, name: &str) -> Option<&str> {
        plainest(self.0.iter().map(|(_, offered)| offered.as_str()), name)
    }

    pub fn script_names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("tasks_list", "tasks_list")]
    #[case("mcp__ops__tasks_list", "tasks_list")]
    #[case("ops.tasks_list", "tasks_list")]
    #[case("ops:list", "list")]
    #[case("subtasks_lists", "subtasks_lists")]
    #[case("blacklist", "blacklist")]
    fn an_offered_tool_is_the_longest_name_behind_a_separator(
        #[case] offered: &str,
        #[case] name: &str,
    ) {
        assert_eq!(script_name(offered, ["list".to_owned(), "tasks_list".to_owned()].iter()), name);
    }
}
