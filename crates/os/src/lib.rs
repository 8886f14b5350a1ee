//! Every Unix call of tableread.
//!
//! A [`ProcessTree`] is a command and all that it starts. Between the caller and the command stands
//! a *keeper*: the current executable, diverted before `main`. On Linux the keeper adopts every
//! descendant whose parent dies, so none can leave the tree. It kills them all when its channel to
//! the caller closes, which happens even if the caller is killed.
//!
//! Without Linux's `/proc`, a tree is the command's process group and no more.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod brood;
mod channel;
mod executable;
mod exit;
mod family;
mod files;
mod keeper;
mod keeper_handle;
mod launch;
mod linux;
mod meter;
mod pipes;
mod procfs;
mod signals;
mod sweep;
mod tree;

pub use executable::{early_arguments, own_command};
pub use exit::Exit;
pub use files::{open_file_limit, shared_file_permissions, shut_down_handle, try_lock};
pub use launch::Launch;
pub use meter::{Load, Meter};
pub use pipes::{Output, Pipes, Stdin, unread_bytes};
pub use signals::{Interruption, Signals};
pub use tree::{ProcessTree, TreeId, UNKNOWN_SURVIVORS};
