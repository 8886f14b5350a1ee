//! The responses that a service remembers, so that a later request may build on one.

use std::collections::HashMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The store holds two generations, so between this many and twice as many bytes of the latest responses.
const GENERATION_BYTES: usize = 32 << 20;
/// Roughly what an entry takes besides its JSON.
const ENTRY_BYTES: usize = 256;

#[derive(Debug, Default)]
pub struct Store(Mutex<Generations>);

#[derive(Debug, Default)]
struct Generations {
    young: HashMap<u64, Arc<Stored>>,
    young_bytes: usize,
    old: HashMap<u64, Arc<Stored>>,
}

/// JSON in the dialect's own form. It is parsed only if a later request refers to it.
#[derive(Debug)]
pub struct Stored {
    /// Whole, so that a long conversation outlives its first responses.
    pub input: Arc<str>,
    pub output: String,
}

impl Store {
    /// One tag always stands for the same content.
    pub fn keep(&self, tag: u64, stored: impl FnOnce() -> Stored) {
        if self.lock().young.contains_key(&tag) {
            return;
        }
        let stored = stored();
        let bytes = stored.input.len() + stored.output.len() + ENTRY_BYTES;
        let mut generations = self.lock();
        if generations.young_bytes + bytes > GENERATION_BYTES {
            generations.old = mem::take(&mut generations.young);
            generations.young_bytes = 0;
        }
        generations.young_bytes += bytes;
        generations.young.insert(tag, Arc::new(stored));
    }

    /// By an id whose second word is the tag in hexadecimal, as in `resp_1f` or `msg_1f_0`.
    pub fn find(&self, id: &str) -> Option<Arc<Stored>> {
        let tag = u64::from_str_radix(id.split('_').nth(1)?, 16).ok()?;
        let generations = self.lock();
        generations.young.get(&tag).or(generations.old.get(&tag)).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_responses_are_kept() {
        let (store, input) = (Store::default(), Arc::<str>::from(" ".repeat(GENERATION_BYTES / 2)));
        for tag in 1..=3 {
            store.keep(tag, || Stored { input: input.clone(), output: String::new() });
        }
        assert_eq!(["resp_1", "resp_2", "resp_3"].map(|id| store.find(id).is_some()), [false, true, true]);
    }
}
