//! A `Suite`'s snapshots are asserted by insta, so that cargo-insta treats them as it does any other.
//!
//! This calls what insta's macro expands to. The macro itself would take this crate for the user's:
//! it would read no configuration of theirs, and write this file's path into their snapshots.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use insta::_macro_support::{Workspace, assert_snapshot, get_cargo_workspace};
use insta::{Comparator, DefaultComparator, Settings};
use libtest_mimic::Failed;

use super::snapshot::{EXPRESSION, SOURCE, Snapshot};

/// No output is captured under this harness, and two diffs would mix.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// The kit's own comparison, which overlooks what editors do to a file.
#[derive(Clone)]
struct AlreadyCompared {
    is_same: bool,
}

/// Panics where insta's macro would.
pub fn assert(path: &Path, transcript: &str) -> Result<(), Failed> {
    let path = std::path::absolute(path)?;
    let is_same = Snapshot::read_own(&path)?.is_some_and(|stored| stored.holds(transcript));
    let mut settings = Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap_or(&path));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_comparator(Box::new(AlreadyCompared { is_same }));
    let value = (path.file_stem(), transcript).into();
    // A test runs in the folder of its package.
    let workspace = get_cargo_workspace(Workspace::DetectWithCargo("."));
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(settings.bind(|| assert_snapshot(value, &workspace, "", "", SOURCE, 1, EXPRESSION))?)
}

impl Comparator for AlreadyCompared {
    fn matches(&self, _: &insta::Snapshot, _: &insta::Snapshot) -> bool {
        self.is_same
    }

    fn matches_fully(&self, stored: &insta::Snapshot, new: &insta::Snapshot) -> bool {
        DefaultComparator.matches_fully(stored, new)
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}
