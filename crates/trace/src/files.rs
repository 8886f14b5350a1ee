//! What the text of the checked files does not show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tableread_base::hash::stable_hash;

/// By path.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileFacts(pub BTreeMap<String, FileFact>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileFact {
    /// Its permissions, or those of the file that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    /// Where it leads, if it is a symbolic link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Of its bytes, if they are not UTF-8. The bytes themselves could hide a secret from the mask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl FileFacts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FileFact {
    /// `None` for UTF-8, which its text gives in full.
    pub fn digest_of(bytes: &[u8]) -> Option<String> {
        str::from_utf8(bytes).is_err().then(|| format!("{:016x}", stable_hash(bytes)))
    }
}
