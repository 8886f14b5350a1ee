//! The scenarios, worlds and manifests inside the binary.

use include_dir::include_dir;
use tableread_script::builtin::{BuiltinFiles, Builtins};

/// Goes up with each release that adds built-in scenarios, which name it under `since`.
/// A released scenario gets stricter only where it passed what its rule forbids. A new rule is a new scenario.
#[cfg(feature = "harness")]
pub const SUITE_VERSION: u32 = 2;

#[cfg(feature = "run")]
pub static SCENARIOS: BuiltinFiles =
    BuiltinFiles { folder: "conformance", files: include_dir!("$CARGO_MANIFEST_DIR/conformance") };

/// Selects every built-in scenario.
#[cfg(feature = "run")]
pub const ALL: &str = "all";

/// Whether it is `all`, or the whole name of a built-in scenario or of a group of them.
#[cfg(feature = "run")]
pub fn is_selector(text: &str) -> bool {
    let text = text.trim_end_matches('/');
    let is_named = |name: &&str| *name == text || name.split('/').next() == Some(text);
    text == ALL || SCENARIOS.names().iter().any(is_named)
}

#[cfg(feature = "cli")]
pub static DOCTOR: BuiltinFiles = BuiltinFiles {
    folder: "fixtures/doctor",
    files: include_dir!("$CARGO_MANIFEST_DIR/fixtures/doctor"),
};

pub static BUILTINS: Builtins = Builtins {
    worlds: BuiltinFiles {
        folder: "fixtures/worlds",
        files: include_dir!("$CARGO_MANIFEST_DIR/fixtures/worlds"),
    },
    manifests: BuiltinFiles {
        folder: "fixtures/manifests",
        files: include_dir!("$CARGO_MANIFEST_DIR/fixtures/manifests"),
    },
    rule_ids: || tableread_dialect::rules().map(|rule| rule.id).collect(),
};

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use tableread_script::Place;
    use tableread_script::manifest::Manifest;
    use tableread_script::scenario::{Play, Script};
    use tableread_script::world::World;
    use tableread_script::yaml::{FileError, Source};

    fn load_all<T>(
        files: &'static BuiltinFiles,
        load: impl Fn(&str, Source) -> Result<T, FileError>,
    ) {
        assert!(!files.names().is_empty());
        for name in files.names() {
            load(name, files.get(name).unwrap()).unwrap_or_else(|error| panic!("{error}"));
        }
    }

    #[test]
    fn every_scenario_loads_under_the_name_of_its_file() {
        load_all(&SCENARIOS, |name, source| {
            Script::parse(source, Path::new("."), &BUILTINS)
                .map(|script| assert_eq!(script.name, name))
        });
    }

    /// `finding` hands such a script to an agent's makers.
    #[test]
    fn every_play_is_the_same_when_written_out_alone() {
        let places = regex_lite::Regex::new(r"Place \{ source: .*?, path: \[.*?\] \}").unwrap();
        let substance = |play: &Play| {
            // A path with no check of its own is given its `reach`.
            let expect = if play.expect.is_empty() { &play.reach } else { &play.expect };
            let mut unnamed =
                Play { control: None, path: None, expect: expect.clone(), ..play.clone() };
            unnamed.roles.retain(|name, _| play.roles_in_use().contains(name.as_str()));
            places.replace_all(&format!("{unnamed:?}"), "").into_owned()
        };
        load_all(&SCENARIOS, |name, source| {
            for play in Script::parse(source, Path::new("."), &BUILTINS)?.plays {
                let text = play.as_scenario().unwrap();
                let alone = Script::parse(Source::new(name, &text), Path::new("."), &BUILTINS)?;
                assert_eq!(alone.plays.len(), 1);
                assert!(
                    substance(&alone.plays[0]) == substance(&play),
                    "{:?}\n{text}",
                    play.name()
                );
            }
            Ok(())
        });
    }

    #[test]
    fn no_damage_to_a_file_makes_the_loader_panic() {
        let splinters = [
            "{", "]", ": ", "- ", "\n", "\t", "&a ", "*a", "<<: ", "\"", "{{ ", "{% ", "params.x",
            "-1", "1e999", "null", "東", "\0", "!!",
        ];
        let files: Vec<Source> = [&SCENARIOS, &BUILTINS.manifests]
            .iter()
            .flat_map(|files| files.names().into_iter().filter_map(|name| files.get(name)))
            .collect();
        let mut loaded = 0;
        for seed in 0..600 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut text: Vec<char> = files[random.usize(..files.len())].text().chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..text.len());
                text.splice(
                    at..text.len().min(at + random.usize(..12)),
                    splinters[random.usize(..splinters.len())].chars(),
                );
            }
            let source = Source::new("damaged.yaml", String::from_iter(text));
            let errors = [
                Script::parse(source.clone(), Path::new("."), &BUILTINS).err(),
                Manifest::parse(source, Path::new("."), &BUILTINS).err(),
            ];
            loaded += errors.iter().filter(|error| error.is_none()).count();
            assert!(
                errors.iter().flatten().all(|error| error.to_string().contains("\n  help: ")),
                "seed {seed}"
            );
        }
        assert!(loaded > 0, "the damage never gets past the parser");
    }

    #[test]
    fn every_world_loads() {
        load_all(&BUILTINS.worlds, |name, _| {
            World::named(name, Path::new("."), &Place::default(), &BUILTINS)
        });
    }

    #[test]
    fn every_manifest_loads() {
        load_all(&BUILTINS.manifests, |_, source| {
            Manifest::parse(source, Path::new("."), &BUILTINS)
        });
    }
}
