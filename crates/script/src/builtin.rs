//! What a file may name besides other files.

use include_dir::{Dir, DirEntry};

use super::yaml::Source;

/// The crate on top holds the built-in files and knows the dialects, so it hands both down.
#[derive(Debug)]
pub struct Builtins {
    pub worlds: BuiltinFiles,
    pub manifests: BuiltinFiles,
    /// Gives the ids that a script's `rules` may switch.
    pub rule_ids: fn() -> Vec<&'static str>,
}

/// A folder of YAML files inside the binary.
#[derive(Debug)]
pub struct BuiltinFiles {
    /// Its path in the repository, by which errors name its files.
    pub folder: &'static str,
    pub files: Dir<'static>,
}

#[cfg(any(test, feature = "testing"))]
pub static FOR_TESTS: Builtins = Builtins {
    worlds: BuiltinFiles {
        folder: "fixtures/worlds",
        files: include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../fixtures/worlds"),
    },
    manifests: BuiltinFiles {
        folder: "fixtures/manifests",
        files: include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../fixtures/manifests"),
    },
    rule_ids: Vec::new,
};

impl BuiltinFiles {
    pub fn get(&'static self, name: &str) -> Option<Source> {
        let text = self.files.get_file(format!("{name}.yaml"))?.contents_utf8()?;
        Some(Source::new(format!("{}/{name}.yaml", self.folder), text))
    }

    /// Every name, sorted.
    pub fn names(&'static self) -> Vec<&'static str> {
        let mut names = Vec::new();
        let mut entries: Vec<&DirEntry> = self.files.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            names.extend(entry.path().to_str().and_then(|path| path.strip_suffix(".yaml")));
        }
        names.sort_unstable();
        names
    }
}
