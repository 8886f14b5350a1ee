//! Processes that keep the machine busy.

use std::io;
use std::process::{self, Child, Command, Stdio};
use std::{hint, thread};

use crate::kit::this_binary;

pub const FLAG: &str = "--spin";

/// Spins until it is dropped.
pub struct BusyLoop(Child);

impl BusyLoop {
    pub fn start() -> io::Result<Self> {
        Command::new(this_binary()).arg(FLAG).stdin(Stdio::piped()).spawn().map(Self)
    }
}

impl Drop for BusyLoop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn spin() -> ! {
    // A test that is killed drops nothing, but its end of the pipe closes.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    loop {
        hint::black_box(());
    }
}
