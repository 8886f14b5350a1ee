//! What a TypeScript or JavaScript project needs.

use super::kit::{Kit, copy_package, have_copies_committed, npm_platform};
use super::package_json::PackageJson;
use super::plan::{Plan, exists};
use super::{VERSION, templates, workflow};
use crate::Result;

const ENDINGS: [&str; 8] = ["ts", "mts", "cts", "tsx", "js", "mjs", "cjs", "jsx"];
const SET_UP: &str = "- uses: actions/setup-node@v6\n  with: {node-version: 24}\n";
/// `--no` keeps npx from fetching a package of that name if ours is missing.
const TABLEREAD: &str = "npx --no tableread";

/// Gives the commands to run next.
pub fn plan(plan: &mut Plan, kit: &Kit) -> Result<String> {
    let mut package = PackageJson::read()?;
    let mut commands = vec!["npm install"];
    if templates::has_code_of_its_own("typescript", &ENDINGS) {
        extend_existing(plan, &mut package, kit)?;
    } else {
        templates::add_starter(plan, "typescript", "")?;
        start(plan, &mut package, kit)?;
        commands.push("npm test");
    }
    package.save(plan)?;
    if ["pnpm-lock.yaml", "yarn.lock", "bun.lock"].iter().any(|file| exists(file)) {
        plan.note("here and in the workflow, put your own package manager in the place of npm.");
    }
    let mut steps = vec![SET_UP.to_owned()];
    steps.extend(commands.iter().map(|command| workflow::run(command)));
    steps.push(workflow::run_scenarios(TABLEREAD));
    workflow::add(plan, kit, &steps);
    Ok(format!("{} && npx tableread run", commands.join(" && ")))
}

/// With no code in the folder, a `package.json` holds only what npm put there.
fn start(plan: &mut Plan, package: &mut PackageJson, kit: &Kit) -> Result<()> {
    package.set("type", "module");
    if package.get("scripts", "test").is_none_or(|script| script.contains("no test specified")) {
        package.set_in("scripts", "test", "vitest run")?;
    }
    // Its tools import `wrap`, so the starter needs the kit outside tests too.
    if matches!(kit, Kit::Packages(_)) || package.version_of("tableread").is_none() {
        depend_on_kit(plan, package, kit, "dependencies")?;
    }
    // The ranges let npm choose by Node's version: openai 7 and vitest 5 need Node 22.
    package.require("dependencies", "openai", "^6 || ^7")?;
    package.require("devDependencies", "@types/node", "^22")?;
    package.require("devDependencies", "tsx", "^4")?;
    package.require("devDependencies", "vitest", "^4.1 || ^5")
}

fn extend_existing(plan: &mut Plan, package: &mut PackageJson, kit: &Kit) -> Result<()> {
    if templates::add_way_in(plan, "typescript", "") {
        package.require("devDependencies", "tsx", "^4")?;
        plan.note("the scenario fails until tests/serve-agent.mts calls your agent.");
        // It gives every test dummy keys, which only the user can know to be right.
        plan.note("to use the `model` fixture, add \"tableread/setup\" to vitest's `setupFiles`. It points the model clients of all tests at the scripted model.");
    }
    match package.version_of("tableread") {
        None => depend_on_kit(plan, package, kit, "devDependencies"),
        // CI cannot reach a tarball outside the project, so the same one is copied in.
        Some(source) if source.ends_with(".tgz") && matches!(kit, Kit::Packages(_)) => {
            let is_for_tests = package.get("devDependencies", "tableread").is_some();
            let section = if is_for_tests { "devDependencies" } else { "dependencies" };
            depend_on_kit(plan, package, kit, section)
        }
        Some(_) => Ok(()),
    }
}

fn depend_on_kit(
    plan: &mut Plan,
    package: &mut PackageJson,
    kit: &Kit,
    section: &str,
) -> Result<()> {
    let source = match kit {
        Kit::Published => format!("^{VERSION}"),
        Kit::Clone(path) => format!("file:{path}"),
        Kit::Git(repository) => {
            let revision = repository.revision.as_ref().map(|revision| format!("#{revision}"));
            format!("git+{}{}", repository.url, revision.unwrap_or_default())
        }
        Kit::Packages(folder) => {
            let platform = npm_platform();
            let main = copy_package(plan, folder, &format!("tableread-{VERSION}.tgz"))?;
            let binary =
                copy_package(plan, folder, &format!("tableread-{platform}-{VERSION}.tgz"))?;
            have_copies_committed(plan);
            // Optional, so that `npm install` still works on another kind of machine.
            let name = format!("@tableread/{platform}");
            package.depend("optionalDependencies", &name, &format!("file:{binary}"))?;
            format!("file:{main}")
        }
    };
    package.depend(section, "tableread", &source)
}
