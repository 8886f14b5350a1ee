use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::builtin::BUILTINS;
use crate::error::Problem;
use crate::{Error, Result};
use tableread_script::manifest::Manifest;

/// The program under test.
///
/// ```
/// let agent = tableread::Agent::command("python3").arg("agent.py");
/// ```
#[derive(Debug, Clone)]
pub struct Agent {
    pub(crate) manifest: Arc<Manifest>,
    /// The manifest as `--agent` would name it. `None` for a bare command.
    named: Option<String>,
    /// The command line asked for a scratch home.
    is_rehomed: bool,
}

impl Agent {
    /// A program that keeps to the contract's defaults. It starts in the current folder.
    pub fn command(program: impl AsRef<OsStr>) -> Self {
        Self::bare(vec![program.as_ref().to_string_lossy().into_owned()])
    }

    /// The agent of a manifest file, or a built-in one by name.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Self> {
        let path = manifest.as_ref();
        let name = path.to_string_lossy();
        let manifest = match BUILTINS.manifests.get(&name) {
            _ if path.is_file() => Manifest::read(path, &BUILTINS)?,
            Some(source) => Manifest::parse(source, Path::new("."), &BUILTINS)?,
            None => {
                return Err(Error::new(Problem::UnknownAgent(name.into_owned())));
            }
        };
        Ok(Self { manifest: Arc::new(manifest), named: Some(name.into_owned()), is_rehomed: false })
    }

    /// Puts another program in the place of the command's first word, such as one that Cargo has built.
    ///
    /// ```
    /// let agent = tableread::Agent::load("opencode")?.program("/opt/opencode/bin/opencode");
    /// # Ok::<(), tableread::Error>(())
    /// ```
    #[must_use]
    pub fn program(mut self, program: impl AsRef<OsStr>) -> Self {
        Arc::make_mut(&mut self.manifest).command[0] =
            program.as_ref().to_string_lossy().into_owned();
        self
    }

    /// Adds an argument to the command.
    #[must_use]
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        let arg = arg.as_ref().to_string_lossy().into_owned();
        if self.named.is_none() {
            return Self::bare([self.manifest.command.as_slice(), &[arg]].concat());
        }
        Arc::make_mut(&mut self.manifest).command.push(arg);
        self
    }

    pub(crate) fn bare(command: Vec<String>) -> Self {
        Self { manifest: Arc::new(Manifest::bare(command)), named: None, is_rehomed: false }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn in_scratch_home(mut self) -> Self {
        Arc::make_mut(&mut self.manifest).scratch_home = true;
        Self { is_rehomed: true, ..self }
    }

    /// The words that name it on the command line. They must come last.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let words = match &self.named {
            Some(name) => vec!["--agent".to_owned(), name.clone()],
            None => [&["--".to_owned()], self.manifest.command.as_slice()].concat(),
        };
        self.is_rehomed.then(|| "--scratch-home".to_owned()).into_iter().chain(words).collect()
    }
}
