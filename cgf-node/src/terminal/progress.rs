//! A line on the terminal that shows that a long job is getting on.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

const PERIOD: Duration = Duration::from_millis(250);

/// A spinner. It draws nothing unless standard error is a terminal, and clears itself when dropped.
pub struct Progress {
    spinner: ProgressBar,
    drawn: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            spinner: ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear),
            drawn: Instant::now(),
        }
    }

    pub fn show(&mut self, message: impl FnOnce() -> String) {
        if self.drawn.elapsed() >= PERIOD {
            self.drawn = Instant::now();
            self.spinner.set_message(message());
            self.spinner.tick();
        }
    }
}
