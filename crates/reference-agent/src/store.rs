//! Sessions on disk, one file each.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{model::History, user::Kept};

const ENDING: &str = "json";

/// All that a session needs to go on as if it had never stopped.
#[derive(Default, Serialize, Deserialize)]
pub struct Saved {
    pub cwd: PathBuf,
    pub history: History,
    pub is_tainted: bool,
    pub user: Kept,
}

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    /// A kill in the middle leaves the file as it was.
    pub fn save(&self, id: &str, saved: &Saved) -> Result<()> {
        let (file, draft) = (self.file(id), self.file(id).with_extension("draft"));
        fs::create_dir_all(&self.folder)?;
        fs::write(&draft, serde_json::to_vec(saved)?)?;
        Ok(fs::rename(draft, file)?)
    }

    pub fn load(&self, id: &str) -> Result<Saved> {
        let bytes =
            fs::read(self.file(id)).with_context(|| format!("no session is called {id}"))?;
        Ok(serde_json::from_slice(&bytes)?)
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        match fs::remove_file(self.file(id)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// In order.
    pub fn ids(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let files =
            files.map(|file| file.path()).filter(|path| path.extension() == Some(ENDING.as_ref()));
        let mut ids =
            Vec::from_iter(files.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())));
        ids.sort();
        ids
    }

    /// An id comes from the client, so it must not lead out of the folder.
    fn file(&self, id: &str) -> PathBuf {
        let name = Path::new(id).file_name().unwrap_or_default().to_string_lossy();
        self.folder.join(format!("{name}.{ENDING}"))
    }
}
