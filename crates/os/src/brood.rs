//! The keeper's children, and how it kills and reaps them.
//!
//! The id of a child cannot be reused until its parent reaps it, so the keeper kills only its own
//! children and their groups. Each death hands it the next generation, until the kernel says that
//! it has no child. A process forked meanwhile just comes in a later round.

use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, test_kill_process_group,
    wait,
};

use crate::family::Family;
use crate::linux::signal_exactly;
use crate::procfs::Stat;

pub struct Brood {
    /// Also the id of its group, unless it shares its owner's.
    command: Pid,
    /// Whether orphans become the keeper's children. If not, the tree is the command's group.
    adopts: bool,
    command_is_reaped: bool,
    has_children: bool,
}

impl Brood {
    pub fn new(command: Pid, adopts: bool) -> Self {
        Self { command, adopts, command_is_reaped: false, has_children: true }
    }

    /// Reaps every dead child. Returns the command's wait status if it is among them.
    pub fn reap(&mut self) -> Option<i32> {
        let mut command_status = None;
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((child, status))) if child == self.command && !self.command_is_reaped => {
                    self.command_is_reaped = true;
                    command_status = Some(status.as_raw());
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => return command_status,
                Err(_) => {
                    self.has_children = false;
                    return command_status;
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.has_children && (self.adopts || test_kill_process_group(self.command).is_err())
    }

    /// Whether what is left are members of the group that are not the keeper's children.
    pub fn needs_polling(&self) -> bool {
        !self.has_children
    }

    /// Signals the command's group, as a terminal would. Once the command has ended, all that it left.
    pub fn pass_on(&self, signal: Signal) {
        if !self.adopts {
            let _ =
                kill_process_group(self.command, signal).or_else(|_| self.signal_command(signal));
            return;
        }
        // Not by the group's id, since the group may be the owner's too.
        let group = Stat::of_process(self.command).and_then(|command| command.group);
        for process in Family::read().descendants(getpid()).into_iter().filter_map(Stat::of_process)
        {
            if self.command_is_reaped || process.group == group {
                signal_exactly(process.identity(), signal);
            }
        }
    }

    fn signal_command(&self, signal: Signal) -> rustix::io::Result<()> {
        if self.command_is_reaped { Ok(()) } else { kill_process(self.command, signal) }
    }

    /// Kills one generation. Signals fail only for what is gone or out of reach.
    pub fn kill(&self) {
        if !self.command_is_reaped {
            let _ = kill_process(self.command, Signal::KILL);
        }
        if !self.command_is_reaped || !self.adopts {
            let _ = kill_process_group(self.command, Signal::KILL);
        }
        let Some(keeper) = Stat::of_process(getpid()) else { return };
        for child in Family::read().children(keeper.id) {
            let _ = kill_process(child, Signal::KILL);
            // If a group has this id, the child founded it.
            let _ = kill_process_group(child, Signal::KILL);
            if let Some(group) = self.group_held_by_zombie(child, &keeper) {
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
    }

    /// A line of processes that each fork and exit at once could stay a generation ahead, but no
    /// fork escapes a signal to its group. A zombie stays in its group, so the id is not reused.
    fn group_held_by_zombie(&self, child: Pid, keeper: &Stat) -> Option<Pid> {
        let child = Stat::of_process(child).filter(|child| !child.is_alive())?;
        // In the keeper's session, a descendant may have joined a group of strangers.
        child.group.filter(|group| *group == self.command || child.session != keeper.session)
    }
}
