//! Mistakes in what a request keeps, and in making room.

use super::Fault;

pub const FAULTS: &[Fault] = &[];
