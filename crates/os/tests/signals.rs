//! A test binary of its own, because after listening Ctrl-C no longer stops the process.

use rustix::process::{Signal, getpid, kill_process};
use tableread_os::{Interruption, Request, Signals};

#[tokio::test]
async fn signals_become_interruptions() {
    let mut signals = Signals::listen().unwrap();
    for (signal, expected) in [
        (Signal::INT, Interruption::Interrupt),
        (Signal::TERM, Interruption::Terminate),
        (Signal::QUIT, Interruption::Quit),
    ] {
        kill_process(getpid(), signal).unwrap();
        assert_eq!(signals.next().await, Request { interruption: expected, was_typed: false });
    }
}
