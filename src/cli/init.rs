//! `tableread init`

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::json;

use super::{Exit, output};
use crate::builtin::SUITE_VERSION;
use crate::error::Problem;
use crate::{Error, Result, files};
use tableread_script::kind::Kind;

/// A folder for each language, laid over `common`. A file ends in `.in` where its real name would mean something here.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/init");
const WORKFLOW: (&str, &str) = ("workflow.yml", ".github/workflows/tableread.yml");
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Arguments {
    language: Language,
    /// Depend on this clone of tableread, and not on a published version
    #[arg(long, value_name = "DIR")]
    kit: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    Python,
    Typescript,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let kit = arguments.kit.as_deref().map(clone_at).transpose()?;
    let (folder, dependency, next) = match (arguments.language, kit) {
        (Language::Rust, None) => ("rust", format!("version = \"{VERSION}\""), "cargo test"),
        (Language::Rust, Some(kit)) => ("rust", format!("path = {}", json!(kit)), "cargo test"),
        (Language::Python, kit) => (
            "python",
            kit.unwrap_or(format!("tableread=={VERSION}")),
            "pip install -r requirements.txt && pytest",
        ),
        (Language::Typescript, kit) => {
            let version =
                kit.map_or(format!("^{VERSION}"), |kit| format!("file:{kit}/packages/typescript"));
            ("typescript", json!(version).to_string(), "npm install && npm test")
        }
    };
    for (path, text) in templates(folder).into_iter().chain(templates("common")) {
        let text = text
            .replace("@KIT@", &dependency)
            .replace("@VERSION@", VERSION)
            .replace("@SUITE@", &SUITE_VERSION.to_string());
        if Path::new(&path).symlink_metadata().is_err() {
            files::write(Path::new(&path), &text)?;
            output::print(format!("wrote {path}\n"));
        } else if std::fs::read_to_string(&path).is_ok_and(|known| known != text)
            && text.contains(&dependency)
        {
            output::print(format!("kept {path}; add to it what it lacks of this:\n\n{text}\n"));
        } else {
            output::print(format!("kept {path}\n"));
        }
    }
    for kind in Kind::value_variants().iter().filter(|kind| **kind != Kind::Script) {
        let path = format!(".tableread/{kind:?}.schema.json").to_lowercase();
        files::write_json(Path::new(&path), &kind.json_schema())?;
    }
    output::print(format!("wrote schemas for your editor into .tableread\n\nnext: {next}\n"));
    Ok(Exit::Success)
}

fn clone_at(folder: &Path) -> Result<String> {
    let real = folder.canonicalize().ok().filter(|real| real.join("conformance").is_dir());
    let real = real.ok_or_else(|| Error::new(Problem::NoClone(folder.to_owned())))?;
    Ok(real.to_string_lossy().into_owned())
}

/// Paths in the new project, and their texts.
fn templates(folder: &str) -> Vec<(String, &'static str)> {
    let (mut open, mut found) = (Vec::from_iter(TEMPLATES.get_entry(folder)), Vec::new());
    while let Some(entry) = open.pop() {
        open.extend(entry.children().iter().rev());
        if let DirEntry::File(file) = entry
            && let Some(text) = file.contents_utf8()
        {
            let path = file.path().strip_prefix(folder).unwrap_or(file.path()).to_string_lossy();
            found.push((
                if path == WORKFLOW.0 { WORKFLOW.1 } else { path.trim_end_matches(".in") }
                    .to_owned(),
                text,
            ));
        }
    }
    found
}
