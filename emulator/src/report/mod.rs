//! What the emulator tells the user: findings on standard error, and records in report files.

mod finding;

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

pub use finding::{Finding, Place};
use serde_json::{Value, json};

use crate::settings::{Checks, Settings};
use crate::tally::{Count, Tally};

/// The destination of findings and records. Nothing is buffered, so a crash loses none.
pub struct Reporter {
    checks: Checks,
    files: Vec<(PathBuf, File)>,
    tallies: Vec<Tally>,
    sources: Vec<PathBuf>,
    causes: Mutex<HashSet<String>>,
}

impl Reporter {
    /// Opens the report files. An error names the one that cannot be written.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let open = |path: &PathBuf| {
            let file = OpenOptions::new().create(true).append(true).open(path);
            file.map(|file| (path.clone(), file)).map_err(|why| cannot_write(path, &why))
        };
        Ok(Self {
            checks: settings.checks,
            files: settings.reports.iter().map(open).collect::<Result<_, _>>()?,
            tallies: Tally::inherited()?,
            sources: settings.sources.clone(),
            causes: Mutex::default(),
        })
    }

    /// Tells of a finding, unless its check is off or its cause has been told already.
    /// Returns whether it did.
    pub fn finding(&self, finding: &Finding) -> bool {
        let mut causes = self.causes.lock().expect("the reporter does not panic");
        if !self.checks.has(finding.check) || !causes.insert(finding.cause()) {
            return false;
        }
        let text = finding.render(&self.sources);
        self.count(if finding.is_warning { Count::Warnings } else { Count::Errors }, 1);
        tell(&text);
        let place = finding.labels.first().map(|(place, _)| place);
        self.record(&json!({
            "type": if finding.is_warning { "warning" } else { "finding" },
            "check": finding.check.name(),
            "kernel": finding.kernel,
            "file": place.map(Place::file),
            "line": place.map(Place::line),
            "message": text,
        }));
        true
    }

    /// Appends one line of JSON to every report.
    pub fn record(&self, record: &Value) {
        static COMPLAINT: Once = Once::new();
        for (path, file) in &self.files {
            if let Err(why) = (&*file).write_all(format!("{record}\n").as_bytes()) {
                self.count(Count::LostRecords, 1);
                COMPLAINT.call_once(|| tell(&format!("emulator: {}", cannot_write(path, &why))));
            }
        }
    }

    /// Changes a count that `cargo xtask emulate` reads when its command has ended.
    pub fn count(&self, count: Count, change: i64) {
        self.tallies.iter().for_each(|tally| tally.add(count, change));
    }
}

fn cannot_write(report: &Path, why: &io::Error) -> String {
    format!("cannot write the report {}: {why}", report.display())
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed stream.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// "1 byte", or "4 bytes".
pub fn count_bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
