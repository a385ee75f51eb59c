//! The file through which the emulator, a program and the runner talk.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::linux;

/// A file of JSON lines. It lives in memory, so nothing is left behind however its users end.
pub struct Journal {
    path: PathBuf,
    reader: BufReader<File>,
}

impl Journal {
    /// An empty journal, which lasts as long as this process does, even across `exec`.
    pub fn create() -> io::Result<Self> {
        Self::open(linux::lasting_path(linux::file_in_memory()?))
    }

    pub(crate) fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { reader: BufReader::new(File::open(&path)?), path })
    }

    /// The name by which other processes open it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn append(&self, record: &Value) -> io::Result<()> {
        OpenOptions::new()
            .append(true)
            .open(&self.path)?
            .write_all(format!("{record}\n").as_bytes())
    }

    /// The records that have arrived since the last call.
    pub fn new_records(&mut self) -> io::Result<Vec<Value>> {
        let (mut records, mut line) = (Vec::new(), Vec::new());
        while self.reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            records.push(serde_json::from_slice(&line)?);
            line.clear();
        }
        // Another process may be halfway through a line.
        self.reader.seek(io::SeekFrom::Current(-(line.len() as i64)))?;
        Ok(records)
    }
}
