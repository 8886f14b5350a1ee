//! The project's GitHub workflow.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::kit::{Kit, Repository, npm_platform};
use super::plan::{Plan, exists};
use super::templates;

const PATH: &str = ".github/workflows/tableread.yml";
/// A runner's checkout is three folders below its home, and it can write no higher.
const FOLDERS_ABOVE_CHECKOUT: usize = 3;

/// A step that runs a line of shell.
pub fn run(command: &str) -> String {
    let is_plain = !command.contains([':', '#']);
    if is_plain { format!("- run: {command}\n") } else { format!("- run: {}\n", json!(command)) }
}

/// The steps that run the project's scenarios, write the job's summary and keep the reports.
pub fn run_scenarios(program: &str) -> String {
    templates::text("common/run-scenarios.yml").replace("@TABLEREAD@", program)
}

pub fn add(plan: &mut Plan, kit: &Kit, steps: &[String]) {
    if exists(PATH) {
        return plan.add(PATH, String::new());
    }
    let steps = getting_the_kit(plan, kit) + &steps.concat();
    let steps: String = steps.lines().map(|line| format!("      {line}\n")).collect();
    let text = templates::text("common/workflow.yml").replace("@RUNNER@", runner(kit));
    plan.add(PATH, text + &steps);
    if git(".", &["rev-parse", "--show-prefix"]).is_some_and(|folder| !folder.is_empty()) {
        plan.note(format!(
            "GitHub reads workflows only at the top of a repository. Move {PATH} there, and give its steps this folder as `working-directory`."
        ));
    }
}

/// The packages that were copied fit only machines like this one.
fn runner(kit: &Kit) -> &'static str {
    match (kit, npm_platform().as_str()) {
        (Kit::Packages(_), "linux-arm64") => "ubuntu-24.04-arm",
        (Kit::Packages(_), "darwin-arm64") => "macos-latest",
        (Kit::Packages(_), "darwin-x64") => "macos-15-intel",
        _ => "ubuntu-latest",
    }
}

fn getting_the_kit(plan: &mut Plan, kit: &Kit) -> String {
    let checkout = "- uses: actions/checkout@v6\n".to_owned();
    let advice = "For CI, depend on a git URL that it can reach, or in Python or TypeScript on the built packages.";
    match kit {
        Kit::Clone(path) if !path.starts_with("..") => checkout + "  with: {submodules: true}\n",
        Kit::Clone(path) => {
            let levels = Path::new(path).iter().take_while(|part| *part == "..").count();
            let Some(origin) = origin_of(path).filter(|_| levels <= FOLDERS_ABOVE_CHECKOUT) else {
                plan.note(format!("the workflow cannot get a clone into {path}. {advice}"));
                return checkout;
            };
            if origin.url.starts_with("file:") {
                plan.note(format!("the clone's origin is on this machine. {advice}"));
            }
            let (url, path) = (quote(&origin.url), quote(path));
            let revision = origin.revision.unwrap_or_default();
            checkout + &run(&format!("git clone {url} {path} && git -C {path} checkout {revision}"))
        }
        Kit::Git(repository) if repository.url.starts_with("file:") => {
            plan.note(format!("{} is on this machine. {advice}", repository.url));
            checkout
        }
        Kit::Git(_) | Kit::Packages(_) => checkout,
        // pip's `--find-links` leaves the same record as an index does.
        Kit::Published => {
            plan.note(format!(
                "the project depends on the kit's published version. If you did not install it from a registry, no other machine can. {advice}"
            ));
            checkout
        }
    }
}

fn origin_of(clone: &str) -> Option<Repository> {
    let remote = git(clone, &["config", "remote.origin.url"])?;
    let remote = if remote.starts_with('/') { format!("file://{remote}") } else { remote };
    Repository::parse(&format!("{remote}#{}", git(clone, &["rev-parse", "HEAD"])?)).ok()
}

fn git(folder: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").current_dir(folder).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    output.status.success().then_some(text)
}

pub fn quote(word: &str) -> String {
    shlex::try_quote(word).expect("no path or URL holds a NUL").into_owned()
}
