//! A queue whose items come out in order, each no sooner than its delay after it went in.
//!
//! The clock starts when an item goes in, so the delays of a burst overlap and do not add up.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub struct Sender<T>(mpsc::Sender<(Instant, T)>);

impl<T> Sender<T> {
    pub fn send(&self, delay: Duration, item: T) {
        // If the receiver is gone, so is whoever the item was for.
        let _ = self.0.send((Instant::now() + delay, item));
    }
}

pub fn queue<T>() -> (Sender<T>, impl Iterator<Item = T>) {
    let (sender, receiver) = mpsc::channel::<(Instant, T)>();
    let arrivals = receiver.into_iter().map(|(due, item)| {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        item
    });
    (Sender(sender), arrivals)
}
