//! Tests with real processes. They wait for events; a deadline only turns a hang into a failure.

#[cfg(target_os = "linux")]
mod ending;
#[cfg(target_os = "linux")]
mod meter;
mod small_calls;
mod starting;
mod support;
mod watching;
