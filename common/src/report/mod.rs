//! Reading the emulator's report: findings, counters and stream operations.

mod counters;
mod profile;
mod timeline;

pub use counters::Counters;
use serde_json::Value;

use crate::Check;

/// A mistake that the emulator found. It has already been printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Which check found it.
    pub check: Check,
    /// The kernel at fault, if one is.
    pub kernel: Option<String>,
    /// The source line, if there is one.
    pub line: Option<u64>,
    /// The whole text that was printed.
    pub message: String,
}

/// One launch of a kernel.
pub(crate) struct Launch {
    pub kernel: String,
    pub total: Counters,
    device: u64,
    grid: Vec<u64>,
    block: Vec<u64>,
    /// Each source line's share of the total, by file and line number.
    lines: Vec<((String, u64), Counters)>,
}

/// A launch, copy or other piece of work on a stream.
#[derive(Clone, Debug)]
pub struct Operation {
    /// Its number, which no other has.
    pub id: u64,
    /// The device's number and the stream's.
    pub stream: (u64, u64),
    /// The kernel's or library call's name, or a phrase such as `copy from host to device`.
    pub name: String,
    /// The operations that it directly waits for.
    pub after: Vec<u64>,
}

/// The records of a run, sorted by kind.
#[derive(Default)]
pub struct Report {
    /// What the checks found.
    pub findings: Vec<Finding>,
    /// What they found to be against the rules, but commonly harmless.
    pub warnings: Vec<Finding>,
    pub(crate) launches: Vec<Launch>,
    pub(crate) operations: Vec<Operation>,
}

impl Report {
    /// The text of `--profile`: counters for each kernel, then the timeline of streams.
    pub fn profile(&self) -> String {
        let parts = [profile::render(&self.launches), timeline::render(&self.operations)];
        parts.join("\n\n").trim_end().into()
    }

    /// The source lines of the latest launch that have the most of `what`, each after a line break.
    pub fn worst_lines(&self, what: &str, measure: fn(&Counters) -> u64) -> String {
        profile::worst_lines(&Vec::from_iter(self.launches.last()), what, measure)
    }

    /// Each launch that has run: its kernel, its device and its counters.
    pub fn launches(&self) -> impl Iterator<Item = (&str, u64, Counters)> {
        self.launches.iter().map(|launch| (&*launch.kernel, launch.device, launch.total))
    }
}

impl Extend<Value> for Report {
    fn extend<Records: IntoIterator<Item = Value>>(&mut self, records: Records) {
        for record in records {
            match record["type"].as_str() {
                Some("finding") => self.findings.extend(finding(&record)),
                Some("warning") => self.warnings.extend(finding(&record)),
                Some("launch") => self.launches.push(launch(&record)),
                Some("operation") => self.operations.push(operation(&record)),
                _ => {}
            }
        }
    }
}

fn finding(record: &Value) -> Option<Finding> {
    Some(Finding {
        check: record["check"].as_str()?.parse().ok()?,
        kernel: record["kernel"].as_str().map(String::from),
        line: record["line"].as_u64(),
        message: text(&record["message"]),
    })
}

fn launch(record: &Value) -> Launch {
    let line = |line: &Value| ((text(&line["file"]), number(&line["line"])), Counters::read(line));
    Launch {
        kernel: text(&record["kernel"]),
        total: Counters::read(record),
        device: number(&record["device"]),
        grid: list(&record["grid"], number),
        block: list(&record["block"], number),
        lines: list(&record["lines"], line),
    }
}

fn operation(record: &Value) -> Operation {
    Operation {
        id: number(&record["id"]),
        stream: (number(&record["device"]), number(&record["stream"])),
        name: text(&record["name"]),
        after: list(&record["after"], number),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> T) -> Vec<T> {
    value.as_array().into_iter().flatten().map(item).collect()
}
