use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::builtin::BUILTINS;
use crate::error::Problem;
use crate::{Error, Result, names};
use tableread_runner::driven::offline_refusal;
use tableread_script::manifest::{Manifest, PassEnv};

/// The program under test.
///
/// ```
/// let agent = tableread::Agent::command("python3").arg("agent.py");
/// ```
#[derive(Debug, Clone)]
pub struct Agent {
    pub(crate) manifest: Arc<Manifest>,
    /// The manifest as `--agent` would name it. `None` for a bare command.
    pub(crate) named: Option<String>,
    /// The command is not, or no longer, that of a manifest.
    has_own_command: bool,
    /// The options of the command line that make the other changes to the manifest.
    options: Vec<String>,
}

impl Agent {
    /// A program that keeps to the contract's defaults. It starts in the current folder.
    pub fn command(program: impl AsRef<OsStr>) -> Self {
        Self::bare(vec![program.as_ref().to_string_lossy().into_owned()])
    }

    /// The agent of a manifest file, or a built-in one by name.
    ///
    /// # Errors
    ///
    /// If it is neither, or both: then write `./NAME` or `builtin:NAME`.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Self> {
        Self::load_in(Path::new(""), manifest.as_ref())
    }

    /// A relative path starts at `folder`.
    pub(crate) fn load_in(folder: &Path, manifest: &Path) -> Result<Self> {
        let (text, path) = (manifest.to_string_lossy(), folder.join(manifest));
        let name = text.strip_prefix(names::BUILTIN).unwrap_or(&text);
        let (manifest, named) = match (BUILTINS.manifests.get(name), path.is_file()) {
            (Some(_), true) => return Err(Error::new(Problem::AmbiguousName(text.into_owned()))),
            (Some(source), false) => {
                (Manifest::built_in(source, &BUILTINS)?, names::of_builtin(name))
            }
            (None, true) => {
                let is_builtin = |name: &str| BUILTINS.manifests.get(name).is_some();
                (Manifest::read(&path, &BUILTINS)?, names::of_file(&path, is_builtin))
            }
            (None, false) => return Err(Error::new(Problem::UnknownAgent(text.into_owned()))),
        };
        let manifest = Arc::new(manifest);
        Ok(Self { manifest, named: Some(named), has_own_command: false, options: Vec::new() })
    }

    /// Puts another program in the place of the command's first word, such as one that Cargo has built.
    ///
    /// ```
    /// let agent = tableread::Agent::load("opencode")?.program("/opt/opencode/bin/opencode");
    /// # Ok::<(), tableread::Error>(())
    /// ```
    #[must_use]
    pub fn program(self, program: impl AsRef<OsStr>) -> Self {
        let mut command = self.manifest.command.clone();
        command[0] = program.as_ref().to_string_lossy().into_owned();
        self.with_command(command)
    }

    /// Adds an argument to the command.
    #[must_use]
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        let mut command = self.manifest.command.clone();
        command.push(arg.as_ref().to_string_lossy().into_owned());
        self.with_command(command)
    }

    /// Gives the agent this variable of the test's environment, or all that start so if the name ends
    /// in `*`. Reports hide its value.
    ///
    /// ```
    /// let agent = tableread::Agent::command("my-agent").pass_env("DATABASE_URL");
    /// ```
    ///
    /// # Panics
    ///
    /// If it is no name, as when it holds `=`.
    #[must_use]
    #[track_caller]
    pub fn pass_env(self, name: &str) -> Self {
        self.passing(name.parse().expect("the name is not valid"))
    }

    /// Whether the agent gets no network but loopback, where the system allows that. The outcome
    /// says when it does not.
    #[must_use]
    pub fn offline(mut self, offline: bool) -> Self {
        Arc::make_mut(&mut self.manifest).offline = offline;
        self.options.retain(|option| option != "--offline" && option != "--online");
        let can_be_offline = offline && offline_refusal().is_none();
        self.options.push(if can_be_offline { "--offline" } else { "--online" }.to_owned());
        self
    }

    pub(crate) fn bare(command: Vec<String>) -> Self {
        let manifest = Arc::new(Manifest::bare(command));
        Self { manifest, named: None, has_own_command: true, options: Vec::new() }
    }

    pub(crate) fn with_command(mut self, command: Vec<String>) -> Self {
        let manifest = Arc::make_mut(&mut self.manifest);
        if manifest.is_bare {
            manifest.name = Manifest::bare(command.clone()).name;
        }
        (manifest.command, manifest.has_built_in_command) = (command, false);
        Self { has_own_command: true, ..self }
    }

    pub(crate) fn passing(mut self, variables: PassEnv) -> Self {
        self.options.push(format!("--pass-env={variables}"));
        Arc::make_mut(&mut self.manifest).pass_env.push(variables);
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn in_scratch_home(mut self) -> Self {
        Arc::make_mut(&mut self.manifest).scratch_home = true;
        self.options.push("--scratch-home".to_owned());
        self
    }

    /// What a report must say of an agent that was to be offline and is not.
    pub(crate) fn network_note(&self) -> Option<String> {
        let why = self.manifest.offline.then(offline_refusal)??;
        Some(format!("the agent has the network, since this system cannot take it away: {why}"))
    }

    /// The words that name it on the command line. They must come last.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut words = self.options.clone();
        if let Some(name) = &self.named {
            words.extend(["--agent".to_owned(), name.clone()]);
        }
        if self.has_own_command {
            words.push("--".to_owned());
            words.extend(self.manifest.command.iter().cloned());
        }
        words
    }
}
