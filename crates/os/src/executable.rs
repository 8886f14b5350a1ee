//! The current executable, for code that runs it again in another role.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::procfs;

/// The arguments of this process. Works before `main`.
pub fn early_arguments() -> Vec<OsString> {
    // With musl, the standard library learns the arguments only in `main`.
    if cfg!(target_env = "musl") {
        return split_at_nul(&std::fs::read("/proc/self/cmdline").unwrap_or_default());
    }
    std::env::args_os().collect()
}

/// The command line that runs the current executable with `arguments`.
pub fn own_command(arguments: &[&str]) -> io::Result<Vec<String>> {
    let program = own_program()?.into_os_string().into_string();
    let program = program
        .map_err(|path| io::Error::other(format!("the path {} is not UTF-8", path.display())))?;
    let mut command = vec![program];
    command.extend(arguments.iter().map(ToString::to_string));
    Ok(command)
}

/// Splits strings that each end in a NUL byte, and keeps the empty ones.
pub(crate) fn split_at_nul(bytes: &[u8]) -> Vec<OsString> {
    let Some(bytes) = bytes.strip_suffix(&[0]) else { return Vec::new() };
    bytes.split(|byte| *byte == 0).map(|word| OsStr::from_bytes(word).to_owned()).collect()
}

/// A path of the current executable, for as long as this process lives.
pub(crate) fn own_program() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    // A build may have replaced the file since this process started.
    let is_replaced = procfs::is_usable() && !program.exists();
    Ok(if is_replaced { format!("/proc/{}/exe", std::process::id()).into() } else { program })
}
