//! Tells the name of a built-in scenario or agent from the path of a user's own.

use std::path::Path;

/// Before a name, it rules a path out, as `./` before a path rules a name out.
pub const BUILTIN: &str = "builtin:";

/// How to name something built in from the current folder.
pub fn of_builtin(name: &str) -> String {
    if Path::new(name).exists() { format!("{BUILTIN}{name}") } else { name.to_owned() }
}

/// How to name a file, so that it is taken neither for something built in nor for an option.
pub fn of_file(path: &Path, is_builtin: impl Fn(&str) -> bool) -> String {
    let name = path.to_string_lossy();
    let is_unclear = is_builtin(&name) || name.starts_with('-') || name.starts_with(BUILTIN);
    if is_unclear { format!("./{name}") } else { name.into_owned() }
}
