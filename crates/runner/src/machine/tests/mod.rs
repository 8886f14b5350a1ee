//! The machine at made-up times. Nothing here sleeps.

mod approvals;
mod helpers;
mod rig;
mod sessions;
mod turns;
mod waits;
