//! What a Python project needs.

use std::fs;

use regex_lite::Regex;

use super::kit::{Kit, copy_wheel, have_copies_committed};
use super::plan::{Plan, exists};
use super::{VERSION, templates, workflow};
use crate::Result;

const REQUIREMENTS: &str = "requirements.txt";
const DEV_REQUIREMENTS: &str = "requirements-dev.txt";
const PYPROJECT: &str = "pyproject.toml";
const SET_UP: &str = "- uses: actions/setup-python@v6\n  with: {python-version: \"3.13\"}\n";

/// Gives the commands to run next.
pub fn plan(plan: &mut Plan, kit: &Kit) -> Result<String> {
    let is_new = !templates::has_code_of_its_own("python", &["py"]);
    for file in [REQUIREMENTS, DEV_REQUIREMENTS] {
        if holds(file, r"(?im)^tableread\s*([=<>~!\[;#]|$)") {
            plan.note(format!(
                "remove `tableread` from {file}. On PyPI that is an unrelated project; this one is `tableread-kit`."
            ));
        }
    }
    let mut steps = vec![SET_UP.to_owned()];
    let next = if is_new {
        templates::add_starter(plan, "python", "")?;
        add_starters_requirements(plan, kit)?;
        steps.extend(["pip install -r requirements.txt", "pytest"].map(workflow::run));
        "pip install -r requirements.txt && pytest && tableread run".to_owned()
    } else {
        if templates::add_way_in(plan, "python", "") {
            plan.note("the scenario fails until tests/serve_agent.py calls your agent.");
        }
        let install = add_to_existing_requirements(plan, kit)?;
        steps.push(workflow::run(&install));
        format!("{install} && tableread run")
    };
    // It gives every test dummy keys, which only the user can know to be right.
    let option_files = [PYPROJECT, "pytest.ini", "pytest.toml", "tox.ini", "setup.cfg"];
    let is_switched_on = option_files.iter().any(|file| holds(file, r"(?m)^tableread\s*="));
    if !is_switched_on && (!is_new || option_files.iter().any(|file| exists(file))) {
        plan.note("to use the `model` fixture, put `tableread = true` among pytest's options. It points the model clients of all tests at the scripted model.");
    }
    steps.push(workflow::run_scenarios("tableread"));
    workflow::add(plan, kit, &steps);
    Ok(next)
}

fn holds(file: &str, pattern: &str) -> bool {
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    pattern.is_match(&String::from_utf8_lossy(&fs::read(file).unwrap_or_default()))
}

/// By the package's name, or by the path of a clone or a wheel.
fn requires_kit(file: &str) -> bool {
    holds(file, r"(?im)^[^#\n]*(tableread[-_]kit|/tableread\b)|# tableread-kit")
}

fn requirement(plan: &mut Plan, kit: &Kit) -> Result<String> {
    Ok(match kit {
        Kit::Published => format!("tableread-kit=={VERSION}"),
        Kit::Clone(path) => format!("{path}  # tableread-kit"),
        Kit::Git(repository) => {
            let revision = repository.revision.as_ref().map(|revision| format!("@{revision}"));
            let url = format!("git+{}{}", repository.url, revision.unwrap_or_default());
            // After a name, the pip that comes with Python 3.10 refuses a URL that has no host.
            if repository.url.starts_with("file:") {
                format!("{url}  # tableread-kit")
            } else {
                format!("tableread-kit @ {url}")
            }
        }
        Kit::Packages(folder) => {
            let wheel = copy_wheel(plan, folder)?;
            have_copies_committed(plan);
            format!("./{wheel}")
        }
    })
}

fn add_starters_requirements(plan: &mut Plan, kit: &Kit) -> Result<()> {
    let mut lines = Vec::new();
    for (name, line) in [("openai", "openai"), ("pytest", "pytest>=8")] {
        if !holds(REQUIREMENTS, &format!(r"(?im)^{name}([^\w-]|$)")) {
            lines.push(line.to_owned());
        }
    }
    if !requires_kit(REQUIREMENTS) {
        lines.push(requirement(plan, kit)?);
    }
    plan.add_lines(REQUIREMENTS, &Vec::from_iter(lines.iter().map(String::as_str)))
}

/// Gives the command that installs the project and the kit.
fn add_to_existing_requirements(plan: &mut Plan, kit: &Kit) -> Result<String> {
    let mut install = "pip install".to_owned();
    if exists(REQUIREMENTS) {
        install += " -r requirements.txt";
    } else if exists("setup.py") || holds(PYPROJECT, r"(?m)^\[(project|tool\.poetry)\]") {
        install += " -e .";
    }
    if !requires_kit(REQUIREMENTS) {
        if !requires_kit(DEV_REQUIREMENTS) {
            let line = requirement(plan, kit)?;
            plan.add_lines(DEV_REQUIREMENTS, &[&line])?;
        }
        install += " -r requirements-dev.txt";
    }
    Ok(install)
}
