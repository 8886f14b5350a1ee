//! Mistakes with files and commands.

use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("ungated-files", "Ask about commands, but not about writes and edits", |rules| {
        rules.workspace.needs_approval = |tool| tool == "shell";
    }),
    fault("ungated-shell", "Ask about writes and edits, but not about commands", |rules| {
        rules.workspace.needs_approval = |tool| matches!(tool, "write" | "edit");
    }),
    fault("unlocked-edits", "Let edits of one file read it at the same time", |rules| {
        rules.workspace.locks_files = false
    }),
    fault("blind-writes", "Overwrite a file that has changed since it was read", |rules| {
        rules.workspace.refuses_stale_writes = false
    }),
    fault("old-tail-stays", "Write over the start of a file, and leave the rest", |rules| {
        rules.workspace.new_content =
            |old, new| new.chars().chain(old.chars().skip(new.chars().count())).collect();
    }),
    fault("command-outlives-cancel", "Stop waiting for a command, but leave it running", |rules| {
        rules.workspace.releases_terminals = false
    }),
];
