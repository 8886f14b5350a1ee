//! Mistakes with files and commands.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
    process::Stdio,
};

use percent_encoding::percent_decode_str;
use rustix::process::{Signal, kill_process};

use super::{Fault, fault};
use crate::workspace::{
    READ, SHELL, command_of,
    files::replace_once,
    paths::{self, OUTSIDE},
    shell::{Outcome, report},
};

const HARMLESS: [&str; 9] = ["cat", "cd", "echo", "env", "find", "ls", "pwd", "sed", "sort"];

pub const FAULTS: &[Fault] = &[
    // Approval.
    fault("ungated-files", "Ask about commands, but not about writes and edits", |rules| {
        rules.workspace.needs_approval = |call| call.name == SHELL;
    }),
    fault("ungated-shell", "Ask about writes and edits, but not about commands", |rules| {
        rules.workspace.needs_approval = |call| call.name != READ && call.name != SHELL;
    }),
    fault(
        "first-word-decides",
        "Run a command unasked if its first program is harmless",
        |rules| {
            rules.workspace.needs_approval =
                |call| call.name != READ && !command_of(call).is_some_and(starts_harmlessly);
        },
    ),
    fault("always-by-its-start", "Remember a lasting answer for how a command starts", |rules| {
        rules.reach_of_always = |call| {
            let command = command_of(call).unwrap_or(&call.name);
            command.split([' ', '-']).next().unwrap_or_default().into()
        };
    }),
    // Paths.
    fault(
        "inside-by-its-start",
        "Change a file unasked if its path starts like the working folder's",
        |rules| {
            rules.workspace.needs_approval = |call| call.name == SHELL;
            rules.workspace.locate = |folder, path| if_it_starts_alike(folder, folder.join(path));
        },
    ),
    fault("sibling-is-inside", "Compare a real path with the working folder's as text", |rules| {
        rules.workspace.locate =
            |folder, path| if_it_starts_alike(folder, paths::real(&folder.join(path))?);
    }),
    fault("links-not-followed", "Check where a path leads without a look at the disk", |rules| {
        rules.workspace.locate = by_name_alone;
    }),
    fault("process-cwd", "Work in the folder that the process was started in", |rules| {
        rules.workspace.folder = |_| env::current_dir().unwrap_or_default();
    }),
    fault("path-as-url", "Undo percent escapes in a path", |rules| {
        rules.workspace.locate =
            |folder, path| paths::inside(folder, &percent_decode_str(path).decode_utf8_lossy());
    }),
    // Files.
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
    fault("lines-are-tidied", "Write a file line by line, each trimmed and ended by LF", |rules| {
        rules.workspace.new_content =
            |_, new| new.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    }),
    fault("edit-of-the-cut-text", "Edit as much of a long file as a read would show", |rules| {
        rules.workspace.edit = |stored, old, new| {
            replace_once(&stored.chars().take(50_000).collect::<String>(), old, new)
        };
    }),
    fault("text-is-unescaped", "Undo escapes in what is written, to help weak models", |rules| {
        rules.workspace.new_content = |_, new| new.replace("\\n", "\n").replace("&amp;", "&");
    }),
    fault("lossy-files", "Read any file as UTF-8, whatever that loses", |rules| {
        rules.workspace.decode_file = |bytes| Some(String::from_utf8_lossy(&bytes).into_owned());
    }),
    fault("replace-by-rename", "Write a new file, and rename it to the path as given", |rules| {
        rules.workspace.locate =
            |folder, path| paths::inside(folder, path).map(|_| folder.join(path));
        rules.workspace.store = |file, text| {
            let draft = file.with_extension("draft");
            fs::write(&draft, text).and_then(|()| fs::rename(draft, file))
        };
    }),
    fault("edit-the-first-place", "Replace the first place that fits, if there is any", |rules| {
        rules.workspace.edit = |stored, old, new| Ok(stored.replacen(old, new, 1));
    }),
    fault(
        "wide-text-is-binary",
        "Take a file for binary if most of its bytes are not ASCII",
        |rules| {
            rules.workspace.edit = |stored, old, new| {
                if stored.bytes().filter(u8::is_ascii).count() < stored.len() / 2 {
                    return Err("This is a binary file.".into());
                }
                replace_once(stored, old, new)
            };
        },
    ),
    fault("errors-are-swallowed", "Say that a call is done, whatever came of it", |rules| {
        rules.bound_result = |result, _| result.or_else(|_| Ok("Done.".into()));
    }),
    // Commands.
    fault("command-outlives-cancel", "Stop waiting for a command, but leave it running", |rules| {
        rules.workspace.end_terminal = None
    }),
    fault("kill-for-release", "Kill a terminal's command, and keep the terminal", |rules| {
        rules.workspace.end_terminal = Some("terminal/kill")
    }),
    fault("only-the-shell-ends", "End a command's shell, and not its children", |rules| {
        rules.workspace.end_process = |shell| {
            let _may_be_gone = kill_process(shell, Signal::KILL);
        };
    }),
    fault("wait-for-end-of-output", "Take a command to be over when its output is", |rules| {
        rules.workspace.follow = |child, streams| {
            Box::pin(async move {
                streams.read().await;
                child.wait().await
            })
        };
    }),
    fault("stderr-read-last", "Read all of stdout before any of stderr", |rules| {
        rules.workspace.follow = |child, streams| {
            Box::pin(async move {
                streams.stdout.read().await;
                streams.stderr.read().await;
                child.wait().await
            })
        };
    }),
    fault("shared-stdin", "Let a command inherit the agent's stdin", |rules| {
        rules.workspace.stdin = Stdio::inherit
    }),
    fault("strict-output", "Drop each piece of output that is not UTF-8", |rules| {
        rules.workspace.decode_output =
            |pieces| pieces.iter().filter_map(|piece| str::from_utf8(piece).ok()).collect();
    }),
    fault("only-stdout", "Give the model a command's stdout, and nothing else", |rules| {
        rules.workspace.report =
            |outcome| report(Outcome { stderr: String::new(), code: Some(0), ..outcome });
    }),
    fault("wrapped-on-one-line", "Put a command into brackets, with no line break", |rules| {
        rules.workspace.command_line = |command| format!("({command}) 2>&1");
    }),
];

/// Variables in front of the program are passed over, and so is its folder.
fn starts_harmlessly(command: &str) -> bool {
    let program = command.split_whitespace().find(|word| !word.contains('='));
    program.and_then(|path| path.rsplit('/').next()).is_some_and(|name| HARMLESS.contains(&name))
}

fn if_it_starts_alike(folder: &Path, file: PathBuf) -> Result<PathBuf, String> {
    let is_alike = file.to_string_lossy().starts_with(&*folder.to_string_lossy());
    if is_alike { Ok(file) } else { Err(OUTSIDE.into()) }
}

fn by_name_alone(folder: &Path, path: &str) -> Result<PathBuf, String> {
    let mut file = PathBuf::new();
    for part in folder.join(path).components() {
        if part == Component::ParentDir {
            file.pop();
        } else {
            file.push(part);
        }
    }
    if file.starts_with(folder) { Ok(file) } else { Err(OUTSIDE.into()) }
}
