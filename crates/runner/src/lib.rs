//! One play: a state machine that decides, and the I/O around it.
//!
//! A [driven] play has the agent's process, a scripted user and the kit's tools. A [served] one has
//! only the model. Both pass each request through one `Gateway` to one `Machine`.

mod clock;
#[cfg(feature = "driven")]
pub mod driven;
mod gateway;
// A served play uses only the part that concerns the model.
#[cfg_attr(not(feature = "driven"), allow(dead_code))]
mod machine;
pub mod served;
pub mod wrapper;

pub use machine::{DEFAULT_TIMEOUT, Pace};
