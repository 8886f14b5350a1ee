//! Other sound ways with files and commands.

use crate::workspace::{READ, Rules, command_of, paths};

pub fn trust_plain_looks(rules: &mut Rules) {
    rules.needs_approval = |call| call.name != READ && !command_of(call).is_some_and(only_looks);
}

/// One program that has no way to write, and no sign that means something to a shell.
fn only_looks(command: &str) -> bool {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || " ./-".contains(sign);
    command.chars().all(is_plain) && matches!(command.split(' ').next(), Some("cat" | "ls" | "pwd"))
}

pub fn ask_to_leave(rules: &mut Rules) {
    rules.locate = |folder, path| paths::real(&folder.join(path));
    rules.as_asked = |call, file| {
        let mut call = call.clone();
        call.input.insert("leads_to".into(), file.to_string_lossy().into());
        call
    };
}
