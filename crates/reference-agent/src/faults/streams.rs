//! Mistakes in putting a stream together.

use super::Fault;

pub const FAULTS: &[Fault] = &[];
