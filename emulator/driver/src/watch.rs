//! A stretch of a test that the test itself asks about, through the crate `cuda-emulate-test`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Mutex;

use report::Counters;
use report::record::Launch;
use report::settings::Settings;

use crate::mutex::lock;

/// Holds the process's one watch, while that lasts.
#[derive(Default)]
pub struct Watcher(Mutex<Option<Watch>>);

#[derive(Default)]
struct Watch {
    /// Whether mistakes go to the test, and so do not fail the run.
    expects_mistakes: bool,
    causes: HashSet<String>,
    mistakes: String,
    launches: u64,
    total: Counters,
}

impl Watcher {
    /// Begins a watch, unless one is under way. Returns whether it did.
    pub fn begin(&self, expects_mistakes: bool) -> bool {
        let mut watch = lock(&self.0);
        let is_free = watch.is_none();
        watch.get_or_insert_with(|| Watch { expects_mistakes, ..Watch::default() });
        is_free
    }

    /// Ends the watch. The text has a line of `NAME=COUNT` words, and then the expected mistakes.
    pub fn end(&self) -> Option<String> {
        let Watch { launches, total, mistakes, .. } = lock(&self.0).take()?;
        let counts = total.named().map(|(name, count)| format!(" {name}={count}"));
        Some(format!("launches={launches}{}\n{mistakes}", String::from_iter(counts)))
    }

    /// The settings for a launch. One that is watched is counted.
    pub fn settings<'a>(&self, usual: &'a Settings) -> Cow<'a, Settings> {
        let mut settings = Cow::Borrowed(usual);
        if lock(&self.0).is_some() {
            settings.to_mut().counters = true;
        }
        settings
    }

    pub fn note_launch(&self, launch: &Launch) {
        if let Some(watch) = &mut *lock(&self.0) {
            watch.launches += 1;
            watch.total += launch.total;
        }
    }

    pub fn expects_mistakes(&self) -> bool {
        lock(&self.0).as_ref().is_some_and(|watch| watch.expects_mistakes)
    }

    /// Keeps a mistake's text, unless its `cause` is known. Returns whether it did.
    pub fn note_mistake(&self, cause: String, text: impl FnOnce() -> String) -> bool {
        let Some(watch) = &mut *lock(&self.0) else { return false };
        let is_new = watch.causes.insert(cause);
        watch.mistakes.extend(is_new.then(text));
        is_new
    }
}
