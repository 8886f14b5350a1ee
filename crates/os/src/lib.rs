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
mod network;
mod pipes;
mod procfs;
mod scratch;
mod shortage;
mod signals;
mod sweep;
mod tree;

pub use executable::{early_arguments, own_command};
pub use exit::Exit;
pub use files::{
    FileId, copy_access, is_planted, open_file_limit, shared_file_permissions, shut_down_handle,
    try_lock,
};
pub use launch::Launch;
pub use meter::{Load, Meter};
pub use network::Network;
pub use pipes::{Output, Pipes, Stdin, unread_bytes};
pub use scratch::Scratch;
pub use shortage::Shortage;
pub use signals::{Interruption, Request, Signals};
pub use tree::{ProcessTree, TreeId, UNKNOWN_SURVIVORS};
