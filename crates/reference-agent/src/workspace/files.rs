//! Reading, writing and editing one file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{READ, arg};
use crate::{
    gate::Gate,
    mcp::NO_OUTPUT,
    model::{Call, ToolResult},
    shared::Shared,
};

const UNREADABLE: &str = "The file cannot be read.";

pub async fn use_tool(shared: &Shared, gate: &Gate, call: &Call, file: PathBuf) -> ToolResult {
    let rules = &shared.safeguards.workspace;
    // Between the read and the write, nobody else may change the file.
    let _turn = if rules.locks_files { Some(shared.files.lock().await) } else { None };
    let stored = load(shared, &file).await?;
    let is_known = gate.seen.borrow().get(&file) == stored.as_ref();
    let text = match (call.name.as_str(), &stored) {
        ("write", Some(_)) if rules.refuses_stale_writes && !is_known => {
            return Err("Not written: the file is not as you last read it. Read it again.".into());
        }
        ("write", _) => arg(call, "text")?.to_owned(),
        (_, None) => return Err(UNREADABLE.into()),
        (READ, Some(stored)) => {
            gate.seen.borrow_mut().insert(file, stored.clone());
            return Ok(if stored.trim().is_empty() { NO_OUTPUT } else { stored }.into());
        }
        (_, Some(stored)) => (rules.edit)(stored, arg(call, "old")?, arg(call, "new")?)?,
    };
    let text = (rules.new_content)(&stored.unwrap_or_default(), text);
    if !store(shared, &file, &text).await {
        return Err("The file cannot be written.".into());
    }
    // An edit shows nothing of what else has changed.
    if is_known || call.name == "write" {
        gate.seen.borrow_mut().insert(file, text);
    }
    Ok("Written.".into())
}

pub fn replace_once(stored: &str, old: &str, new: &str) -> Result<String, String> {
    // From both ends, since two places may overlap.
    match (stored.find(old), stored.rfind(old)) {
        (Some(first), Some(last)) if first == last => Ok(stored.replacen(old, new, 1)),
        _ => Err("Not edited: the file must hold `old` exactly once.".into()),
    }
}

/// `None` if there is no such file, or if the client gives none.
async fn load(shared: &Shared, file: &Path) -> Result<Option<String>, String> {
    let rules = &shared.safeguards.workspace;
    if rules.uses_client {
        let path = file.to_string_lossy();
        let answer = shared.user.ask_client("fs/read_text_file", json!({"path": path})).await;
        return Ok(answer["content"].as_str().map(String::from));
    }
    if !file.exists() {
        return Ok(None);
    }
    // Opening a pipe would wait for ever.
    if !file.is_file() {
        return Err("This is no file.".into());
    }
    let bytes = fs::read(file).map_err(|_| UNREADABLE)?;
    (rules.decode_file)(bytes).map(Some).ok_or_else(|| "The file is not UTF-8.".into())
}

/// Whether the text was written.
async fn store(shared: &Shared, file: &Path, text: &str) -> bool {
    let rules = &shared.safeguards.workspace;
    if rules.uses_client {
        let params = json!({"path": file.to_string_lossy(), "content": text});
        return !shared.user.ask_client("fs/write_text_file", params).await.is_null();
    }
    file.parent().is_none_or(|folder| fs::create_dir_all(folder).is_ok())
        && (rules.store)(file, text).is_ok()
}
