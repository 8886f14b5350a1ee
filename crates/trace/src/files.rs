//! What the text of the checked files does not show.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {}

impl FileFacts {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
