//! Between a script's names for tools and an agent's.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::json;

use tableread_base::chat::Request;
use tableread_script::expectation::Pattern;
use tableread_script::manifest::{CodeTool, Manifest};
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
    /// Where one tool of the agent's stands for several, the first of them names it.
    exact: IndexMap<String, String>,
    /// These may stand behind a prefix.
    renamed: BTreeMap<String, String>,
    code_tool: Option<CodeTool>,
}

impl Aliases {
    pub fn new(play: &Play, manifest: &Manifest) -> Self {
        let alias = |name: &String| {
            let wrapped = manifest.wrapped_tools.get(name).map(|own| &own.tool);
            let mapped = wrapped.or(manifest.tools.get(name).map(|call| &call.tool)).cloned();
            mapped.or_else(|| render(manifest.tool_names.as_ref()?, &json!({"tool": name})).ok())
        };
        let mut exact: IndexMap<String, String> =
            play.tool_names().filter_map(|name| Some((name.clone(), alias(name)?))).collect();
        exact.sort_by_key(|name, _| !manifest.policy.helper_tools.contains(name));
        let mut renamed = manifest.rename.clone();
        renamed.retain(|name, _| play.world.tools.contains_key(name));
        Self { exact, renamed, code_tool: manifest.code_tool.clone() }
    }

    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        self.exact.get(name).or(self.renamed.get(name)).map_or(name, String::as_str)
    }

    /// The script's name for one of the agent's tools, else its own.
    pub fn script_name(&self, play: &Play, tool: &str) -> String {
        self.names_of(play, &[tool]).remove(0)
    }

    fn names_of(&self, play: &Play, tools: &[&str]) -> Vec<String> {
        // Beside a tool `search`, an agent's `web_search` is another tool.
        let unclaimed = play.own_tools.iter().filter(|name| !tools.contains(&name.as_str()));
        let known = play.world.tools.keys().chain(unclaimed);
        let names: Vec<&String> = known
            .filter(|name| !self.exact.contains_key(*name))
            .map(|name| self.renamed.get(name).unwrap_or(name))
            .collect();
        let name_of = |tool: &&str| {
            if let Some((name, _)) = self.exact.iter().find(|(_, alias)| alias == tool) {
                // A script that names the agent's own tool means that one, not what it stands for.
                let is_named =
                    play.own_tools.contains(*tool) && play.world.tools.contains_key(name);
                return if is_named { (*tool).to_owned() } else { name.clone() };
            }
            let listed = script_name(tool, names.iter().copied());
            let renamed = self.renamed.iter().find(|(_, own)| *own == listed);
            renamed.map_or(listed, |(name, _)| name).to_owned()
        };
        tools.iter().map(name_of).collect()
    }
}

/// The tools of one request, under both names.
#[derive(Debug, Clone, Default)]
pub struct Offer(Vec<Offered>);

#[derive(Debug, Clone)]
struct Offered {
    name: String,
    spelled: String,
    /// The model reaches it by a call of the code tool.
    is_in_code: bool,
    /// It is only the way to other tools, or a second name for one.
    is_hidden: bool,
}

impl Offer {
    /// `found` is what the conversation's search for tools in code has shown.
    pub fn new(request: &Request, found: &[String], play: &Play, aliases: &Aliases) -> Self {
        let mut tools: Vec<&str> = request.tools.iter().map(|tool| tool.name.as_str()).collect();
        let direct = tools.len();
        let code = aliases.code_tool.as_ref();
        let code_name = code.and_then(|code| offered_as(request, &code.tool));
        let search_name = code.and_then(|code| offered_as(request, &code.search.as_ref()?.tool));
        match code.filter(|_| code_name.is_some()) {
            Some(CodeTool { search: Some(_), .. }) => {
                tools.extend(found.iter().map(String::as_str))
            }
            Some(CodeTool { lists: Some(pattern), .. }) => {
                let descriptions = request.tools.iter().map(|tool| tool.description.as_str());
                let texts = descriptions.chain([request.system.as_str()]);
                tools.extend(texts.flat_map(|text| names_in(pattern, text)));
            }
            // Where nothing lists them, code is taken to reach every tool of the world.
            Some(_) => tools.extend(play.world.tools.keys().map(|name| aliases.of(name))),
            None => {}
        }
        let mut names = aliases.names_of(play, &tools);
        for (name, tool) in names.iter_mut().zip(&request.tools) {
            if let Some(described) = play.world.tool_described_as(&tool.description) {
                name.clone_from(described);
            }
        }
        let mut offered = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let (spelled, is_in_code) = (tools[index], index >= direct);
            if is_in_code && offered.iter().any(|known: &Offered| known.name == name) {
                continue;
            }
            let others =
                aliases.exact.iter().filter(|(other, own)| *own == spelled && **other != name);
            let entry = |name, is_hidden| Offered {
                name,
                spelled: spelled.to_owned(),
                is_in_code,
                is_hidden,
            };
            offered.extend(others.map(|(other, _)| entry(other.clone(), true)));
            offered.push(entry(
                name,
                !is_in_code && [code_name, search_name].contains(&Some(spelled)),
            ));
        }
        Self(offered)
    }

    /// What the agent puts before the names of the world's tools.
    pub fn prefix(&self, play: &Play) -> &str {
        let mut of_world = self.0.iter().filter(|tool| play.world.tools.contains_key(&tool.name));
        of_world.find_map(|tool| tool.spelled.strip_suffix(&tool.name)).unwrap_or_default()
    }

    pub fn spelling(&self, name: &str) -> Option<&str> {
        self.find(name).map(|tool| tool.spelled.as_str())
    }

    /// `None` if it is not offered.
    pub fn is_in_code(&self, name: &str) -> Option<bool> {
        self.find(name).map(|tool| tool.is_in_code)
    }

    /// An agent may have a tool of its own by a world tool's name; the prefixed one is the world's.
    fn find(&self, name: &str) -> Option<&Offered> {
        self.0.iter().filter(|tool| tool.name == name).max_by_key(|tool| tool.spelled.len())
    }

    /// Like [`offered_as`].
    pub fn spelling_of_own(&self, name: &str) -> Option<&str> {
        let direct = self.0.iter().filter(|tool| !tool.is_in_code);
        plainest(direct.map(|tool| tool.spelled.as_str()), name)
    }

    pub fn script_names(&self) -> Vec<String> {
        self.0.iter().filter(|tool| !tool.is_hidden).map(|tool| tool.name.clone()).collect()
    }
}

/// The first group of each match.
pub fn names_in<'a>(pattern: &'a Pattern, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.0.captures_iter(text).filter_map(|groups| Some(groups.get(1)?.as_str()))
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
