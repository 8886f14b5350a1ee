//! Where a project gets the kit from.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Component, Path, PathBuf};

use url::Url;

use super::VERSION;
use super::plan::Plan;
use crate::error::{InitProblem, Problem};
use crate::{Error, Result};

/// A project commits its copies of the packages, so that CI has them.
const COPIES: &str = ".tableread/packages";

pub enum Kit {
    Published,
    /// Its path from the project, which unlike an absolute one can hold on another machine.
    Clone(String),
    Git(Repository),
    Packages(PathBuf),
}

pub struct Repository {
    pub url: String,
    /// A commit, tag or branch.
    pub revision: Option<String>,
}

pub fn refuse(problem: InitProblem) -> Error {
    Error::new(Problem::Init(problem))
}

impl Kit {
    pub fn named(source: &str) -> Result<Self> {
        let path = Path::new(source);
        if path.exists() { Self::at(path) } else { Repository::parse(source).map(Self::Git) }
    }

    /// A clone, a folder of packages, or one of those packages.
    pub fn at(path: &Path) -> Result<Self> {
        let unknown = || refuse(InitProblem::UnknownKit(path.display().to_string()));
        let real = path.canonicalize().map_err(|_| unknown())?;
        if is_clone(&real) {
            let project = Path::new(".").canonicalize().map_err(|_| unknown())?;
            return plain(&relative(&real, &project).to_string_lossy()).map(Self::Clone);
        }
        let folder = if real.is_file() { real.parent().unwrap_or(&real) } else { &real };
        let is_package = |name: &String| {
            name.starts_with("tableread") && (name.ends_with(".whl") || name.ends_with(".tgz"))
        };
        if !names_in(folder).iter().any(is_package) {
            return Err(unknown());
        }
        Ok(Self::Packages(folder.to_owned()))
    }
}

impl Repository {
    /// Takes git's, pip's and npm's spellings, with any revision after `#`.
    pub fn parse(source: &str) -> Result<Self> {
        let text = source.strip_prefix("git+").unwrap_or(source);
        let text = match text.split_once(':') {
            Some(("github", path)) => format!("https://github.com/{path}"),
            Some((host, path)) if host.contains('@') => format!("ssh://{host}/{path}"),
            _ => text.to_owned(),
        };
        let url = Url::parse(&text).ok();
        let mut url = url
            .filter(|url| ["file", "git", "http", "https", "ssh"].contains(&url.scheme()))
            .ok_or_else(|| {
                let shown = tableread_base::secret::without_credentials(source);
                refuse(InitProblem::UnknownKit(shown))
            })?;
        // Over HTTP, a token may stand in the place of the user.
        if url.password().is_some() || !url.username().is_empty() && url.scheme() != "ssh" {
            return Err(refuse(InitProblem::CredentialInUrl));
        }
        let revision = url.fragment().map(plain).transpose()?;
        url.set_fragment(None);
        url.set_query(None);
        Ok(Self { url: plain(url.as_str())?, revision })
    }
}

pub fn is_clone(folder: &Path) -> bool {
    ["conformance", "packages/python", "Cargo.toml"].iter().all(|part| folder.join(part).exists())
}

/// Refuses what pip, npm or a workflow would read as more than a path or URL.
fn plain(text: &str) -> Result<String> {
    match text.chars().find(|letter| letter.is_control() || "#;$\\".contains(*letter)) {
        Some(letter) => Err(refuse(InitProblem::OddLetter { kit: text.to_owned(), letter })),
        None => Ok(text.to_owned()),
    }
}

/// It starts with a dot, by which pip tells a path from a package's name.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let pairs = path.components().zip(base.components());
    let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    let mut relative: PathBuf =
        base.components().skip(shared).map(|_| Component::ParentDir).collect();
    if relative.as_os_str().is_empty() {
        relative.push(".");
    }
    relative.extend(path.components().skip(shared));
    relative
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// This machine, as npm's platform packages are named.
pub fn npm_platform() -> String {
    let os = if OS == "macos" { "darwin" } else { OS };
    let cpu = if ARCH == "aarch64" { "arm64" } else { "x64" };
    format!("{os}-{cpu}")
}

/// Copies this machine's wheel into the project, and gives its path there.
pub fn copy_wheel(plan: &mut Plan, folder: &Path) -> Result<String> {
    let start = format!("tableread_kit-{VERSION}-");
    let cpu = if (OS, ARCH) == ("macos", "aarch64") { "arm64" } else { ARCH };
    let end = format!("_{cpu}.whl");
    let fits =
        |name: &String| name.starts_with(&start) && name.contains(OS) && name.ends_with(&end);
    let name = names_in(folder).into_iter().filter(fits).max();
    copy_package(plan, folder, &plain(&name.unwrap_or(format!("{start}*{OS}*{end}")))?)
}

/// Gives the copy's path in the project.
pub fn copy_package(plan: &mut Plan, folder: &Path, name: &str) -> Result<String> {
    if !folder.join(name).is_file() {
        let (folder, name) = (folder.to_owned(), name.to_owned());
        return Err(refuse(InitProblem::NoPackage { folder, name }));
    }
    let copy = format!("{COPIES}/{name}");
    plan.copy(&folder.join(name), &copy);
    Ok(copy)
}

/// Many projects ignore wheels and tarballs.
pub fn have_copies_committed(plan: &mut Plan) {
    let text = "# CI installs the kit from these files, so commit them.\n!*\n";
    plan.add(&format!("{COPIES}/.gitignore"), text.to_owned());
}
