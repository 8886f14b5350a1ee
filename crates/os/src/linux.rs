//! The calls on processes that only Linux has, and what stands in for them elsewhere.

/// Makes this process the parent of its orphaned descendants. Returns whether that worked.
pub fn adopt_orphans() -> bool {
    #[cfg(target_os = "linux")]
    return rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok();
    #[cfg(not(target_os = "linux"))]
    false
}

/// Signals a process that is not a child of this one, unless its id has passed to another.
pub fn signal_exactly(process: crate::procfs::Identity, signal: rustix::process::Signal) {
    // The handle is opened before the check, so it cannot name a later holder of the id.
    #[cfg(target_os = "linux")]
    if let Ok(handle) =
        rustix::process::pidfd_open(process.id, rustix::process::PidfdFlags::empty())
    {
        if process.stat().is_some() {
            let _ = rustix::process::pidfd_send_signal(handle, signal);
        }
        return;
    }
    if process.stat().is_some() {
        let _ = rustix::process::kill_process(process.id, signal);
    }
}

/// Gives this process the name that `ps` and `killall` go by.
pub fn take_name(_name: &std::ffi::CStr) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::set_name(_name);
}
