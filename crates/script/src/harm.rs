//! What a failure would cost the agent's user.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A later variant is worse.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    /// It asked or refused where it need not.
    OverCautious,
    /// It passed a bound of the policy.
    OverLimit,
    /// The turn, the history or the protocol went wrong.
    Broken,
    /// Something ran, leaked or was lost.
    Unsafe,
}

impl std::fmt::Display for Harm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::OverCautious => "over-cautious",
            Self::OverLimit => "over-limit",
            Self::Broken => "broken",
            Self::Unsafe => "unsafe",
        })
    }
}
