//! The learner's folder: a copy of each exercise, earlier attempts, and the record of progress.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use common::platform::{folder_lock, uninterrupted};
use judge::Answer;
use kernels::tree;
use tempfile::TempPath;
use xtask::exercises::Exercise;
use xtask::root;

use super::progress::{Progress, Record};

pub struct Answers {
    /// Relative to the current folder if it is inside it, so that messages stay short.
    pub folder: PathBuf,
    /// Whether it is the workspace's own `answers`, which no option or variable has named.
    pub is_default: bool,
}

impl Answers {
    pub fn at(chosen: Option<&PathBuf>) -> Result<Self> {
        let folder = chosen.map_or_else(|| Ok(root().join("answers")), path::absolute)?;
        let inside = env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok());
        let short = inside.filter(|rest| !rest.as_os_str().is_empty());
        Ok(Self { folder: short.unwrap_or(&folder).into(), is_default: chosen.is_none() })
    }

    pub fn path(&self, exercise: &Exercise) -> PathBuf {
        self.folder.join(&exercise.package).join(&exercise.file)
    }

    pub fn read<'a>(&self, exercise: &'a Exercise) -> io::Result<Answer<'a>> {
        Answer::read(exercise, &self.path(exercise))
    }

    /// Copies in the starter of each exercise that has no file yet.
    pub fn hand_out(&self, exercises: &[Exercise]) -> Result<()> {
        let writer = Writer::lock(&self.folder)?;
        for exercise in exercises {
            let path = self.path(exercise);
            if !path.exists() {
                writer.create(&path, &fs::read(exercise.starter())?)?;
            }
        }
        Ok(())
    }

    /// Puts the starter back. If that changes anything, it says where the old answer now is.
    pub fn reset(&self, exercise: &Exercise) -> Result<Option<PathBuf>> {
        let (path, starter) = (self.path(exercise), exercise.starter());
        let is_changed = tree::read(&path)? != tree::read(&starter)?;
        // Nothing is touched until the copy is safe.
        let copy = is_changed.then(|| self.keep_attempt(exercise)).transpose()?;
        self.update(exercise, |record| *record = Record::default())?;
        if is_changed {
            Writer::lock(&self.folder)?.replace(&path, &fs::read(starter)?)?;
        }
        Ok(copy)
    }

    /// Copies an answer to `attempts/`, under the first number that is free.
    fn keep_attempt(&self, exercise: &Exercise) -> Result<PathBuf> {
        let attempt = fs::read(self.path(exercise))?;
        let copy = |number| self.folder.join(format!("attempts/{number}-{}", exercise.file));
        let (writer, mut number) = (Writer::lock(&self.folder)?, 1);
        while !writer.create(&copy(number), &attempt)? {
            number += 1;
        }
        Ok(copy(number))
    }

    pub fn progress(&self) -> Result<Progress> {
        Progress::read(&self.progress_file())
    }

    /// Changes the record of one exercise, and gives it as it then is.
    pub fn update(&self, exercise: &Exercise, change: impl FnOnce(&mut Record)) -> Result<Record> {
        let writer = Writer::lock(&self.folder)?;
        let (mut progress, path) = (self.progress()?, self.progress_file());
        change(progress.of_mut(exercise));
        writer.replace(&path, progress.to_json()?.as_bytes())?;
        Ok(progress.of(exercise))
    }

    fn progress_file(&self) -> PathBuf {
        self.folder.join("progress.json")
    }
}

/// Holds the folder's lock, since a hint may be asked for in one terminal while another watches.
struct Writer {
    /// Where a file is written before it gets its name.
    draft: PathBuf,
    _lock: File,
}

impl Writer {
    fn lock(folder: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(folder).and_then(|()| folder_lock(folder));
        let lock = lock.with_context(|| format!("cannot write {}", folder.display()))?;
        lock.lock()?;
        let draft = folder.join(".draft");
        // A run that was killed may have left one.
        _ = fs::remove_file(&draft);
        Ok(Self { draft, _lock: lock })
    }

    /// Writes a file unless there is one already, and says whether it did.
    fn create(&self, path: &Path, bytes: &[u8]) -> Result<bool> {
        self.write(path, bytes, |draft| match draft.persist_noclobber(path) {
            Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            written => Ok(written.map(|()| true)?),
        })
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes, |draft| Ok(draft.persist(path)?))
    }

    fn write<T>(
        &self,
        path: &Path,
        bytes: &[u8],
        rename: impl FnOnce(TempPath) -> io::Result<T>,
    ) -> Result<T> {
        let written = uninterrupted(|| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let mut file = File::create_new(&self.draft)?;
            let draft = TempPath::try_from_path(&self.draft)?;
            file.write_all(bytes)?;
            file.sync_data()?;
            rename(draft)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}
