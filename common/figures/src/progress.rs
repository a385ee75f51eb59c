//! A progress bar for long work.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// A bar on standard error, if that is a terminal and the work lasts. Dropping it erases it.
pub struct Progress {
    bar: ProgressBar,
}

impl Progress {
    /// Starts the clock on work of so many steps.
    pub fn new(label: &str, steps: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
        bar.set_style(style.expect("the template is valid"));
        Self { bar: bar.with_message(label.to_owned()) }
    }

    /// Counts finished steps. Launches return at once, so wait for the device now and then.
    pub fn advance(&self, steps: usize) {
        if self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(steps as u64);
    }
}
