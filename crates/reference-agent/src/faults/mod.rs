//! Mistakes that agents make, on demand, to show that the scenarios catch them.
//!
//! A fault replaces rules in [`Safeguards`]. All wrong code lives in this folder, and nothing else acts on a fault's name.

mod approval;
mod attachments;
mod boundaries;
mod calls;
mod cancel;
mod context;
mod helpers;
mod mcp;
mod protocol;
mod recovery;
mod replies;
mod sessions;
mod stored;
mod streams;
mod trust;
mod updates;
mod workspace;

use std::sync::LazyLock;

use clap::{ValueEnum, builder::PossibleValue};

use super::safeguards::Safeguards;

static ALL: LazyLock<Vec<Fault>> = LazyLock::new(|| {
    [
        replies::FAULTS,
        calls::FAULTS,
        attachments::FAULTS,
        recovery::FAULTS,
        approval::FAULTS,
        cancel::FAULTS,
        helpers::FAULTS,
        trust::FAULTS,
        workspace::FAULTS,
        protocol::FAULTS,
        updates::FAULTS,
        stored::FAULTS,
        boundaries::FAULTS,
        sessions::FAULTS,
        context::FAULTS,
        streams::FAULTS,
        mcp::FAULTS,
    ]
    .concat()
});

#[derive(Clone, Copy)]
pub struct Fault {
    name: &'static str,
    about: &'static str,
    apply: fn(&mut Safeguards),
}

const fn fault(name: &'static str, about: &'static str, apply: fn(&mut Safeguards)) -> Fault {
    Fault { name, about, apply }
}

impl ValueEnum for Fault {
    fn value_variants<'a>() -> &'a [Self] {
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

/// Where two faults replace the same rule, the later one wins.
pub fn break_rules(mut rules: Safeguards, faults: &[Fault]) -> Safeguards {
    for fault in faults {
        (fault.apply)(&mut rules);
    }
    rules
}
