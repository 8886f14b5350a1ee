//! Orders the writes of parallel helpers from a seed, so that a race shows in every run or in none.
//!
//! A helper's first write waits until each sibling has a write waiting too, or has finished.
//! By then all of them have read the store. They then write one helper at a time.

use std::collections::{BTreeMap, HashSet};

use tableread_trace::Conversation;

pub struct Scheduler<Write> {
    random: fastrand::Rng,
    held: BTreeMap<usize, Vec<Write>>,
    released: HashSet<usize>,
    /// The helper whose turn it is.
    writing: Option<usize>,
    has_expired: bool,
}

impl<Write> Scheduler<Write> {
    pub fn new(seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self {
            random,
            held: BTreeMap::new(),
            released: HashSet::new(),
            writing: None,
            has_expired: false,
        }
    }

    /// Gives the write back if it need not wait.
    pub fn hold(
        &mut self,
        writer: usize,
        write: Write,
        conversations: &[Conversation],
    ) -> Option<Write> {
        if self.has_expired
            || self.released.contains(&writer)
            || siblings(writer, conversations).next().is_none()
        {
            return Some(write);
        }
        self.held.entry(writer).or_default().push(write);
        None
    }

    /// The helpers whose writes are waiting.
    pub fn writers(&self) -> impl Iterator<Item = usize> {
        self.held.keys().copied()
    }

    /// The writes whose turn has come.
    pub fn release(&mut self, conversations: &[Conversation]) -> Vec<Write> {
        if self.writing.is_some_and(|writer| !conversations[writer].finished) {
            return Vec::new();
        }
        let is_settled = |helper: usize| {
            self.held.contains_key(&helper)
                || self.released.contains(&helper)
                || conversations[helper].finished
        };
        let ready: Vec<usize> = self
            .held
            .keys()
            .copied()
            .filter(|&writer| siblings(writer, conversations).all(is_settled))
            .collect();
        let Some(writer) = self.random.choice(ready) else { return Vec::new() };
        self.writing = Some(writer);
        self.released.insert(writer);
        self.held.remove(&writer).unwrap_or_default()
    }

    /// Lets every write go, now and from now on.
    pub fn expire(&mut self) -> Vec<Write> {
        self.has_expired = true;
        std::mem::take(&mut self.held).into_values().flatten().collect()
    }
}

fn siblings(helper: usize, conversations: &[Conversation]) -> impl Iterator<Item = usize> {
    let asked_at = conversations[helper].asked_at;
    (0..conversations.len()).filter(move |&other| {
        other != helper && asked_at.is_some() && conversations[other].asked_at == asked_at
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use tableread_trace::Position;

    fn lead_and_two_helpers() -> Vec<Conversation> {
        let mut conversations = vec![Conversation::default(); 3];
        conversations[1..]
            .iter_mut()
            .for_each(|helper| helper.asked_at = Some(Position::default()));
        conversations
    }

    fn order(seed: u64, arrivals: [usize; 2]) -> Vec<usize> {
        let (mut scheduler, mut conversations) = (Scheduler::new(seed), lead_and_two_helpers());
        assert_eq!(scheduler.hold(arrivals[0], arrivals[0], &conversations), None);
        assert!(
            scheduler.release(&conversations).is_empty(),
            "the first write waits for its sibling's"
        );
        assert_eq!(scheduler.hold(arrivals[1], arrivals[1], &conversations), None);
        let first = scheduler.release(&conversations);
        assert!(
            scheduler.release(&conversations).is_empty(),
            "the second waits for the first helper's end"
        );
        conversations[first[0]].finished = true;
        [first, scheduler.release(&conversations)].concat()
    }

    #[test]
    fn the_seed_alone_orders_the_writes() {
        assert!((0..20).all(|seed| order(seed, [1, 2]) == order(seed, [2, 1])));
        assert_eq!(
            (0..20).map(|seed| order(seed, [1, 2])).collect::<HashSet<_>>(),
            [vec![1, 2], vec![2, 1]].into()
        );
    }

    #[test]
    fn any_number_of_writers_replays_from_the_seed() {
        let order = |seed: u64, helpers: usize, arrival_seed: u64| {
            let (mut scheduler, mut conversations) = (Scheduler::new(seed), lead_and_two_helpers());
            conversations.resize(1 + helpers, conversations[1].clone());
            let mut arrivals: Vec<usize> = (1..=helpers).collect();
            fastrand::Rng::with_seed(arrival_seed).shuffle(&mut arrivals);
            let mut written = Vec::new();
            for writer in arrivals {
                written.extend(scheduler.hold(writer, writer, &conversations));
                while let Some(writer) = scheduler.release(&conversations).pop() {
                    conversations[writer].finished = true;
                    written.push(writer);
                }
            }
            written
        };
        for seed in 0..200 {
            let helpers = 2 + seed as usize % 7;
            assert_eq!(order(seed, helpers, 0).len(), helpers);
            assert_eq!(order(seed, helpers, 0), order(seed, helpers, seed + 1), "seed {seed}");
        }
    }

    #[test]
    fn the_lead_never_waits_and_nobody_does_after_an_expiry() {
        let (mut scheduler, conversations) = (Scheduler::new(0), lead_and_two_helpers());
        assert_eq!(scheduler.hold(0, "lead", &conversations), Some("lead"));
        assert_eq!(scheduler.hold(1, "first", &conversations), None);
        assert_eq!(scheduler.expire(), ["first"]);
        assert_eq!(scheduler.hold(2, "second", &conversations), Some("second"));
    }
}
