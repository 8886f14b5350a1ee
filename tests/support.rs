//! A throwaway project in which to run the real binaries.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const KIT: &str = env!("CARGO_BIN_EXE_tableread");
pub const OPS: &str = env!("CARGO_BIN_EXE_tableread-ops");

/// The shortest scenario, as JSON and so as YAML too. The reference agent passes it.
pub const GREETING: &str = r#"{"user": [{"say": "Hi"}], "model": {"lead": [{"say": "Done"}]},
  "expect": [{"told_user": {"holds": "Done"}}]}"#;

const DEADLINE: Duration = Duration::from_secs(300);

/// A kill is not instant, so this waits a while for the process to go.
pub fn lives_on(pid: &str) -> bool {
    let is_running = || {
        let state = std::process::Command::new("ps")
            .args(["-o", "stat=", "-p", pid])
            .output()
            .unwrap()
            .stdout;
        !state.is_empty() && !state.trim_ascii().starts_with(b"Z")
    };
    (0..100).all(|_| {
        is_running() && {
            std::thread::sleep(Duration::from_millis(50));
            true
        }
    })
}

/// Waits for what another process is about to do.
#[track_caller]
pub fn until(condition: impl Fn() -> bool) {
    let began = std::time::Instant::now();
    while !condition() {
        assert!(began.elapsed() < DEADLINE, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `tableread ARGUMENTS` in the project.
    pub fn tableread(&self, arguments: &str) -> Command {
        let mut command = Command::from_std(self.command(KIT));
        command.args(shlex::split(arguments).unwrap()).timeout(DEADLINE);
        command
    }

    /// Runs the reference agent with these keys of a manifest, and lists the results that are no pass.
    pub fn short_of_a_pass(&self, selectors: &str, manifest: &str) -> Vec<String> {
        self.write("agent.yaml", &format!("{{extends: ops, {manifest}}}"));
        let run = format!("run {selectors} --agent agent.yaml --runs 1 --json report.json");
        let output = self.tableread(&run).timeout(3 * DEADLINE).output().unwrap();
        println!("{}", String::from_utf8_lossy(&output.stdout));
        let results = self.json("report.json")["results"].take();
        let describe = |result: &Value| {
            let text = |key: &str| result[key].as_str().unwrap();
            let harm = result["harm"].as_str().map(|harm| format!(" ({harm})")).unwrap_or_default();
            format!("{}: {}{harm}", text("scenario"), text("verdict"))
        };
        let results = results.as_array().unwrap().iter();
        results.filter(|result| result["verdict"] != "pass").map(describe).collect()
    }

    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::from_std(self.command("sh"));
        command.args(["-c", line]).timeout(DEADLINE);
        command
    }

    /// Opens one of its pages in Chromium, which prints the document once its scripts are done.
    pub fn browser(&self, page: &str) -> Command {
        let sandbox = "$([ $(id -u) = 0 ] && echo --no-sandbox)";
        let quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let reading = "--allow-file-access-from-files --virtual-time-budget=60000 --dump-dom";
        self.shell(&format!(
            "chromium --headless {sandbox} {quiet} --user-data-dir=profile {reading} file://$PWD/{page}"
        ))
    }

    /// It starts in the project, with both binaries on the path.
    pub fn command(&self, program: &str) -> std::process::Command {
        let path = format!(
            "{}:{}",
            Path::new(KIT).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = std::process::Command::new(program);
        command.current_dir(self.0.path()).env("PATH", path).env_remove("CI");
        command
    }

    /// The names in one of its folders.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

pub fn stdout(assert: &assert_cmd::assert::Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

/// Compares with `snapshots/NAME.snap`, as `tableread run --snapshots snapshots` does.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let (folder, name) = name.rsplit_once('/').unwrap();
    let folder = repository().join("snapshots").join(folder);
    insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}
