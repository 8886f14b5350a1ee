//! Progress on stderr: a bar on a terminal, and elsewhere a line now and then.

use std::cell::Cell;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// Dropping it clears the bar.
pub struct Progress {
    bar: ProgressBar,
    last_output: Cell<Instant>,
}

impl Progress {
    pub fn new(total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self { bar, last_output: Cell::new(Instant::now()) }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_output.get().elapsed() > LONGEST_SILENCE {
            self.last_output.set(Instant::now());
            super::output::report(format!(
                "{} of at most {} done\n",
                self.bar.position(),
                self.bar.length().unwrap_or(0)
            ));
        }
    }

    /// Prints to stdout, above the bar.
    pub fn print(&self, text: impl std::fmt::Display) {
        self.last_output.set(Instant::now());
        self.bar.suspend(|| super::output::print(text));
    }
}
