//! The file through which the emulator, a program and whoever started that talk.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

/// A file of JSON lines, to which several processes append.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// How many bytes have been read.
    seen: u64,
}

impl Journal {
    /// An empty journal that child processes inherit. Nothing is left behind however they end.
    pub fn create() -> io::Result<Self> {
        let (file, path) = super::file_for_children()?;
        Ok(Self { path, file, seen: 0 })
    }

    /// The journal at `path`.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let file = File::options().read(true).append(true).open(&path)?;
        Ok(Self { path, file, seen: 0 })
    }

    /// The name by which other processes open it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a line.
    pub fn append(&self, record: &Value) -> io::Result<()> {
        (&self.file).write_all(format!("{record}\n").as_bytes())
    }

    /// The records that have arrived since the last call.
    pub fn new_records(&mut self) -> io::Result<Vec<Value>> {
        let mut bytes = vec![0; self.file.metadata()?.len().saturating_sub(self.seen) as usize];
        super::read_at(&self.file, &mut bytes, self.seen)?;
        // Another process may be halfway through a line.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.seen += whole as u64;
        serde_json::Deserializer::from_slice(&bytes[..whole])
            .into_iter()
            .map(|it| Ok(it?))
            .collect()
    }
}
