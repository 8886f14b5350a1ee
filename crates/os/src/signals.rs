//! The signals that ask this process to stop.

use std::io;
use std::mem::MaybeUninit;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use tokio::signal::unix::{self, SignalKind};

/// Whether the last SIGINT or SIGQUIT was a key that the user pressed.
static WAS_TYPED: AtomicBool = AtomicBool::new(false);

/// A signal that asks a process to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    /// SIGHUP.
    HangUp,
    /// SIGINT.
    Interrupt,
    /// SIGQUIT.
    Quit,
    /// SIGTERM.
    Terminate,
}

/// A request to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// Its signal.
    pub interruption: Interruption,
    /// The terminal sent it to the whole foreground group, so an attached command has it too.
    pub was_typed: bool,
}

/// A listener for requests to stop.
#[derive(Debug)]
pub struct Signals {
    interrupt: unix::Signal,
    quit: unix::Signal,
    terminate: unix::Signal,
    hang_up: Option<unix::Signal>,
}

impl Interruption {
    pub(crate) fn signal(self) -> Signal {
        match self {
            Self::HangUp => Signal::HUP,
            Self::Interrupt => Signal::INT,
            Self::Quit => Signal::QUIT,
            Self::Terminate => Signal::TERM,
        }
    }
}

impl Signals {
    /// From this call on, the signals no longer kill the process. Needs a runtime.
    ///
    /// An ignored SIGHUP stays ignored. An ignored SIGINT does not, since a script's shell ignores
    /// it for every job in the background, and the script may still send one.
    pub fn listen() -> io::Result<Self> {
        note_senders();
        let hang_up = (!is_under_nohup()).then(|| unix::signal(SignalKind::hangup()));
        Ok(Self {
            interrupt: unix::signal(SignalKind::interrupt())?,
            quit: unix::signal(SignalKind::quit())?,
            terminate: unix::signal(SignalKind::terminate())?,
            hang_up: hang_up.transpose()?,
        })
    }

    /// Waits for a request. Cancel-safe.
    pub async fn next(&mut self) -> Request {
        let hang_up = async { self.hang_up.as_mut()?.recv().await };
        let interruption = tokio::select! {
            _ = self.interrupt.recv() => Interruption::Interrupt,
            _ = self.quit.recv() => Interruption::Quit,
            _ = self.terminate.recv() => Interruption::Terminate,
            Some(()) = hang_up => Interruption::HangUp,
        };
        let has_key = matches!(interruption, Interruption::Interrupt | Interruption::Quit);
        let was_typed = has_key && WAS_TYPED.load(Ordering::SeqCst) && has_terminal();
        Request { interruption, was_typed }
    }
}

/// Tokio does not say who sent a signal. Actions run in the order of their registration, so this
/// one has run by the time that Tokio's wakes the listener.
#[allow(unsafe_code)]
fn note_senders() {
    static NOTED: Once = Once::new();
    NOTED.call_once(|| {
        for signal in [Signal::INT, Signal::QUIT] {
            // SAFETY: the action reads a field that is set for these signals, and stores an atomic.
            // It fails only for a signal that cannot be caught.
            let _ = unsafe {
                signal_hook_registry::register_sigaction(signal.as_raw(), |info| {
                    WAS_TYPED.store(info.si_pid() == 0, Ordering::SeqCst);
                })
            };
        }
    });
}

/// Whether SIGHUP is ignored.
#[allow(unsafe_code)]
pub(crate) fn is_under_nohup() -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in the old one, for which zeroes are valid.
    unsafe {
        libc::sigaction(libc::SIGHUP, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Whether this process has a controlling terminal, wherever its streams go.
pub(crate) fn has_terminal() -> bool {
    std::fs::File::open("/dev/tty").is_ok()
}
