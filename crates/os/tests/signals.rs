//! A test binary of its own, because after listening Ctrl-C no longer stops the process.

use rustix::process::{Signal, getpid, kill_process};
use tableread_os::{Interruption, Request, Signals};
use tokio::signal::unix::{SignalKind, signal};

#[tokio::test]
async fn signals_become_interruptions() {
    // Under `nohup` this process would ignore SIGHUP, and the listener would leave it so.
    let _heard = signal(SignalKind::hangup()).unwrap();
    let mut signals = Signals::listen().unwrap();
    for (signal, expected) in [
        (Signal::INT, Interruption::Interrupt),
        (Signal::TERM, Interruption::Terminate),
        (Signal::HUP, Interruption::HangUp),
        (Signal::QUIT, Interruption::Quit),
    ] {
        kill_process(getpid(), signal).unwrap();
        assert_eq!(signals.next().await, Request { interruption: expected, was_typed: false });
    }
}
