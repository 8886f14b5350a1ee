//! Why `init` cannot set a project up.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum InitProblem {
    #[error("`{0}` is neither a clone of tableread, a git URL nor a folder of its packages")]
    UnknownKit(String),
    #[error("this binary was installed from {}, which is gone", .0.display())]
    OriginIsGone(PathBuf),
    #[error("the kit's URL holds a credential, which would end up in your project's files")]
    CredentialInUrl,
    #[error("`{kit}` holds {letter:?}, which pip, npm or a workflow would misread")]
    OddLetter { kit: String, letter: char },
    #[error("{} has no {name}", .folder.display())]
    NoPackage { folder: PathBuf, name: String },
    #[error("the kit's wheel and npm packages hold no Rust crate")]
    NoCrateInPackages,
    #[error("this folder has Rust code, but no package with a binary that could be the agent")]
    NoRustProgram,
}

impl InitProblem {
    pub fn help(&self) -> &'static str {
        match self {
            Self::UnknownKit(_) => {
                "name a clone's top folder, its URL, or the folder that packages/build.py writes."
            }
            Self::OriginIsGone(_) | Self::NoPackage { .. } => {
                "pass --kit with a clone, a git URL, or a folder that has this version's packages for this machine."
            }
            Self::CredentialInUrl => {
                "pass --kit without it, and let git's credential helper log in."
            }
            Self::OddLetter { .. } => "pass --kit with a path or URL that lacks it.",
            Self::NoCrateInPackages => "pass --kit with a clone or a git URL.",
            Self::NoRustProgram => "run init in the folder of the agent's Cargo.toml.",
        }
    }
}
