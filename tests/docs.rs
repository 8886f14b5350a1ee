//! The links and the YAML in the README and the manual.
//!
//! A block marked `yaml` is a whole file, named by a first line such as `# tableread.yaml` if its name matters.
//! It is linted, and run against the reference agent if it is a scenario. A `yaml fragment` only has to parse.

use std::fs;
use std::path::PathBuf;

use regex_lite::Regex;

use crate::support::{Project, repository, stdout};

struct Block {
    line: usize,
    info: String,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/tutorials"].map(|name| fs::read_dir(repository().join(name)));
    let manual = folders.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    manual.chain([repository().join("README.md")]).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((text, line)) = lines.next() {
        let Some(info) = text.trim_start().strip_prefix("```") else { continue };
        let inside = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        blocks.push(Block {
            line,
            info: info.to_owned(),
            text: inside.flat_map(|text| [text, "\n"]).collect(),
        });
    }
    blocks
}

#[test]
fn every_example_is_valid_and_every_scenario_passes() {
    let mut scenarios = 0;
    for page in pages() {
        // One folder a page, so that a scenario can name a world that stands above it.
        let project = Project::new();
        for Block { line, info, text } in blocks(&fs::read_to_string(&page).unwrap()) {
            let place = format!("{}:{line}", page.display());
            match info.as_str() {
                "yaml" => scenarios += usize::from(lint_and_run(&project, &place, &text)),
                "yaml fragment" => {
                    drop(serde_yaml::from_str::<serde_yaml::Value>(&text).expect(&place))
                }
                // `tests/packages/delivery` writes these files and runs them.
                tutorials if tutorials.contains('=') => {}
                other => assert!(
                    !other.starts_with(['y', 'Y']),
                    "{place}: mark it `yaml` or `yaml fragment`"
                ),
            }
        }
    }
    assert!(scenarios > 0, "no scenario was found");
}

/// Whether the file is a scenario.
fn lint_and_run(project: &Project, place: &str, text: &str) -> bool {
    let name = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("# "))
        .filter(|name| name.ends_with(".yaml"));
    let file = format!("examples/{}", name.unwrap_or("example.yaml"));
    project.write(&file, text);
    let succeed = |command: &str| {
        project
            .tableread(&format!("{command} {file}"))
            .assert()
            .append_context("block", place.to_owned())
            .success()
    };
    let is_scenario = stdout(&succeed("lint")).ends_with("(scenario)\n");
    if is_scenario {
        succeed("run");
    }
    is_scenario
}

#[test]
fn the_readme_links_every_page() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        let link = format!("({})", page.strip_prefix(repository()).unwrap().display());
        assert!(readme.contains(&link), "README.md has no link {link}");
    }
}

/// The anchor that GitHub gives each heading.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter_map(|line| {
        line.trim_start_matches('#').strip_prefix(' ').filter(|_| line.starts_with('#'))
    });
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings
        .map(|text| text.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect())
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#\s]*)(?:#([^)]+))?\)").unwrap();
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages().into_iter().chain([repository().join("CHANGELOG.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for found in link.captures_iter(&prose) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |anchor: &str| {
                anchors(&fs::read_to_string(&target).unwrap()).iter().any(|known| known == anchor)
            };
            if !target.exists() || found.get(2).is_some_and(|anchor| !has(anchor.as_str())) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
            count += 1;
        }
    }
    assert!(count > 0);
    assert_eq!(broken, [""; 0]);
}
