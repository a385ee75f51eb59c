//! What the emulator tells the user: findings on standard error, and records in report files.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use report::Finding;
use report::record::{self, Record};
use report::settings::Settings;
use report::tally::{Count, Tally};

use crate::host::{tell, tell_once};
use crate::mutex::lock;
use crate::tracer::Tracer;
use crate::watch::Watcher;

/// The destination of findings and records. Nothing is buffered, so a crash loses none.
pub struct Reporter {
    settings: Settings,
    files: Vec<(PathBuf, File)>,
    tallies: Vec<Tally>,
    causes: Mutex<HashSet<String>>,
    /// Only under `--trace`.
    pub tracer: Option<Tracer>,
    pub watcher: Watcher,
}

impl Reporter {
    /// Opens the report files. An error names the one that cannot be written.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let open = |path: &PathBuf| {
            let file = OpenOptions::new().create(true).append(true).open(path);
            file.map(|file| (path.clone(), file)).map_err(|why| cannot_write(path, &why))
        };
        Ok(Self {
            settings: settings.clone(),
            files: settings.reports.iter().map(open).collect::<Result<_, _>>()?,
            tallies: Tally::inherited()?,
            causes: Mutex::default(),
            tracer: settings.trace.clone().map(Tracer::new).transpose()?,
            watcher: Watcher::default(),
        })
    }

    /// Tells of a finding, unless its check is off or its cause has been told already.
    /// Returns whether it did.
    pub fn finding(&self, finding: &Finding) -> bool {
        if !self.settings.checks.has(finding.check) {
            return false;
        }
        if !finding.is_warning && self.watcher.expects_mistakes() {
            return self.watcher.note_mistake(finding.cause(), || self.render(finding));
        }
        let mut causes = lock(&self.causes);
        if !causes.insert(finding.cause()) {
            return false;
        }
        let text = self.render(finding);
        self.count(if finding.is_warning { Count::Warnings } else { Count::Errors }, 1);
        tell(&text);
        let place = finding.labels.first().map(|(place, _)| place);
        let kind = if finding.is_warning { Record::Warning } else { Record::Finding };
        let record = kind(record::Finding {
            check: finding.check,
            kernel: finding.kernel.clone(),
            file: place.map(|place| place.file().into()),
            line: place.map(|place| place.line().into()),
            message: text,
        });
        self.record(&record);
        self.tracer.iter().for_each(|tracer| tracer.write(&record));
        true
    }

    /// NVRTC makes every path absolute, so those below the working directory are shortened again.
    fn render(&self, finding: &Finding) -> String {
        let mut text = finding.render(&|file| self.settings.source(file));
        if let Ok(here) = std::env::current_dir() {
            for arrow in ["--> ", "::: "] {
                text = text.replace(&format!("{arrow}{}/", here.display()), arrow);
            }
        }
        text
    }

    /// Appends one line of JSON to every report.
    pub fn record(&self, record: &Record) {
        for (path, file) in &self.files {
            if let Err(why) = (&*file).write_all(format!("{}\n", record.to_json()).as_bytes()) {
                self.count(Count::LostRecords, 1);
                tell_once(&format!("emulator: {}", cannot_write(path, &why)));
            }
        }
    }

    /// Changes a count that `cuda-emulate` reads when its command has ended.
    pub fn count(&self, count: Count, change: i64) {
        self.tallies.iter().for_each(|tally| tally.add(count, change));
    }
}

fn cannot_write(report: &Path, why: &io::Error) -> String {
    format!("cannot write the report {}: {why}", report.display())
}
