//! Finds the answers in a folder that a student has handed in, wherever in it they are.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use kernels::tree;

use crate::exercise::Exercise;
use crate::verdict::Kind;
use crate::{Answer, Grade, Judge, Trust, Verdict, bare_code};

/// What `learn` itself keeps in a folder of answers.
const OUR_OWN: [&str; 3] = ["attempts", "progress.json", "trace.html"];
/// What archivers and desktops add, in lower case.
const CLUTTER: [&str; 3] = ["__macosx", "desktop.ini", "thumbs.db"];

/// What came of one exercise.
pub struct Mark {
    /// The exercise, in the language that was marked.
    pub exercise: Exercise,
    /// The file that has the answer, or else where `learn` would have put it.
    pub path: PathBuf,
    /// Files with other code, which could have been meant too.
    pub rivals: Vec<PathBuf>,
    /// There is none if the answer is missing, or still the starter.
    pub verdict: Option<Verdict>,
}

impl Mark {
    /// What a gradebook says of it.
    pub fn grade(&self) -> Grade {
        self.verdict.as_ref().map_or(Grade::Unattempted, Verdict::grade)
    }
}

/// The files in a student's folder.
#[derive(Default)]
pub struct Submission {
    folder: PathBuf,
    /// The files that are named like an exercise, by its file's name.
    named: HashMap<String, Vec<PathBuf>>,
    /// The other files, and the folders that were not searched.
    pub unrecognised: Vec<PathBuf>,
}

impl Submission {
    /// Looks through `folder` for the answers to `exercises`.
    pub fn search(folder: &Path, exercises: &[Exercise]) -> Result<Self> {
        let files = exercises.iter().flat_map(Exercise::files);
        let named = files.map(|file| (file, Vec::new()));
        let mut submission =
            Self { folder: folder.into(), named: named.collect(), ..Self::default() };
        if folder.exists() {
            let entries = entries(folder);
            submission.add(entries.with_context(|| format!("cannot read {}", folder.display()))?);
        }
        Ok(submission)
    }

    /// Like [`mark`](Self::mark), but the exercise's twin counts instead if it has fared better.
    pub fn mark_either(&self, judge: &Judge, exercise: &Exercise) -> Result<Mark> {
        let first = self.mark(judge, exercise)?;
        let Some(twin) = exercise.twin().filter(|_| first.grade() != Grade::Passed) else {
            return Ok(first);
        };
        let second = self.mark(judge, &twin)?;
        Ok(if second.grade() > first.grade() { second } else { first })
    }

    /// Where `learn` would have put an answer, if this is its `answers` or the folder above that.
    pub fn usual_place(&self, exercise: &Exercise) -> PathBuf {
        let file = Path::new(&exercise.package).join(&exercise.file);
        let (direct, nested) = (self.folder.join(&file), self.folder.join("answers").join(&file));
        if !direct.exists() && nested.exists() { nested } else { direct }
    }

    /// Chooses among the usual file and those that were found, and judges the one chosen.
    pub fn mark(&self, judge: &Judge, exercise: &Exercise) -> Result<Mark> {
        let (starter, usual) = (tree::read(&exercise.starter())?, self.usual_place(exercise));
        let paths = [&usual].into_iter().filter(|path| path.exists());
        let paths = paths.chain(self.named[&exercise.file].iter().filter(|path| **path != usual));
        let judged = |read| {
            let ungraded = |why| Verdict::failure(Kind::Ungraded, &format!("{why:#}"), "");
            judge.answer(read).unwrap_or_else(ungraded)
        };

        // Copies of the starter, or of another file, leave no doubt about what was meant.
        let mut known = vec![bare_code(&starter)];
        let (mut attempts, mut reworded) = (Vec::<(&Path, io::Result<Answer>)>::new(), None);
        for path in paths {
            match self.read(exercise, path, judge.trust) {
                Ok(answer) if answer.text == starter => {}
                Ok(answer) if bare_code(&answer.text) == known[0] => {
                    _ = reworded.get_or_insert(answer)
                }
                Ok(answer) if known.contains(&bare_code(&answer.text)) => {}
                read => {
                    known.extend(read.iter().map(|answer| bare_code(&answer.text)));
                    attempts.push((path, read));
                }
            }
        }

        let mut attempts = attempts.into_iter();
        let Some((path, read)) = attempts.next() else {
            // An editor may have reformatted it, or an earlier workbook have worded its task otherwise.
            let path = reworded.as_ref().map_or(usual, |answer| answer.path.clone());
            let verdict = reworded.map(|answer| judged(Ok(answer)));
            let verdict = verdict.filter(|verdict| verdict.grade() > Grade::OverBudget);
            return Ok(Mark { exercise: exercise.clone(), path, rivals: Vec::new(), verdict });
        };
        let rivals: Vec<PathBuf> = attempts.map(|(path, _)| path.into()).collect();
        let verdict = if path == usual || rivals.is_empty() {
            judged(read)
        } else {
            let others: String = rivals.iter().map(|it| format!(" or {}", it.display())).collect();
            let reason =
                format!("the answer could be {}{others}; keep only one of them", path.display());
            Verdict::failure(Kind::Other, &reason, "")
        };
        Ok(Mark { exercise: exercise.clone(), path: path.into(), rivals, verdict: Some(verdict) })
    }

    /// A link could pass off one of the teacher's files, or another student's, as the answer.
    fn read<'a>(
        &self,
        exercise: &'a Exercise,
        path: &Path,
        trust: Trust,
    ) -> io::Result<Answer<'a>> {
        let folder = self.folder.canonicalize()?;
        if trust != Trust::Full && path.canonicalize().is_ok_and(|it| !it.starts_with(folder)) {
            let refusal = format!("{} is a link that leads out of the folder", path.display());
            return Err(io::Error::other(refusal));
        }
        Answer::read(exercise, path)
    }

    fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            if is_clutter(&path) || OUR_OWN.contains(&lower_case_name(&path).as_str()) {
                continue;
            }
            if let Some(files) = self.named.get_mut(lower_case_name(&path).trim_end_matches(".txt"))
            {
                files.push(path);
            } else if !path.is_symlink()
                && !is_the_workbooks(&path)
                && let Ok(entries) = entries(&path)
            {
                self.add(entries);
            } else {
                self.unrecognised.push(path);
            }
        }
    }
}

/// Whether `path` is hidden, or is something that archivers and desktops add.
pub fn is_clutter(path: &Path) -> bool {
    let name = lower_case_name(path);
    name.starts_with('.') || CLUTTER.contains(&name.as_str())
}

fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A student may hand in a whole checkout, or its `chapters`. Our solutions are no answers.
fn is_the_workbooks(folder: &Path) -> bool {
    let is_in_checkout = folder.with_file_name("xtask").join("Cargo.toml").exists();
    let is_solutions = folder.with_file_name("exercises.toml").exists();
    (is_in_checkout || is_solutions) && !folder.ends_with("answers")
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
