//! What the emulator tells the user: findings on standard error, and records in report files.

mod finding;

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

pub use finding::{Finding, Place};
use serde_json::{Value, json};

use crate::settings::{Checks, Settings};

/// The destination of findings and records. Nothing is buffered, so a crash loses none.
pub struct Reporter {
    checks: Checks,
    files: Vec<File>,
    sources: Vec<PathBuf>,
    causes: Mutex<HashSet<String>>,
}

impl Reporter {
    /// Opens the report files. An error names the one that cannot be written.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let open = |path: &PathBuf| {
            let file = OpenOptions::new().create(true).append(true).open(path);
            file.map_err(|why| format!("cannot write the report {}: {why}", path.display()))
        };
        Ok(Self {
            checks: settings.checks,
            files: settings.reports.iter().map(open).collect::<Result<_, _>>()?,
            sources: settings.sources.clone(),
            causes: Mutex::default(),
        })
    }

    /// Tells of a finding, unless its check is off or its cause has been told already.
    pub fn finding(&self, finding: &Finding) {
        let mut causes = self.causes.lock().expect("the reporter does not panic");
        if !self.checks.has(finding.check) || !causes.insert(finding.cause()) {
            return;
        }
        let text = finding.render(&self.sources);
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
    }

    /// Appends one line of JSON to every report.
    pub fn record(&self, record: &Value) {
        for mut file in &self.files {
            if let Err(why) = file.write_all(format!("{record}\n").as_bytes()) {
                tell(&format!("emulator: cannot write the report: {why}"));
            }
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed stream.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// "1 byte", or "4 bytes".
pub fn count_bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
